// A tile under a swizzle: the physical offset of every element, checked.
/** @import {Layout, Swizzle, Tile} from "./types.js" */
import { model } from "./basics.js";
import { evaluate } from "./expression.js";
import { Problem } from "./problems.js";
import { address, byIndex, columnOf, element, rowOf, storedAt, storedOffsets } from "./tile.js";
import { swizzler } from "./xor.js";

/** @type {(tile: Tile, swizzle?: Swizzle) => Layout} */
export function place(tile, swizzle = null) {
  const stored = storedOffsets(tile);
  const offsets = offsetsUnder(tile, swizzle, stored);
  const grows = swizzle && "target" in swizzle && swizzle.target === "i";
  const room = grows ? model.limits.elements : tile.storage;
  let [moved, highest] = [0, 0];
  for (let at = 0; at < offsets.length; at++) {
    const offset = offsets[at];
    if (offset < 0 || offset >= room)
      throw new Problem("outside", { element: element(tile, at), offset, last: room - 1 });
    if (offset !== stored[at]) moved++;
    if (offset > highest) highest = offset;
  }
  if (swizzle && ("target" in swizzle || swizzle.read & swizzle.changed)) checkOneToOne(tile, offsets, highest);
  return { tile, swizzle, offsets, stored, moved, storage: grows ? highest + 1 : tile.storage };
}

/** @type {(tile: Tile, swizzle: Swizzle, stored: Int32Array) => Int32Array} */
export function offsetsUnder(tile, swizzle, stored) {
  if (!swizzle) return stored;
  if ("terms" in swizzle) {
    const [move, offsets] = [swizzler(swizzle), new Int32Array(stored)];
    for (let at = 0; at < offsets.length; at++) {
      const before = swizzle.onBytes ? address(tile, stored[at]) : stored[at];
      offsets[at] += swizzle.onBytes ? (move(before) - before) / tile.size : move(before) - before;
    }
    return offsets;
  }
  const [y, x] = [rowOf, columnOf].map((axis) => byIndex(tile, (at) => axis(tile, at)));
  if (swizzle.target === "i") return evaluate(swizzle.expr, { i: stored, y, x });
  const [moved, whole] = [evaluate(swizzle.expr, { y, x }), tile.panel === tile.inner];
  const [lines, alongs] = tile.major === "row" ? [y, x] : [x, y];
  const target = swizzle.target === "y" ? y : x;
  const length = target === lines ? tile.outer : whole ? tile.pitch : tile.inner;
  const bad = moved.findIndex((each) => each < 0 || each >= length);
  if (bad >= 0)
    throw new Problem("outside-row", { element: element(tile, bad), column: moved[bad], last: length - 1 });
  target.set(moved);
  return byIndex(tile, (at) => lines[at] * tile.pitch + (whole ? alongs[at] : storedAt(tile, alongs[at])));
}

/** @type {(tile: Tile, offsets: Int32Array, highest: number) => void} */
function checkOneToOne(tile, offsets, highest) {
  const counts = new Int32Array(highest + 1);
  for (const offset of offsets) counts[offset]++;
  const at = offsets.findIndex((offset) => counts[offset] > 1);
  if (at < 0) return;
  const other = element(tile, offsets.indexOf(offsets[at], at + 1));
  throw new Problem("collision", { element: element(tile, at), other, offset: offsets[at] });
}
