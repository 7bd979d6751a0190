// Triton's shared layouts, in Gluon or in its IR. Most have no shape, so each waits for the tile's.
/** @import {Expr, Pasted} from "../types.js" */
/** @import {Strided} from "./algebra.js" */
/** @import {Call, Calls, Given, Piece} from "./values.js" */
import { div, log2, model, range } from "../basics.js";
import { cute } from "../cute.js";
import { node } from "../expression.js";
import { inverse } from "../gf2.js";
import { Problem } from "../problems.js";
import { BOX, isPower } from "../triton.js";
import { fromBases } from "../xor.js";
import { joined } from "./algebra.js";
import { storage } from "./cute.js";
import { matches } from "./syntax.js";

/** @type {(rank: number) => Problem} */
const tooMany = (rank) => new Problem("layout-rank", { rank });

/** @type {(call: Call, order: unknown) => string} Of the last two axes. Any before them must be stages. */
function majorOf(call, order) {
  if (order === undefined) return call.given.major;
  const axes = call.numbers(order);
  if (!axes.length || range(axes.length).some((axis) => !axes.includes(axis))) throw call.wrong();
  if (axes.length > 3 || axes[2]) throw tooMany(axes.length);
  return axes[0] === axes.length - 1 ? "row" : "column";
}

/** @param {string} major @param {number} rows @param {number} cols */
const wholeRows = (major, rows, cols, padding = 0) => ({ major, panel: major === "row" ? cols : rows, padding });

/** @type {(call: Call, width: unknown, bits: unknown, transposed?: unknown) => Piece} */
function nvmma(call, width, bits, transposed = 0) {
  const [span, size, flipped] = [call.number(width), call.number(bits), call.number(transposed, 0, 1)];
  if (![0, 32, 64, 128].includes(span) || ![8, 16, 32, 64].includes(size)) throw call.wrong();
  /** @type {Piece["build"]} */
  const build = (rows, cols) => {
    const [outer, inner] = flipped ? [cols, rows] : [rows, cols];
    const [panel, high] = [(span * 8) / size || Math.min(inner, BOX), Math.min(outer, BOX)];
    if (span && (inner < panel || outer < 8)) throw new Problem("layout-small", { outer: 8, inner: panel });
    const [box, across, down, firstDown] = [panel * high, inner / panel, outer / high, !span !== !flipped];
    const along = joined([
      [panel, 1],
      [across, firstDown ? box * down : box],
    ]);
    const lines = joined([
      [high, panel],
      [down, firstDown ? box : box * across],
    ]);
    const swizzle = span ? cute({ bits: log2(span) - 4, base: 4, shift: 3 }, true) : null;
    return { ...(flipped ? storage(along, lines) : storage(lines, along)), swizzle };
  };
  return { build, bits: size };
}

/** @type {(call: Call, pairs: unknown, bases?: unknown, shape?: unknown, order?: unknown) => Piece} */
function padded(call, pairs, bases = [], shape = undefined, order = undefined) {
  if (!Array.isArray(pairs) || !Array.isArray(bases)) throw call.wrong();
  const [gaps, given] = [pairs, bases].map((lists) => lists.map((each) => call.numbers(each)));
  const places = given.map((base) => [0, 0, ...base].slice(-2));
  if (gaps.some((gap) => gap.length !== 2 || !gap.every(isPower)) || (!places.length && order === undefined))
    throw call.wrong();
  const rank = Math.max(0, ...given.map((base) => base.length));
  if (rank > 2) throw tooMany(rank);
  const major = places.length ? (places[0][1] ? "row" : "column") : majorOf(call, order);
  const spanned = places.length
    ? [0, 1].map((axis) => 2 ** (log2(Math.max(...places.map((place) => place[axis]))) + 1))
    : [];
  /** @type {Piece["build"]} */
  const build = (rows, cols) => {
    const fits = `${spanned}` === `${[rows, cols]}` && 2 ** places.length === rows * cols;
    const xor = fromBases(
      fits ? inverse(places.map(([y, x]) => (major === "row" ? y * cols + x : x * rows + y))) : [],
    );
    if (xor.bases.length < places.length)
      throw new Problem("layout-bases", { rows, cols, count: log2(rows * cols) });
    const keys = wholeRows(major, rows, cols);
    if (!gaps.length) return { keys, swizzle: xor.terms.length ? { kind: "bases", bases: xor.bases } : null };
    if (!xor.terms.length && gaps.length === 1 && gaps[0][0] === keys.panel)
      return { keys: wholeRows(major, rows, cols, gaps[0][1]) };
    /** @type {Expr} */
    let expr = node("u", "i");
    for (const [by, mask] of xor.terms)
      expr = node("^", expr, node(by < 0 ? "<<" : ">>", node("&", "i", mask), Math.abs(by)));
    const packed = expr;
    for (const [interval, padding] of gaps)
      expr = node("+", expr, node("*", node("/", packed, interval), padding));
    return { keys, swizzle: { kind: "formula", remap: { target: "i", expr } } };
  };
  return { build, sizes: shape === undefined ? spanned : call.numbers(shape) };
}

