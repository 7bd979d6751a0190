// C's operators and integer types, lowered to the engine's few operators on signed 32-bit values.
/** @import {Expr, Term} from "./types.js" */
import { model } from "./basics.js";
import { node } from "./expression.js";
import { Problem } from "./problems.js";

export const [INT, UNSIGNED, LONG] = [0, 1, 2];
export const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="];

/** @type {(expr: Expr, kind?: number) => Term} */
export const leaf = (expr, kind = INT) => ({ expr, kind, size: 1 });

/** @type {(size: number) => void} */
export function checkExpansion(size) {
  const limit = model.limits.expansion;
  if (size > limit) throw new Problem("formula-expansion", { limit });
}

/** @type {(sign: string, kind: number, ...operands: Term[]) => Term} */
function branch(sign, kind, ...operands) {
  const size = operands.reduce((sum, each) => sum + each.size, 1);
  checkExpansion(size);
  return { expr: node(sign, ...operands.map(({ expr }) => expr)), kind, size };
}

/** @type {(term: Term, kind: number) => Term} */
function unwrapped(term, kind) {
  const { expr } = term;
  const isSafe = typeof expr === "number" ? expr >= 0 : typeof expr === "string" && term.kind === UNSIGNED;
  return kind & UNSIGNED && !isSafe ? branch("u", term.kind, term) : term;
}

/** @type {(term: Term, kind: number) => Term} */
const converted = (term, kind) => (term.kind === UNSIGNED && kind & LONG ? unwrapped(term, UNSIGNED) : term);

/** @type {(sign: string, ...operands: Term[]) => Term} A unary sign begins with u, and `:` stands for `?:`. */
export function operate(sign, ...operands) {
  const [left, right] = [operands[0], operands[operands.length - 1]];
  if (left.compares || right.compares) {
    if (["&", "^", "|"].includes(sign)) throw new Problem("comparison-brackets");
    if (COMPARISONS.includes(sign)) throw new Problem("comparison");
  }
  if (sign === "u!") return branch("==", INT, left, leaf(0));
  if (sign === "&&" || sign === "||") {
    const truth = right.compares ? right : cast("bool", right);
    return branch("?", INT, left, ...(sign === "&&" ? [truth, leaf(0)] : [leaf(1), truth]));
  }
  if (sign === "<<" || sign === ">>" || operands.length === 1)
    return branch(sign, left.kind, sign === ">>" ? unwrapped(left, left.kind) : left, ...operands.slice(1));
  const kind = Math.max(...operands.slice(-2).map((each) => each.kind));
  let [a, b] = operands.slice(-2).map((each) => converted(each, kind));
  if (sign === ":") return branch("?", kind, left, a, b);
  if (/^[<>m]/.test(sign)) [a, b] = [unwrapped(a, kind), unwrapped(b, kind)];
  if (sign[0] === "m") return branch("?", kind, branch(sign === "min" ? "<" : ">", INT, a, b), a, b);
  return COMPARISONS.includes(sign) ? { ...branch(sign, INT, a, b), compares: true } : branch(sign, kind, a, b);
}

/** @type {(name: string, term: Term) => Term} */
export function cast(name, term) {
  if (name.includes("bool")) return branch("!=", INT, term, leaf(0));
  const unsigned = Number(/unsigned|uint|size_t/.test(name));
  const half = /char|8/.test(name) ? 128 : /short|16/.test(name) ? 32768 : 0;
  if (half) {
    const low = branch("&", INT, term, leaf(2 * half - 1));
    return unsigned ? low : branch("-", INT, branch("^", INT, low, leaf(half)), leaf(half));
  }
  const kind = unsigned + LONG * Number(/long|64|size_t/.test(name));
  return { ...converted(term, kind), kind, compares: false };
}
