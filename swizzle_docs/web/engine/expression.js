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

/** @type {(expr: Expr, values: Record<string, Int32Array>) => Int32Array} The result at each position. */
export function evaluate(expr, values) {
  const given = Object.values(values);
  const { length } = given[0];
  /** @type {(sign: string, a: number, b: number, at: number) => never} */
  function refuse(sign, a, b, at) {
    const entries = Object.entries(values);
    // An earlier position may fail at a later operator.
    if (at) evaluate(expr, Object.fromEntries(entries.map(([name, each]) => [name, each.subarray(0, at)])));
    const facts = { where: entries.map(([name, each]) => `${name} = ${each[at]}`).join(", ") };
    if ("/%".includes(sign)) throw new Problem(a < 0 || b < 0 ? "formula-negative" : "formula-zero", facts);
    throw new Problem(/<<|>>/.test(sign) && b >> 5 ? "formula-shift" : "formula-overflow", facts);
  }
  return fold(
    typeof expr === "object" ? expr : node("u+", expr), // so that the result is an array of its own
    (item) => values[item] ?? Int32Array.of(Number(item)),
    (sign, [left, ...others]) => {
      if (sign === "[]") return left.map((picked) => others[picked][0]);
      const [right = left] = others;
      const result = left.length !== length || given.includes(left) ? new Int32Array(length) : left;
      const at = applyAll(sign, left, right, result);
      return at < 0 ? result : refuse(sign, left[at] ?? left[0], right[at] ?? right[0], at);
    },
  );
}

/** @type {(sign: string, left: Int32Array, right: Int32Array, result: Int32Array) => number} Where it failed, or -1. */
function applyAll(sign, left, right, result) {
  const [a, b] = [left.length > 1 ? -1 : 0, right.length > 1 ? -1 : 0]; // masks: a constant has one entry
  for (let at = 0; at < result.length; at++) {
    const value = operate(sign, left[at & a], right[at & b]);
    if (value !== (value | 0)) return at;
    result[at] = value;
  }
  return -1;
}
