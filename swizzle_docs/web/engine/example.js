// An example: the author's keys, and beside them the hardware, tile and swizzle that they stand for.
/** @import {Data, Example, Stated} from "./types.js" */
import { model } from "./basics.js";
import { cute, spanOf, tma } from "./cute.js";
import { parse } from "./formula.js";
import { hardware } from "./gpus.js";
import { section } from "./keys.js";
import { Problem } from "./problems.js";
import { makeTile } from "./tile.js";

/** @type {(swizzle?: any) => Stated} */
function stated(swizzle = "auto") {
  if (typeof swizzle === "string") return swizzle === "auto" ? null : tma(swizzle);
  const { unit, formula, offset, ...numbers } = swizzle;
  if ("bits" in numbers) return cute(numbers, Boolean(unit));
  if ("vec" in numbers) return { kind: "triton", ...numbers };
  return {
    kind: "formula",
    remap: { target: offset ? "i" : "x", expr: parse(offset ?? formula, ["i", "y", "x"]) },
  };
}

/** @type {(data: unknown) => Example} Throws every fault in the keys and values. */
export function readExample(data) {
  if (data === null) throw new Problem("empty");
  const keys = section(data, "example");
  keys.accesses ??= model.usual_accesses;
  const { dtype, shape, major = "row", padding = 0, start = 0 } = keys;
  const [[rows, cols], size, swizzle] = [shape, model.types.bits[dtype] / 8, stated(keys.swizzle)];
  const span = swizzle?.kind === "cute" && swizzle.mode ? spanOf(swizzle.mode, { size }) : Infinity;
  const usual = Math.min(major === "row" ? cols : rows, span);
  if (keys.panel === usual) delete keys.panel;
  const tile = makeTile({ dtype, size, rows, cols, panel: keys.panel ?? usual, padding, major, start });
  return { keys, gpu: hardware(keys.gpu), tile, swizzle };
}

/** @type {(example: Example) => Data} A copy to edit: without `expect`, which any edit would turn into an error. */
export const toData = ({ keys }) =>
  JSON.parse(JSON.stringify(keys, (key, value) => (key === "expect" ? undefined : value)));
