// One tree for C's integer expressions. Nothing here reaches eval.
/** @import {Expr} from "./types.js" */
import { Problem } from "./problems.js";

export const INT_MAX = 2 ** 31 - 1;

/** @type {Record<string, (a: number, b: number) => number>} */
const APPLY = {
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => a >> b,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (a / b) | 0,
  "%": (a, b) => a % b,
  "<": (a, b) => +(a < b),
  "<=": (a, b) => +(a <= b),
  ">": (a, b) => +(a > b),
  ">=": (a, b) => +(a >= b),
  "==": (a, b) => +(a === b),
  "!=": (a, b) => +(a !== b),
  "u-": (a) => -a,
  "u+": (a) => a,
  "u~": (a) => ~a,
};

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
  /** @type {(code: string, at: number) => never} */
  function refuse(code, at) {
    const where = Object.entries(values).map(([name, each]) => `${name} = ${each[at]}`);
    throw new Problem(code, { where: where.join(", ") });
  }
  /** @type {(at: number) => number} */
  const run = fold(
    expr,
    (item) => {
      const each = values[item];
      return typeof item === "number" ? () => item : (/** @type {number} */ at) => each[at];
    },
    (sign, parts) => {
      const [[left, right = () => 0], apply] = [parts, APPLY[sign]];
      if (sign === "[]") return (at) => parts[left(at) + 1](at);
      const [divides, shifts] = [sign === "/" || sign === "%", sign === "<<" || sign === ">>"];
      return (at) => {
        const a = left(at);
        const b = right(at);
        if (divides && (a < 0 || b <= 0)) refuse(a < 0 || b < 0 ? "formula-negative" : "formula-zero", at);
        if (shifts && b >> 5) refuse("formula-shift", at);
        const value = apply(a, b);
        return value === (value | 0) ? value | 0 : refuse("formula-overflow", at);
      };
    },
  );
  const result = new Int32Array(Object.values(values)[0].length);
  for (let at = 0; at < result.length; at++) result[at] = run(at);
  return result;
}
