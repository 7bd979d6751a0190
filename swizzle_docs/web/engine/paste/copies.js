// Lanes from a thread-value layout: a TiledCopy's, or that of a matrix instruction's fragment.
/** @import {Data, Expr, Hardware, Modes, Op, Tile, Variables} from "../types.js" */
/** @import {Strided} from "./algebra.js" */
import { div, model, range } from "../basics.js";
import { node } from "../expression.js";
import { parse } from "../formula.js";
import { operation } from "../names.js";
import { Problem } from "../problems.js";
import { offsetIn } from "../tile.js";
import { composed, cosize, joined, modesOf, rankModes, sizeOf, stridedOf } from "./algebra.js";
import { plain } from "./cute.js";
import { Scope } from "./evaluate.js";
import { bracketed, tidied } from "./syntax.js";
import { Call, isPiece } from "./values.js";

/** @typedef {{high: number, wide: number, threads: Strided, values: Strided, op: Op, vector?: number, flipped?: boolean}} Copy */

/** @type {(layout: Strided, number: number) => number} */
const at = (layout, number) => offsetIn(modesOf(layout), number);

/** @type {(stated: Data, tile: Tile, gpu: Hardware) => Copy} */
export const readCopy = ({ copy, pattern, op }, tile, gpu) =>
  copy ? printed(copy, operation(op), tile) : fragment(pattern, operation(op), tile, gpu);

/** @type {(text: string, op: Op, tile: Tile) => Copy} */
function printed(text, op, tile) {
  const [call, labels] = [
    new Call("copy", { dtype: tile.dtype, major: tile.major, defined: new Map() }),
    Object.keys(model.pasting.copy),
  ];
  const label = new RegExp(
    String.raw`\b(?:${labels.map((each) => `(${model.pasting.copy[each]})`).join("|")})\b\s*[:=]?`,
    "i",
  );
  const prefix = new RegExp(String.raw`^[\w /#:.\t]*?(?=${label.source})|←.*`, "gim");
  const [[lead, ...pieces], parts] = [text.replace(prefix, "").split(label), /** @type {Data} */ ({})];
  while (pieces.length) {
    const found = pieces.splice(0, labels.length + 1);
    const name = labels[found.findIndex(Boolean)];
    if (name in parts && name !== "other") throw new Problem("copy-form");
    parts[name] = found[labels.length].replace(/^[ ,;\n]+|(?<![ ,;\n])[ ,;\n]+$/g, "");
  }
  if (lead.trim() || !("tiler" in parts && "tv" in parts)) throw new Problem("copy-form");
  const value = (/** @type {string} */ name) =>
    new Scope(call.given).value(bracketed(tidied(parts[name])).filter((item) => item.text !== "\n"));
  const pair = (/** @type {string} */ name) => {
    const modes = rankModes(plain(call, value(name)));
    if (modes.length !== 2) throw new Problem("copy-form");
    return modes;
  };
  const own = tile.size * 8;
  const bits =
    "type" in parts ? Number(parts.type.match(/^(\d{1,3})b$/)?.[1] ?? call.element(parts.type).bits) : own;
  if (bits !== own) throw new Problem("layout-type", { bits, dtype: tile.dtype, own });
  const modes = [value("tiler")]
    .flat()
    .map((mode) => (isPiece(mode) ? plain(call, mode) : stridedOf([[call.number(mode, 1), 1]])));
  const covers = (/** @type {Strided} */ mode) =>
    modesOf(stridedOf(modesOf(mode).sort((a, b) => a[1] - b[1]))).every(
      ([, stride], number) => !number && stride === 1,
    );
  if (![1, 2].includes(modes.length) || !modes.every(covers)) throw new Problem("copy-tiler");
  const [[down, across], tv] = [[stridedOf([]), ...modes].slice(-2), pair("tv")];
  const [high, wide] = [down, across].map(sizeOf);
  if (cosize(joined(tv)) > high * wide) throw new Problem("copy-outside", { rows: high, cols: wide });
  const order = stridedOf([...modesOf(down), ...modesOf(across).map(([size, stride]) => [size, stride * high])]);
  const [threads, values] = tv.map((each) => composed(order, each));
  const copy = { high, wide, threads, values, op };
  return "source" in parts && "target" in parts
    ? { ...copy, ...atom(pair("source"), pair("target"), op, tile) }
    : widest(copy, tile);
}