/** @type {(call: Call, type: unknown, shape: unknown, layout: unknown) => Piece} */
function buffer(call, type, shape, layout) {
  const [piece, element] = [call.piece(layout), call.element(type)];
  if (!piece.build || (piece.bits ?? element.bits) !== element.bits) throw call.wrong();
  return { ...piece, ...element, sizes: call.numbers(shape) };
}

/** @type {Calls} */
export const CALLS = {
  swizzled(call, ...given) {
    const numbers = given.slice(0, 3).map((each) => call.number(each, 1, model.limits.elements));
    const [[vec, per_phase, max_phase], major] = [numbers, majorOf(call, given[3])];
    /** @type {Piece["build"]} */
    const build = (rows, cols) => {
      const keys = wholeRows(major, rows, cols);
      if (numbers.every(isPower))
        return { keys, swizzle: max_phase > 1 ? { kind: "triton", vec, per_phase, max_phase } : null };
      const flips = (/** @type {number} */ line) => (vec * (div(line, per_phase) % max_phase)) % keys.panel;
      return {
        keys,
        swizzle: {
          kind: "bases",
          bases: range(log2(rows * cols)).map((bit) => (1 << bit) + flips(div(1 << bit, keys.panel))),
        },
      };
    };
    return { build };
  },
  nvmma,
  default(call, shape, type, transposed = 0) {
    const [sizes, { bits, dtype }] = [call.numbers(shape), call.element(type)];
    if (sizes.length !== 2) throw tooMany(sizes.length);
    const [outer, inner] = call.number(transposed, 0, 1) ? sizes.toReversed() : sizes;
    const span = [128, 64, 32].find((each) => outer >= 8 && (inner * bits) % (each * 8) === 0) ?? 0;
    return { ...nvmma(call, span, bits, transposed), sizes, dtype };
  },
  linear: (call, bases) => padded(call, [], bases),
  padded,
  identity: (call, pairs, shape, order) => padded(call, pairs, [], shape, order),
  buffer,
  memory(call, ...parts) {
    const match = parts.length > 1 && typeof parts[0] === "string" && matches("memory", parts[0]);
    if (!match) throw call.wrong();
    const [sizes, last] = [match[1].split("x").slice(0, -1), parts.at(-1)];
    if (typeof last === "string" && /^\d/.test(last) && `${last.split("x").slice(-2)}` !== `${sizes.slice(-2)}`)
      throw new Problem("layout-part");
    return buffer(call, match[2], sizes, parts[1]);
  },
};

/** @type {(piece: Piece, given: Given) => Pasted} */
export function lower({ sizes: own = [], build }, given) {
  if (own.length > 3) throw tooMany(own.length);
  const [sizes, limit] = [own.length ? own : given.shape, model.limits.elements];
  if (!build || !sizes) throw new Problem("layout-needs", { key: "shape" });
  const [count, rows, cols] = [1, 1, ...sizes].slice(-3);
  if (!isPower(rows) || !isPower(cols)) throw new Problem("layout-power", { rows, cols });
  if (rows * cols > limit) throw new Problem("layout-large", { limit });
  const built = build(rows, cols);
  return {
    ...built,
    keys: { ...built.keys, shape: [rows, cols] },
    notes: count > 1 ? [["one-stage", { count }, "stages"]] : [],
  };
}
