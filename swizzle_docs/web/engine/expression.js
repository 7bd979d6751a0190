// One tree for C's integer expressions. Nothing here reaches eval.
/** @import {Expr} from "./types.js" */
import { Problem } from "./problems.js";

export const INT_MAX = 2 ** 31 - 1;

/** @type {(sign: string, a: number, b: number) => number} NaN for a bad operand. A table of functions is slower. */
function operate(sign, a, b) {
  if (sign === "*") return a * b;
  if (sign === "+") return a + b;
  if (sign === "/" || sign === "%") return a < 0 || b <= 0 ? NaN : sign === "/" ? (a / b) | 0 : a % b;
  if (sign === "^") return a ^ b;
  if (sign === "&") return a & b;
  if (sign === "|") return a | b;
  if (sign === "-") return a - b;
  if (sign === "<<" || sign === ">>") return b >> 5 ? NaN : sign === ">>" ? a >> b : a * 2 ** b;
  if (sign === "u") return a < 0 ? NaN : a;
  if (sign[0] === "u") return sign === "u-" ? -a : sign === "u~" ? ~a : a;
  return Number(sign === "!=" ? a !== b : sign.includes(a < b ? "<" : a > b ? ">" : "="));
}

/** @type {(sign: string, ...operands: Expr[]) => Expr} */
export const node = (sign, ...operands) => ({ sign, operands });

/** @type {<T>(expr: Expr, leaf: (item: string | number) => T, branch: (sign: string, parts: T[]) => T) => T} */
export function fold(expr, leaf, branch) {
  if (typeof expr !== "object") return leaf(expr);
  const parts = expr.operands.map((each) => fold(each, leaf, branch));
  return branch(expr.sign, parts);
}

/** @type {(expr: Expr, values: Record<string, Int32Array>) => Int32Array} The result at each position, or one result. */
export function evaluate(expr, values) {
  const given = Object.values(values);
  const length = given[0]?.length ?? 1;
  /** @type {(sign: string, a: number, b: number, at: number) => never} */
  function refuse(sign, a, b, at) {
    const entries = Object.entries(values);
    // An earlier position may fail at a later operator.
    if (at) evaluate(expr, Object.fromEntries(entries.map(([name, each]) => [name, each.subarray(0, at)])));
    const facts = { where: entries.map(([name, each]) => `${name} = ${each[at]}`).join(", ") };
    if ("/%".includes(sign)) throw new Problem(a < 0 || b < 0 ? "formula-negative" : "formula-zero", facts);
    if (sign === "u") throw new Problem("formula-unsigned", facts);
    throw new Problem(/<<|>>/.test(sign) && b >> 5 ? "formula-shift" : "formula-overflow", facts);
  }
  /** @type {(part: Expr, live: Uint8Array | null) => Int32Array} A position may fail only where it is live. */
  function run(part, live) {
    if (typeof part !== "object") return typeof part === "string" ? values[part] : Int32Array.of(part);
    const [{ sign }, [first, ...others]] = [part, part.operands];
    const left = run(first, live);
    if (sign === "[]") return left.map((picked) => Number(others[picked]));
    if (sign === "?") {
      const holds = (/** @type {number} */ at) => (left[at] ?? left[0]) !== 0;
      const [yes, no] = others.map((branch, side) => {
        const taken = new Uint8Array(length).map((_, at) =>
          Number(holds(at) !== Boolean(side) && live?.[at] !== 0),
        );
        return run(branch, taken);
      });
      return new Int32Array(length).map((_, at) => (holds(at) ? (yes[at] ?? yes[0]) : (no[at] ?? no[0])));
    }
    const right = others.length ? run(others[0], live) : left;
    const result = left.length !== length || given.includes(left) ? new Int32Array(length) : left;
    const at = applyAll(sign, left, right, result, live);
    return at < 0 ? result : refuse(sign, left[at] ?? left[0], right[at] ?? right[0], at);
  }
  return run(typeof expr === "object" ? expr : node("u+", expr), null); // so that the result is an array of its own
}

/** @type {(sign: string, left: Int32Array, right: Int32Array, result: Int32Array, live: Uint8Array | null) => number} Where it failed, or -1. */
function applyAll(sign, left, right, result, live) {
  const [a, b] = [left.length > 1 ? -1 : 0, right.length > 1 ? -1 : 0]; // masks: a constant has one entry
  for (let at = 0; at < result.length; at++) {
    const value = operate(sign, left[at & a], right[at & b]);
    if (value !== (value | 0) && live?.[at] !== 0) return at;
    result[at] = value;
  }
  return -1;
}