/** @type {(copy: Copy, tile: Tile) => Copy} With no atom to say, a thread moves what it holds side by side, if aligned. */
function widest(copy, { major, size }) {
  const unit = (major === "row") !== Boolean(copy.flipped) ? copy.high : 1;
  const [[run, step] = [1, unit], ...others] = modesOf(copy.values);
  const sizes = [...others, ...modesOf(copy.threads)].reduce(
    (all, [, stride]) => all | div(stride, unit),
    run | (16 / size),
  );
  return step === unit && copy.op.widths.length !== 1 && sizes % 2 === 0
    ? { ...copy, vector: sizes & -sizes }
    : copy;
}

/** @type {(source: Strided[], target: Strided[], op: Op, tile: Tile) => Partial<Copy>} */
function atom(source, target, op, { size }) {
  if (sizeOf(source[0]) === 1) {
    if (op.lanes) throw new Problem("copy-op", { op: op.name, stated: "load, store" });
    return sizeOf(source[1]) > 1 ? { vector: sizeOf(source[1]) } : {};
  }
  const [row, register] = [16 / size, div(4, size)];
  for (const kind of ["ldmatrix", "stmatrix"]) {
    const [addresses, held] = kind === "ldmatrix" ? [source, target] : [target, source];
    const [count, ending] = [
      div(sizeOf(held[1]), register || 1),
      { [register]: "", [2 * row]: ".trans" }[at(held[0], 1)],
    ];
    if (
      sizeOf(addresses[0]) !== 32 ||
      at(addresses[0], 1) !== row ||
      ![1, 2, 4].includes(count) ||
      ending === undefined
    )
      continue;
    const found = operation(`${kind}.x${count}${ending}`);
    if (![found.name, "load", kind === "stmatrix" && "store"].includes(op.name))
      throw new Problem("copy-op", { op: op.name, stated: found.name });
    return { op: found };
  }
  throw new Problem("copy-atom");
}

/** @type {(name: string, op: Op, tile: Tile, gpu: Hardware) => Copy} A is M by K, B is N by K and C is M by N. */
function fragment(name, op, tile, gpu) {
  const [, family, ...rest] = name.match(model.patterns.fragment) ?? [];
  const [[m, n, k], operand, bits] = [rest.map(Number), rest[3], tile.size * 8];
  if (`${gpu.isa} ${gpu.lanes}` !== (family === "mma" ? "nvidia 32" : "amd 64"))
    throw new Problem("fragment-gpu", { name, gpu: gpu.label });
  const [[high, wide], isSum] = [{ a: [m, k], b: [n, k] }[operand] ?? [m, n], "cd".includes(operand)];
  const each = family === "mma" ? (isSum ? 2 : Math.max(32 / bits, 1)) : isSum ? 4 : (high * wide) / 64;
  let known = m === n && [16, 32].includes(m);
  /** @type {Modes[]} */
  let modes;
  if (family === "mma") {
    const deep = wide / (4 * each);
    known =
      [8, 16].includes(m) &&
      n === 8 &&
      [4, 8, 16, 32, 64].includes(k) &&
      bits <= 64 &&
      (m !== 8 || k !== 4 || bits === 64);
    known &&= (m === 8 ? [1] : bits === 64 ? [1, 2, 4] : [1, 2]).includes(deep);
    modes = [
      [
        [4, each * high],
        [8, 1],
      ],
      [
        [each, high],
        [high / 8, 8],
        [deep, 4 * each * high],
      ],
    ];
  } else if (isSum) {
    known &&= bits <= 32;
    modes = [
      [
        [n, m],
        [64 / n, 4],
      ],
      [
        [4, 1],
        [(m * n) / 256, 8],
      ],
    ];
  } else {
    known &&= [1, 2, 4, 8, 16].includes(each) && each * bits >= 32 && each * bits <= 128;
    modes = [
      [
        [high, 1],
        [64 / high, each * high],
      ],
      [[each, high]],
    ];
  }
  if (!known) throw new Problem("fragment-shape", { name, dtype: tile.dtype });
  const [threads, values] = modes.map(stridedOf);
  const flipped = op.lanes ? op.name.endsWith("trans") === (tile.major === "row") : Boolean(rest[4]);
  return widest({ high, wide, threads, values, op, flipped }, tile);
}

