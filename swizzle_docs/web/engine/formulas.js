// Values that may use the author's own names: `let` itself, formulas, sizes and loops. They stay as written.
/** @import {Data, Expr, Let} from "./types.js" */
import { model } from "./basics.js";
import { constants, VARIABLES, variables } from "./block.js";
import { INT_MAX } from "./expression.js";
import { parse, parseConstant, tokenise, tree } from "./formula.js";
import { checkName, definitions, resolve } from "./let.js";
import { all, Problem, under } from "./problems.js";
import { leaf } from "./terms.js";
import { isMapping, prose, spaced, toAscii, two, whole, word } from "./values.js";

/** @typedef {{defined: Let | null, loops?: string[]}} Scope Null where `let` is at fault, and no name is unknown. */
/** @typedef {number | string} Size */

const ANY_BLOCK = [1, 1, 1];

/** @type {<T>(given: Data, read: (value: unknown) => T) => [string, T][]} */
function byName(given, read) {
  const entries = Object.entries(given);
  for (const [name, value] of entries) {
    if (value === null && name.endsWith(")")) throw new Problem("comma", {}, name);
    checkName(name);
  }
  return all(
    entries.map(([name, value]) => () => [name, under(name, () => read(value))]),
  );
}

/** @type {(value: unknown) => string | Data | null} In one spelling. */
export function readLet(value) {
  if (typeof value === "string") return prose(toAscii(value), false) || null;
  if (!isMapping(value)) throw new Problem("not-mapping");
  const given = byName(value, (each) => (each === null ? "" : spaced(each))).filter(([, text]) => text);
  const tidy = given.map(([name, text]) => [name, /^(0|[1-9]\d{0,8})$/.test(text) ? Number(text) : text]);
  return tidy.length ? Object.fromEntries(tidy) : null;
}

/** @type {(value: unknown) => Let} */
export const resolved = (value = {}) => resolve(definitions(readLet(value) ?? {}));

/** @type {(value: unknown, scope: Scope, check: (text: string, defined: Let) => unknown) => string} */
function checked(value, { defined }, check) {
  const text = spaced(value);
  if (defined) check(text, defined);
  else tree(tokenise(text));
  return text;
}

/** @type {(value: unknown, scope: Scope) => string} */
export const ofLanes = (value, scope) =>
  checked(value, scope, (text, defined) => parse(text, variables(1, ANY_BLOCK), defined, scope.loops));

/** @type {(value: unknown, names: string[], scope: Scope) => string} */
export const ofElements = (value, names, scope) =>
  checked(value, scope, (text, defined) => parseSwizzle(text, names, defined));

/** @type {(text: string, names: string[], defined: Let) => Expr} Its own variables come first. */
export function parseSwizzle(text, names, defined) {
  const own = new Map(defined);
  for (const [name, { tokens }] of defined)
    if (names.includes(name)) own.set(name, { term: leaf(name), tokens, isMacro: false });
  return parse(text, Object.fromEntries(names.map((name) => [name, { row: "y", col: "x" }[name] ?? name])), own);
}

/** @type {(value: unknown, least: number, most: number, scope: Scope, block?: number[]) => Size} */
export function size(value, least, most, scope, block) {
  if (typeof value !== "string" || word(value).match(model.patterns.literal)) return whole(value, least, most);
  return checked(value, scope, (text, defined) => parseConstant(text, constants(1, block), defined));
}

/** @type {(value: unknown, scope: Scope) => Size[]} */
export const shape = (value, scope) => two(value, true).map((each) => size(each, 1, model.limits.elements, scope));

/** @type {(value: unknown, read: (each: unknown) => Size, otherwise: () => Problem) => Size | Size[]} */
function upToThree(value, read, otherwise) {
  const items = [value].flat();
  if (items.length < 1 || items.length > 3) throw otherwise();
  return items.length === 1 ? read(items[0]) : items.map(read);
}

/** @type {(value: unknown, scope: Scope) => Size | Size[]} */
export function threads(value, scope) {
  const text = typeof value === "string" ? word(value.replaceAll("×", "x")) : "";
  const read = (/** @type {unknown} */ each) => size(each, 1, model.limits.threads, scope);
  return upToThree(
    text.match(model.patterns.block) ? text.split(/[x,]/) : value,
    read,
    () => new Problem("not-block"),
  );
}

/** @type {(value: unknown, scope: Scope) => Data | null} */
export function loops(value, scope) {
  const misshapen = () => new Problem("not-loops");
  if (!isMapping(value)) throw misshapen();
  const taken = Object.keys(value).find((name) => VARIABLES.includes(name) || scope.defined?.has(name));
  if (taken) throw new Problem("defined-twice", {}, taken);
  const bound = (/** @type {unknown} */ each) => size(each, -INT_MAX, INT_MAX, scope, ANY_BLOCK);
  const found = byName(value, (each) => upToThree(each, bound, misshapen));
  return found.length ? Object.fromEntries(found) : null;
}
