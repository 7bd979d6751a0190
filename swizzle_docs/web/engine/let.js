// An author's own names: read from pasted C, and resolved against each other.
/** @import {Data, Let, Term} from "./types.js" */
import { model } from "./basics.js";
import { evaluate, fold } from "./expression.js";
import { syntax, tokenise, tree, withMacros } from "./formula.js";
import { Problem, under, unlessRefused } from "./problems.js";
import { cast, leaf } from "./terms.js";

/** @typedef {{text: string, type?: string, isMacro?: boolean}} Definition */

/** @type {(name: string) => void} */
export function checkName(name) {
  if (!syntax("name").test(name)) throw new Problem("bad-name", {}, name);
}

/** @type {(stated: string | Data) => Map<string, Definition>} From a block of C, or a mapping. */
export function definitions(stated) {
  if (typeof stated !== "string")
    return new Map(Object.entries(stated).map(([name, text]) => [name, { text: `${text}` }]));
  const found = new Map();
  for (const [name, definition] of pasted(stated)) {
    checkName(name);
    if (found.has(name)) throw new Problem("defined-twice", {}, name);
    found.set(name, definition);
  }
  return found;
}

/** @type {(block: string) => Generator<[string, Definition]>} */
function* pasted(block) {
  const [{ length }, limit] = [[...block], model.limits.let];
  if (length > limit) throw new Problem("text-length", { length, limit });
  const pieces = block.replaceAll("\\\n", "").replace(syntax("comment"), " ").match(syntax("statement")) ?? [];
  for (const statement of pieces.map((piece) => piece.trim().replace(/\s+/g, " ")).filter(Boolean)) {
    const macro = statement.match(syntax("define"));
    if (macro) yield [macro[1], { text: macro[2], isMacro: true }];
    const [, head = "", rest = ""] = statement.match(syntax("declaration")) ?? [];
    for (const part of macro ? [] : rest.split(syntax("comma"))) {
      const [, name, text] = part.match(syntax("declarator")) ?? [];
      if (!name) throw new Problem("let-statement", { statement: [...statement].slice(0, 60).join("") });
      yield [name, { text, type: head.replace(syntax("qualifier"), "").trim() }];
    }
  }
}

/** @type {(given: Map<string, Definition>, known?: Let) => Let} In any order. */
export function resolve(given, known) {
  const limit = model.limits.names;
  if (given.size > limit) throw new Problem("too-many-names", { count: given.size, limit });
  const written = new Map([...given].map(([name, { text }]) => [name, under(name, () => tokenise(text))]));
  /** @type {Let} */
  const defined = new Map([...(known ?? [])].filter(([name]) => !given.has(name)));
  /** @type {(name: string, trail: string[]) => void} */
  function define(name, trail) {
    const [own, { type = "", isMacro = false } = {}] = [written.get(name), given.get(name)];
    if (!own || defined.has(name)) return;
    if (trail.includes(name))
      throw new Problem("let-cycle", { cycle: [...trail.slice(trail.indexOf(name)), name].join(" → ") }, name);
    for (const token of own) define(token, [...trail, name]);
    under(name, () => {
      const tokens = withMacros(own, defined);
      const term = tree(tokens, defined);
      defined.set(name, { term: folded(type ? cast(type, term) : term), tokens, isMacro });
    });
  }
  for (const name of given.keys()) define(name, []);
  return defined;
}

/** @type {(term: Term) => Term} A constant becomes its value. One that fails is left for its use to report. */
function folded(term) {
  const isConstant = fold(term.expr, Number.isInteger, (_, parts) => parts.every(Boolean));
  const value = isConstant && unlessRefused(() => evaluate(term.expr, {}));
  return value ? leaf(value[0], term.kind) : { ...term, compares: false };
}