/** @type {(copy: Copy, tile: Tile, vector: number) => {threads: number, steps: number, index: Record<string, Expr>}} */
export function lanesOf(copy, tile, vector) {
  const { high, wide, flipped } = copy;
  const [rows, cols] = flipped ? [tile.cols, tile.rows] : [tile.rows, tile.cols];
  if (rows % high || cols % wide)
    throw new Problem("copy-divide", {
      rows: flipped ? wide : high,
      cols: flipped ? high : wide,
      tile: tile.name,
    });
  const [thread, value, taken] = addressed(
    copy,
    tile,
    vector,
    (tile.major === "row") !== Boolean(flipped) ? high : 1,
  );
  const [threads, count, across, { limits }] = [sizeOf(copy.threads), sizeOf(copy.values), cols / wide, model];
  const steps = (count * (rows / high) * across) / taken;
  if (steps % 1) throw new Problem("copy-short", { count: taken, tile: tile.name });
  if (threads > limits.threads || steps > limits.steps) throw new Problem("copy-large", limits);
  /** @type {Variables} */
  const names = { lane: "lane", step: "step", tid: "tid", warp: "warp" };
  Object.assign(names, { t: parse(thread, names), v: parse(`step * ${taken} + ${value}`, names) });
  names.at = node("+", expression(copy.threads, names.t), expression(copy.values, names.v));
  const first = parse(`at % ${high} + v / ${count * across} * ${high}`, names);
  const second = parse(`at / ${high} + v / ${count} % ${across} * ${wide}`, names);
  return { threads, steps, index: flipped ? { row: second, col: first } : { row: first, col: second } };
}

/** @type {(copy: Copy, tile: Tile, vector: number, unit: number) => [thread: string, value: string, taken: number]} */
function addressed({ threads, values, op }, tile, vector, unit) {
  /** @type {(layout: Strided, length: number, step: number, every?: number) => boolean} */
  const runs = (layout, length, step, every = 1) =>
    sizeOf(layout) >= length * every && range(length).every((n) => at(layout, n * every) === n * step);
  if (runs(values, vector, unit) && sizeOf(values) % vector === 0) return ["tid", "0", vector];
  const [register, transposed] = [div(4, tile.size), op.name.endsWith("trans")];
  if (op.lanes && register && sizeOf(threads) % 32 === 0 && sizeOf(values) % register === 0) {
    const [taken, matrix] = [(op.lanes / 8) * register, `lane / 8 * ${register}`];
    if (!transposed && runs(values, register, unit) && runs(threads, 4, register * unit))
      return ["warp * 32 + lane % 8 * 4", matrix, taken];
    if (transposed && register === 2 && runs(threads, 8, unit, 4))
      return ["warp * 32 + lane % 8 / 2", `${matrix} + lane % 2`, taken];
  }
  throw new Problem("copy-vector", { vector, op: op.name });
}

/** @type {(layout: Strided, number: Expr) => Expr} */
function expression(layout, number) {
  /** @type {Expr} */
  let total = 0;
  let below = 1;
  for (const [size, stride] of modesOf(layout)) {
    total = node("+", total, node("*", node("%", node("/", number, below), size), stride));
    below *= size;
  }
  return total;
}
