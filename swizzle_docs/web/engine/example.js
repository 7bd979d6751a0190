// An example: the author's keys, and beside them the hardware, tile and swizzle that they stand for.
/** @import {Data, Example, Let, Stated} from "./types.js" */
import { model } from "./basics.js";
import { constants } from "./block.js";
import { cute, spanOf, tma } from "./cute.js";
import { constant } from "./formula.js";
import { parseSwizzle, resolved } from "./formulas.js";
import { hardware } from "./gpus.js";
import { section } from "./keys.js";
import { Problem, under } from "./problems.js";
import { makeTile } from "./tile.js";
import { isMapping } from "./values.js";

/** @type {(defined: Let, swizzle?: any) => Stated} */
function stated(defined, swizzle = "auto") {
  if (typeof swizzle === "string") return swizzle === "auto" ? null : tma(swizzle);
  const { unit, formula, offset, ...numbers } = swizzle;
  if ("bits" in numbers) return cute(numbers, Boolean(unit));
  if ("vec" in numbers) return { kind: "triton", ...numbers };
  const { names } = offset ? model.keys.offset.offset : model.keys.column.formula;
  const expr = parseSwizzle(offset ?? formula, names, defined);
  return { kind: "formula", remap: { target: offset ? "i" : "x", expr, onBytes: Boolean(unit) } };
}

/** @type {(data: unknown) => Example} Throws every fault in the keys and values. */
export function readExample(data) {
  if (data === null) throw new Problem("empty");
  if (isMapping(data) && "kernel" in data) throw new Problem("kernel-here", {}, "kernel");
  const keys = section(data, "example");
  keys.accesses ??= model.usual_accesses;
  const [{ dtype, major = "row", start = 0 }, defined, gpu] = [keys, resolved(keys.let), hardware(keys.gpu)];
  /** @type {(key: string, given: number | string, least: number) => number} */
  const count = (key, given, least) =>
    under(key, () => constant(given, constants(gpu.lanes), defined, least, model.limits.elements));
  const [rows, cols] = [0, 1].map((axis) => count("shape", keys.shape[axis], 1));
  const padding = count("padding", keys.padding ?? 0, 0);
  const [size, swizzle] = [model.types.bits[dtype] / 8, stated(defined, keys.swizzle)];
  const span = swizzle?.kind === "cute" && swizzle.mode ? spanOf(swizzle.mode, { size }) : Infinity;
  const usual = Math.min(major === "row" ? cols : rows, span);
  if (keys.panel === usual) delete keys.panel;
  const tile = makeTile({ dtype, size, rows, cols, panel: keys.panel ?? usual, padding, major, start });
  return { keys, gpu, tile, swizzle, defined };
}

/** @type {(example: Example) => Data} A copy to edit: without `expect`, which any edit would turn into an error. */
export function toData({ keys }) {
  const data = JSON.parse(JSON.stringify(keys));
  for (const access of data.accesses) delete access.expect;
  return data;
}
