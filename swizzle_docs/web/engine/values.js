// Single values as people write them.
import { model } from "./basics.js";
import { INT_MAX } from "./expression.js";
import * as names from "./names.js";
import { Problem } from "./problems.js";

/** @type {(text: string) => string} */
const printable = (text) => text.replace(new RegExp(model.patterns.control, "gu"), " ");

/** @type {(text: string) => string} */
export const toAscii = (text) =>
  text.replaceAll("……", "^").replace(/[^ -~]/g, (char) => model.ascii[char] ?? char);

/** @type {(text: string) => string} */
const oneLine = (text) => text.trim().replace(/\s+/g, " ");

/** @type {(value: unknown) => value is Record<string, unknown>} */
export const isMapping = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(value: unknown) => boolean} */
const isScalar = (value) => value !== undefined && typeof value !== "object";

/** @type {(key: string) => string} */
export const squash = (key) => names.squash(toAscii(key));

/** @type {(value: unknown) => string} */
export function shown(value) {
  const raw = Array.isArray(value) ? "[…]" : isMapping(value) ? "{…}" : String(value);
  const letters = [...printable(oneLine(raw))];
  return letters.length <= 100 ? letters.join("") : `${letters.slice(0, 99).join("")}…`;
}

/** @type {(value: unknown) => string} */
export function scalar(value) {
  if (!isScalar(value)) throw new Problem("not-scalar");
  return String(value);
}

/** @type {(value: unknown) => string} */
export const name = (value) => shown(toAscii(scalar(value)));

/** @type {(value: unknown) => string} */
export const spaced = (value) => oneLine(toAscii(scalar(value)));

/** @type {(value: unknown) => string} */
export const word = (value) => spaced(value).toLowerCase();

/** @type {(value: unknown, least: number, most: number) => number} */
export function whole(value, least, most) {
  const text = isScalar(value) ? word(value) : "";
  if (text.match(model.patterns.boolean)) throw new Problem("boolean", { value: shown(value) });
  if (!text.match(model.patterns.number)) throw new Problem("not-number", { value: shown(value) });
  const number = Number(text.replace(/^[+-]/, "")) * (text[0] === "-" ? -1 : 1) + 0;
  if (number < least || number > most) throw new Problem("range", { value: shown(value), least, most });
  return number;
}

/** @type {(value: unknown, least: number, most: number) => number} */
export function power(value, least, most) {
  const number = whole(value, least, most);
  if (number & (number - 1)) throw new Problem("not-power", { value: number, least, most });
  return number;
}

/** @type {(value: unknown, choices: string[]) => string} */
export function choice(value, choices) {
  const typed = squash(word(value));
  const known = choices.find((each) => each === typed || each === model.aliases[typed]);
  if (known) return known;
  const nearest = names.nearest(typed, choices);
  throw new Problem("choice", { value: shown(value), nearest, choices: choices.join(", ") });
}

/** @type {(value: unknown, allowSingle: boolean) => unknown[]} */
export function two(value, allowSingle) {
  if (Array.isArray(value) && value.length === 1) value = value[0];
  const { pair, cute_shape, named_pair, subscripts } = model.patterns;
  const match =
    typeof value === "string" &&
    (word(value).match(pair) ??
      word(value).match(cute_shape) ??
      spaced(value).match(named_pair) ??
      spaced(value).match(subscripts));
  if (match) value = match.slice(1);
  else if (allowSingle && isScalar(value) && !word(value).startsWith("0x")) value = [1, value];
  if (!Array.isArray(value) || value.length !== 2) throw new Problem("not-pair");
  return value;
}

/** @type {(value: unknown) => number[]} */
export const pair = (value) => two(value, false).map((size) => whole(size, 1, model.limits.elements));

/** @type {(value: unknown) => (number | null)[]} */
export function offsets(value) {
  const idle = (/** @type {unknown} */ each) =>
    typeof each === "string" && ["", "none", "null"].includes(word(each));
  return (Array.isArray(value) ? value : [null]).map((each) =>
    each === null || idle(each) ? null : whole(each, 0, INT_MAX),
  );
}

/** @type {(value: unknown) => number[]} */
export function bases(value) {
  if (!Array.isArray(value) || !value.length || value.length > model.limits.offset_bits)
    throw new Problem("not-bases");
  return value.map((each) => whole(each, 0, model.limits.elements - 1));
}

/** @type {(value: unknown) => number[]} */
export function axes(value) {
  const found = two(value, false).map((each) => whole(each, 0, 1));
  if (found[0] === found[1]) throw new Problem("not-order");
  return found;
}

/** @type {(value: unknown, sweeps: string[]) => string} */
export function pattern(value, sweeps) {
  const [, family, m, n, k, operand, flipped = ""] = word(value).match(model.patterns.fragment) ?? [];
  if (family) return `${family}.m${m}n${n}k${k}.${operand}${flipped}`;
  if (/mf?ma/.test(word(value))) throw new Problem("fragment-name", { value: shown(value) });
  return choice(value, sweeps);
}

/** @type {(value: unknown) => string} Source code, which is read once the other keys are known. */
export function pasted(value) {
  const text = prose(toAscii(scalar(value)), false);
  const [{ length }, limit] = [[...text], model.limits.let];
  if (length > limit) throw new Problem("text-length", { length, limit });
  return text;
}

/** @type {(value: unknown) => string} A tiler and a thread-value layout become the lines that a TiledCopy prints. */
export function copy(value) {
  const parts = Array.isArray(value) && value.length === 2 ? { tiler: value[0], tv: value[1] } : value;
  if (!isMapping(parts)) return pasted(parts);
  if (Object.values(parts).includes(null)) throw new Problem("comma");
  const text = (/** @type {unknown} */ part) =>
    Array.isArray(part) ? `(${part.map(scalar).join(", ")})` : scalar(part);
  return pasted(
    Object.entries(parts)
      .map(([key, part]) => `${key}: ${text(part)}`)
      .join("\n"),
  );
}

/** @type {(value: unknown, single: boolean) => string} */
export function prose(value, single) {
  const text = printable(scalar(value)).trim();
  const length = [...oneLine(text)].length;
  if (single && length > model.limits.title)
    throw new Problem("text-length", { length, limit: model.limits.title });
  return single ? oneLine(text) : text;
}
