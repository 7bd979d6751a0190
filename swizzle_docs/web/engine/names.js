// Element types and instructions by name, and the hint for a mistyped one.
/** @import {Data, Op} from "./types.js" */
import { model, range } from "./basics.js";
import { Problem } from "./problems.js";

/** @type {(name: string) => string} What is left of a name when its case and separators are set aside. */
export const squash = (name) => name.toLowerCase().replace(/[\s_-]/g, "");

/** @type {(a: string[], b: string[]) => number} Letters added, dropped, changed or exchanged. */
function slips(a, b) {
  const rows = [range(b.length + 1)];
  for (let i = 1; i <= a.length; i++) {
    const [row, above] = [[i], rows[i - 1]];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + Number(a[i - 1] !== b[j - 1]));
      if (a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}

/** @type {(name: string, choices: string[]) => string | null} Never one with another number or first letter. */
export function nearest(name, choices) {
  const typed = [...squash(name)].slice(0, 40);
  const outline = (/** @type {string} */ text) => `${text[0]} ${text.match(/[0-9]+/g)}`;
  const alike = [...new Set(choices)].filter((each) => outline(squash(each)) === outline(typed.join("")));
  const counts = alike.map((each) => slips(typed, [...squash(each)]));
  const least = Math.min(typed.length > 7 ? 2 : 1, ...counts);
  const closest = alike.filter((_, at) => counts[at] === least);
  return closest.length === 1 ? closest[0] : null;
}

/** @type {(text: string) => string} */
export function dtype(text) {
  const { four_bits, unmodelled, decoration, bits } = model.types;
  const small = text.match(four_bits);
  if (!small && text.match(unmodelled)) throw new Problem("sub-byte", { value: text });
  const name = small ? `${small[1] || small[2] || ""}int4_t` : text.replace(new RegExp(decoration, "g"), "");
  if (Object.hasOwn(bits, name)) return name;
  throw new Problem("unknown-type", { value: text, nearest: nearest(name || text, Object.keys(bits)) });
}

/** @type {(written?: string) => Op} */
export function operation(written = "load") {
  const { operands, inert, unmodelled, summary, ops } = model.operations;
  const value = written.match(new RegExp(operands, "i"))?.slice(1).filter(Boolean).join(", ") ?? written;
  const name = squash(value).replace(new RegExp(inert, "g"), "");
  for (const { pattern, bits = 1, widths = [], ...op } of ops) {
    const total = name
      .match(`^(?:${pattern})$`)
      ?.slice(1)
      .reduce((product, number) => product * Number(number ?? 1), bits);
    if (total) return { name: value, ...op, widths: total > 1 ? [total / 8] : widths };
  }
  const hint = nearest(
    name,
    ops.flatMap((/** @type {Data} */ op) => op.name ?? []),
  );
  if (!hint && name.match(unmodelled)) throw new Problem("unmodelled-op", { value });
  throw new Problem("choice", { value, nearest: hint, choices: summary });
}
