// Formulas as text, parsed to expressions.
/** @import {Expr, Let, Term, Variables} from "./types.js" */
import { model } from "./basics.js";
import { evaluate, fold, INT_MAX, node } from "./expression.js";
import { dtype, nearest } from "./names.js";
import { Problem, problemsOf } from "./problems.js";
import { cast, checkExpansion, LONG, leaf, operate, UNSIGNED } from "./terms.js";

/** @type {Record<string, RegExp>} */
const compiled = {};

/** @type {(name: string) => RegExp} */
export const syntax = (name) =>
  (compiled[name] ??= new RegExp(
    model.c[name].replaceAll("TYPE", model.c.type),
    model.c[name][0] === "^" ? "u" : "gu", // one that is not anchored is used for all its matches
  ));

/** @type {(sign?: string) => number} -1 for a unary operator, or none. */
const rankOf = (sign = "") => model.precedence.findIndex((/** @type {string[]} */ signs) => signs.includes(sign));

/** @type {(text: string, variables: Variables, defined?: Let, loops?: string[]) => Expr} */
export function parse(text, variables, defined = new Map(), loops = []) {
  const [tokens, given] = [tokenise(text), Object.keys(variables)];
  const bound = (/** @type {string | number} */ token) => {
    if (typeof token === "number" || loops.includes(token)) return token;
    const known = given.find((name) => name.toLowerCase() === token.toLowerCase());
    if (known) return variables[known];
    const via = !tokens.includes(token) && [...defined].find(([, each]) => each.tokens.includes(token))?.[0];
    const names = [...loops, ...given.filter((name) => !/\.[yz]/.test(name))].join(", ");
    throw new Problem("formula-name", {
      token,
      via,
      nearest: nearest(token, [...defined.keys(), ...loops]),
      names,
    });
  };
  return fold(tree(withMacros(tokens, defined), defined).expr, bound, (sign, parts) => node(sign, ...parts));
}

/** @type {(given: number | string, variables: Variables, defined: Let, least: number, most: number) => number} */
export function constant(given, variables, defined, least, most) {
  const value = typeof given === "number" ? given : evaluate(parseConstant(given, variables, defined), {})[0];
  if (value < least || value > most) throw new Problem("range", { value: `${given} = ${value}`, least, most });
  return value;
}

/** @type {(text: string, variables: Variables, defined: Let) => Expr} */
export function parseConstant(text, variables, defined) {
  try {
    return parse(text, variables, defined);
  } catch (error) {
    const [{ code, facts }] = problemsOf(error);
    if (code !== "formula-name") throw error;
    throw new Problem("not-constant", facts);
  }
}

/** @type {(text: string) => string[]} Every way to write a cast becomes one token. */
export function tokenise(text) {
  const [{ length }, limit] = [[...text], model.limits.formula];
  if (length > limit) throw new Problem("formula-length", { length, limit });
  const tokens = text.replace(syntax("cast"), "($1$2)").match(syntax("token")) ?? [];
  return tokens.map((token) => (token === "//" ? "/" : token.replace(/ |^std::/g, "")));
}

/** @type {(tokens: string[], defined: Let) => string[]} A macro is pasted as text. */
export function withMacros(tokens, defined) {
  const pasted = tokens.flatMap((token) => {
    const each = defined.get(token);
    return each?.isMacro ? each.tokens : token;
  });
  checkExpansion(pasted.length);
  return pasted;
}

/** @type {(token: string) => Term} */
function operand(token) {
  if (token === "true" || token === "false") return leaf(Number(token === "true"));
  if (token.startsWith("sizeof("))
    return leaf(Math.ceil(model.types.bits[dtype(token.slice(7, -1).toLowerCase())] / 8), UNSIGNED + LONG);
  const [, digits, suffix] = token.toLowerCase().match(syntax("number")) ?? [];
  if (Number(digits) <= INT_MAX)
    return leaf(Number(digits), Number(suffix.includes("u")) + LONG * Number(suffix.includes("l")));
  if (/^[A-Za-z_][\w.]*$/.test(token)) return leaf(token, Number(syntax("unsigned").test(token.toLowerCase())));
  throw new Problem(/^\d/.test(token) ? "formula-number" : "formula-syntax", { token });
}

/** @type {(tokens: string[], defined?: Let) => Term} The shunting-yard algorithm. Unknown names stay as leaves. */
export function tree(tokens, defined) {
  /** @type {Term[]} */
  const done = [];
  /** @type {string[]} */
  const waiting = [];
  const apply = (/** @type {string} */ sign) => {
    const operands = done.splice(sign === ":" ? -3 : rankOf(sign) < 0 ? -1 : -2);
    done.push(sign[0] === "(" ? cast(sign, operands[0]) : operate(sign, ...operands));
  };
  const release = (/** @type {number} */ rank) => {
    const binds = (top = "(") => rankOf(top) < 0 || rankOf(top) >= rank;
    while (binds(waiting.at(-1))) apply(waiting.splice(-1)[0]);
  };
  const close = (/** @type {string} */ token) => {
    release(1);
    const opened = waiting.pop() ?? "";
    if (token === ")" && opened === "(") done.push({ ...done.splice(-1)[0], compares: false });
    else if (token === ")" && /^m..$/.test(opened)) apply(opened);
    else if (token === ":" && opened === "?") waiting.push(token);
    else if (token === "," && /^m..\(/.test(opened)) waiting.push(opened.slice(0, 3));
    else throw new Problem("formula-syntax", { token });
  };
  let wantsOperand = true;
  for (const token of tokens) {
    if (wantsOperand && ["-", "+", "~", "!"].includes(token)) waiting.push(`u${token}`);
    else if (wantsOperand && /^(min|max)?\(/.test(token)) waiting.push(token);
    else if (wantsOperand) {
      done.push(defined?.get(token)?.term ?? operand(token));
      wantsOperand = false;
    } else if (token === "?" || rankOf(token) > 1) {
      release(rankOf(token) || 2); // ?: groups from the right
      waiting.push(token);
      wantsOperand = true;
    } else {
      close(token);
      wantsOperand = token !== ")";
    }
  }
  if (!wantsOperand) release(1);
  if (wantsOperand || waiting.length) throw new Problem("formula-unfinished");
  return done[0];
}
