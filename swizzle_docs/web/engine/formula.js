// Formulas as text, parsed to expressions.
/** @import {Expr} from "./types.js" */
import { model } from "./basics.js";
import { INT_MAX, node } from "./expression.js";
import { Problem } from "./problems.js";

const RANKS = new Map(
  Object.entries({ "|": 1, "^": 2, "&": 3, "<<": 4, ">>": 4, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6 }),
);
const SIGNS = ["<", "<=", ">", ">=", "==", "!="];

/** @type {(text: string, names: string[]) => Expr} */
export const parse = (text, names) => tree(tokenise(text), names);

/** @type {(text: string, names: string[]) => Expr} */
export function parseComparison(text, names) {
  let tokens = tokenise(text);
  if (tokens.filter((token) => SIGNS.includes(token)).length !== 1) throw new Problem("comparison");
  let at = tokens.findIndex((token) => SIGNS.includes(token));
  const before = (/** @type {string} */ bracket) =>
    tokens.slice(0, at).filter((token) => token === bracket).length;
  for (; tokens[0] === "(" && tokens.at(-1) === ")" && before("(") > before(")"); at--)
    tokens = tokens.slice(1, -1);
  const sides = [tree(tokens.slice(0, at), names), tree(tokens.slice(at + 1), names)];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token === "(") - Number(token === ")");
    if (!depth && ["&", "^", "|"].includes(token)) throw new Problem("comparison-brackets");
  }
  return node(tokens[at], ...sides);
}

/** @type {(text: string) => string[]} */
function tokenise(text) {
  const [{ length }, limit] = [[...text], model.limits.formula];
  if (length > limit) throw new Problem("formula-length", { length, limit });
  const tokens = text.match(/[a-z0-9_.]+|<<|>>|\/\/|\*\*|&&|\|\||[<>=!]=|[^ ]/gu) ?? [];
  return tokens.map((token) => (token === "//" ? "/" : token));
}

/** @type {(token: string, names: string[]) => Expr} */
function operand(token, names) {
  if (names.includes(token)) return token;
  if (/^(0x[0-9a-f]+|0b[01]+|0|[1-9][0-9]*)$/.test(token) && Number(token) <= INT_MAX) return Number(token);
  const code = /^[0-9]/.test(token) ? "formula-number" : /^[a-z_]/.test(token) ? "formula-name" : "formula-syntax";
  throw new Problem(code, { token, names: names.join(", ") });
}

/** @type {(tokens: string[], names: string[]) => Expr} The shunting-yard algorithm. */
function tree(tokens, names) {
  /** @type {Expr[]} */
  const done = [];
  /** @type {string[]} */
  const waiting = [];
  const release = (/** @type {number} */ rank) => {
    const binds = (top = "(") => top !== "(" && (RANKS.get(top) ?? rank) >= rank;
    while (binds(waiting.at(-1))) {
      const [sign] = waiting.splice(-1);
      done.push(node(sign, ...done.splice(RANKS.has(sign) ? -2 : -1)));
    }
  };
  let wantsOperand = true;
  for (const token of tokens) {
    const rank = RANKS.get(token);
    if (wantsOperand && ["(", "-", "+", "~"].includes(token)) {
      waiting.push(token === "(" ? token : `u${token}`);
    } else if (wantsOperand) {
      done.push(operand(token, names));
      wantsOperand = false;
    } else if (rank) {
      release(rank);
      waiting.push(token);
      wantsOperand = true;
    } else if (token === ")" && waiting.includes("(")) {
      release(0);
      waiting.pop();
    } else {
      throw new Problem("formula-syntax", { token });
    }
  }
  if (wantsOperand || waiting.includes("(")) throw new Problem("formula-unfinished");
  release(0);
  return done[0];
}
