// An access's keys, lowered to index code: sweeps and lists of offsets become formulas too.
/** @import {Access, Data, Example, Expr, Hardware, Loop, Op, Rule, Tile} from "./types.js" */
import { fill, IDLE, model } from "./basics.js";
import { blockOf, constants, loopsOf, variables } from "./block.js";
import { node } from "./expression.js";
import { parse } from "./formula.js";
import { operation } from "./names.js";
import { Problem, pasting, under } from "./problems.js";

/** @typedef {Pick<Access, "steps" | "guard" | "index">} Code */

/** @type {(stated: Data) => string} A sweep's name, fragment, copy, offsets, formula or matrix. */
export const placing = (stated) =>
  (`${stated.pattern}`.includes(".") ? "fragment" : stated.pattern) ??
  ["copy", "offsets"].find((key) => key in stated) ??
  (["row", "col", "offset", "index"].some((key) => key in stated) ? "formula" : "matrix");

/** @type {(stated: Data, example: Example) => Access} */
export function lowerAccess(stated, { tile, gpu, defined }) {
  const key = { copy: "copy", fragment: "pattern" }[placing(stated)];
  const copy = key ? under(key, () => pasting().readCopy(stated, tile, gpu)) : null;
  const op = copy?.op ?? operation(stated.op);
  const rule = ruleFor(op.kind === "tma" ? { ...op, kind: "load" } : op, stated.vector ?? copy?.vector, tile, gpu);
  const bare = {
    op,
    rule,
    vector: 1,
    threads: gpu.lanes,
    warps: 1,
    steps: 1,
    guard: null,
    index: {},
    stated,
    loops: [],
  };
  if (op.kind === "tma") return bare;
  if (key && copy) {
    const code = under(key, () => pasting().lanesOf(copy, tile, rule.width / tile.size));
    return { ...bare, ...code, vector: rule.width / tile.size, warps: Math.ceil(code.threads / gpu.lanes) };
  }
  const block = blockOf(stated, gpu.lanes, defined);
  const loops = loopsOf(stated, constants(gpu.lanes, block), defined);
  const [vector, threads] = [rule.width / tile.size, block[0] * block[1] * block[2]];
  const names = loops.map(({ name }) => name);
  const parsed = (text = "0") => parse(text, variables(gpu.lanes, block), defined, names);
  let code;
  if (placing(stated) === "formula") code = formulas(stated, loops, parsed);
  else code = stated.offsets ? listed(stated.offsets, gpu) : sweep(stated, tile, vector, op.lanes ?? gpu.lanes);
  return { op, rule, vector, threads, warps: Math.ceil(threads / gpu.lanes), ...code, stated, loops };
}

/** @type {(op: Op, given: number | undefined, tile: Tile, gpu: Hardware) => Rule} */
function ruleFor(op, given, { size, dtype }, gpu) {
  const facts = { op: op.name, gpu: gpu.label, dtype };
  if ((op.isa ?? gpu.isa) !== gpu.isa) throw new Problem("foreign-op", facts, "op");
  const rules = gpu.rules
    .filter(({ kind, width }) => kind === op.kind && (!op.widths.length || op.widths.includes(width)))
    .sort((a, b) => a.width - b.width);
  if (!rules.length) throw new Problem("missing-op", facts, "op");
  const widths = rules.map(({ width }) => width);
  const vectors = widths.map((width) => width / size).filter((vector) => vector >= 1);
  if (!vectors.length) throw new Problem("element-width", { width: widths.at(-1), ...facts }, "op");
  if (op.widths.length === 1) {
    if ([undefined, vectors[0], op.lanes && 1].includes(given)) return rules[0];
    const stated = { width: widths[0], vector: vectors[0], ...facts };
    throw new Problem(op.lanes ? "matrix-vector" : "op-vector", stated, "vector");
  }
  const width = given ? given * size : Math.ceil(size);
  if (widths.includes(width)) return rules[widths.indexOf(width)];
  throw new Problem("vector-width", { width, widths: widths.join(", "), choices: vectors.join(", ") }, "vector");
}

/** @type {(stated: Data, loops: Loop[], parsed: (text?: string) => Expr) => Code} */
function formulas(stated, loops, parsed) {
  const key = ["offset", "index"].find((each) => each in stated);
  return {
    steps: stated.steps ?? loops.reduce((steps, { count }) => steps * count, 1),
    guard: stated.when ? parsed(stated.when) : null,
    index: Object.fromEntries((key ? [key] : ["row", "col"]).map((each) => [each, parsed(stated[each])])),
  };
}

/** @type {(given: (number | null)[], gpu: Hardware) => Code} */
function listed(given, { lanes, label }) {
  if (given.length !== lanes)
    throw new Problem("offsets-length", { count: given.length, lanes, gpu: label }, "offsets");
  const offsets = node("[]", "lane", ...given.map((offset) => offset ?? IDLE));
  return { steps: 1, guard: node("!=", offsets, IDLE), index: { offsets } };
}

/** @type {(stated: Data, tile: Tile, vector: number, n: number) => Code} */
function sweep(stated, { inner, outer, major }, vector, n) {
  if (inner % vector) throw new Problem("sweep-ragged", { length: inner, vector }, "vector");
  const [pattern, [high, wide]] = [placing(stated), stated.lanes ?? [Math.min(n, 16), Math.ceil(n / 16)]];
  if (high * wide !== n) throw new Problem("block-size", { count: high * wide, lanes: n }, "lanes");
  const upright = major === "row" || pattern === "matrix";
  const [rows, cols] = upright ? [outer, inner / vector] : [inner / vector, outer];
  /** @type {Data} */
  const sizes = { rows, cols, n, high, wide, across: Math.ceil(cols / wide) };
  const [y, x] = model.sweeps[pattern].map((/** @type {string} */ text) =>
    parse(fill(text, sizes), { step: "step", lane: "lane" }),
  );
  const whole = pattern === "row" || pattern === "column";
  const steps = whole ? Math.ceil((rows * cols) / n) : Math.ceil(rows / high) * sizes.across;
  const guard = steps * n > rows * cols ? node("&", node("<", y, rows), node("<", x, cols)) : null;
  const [line, along] = [upright ? y : x, node("*", upright ? x : y, vector)];
  return { steps, guard, index: major === "row" ? { row: line, col: along } : { row: along, col: line } };
}
