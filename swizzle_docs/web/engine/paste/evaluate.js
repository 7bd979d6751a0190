// Statements, worked out in order.
/** @import {Item, Statement} from "./syntax.js" */
/** @import {Calls, Given} from "./values.js" */
import { log2, model } from "../basics.js";
import { INT_MAX } from "../expression.js";
import { constant } from "../formula.js";
import { squash } from "../names.js";
import { Problem, problemsOf } from "../problems.js";
import * as cute from "./cute.js";
import { asC, split } from "./syntax.js";
import * as triton from "./triton.js";
import { Call, isPiece } from "./values.js";

/** @type {Calls} */
const DOES = {
  tuple: (_, ...parts) => parts,
  same: (_, value) => value,
  bytes: (call, name) => Math.ceil(call.element(name).bits / 8),
  bits: (call, name) => call.element(name).bits,
  log: (call, value) => log2(call.number(value, 1)),
  ...cute.CALLS,
  ...triton.CALLS,
};

/** @type {(value: unknown) => unknown[]} With each list before its parts. */
const leaves = (value) => [value, ...(Array.isArray(value) ? value.flatMap(leaves) : [])];

/** @type {(table: string, name: string) => string | undefined} */
const rowOf = (table, name) =>
  Object.entries(model.pasting[table]).find(([pattern]) => name.match(`^(?:${pattern})$`))?.[1];

/** @type {(parts: unknown[]) => unknown[]} */
function bounded(parts) {
  const limit = model.pasting.limits.modes;
  if (leaves(parts).length > limit) throw new Problem("layout-modes", { limit });
  return parts;
}

/** @type {(items: Item[]) => Item[][]} MLIR wraps some of its arguments in braces. */
const partsOf = (items) =>
  split(items, ",")
    .flatMap((part) => {
      const braced = part.at(-1)?.text === "{" && part.at(-1)?.inside;
      return braced && braced.length > 0 ? [part.slice(0, -1), ...partsOf(braced)] : [part];
    })
    .filter((part) => part.length);

/** A statement's fault is thrown only where its name is used. */
export class Scope {
  #names = new Map();
  /** @type {string[]} The layouts that nothing has used yet. */
  spare = [];

  /** @param {Given} given */
  constructor(given) {
    this.given = given;
  }

  /** @param {Statement} statement */
  run({ name, items }) {
    try {
      this.#names.set(name, this.value(items));
    } catch (error) {
      problemsOf(error);
      this.#names.set(name, error);
    }
    const [stated, { defined }] = [this.#names.get(name), this.given];
    if (isPiece(stated)) this.spare.push(name);
    else if (defined.has(name) && !Array.isArray(stated)) {
      const value = constant(name, {}, defined, -INT_MAX, INT_MAX);
      if (typeof stated === "number" && stated !== value)
        throw new Problem("layout-conflict", { key: name, value, stated });
      this.#names.set(name, value);
    }
    return this.#names.get(name);
  }

  /** @param {Item[]} whole @returns {unknown} */
  value(whole) {
    const [chain, sides, items] = [split(whole, "o"), split(whole, ":"), [...whole]];
    const values = (/** @type {Item[][]} */ parts) => parts.map((part) => this.value(part));
    const branches = split(whole, "if");
    const rest = branches.length === 2 ? split(branches[1], "else") : [];
    if (rest.length === 2)
      return this.value(new Call("if", this.given).number(this.value(rest[0]), -INT_MAX) ? branches[0] : rest[1]);
    if (chain.length > 1) return DOES.composition(new Call("o", this.given), ...values(chain));
    if (sides.length === 2 && !items.some(({ text }) => text === "?"))
      return DOES.layout(new Call(":", this.given), ...values(sides));
    while (items.length > 1 && items.at(-1)?.inside?.length === 0 && "({".includes(items[items.length - 1].text))
      items.pop();
    if (!items.length) throw new Problem("layout-unfinished");
    const [{ text, inside }, second, third] = items;
    if (inside && !second) {
      const parts = bounded(values(partsOf(inside)));
      return text === "(" && parts.length === 1 && (typeof parts[0] === "number" || isPiece(parts[0]))
        ? parts[0]
        : parts;
    }
    if (!second && /^(#?[A-Za-z_]\w*|[1-9]\d*x\w+)$/.test(text)) return this.#named(text);
    if (second?.inside && !third && !["min", "max", "int", "-"].includes(text))
      return this.#call(text, second.inside);
    return constant(asC(this.#numbered(items)), {}, this.given.defined, -INT_MAX, INT_MAX);
  }

  /** @param {string} name */
  #named(name) {
    const value = this.#names.get(name) ?? name;
    this.spare = this.spare.filter((each) => each !== name);
    if (value instanceof Error) throw value;
    return value;
  }

  /** For arithmetic: what the text has defined, and Int<8>{}, as plain numbers. @param {Item[]} items @returns {Item[]} */
  #numbered(items) {
    const found = [];
    for (const [at, { text, inside }] of items.entries()) {
      if (inside && text !== "<" && !(text === "(" && rowOf("calls", items[at - 1]?.text ?? ""))) {
        if (inside.length) found.push({ text, inside: this.#numbered(inside) });
        continue;
      }
      if (inside) found.pop();
      const value = inside ? this.value(items.slice(at - 1, at + 1)) : this.#named(text);
      if (typeof value === "object") throw new Problem("layout-syntax", { token: text });
      found.push({ text: typeof value === "number" ? `(${value})` : value });
    }
    return found;
  }

  /** @param {string} name @param {Item[]} items */
  #call(name, items) {
    const row = rowOf("calls", name);
    if (!row) throw new Problem("layout-name", { name });
    const [call, [does, ...takes], found] = [
      new Call(name, this.given),
      row.replace(":", "").split(" "),
      new Map(),
    ];
    const shown = takes.filter((each) => each !== "/");
    const names = shown.map(squash);
    for (const [at, part] of partsOf(items).entries()) {
      const written = part[1]?.text === "=" && squash(part[0].text);
      const alias = Object.entries(model.pasting.aliases).find(
        ([each]) => each === written && !names.includes(each),
      )?.[1];
      const key = written === false ? (names[at] ?? `${at}`) : (alias ?? written);
      if (found.has(key)) throw call.wrong();
      const isMajor = part.length === 1 && ["atom", "kind"].includes(does) && (at === 1) === (does === "atom");
      found.set(key, isMajor ? part[0].text : this.value(part.slice(written === false ? 0 : 2)));
    }
    for (const [key, value] of found) {
      const allowed = rowOf("inert", key);
      if (allowed === undefined) continue;
      if (!leaves(value).every((leaf) => Array.isArray(leaf) || `${leaf}`.match(allowed)))
        throw new Problem("layout-unmodelled", { name: key });
      found.delete(key);
    }
    if (!takes.length) return DOES[does](call, ...bounded([...found.values()]));
    const needed = names.slice(0, [...takes, "/"].indexOf("/"));
    if ([...found.keys()].some((key) => !names.includes(key)) || needed.some((key) => !found.has(key)))
      throw new Problem("layout-parameters", { name, takes: shown.join(", ") });
    return DOES[does](
      call,
      ...names.filter((key) => rowOf("inert", key) === undefined).map((key) => found.get(key)),
    );
  }
}
