// A tile under a swizzle: the physical offset of every element, checked.
/** @import {Layout, Remap, Swizzle, Tile} from "./types.js" */
import { model } from "./basics.js";
import { evaluate } from "./expression.js";
import { Problem } from "./problems.js";
import { address, byIndex, columnOf, element, rowOf, storedAt, storedOffsets } from "./tile.js";
import { swizzler } from "./xor.js";

/** @type {(tile: Tile, at: number, offset: number, room: number, formula: boolean) => Problem} */
const outside = (tile, at, offset, room, formula) =>
  new Problem("outside", { element: element(tile, at), offset, last: room - 1, formula, xor: !formula });

/** @type {(tile: Tile, swizzle?: Swizzle) => Layout} */
export function place(tile, swizzle = null) {
  const stored = storedOffsets(tile);
  const offsets = offsetsUnder(tile, swizzle, stored);
  const grows = swizzle && "target" in swizzle && swizzle.target === "i";
  const room = grows ? model.limits.elements : tile.storage;
  let [moved, highest] = [0, 0];
  for (let at = 0; at < offsets.length; at++) {
    const offset = offsets[at];
    if (offset < 0 || offset >= room) throw outside(tile, at, offset, room, !!swizzle && "target" in swizzle);
    if (offset !== stored[at]) moved++;
    if (offset > highest) highest = offset;
  }
  if (tile.strides || (swizzle && ("target" in swizzle || swizzle.read & swizzle.changed)))
    checkOneToOne(tile, swizzle, offsets, highest);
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
  if (swizzle.target === "i") {
    const places = evaluate(swizzle.expr, { i: stored, y, x });
    return swizzle.onBytes ? fromBytes(tile, places, stored) : places;
  }
  const [moved, whole] = [evaluate(swizzle.expr, { y, x }), tile.panel === tile.inner];
  const [lines, alongs] = tile.major === "row" ? [y, x] : [x, y];
  const target = swizzle.target === "y" ? y : x;
  const length = target === lines ? tile.outer : whole ? tile.pitch : tile.inner;
  const bad = moved.findIndex((each) => each < 0 || each >= length);
  if (bad >= 0)
    throw new Problem("outside-row", { element: element(tile, bad), column: moved[bad], last: length - 1 });
  target.set(moved);
  if (tile.strides) return byIndex(tile, (at) => storedAt(tile, lines[at] * tile.inner + alongs[at]));
  return byIndex(tile, (at) => lines[at] * tile.pitch + (whole ? alongs[at] : storedAt(tile, alongs[at])));
}

/** @type {(tile: Tile, places: Int32Array, stored: Int32Array) => Int32Array} Halves of a byte keep their order. */
function fromBytes(tile, places, stored) {
  const { size } = tile;
  const at = places.findIndex((byte) => byte % size !== 0);
  if (at >= 0) throw new Problem("byte-unaligned", { element: element(tile, at), byte: places[at], size });
  const offsets = Array.from(places, (byte, index) => byte / size + (size < 1 ? stored[index] & 1 : 0));
  // Twice a byte's number may not fit the array.
  const far = offsets.findIndex((offset) => offset < 0 || offset >= model.limits.elements);
  if (far < 0) return Int32Array.from(offsets);
  throw outside(tile, far, offsets[far], model.limits.elements, true);
}

/** @type {(tile: Tile, remap: Remap, offsets: Int32Array) => string} The place within a vector, if that is all it lacks. */
function missing({ inner, size, major }, { onBytes }, offsets) {
  for (let vector = 2; inner % vector === 0 && vector < inner && vector * size <= 16; vector *= 2) {
    const firsts = offsets.filter((_, at) => at % vector === 0).sort();
    if (firsts.every((first, at) => !at || first - firsts[at - 1] >= vector))
      return `${major === "row" ? "x" : "y"} % ${vector}${onBytes && size > 1 ? ` * ${size}` : ""}`;
  }
  return "";
}

/** @type {(tile: Tile, swizzle: Swizzle, offsets: Int32Array, highest: number) => void} */
function checkOneToOne(tile, swizzle, offsets, highest) {
  const counts = new Int32Array(highest + 1);
  for (const offset of offsets) counts[offset]++;
  const at = offsets.findIndex((offset) => counts[offset] > 1);
  if (at < 0) return;
  const other = element(tile, offsets.indexOf(offsets[at], at + 1));
  const rest =
    swizzle && "target" in swizzle && !(swizzle.onBytes && tile.size < 1) && missing(tile, swizzle, offsets);
  throw new Problem("collision", { rest, element: element(tile, at), other, offset: offsets[at] });
}
