// Evaluates a formula that Python has parsed. It declines wherever model/expression.py would refuse a value.
/** @import {Formula} from "./types.js" */
import { Declined } from "./declined.js";

/** @typedef {(variables: Record<string, number>) => number} Evaluator */

/** @type {Record<string, (left: number, right: number) => number>} NaN for operands that are refused. */
const OPERATORS = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => (left >= 0 && right > 0 ? Math.floor(left / right) : Number.NaN),
  "%": (left, right) => (left >= 0 && right > 0 ? left % right : Number.NaN),
  "&": (left, right) => left & right,
  "|": (left, right) => left | right,
  "^": (left, right) => left ^ right,
  "<<": (left, right) => (right >= 0 && right < 32 ? left * 2 ** right : Number.NaN),
  ">>": (left, right) => (right >= 0 && right < 32 ? left >> right : Number.NaN),
  "<": (left, right) => Number(left < right),
  "<=": (left, right) => Number(left <= right),
  ">": (left, right) => Number(left > right),
  ">=": (left, right) => Number(left >= right),
  "==": (left, right) => Number(left === right),
  "!=": (left, right) => Number(left !== right),
  "u+": (value) => value,
  "u-": (value) => -value,
  "u~": (value) => ~value,
  u: (value) => (value >= 0 ? value : Number.NaN), // an unsigned value that has not wrapped round
};

/** @type {(formula: Formula) => Evaluator} */
export function compile(formula) {
  /** @type {Evaluator[]} */
  const stack = [];
  for (const item of formula) {
    if (typeof item === "number") stack.push(() => item);
    else if (typeof item === "string") stack.push((variables) => variables[item]);
    else stack.push(operation(item[0], stack.splice(-item[1])));
  }
  return stack[0];
}

/** @type {(sign: string, operands: Evaluator[]) => Evaluator} */
function operation(sign, [first, ...others]) {
  if (sign === "?") return (variables) => others[first(variables) ? 0 : 1](variables);
  if (sign === "[]") return (variables) => others[first(variables)](variables);
  const operator = OPERATORS[sign];
  const second = others[0] ?? (() => 0);
  return (variables) => {
    const value = operator(first(variables), second(variables));
    const asInt32 = value | 0;
    if (value !== asInt32) throw new Declined("other");
    return asInt32;
  };
}
