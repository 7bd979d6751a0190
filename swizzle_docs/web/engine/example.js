// An example: the author's keys, and beside them the hardware, tile and swizzle that they stand for.
/** @import {Data, Example, Let, Stated} from "./types.js" */
import { model } from "./basics.js";
import { constants } from "./block.js";
import { cute, spanOf, tma } from "./cute.js";
import { constant } from "./formula.js";
import { parseSwizzle, resolved } from "./formulas.js";
import { hardware } from "./gpus.js";
import { isPasted, section } from "./keys.js";
import { Problem, pasting, under } from "./problems.js";
import { makeTile } from "./tile.js";
import { isMapping, squash } from "./values.js";

/** @type {(swizzle: any, defined?: Let) => Stated} Null for a search, and for pasted text. */
export function statedSwizzle(swizzle, defined = new Map()) {
  if (!isMapping(swizzle)) return Object.hasOwn(model.tma.modes, swizzle) ? tma(swizzle) : null;
  const { unit, formula, offset, ...numbers } = /** @type {any} */ (swizzle);
  if ("bits" in numbers) return cute(numbers, unit === "bytes");
  if (!formula && !offset) return { kind: numbers.bases ? "bases" : "triton", ...numbers };
  const { names } = offset ? model.keys.offset.offset : model.keys.column.formula;
  const expr = parseSwizzle(offset ?? formula, names, defined);
  return { kind: "formula", remap: { target: offset ? "i" : "x", expr, onBytes: Boolean(unit) } };
}

/** @type {(example: Example) => string} The key that answers for the layout. */
export const sourceOf = ({ keys }) =>
  keys.layout && ["auto", "best", undefined].includes(keys.swizzle) ? "layout" : "swizzle";

/** @type {(keys: Data, said: string[]) => void} Moves Triton's `order`, and a `unit` beside a triple, to where they mean the same. */
function settle(keys, said) {
  const { swizzle, unit, major: value = "row" } = keys;
  if (swizzle?.order) {
    const stated = swizzle.order[0] ? "row" : "column";
    if (said.includes("major") && value !== stated)
      throw new Problem("layout-conflict", { key: "major", value, stated }, "major");
    delete swizzle.order;
    if (stated !== "row") keys.major = stated;
  }
  if (unit && swizzle?.bits !== undefined) {
    swizzle.unit ??= unit;
    delete keys.unit;
    if (unit !== swizzle.unit)
      throw new Problem("layout-conflict", { key: "unit", value: unit, stated: swizzle.unit }, "unit");
  } else if (unit && (isMapping(swizzle) || !(keys.layout || isPasted(swizzle))))
    throw new Problem("stray-unit", {}, "unit");
}

/** @type {(data: unknown) => Example} Throws every fault in the keys and values. */
export function readExample(data) {
  if (data === null) throw new Problem("empty");
  if (isMapping(data) && "kernel" in data) throw new Problem("kernel-here", {}, "kernel");
  const keys = section(data, "example");
  keys.accesses ??= model.usual_accesses;
  const said = Object.entries(data ?? {}).flatMap(([key, value]) => (`${value ?? ""}`.trim() ? squash(key) : []));
  settle(keys, said);
  const [defined, gpu] = [resolved(keys.let), hardware(keys.gpu)];
  /** @type {(key: string, given: number | string, least: number) => number} */
  const count = (key, given, least) =>
    under(key, () => constant(given, constants(gpu.lanes), defined, least, model.limits.elements));
  /** @type {Data} */
  const own = { major: "row", start: 0, ...keys };
  own.shape &&= [0, 1].map((axis) => count("shape", keys.shape[axis], 1));
  own.padding = count("padding", keys.padding ?? 0, 0);
  const pasted = keys.layout || isPasted(keys.swizzle) ? pasting().read(own, said, defined) : undefined;
  const { dtype, shape, major, padding, start } = Object.assign(own, pasted?.keys);
  if (!dtype || !shape) throw new Problem("missing-key", {}, dtype ? "shape" : "dtype");
  const [[rows, cols], size, swizzle] = [
    shape,
    model.types.bits[dtype] / 8,
    pasted?.swizzle ?? statedSwizzle(keys.swizzle, defined),
  ];
  const span = swizzle?.kind === "cute" && swizzle.mode ? spanOf(swizzle.mode, { size }) : Infinity;
  const usual = Math.min(major === "row" ? cols : rows, span);
  if (keys.panel === usual) delete keys.panel;
  const tile = makeTile({
    dtype,
    size,
    rows,
    cols,
    panel: own.panel ?? usual,
    padding,
    major,
    start,
    strides: pasted?.strides,
  });
  return { keys, gpu, tile, swizzle, defined, pasted, said };
}

/** @type {(example: Example) => Data} A copy to edit: without `expect`, which any edit would turn into an error. */
export function toData({ keys }) {
  const data = JSON.parse(JSON.stringify(keys));
  for (const access of data.accesses) delete access.expect;
  return data;
}
