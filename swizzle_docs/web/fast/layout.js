// A tile under a swizzle: the physical offset of every element.
/** @import {FormulaSwizzle, Layout, Swizzle, Tile, Triple, TripleSwizzle} from "./types.js" */
import { site } from "../common/site.js";
import { Declined } from "./declined.js";
import { compile } from "./formula.js";
import { address, columnOf, offsetInLine, rowOf, storedOffsets } from "./tile.js";

/** @type {Triple} */
export const IDENTITY = { bits: 0, base: 0, shift: 0 };

/** @type {(triple: Triple, onBytes?: boolean) => TripleSwizzle} */
export const tripleSwizzle = (triple, onBytes = false) => ({ kind: "triple", triple, onBytes });

/**
 * Where the field Y, which is read, and the field Z, which is changed, lie.
 * @param {Triple} triple
 */
export const tripleFields = ({ bits, base, shift }) => ({
  yLow: base + Math.max(shift, 0),
  zLow: base - Math.min(shift, 0),
  mask: 2 ** bits - 1,
  reach: base + Math.abs(shift) + bits,
});

/** @type {(tile: Tile, swizzle: Swizzle) => Layout} Declines a layout that loses an element or leaves the tile. */
export function place(tile, swizzle) {
  if (tile.storage > site.limits.elements) throw new Declined("too-large");
  const isMalformed = tile.inner % tile.panel !== 0 || tile.start % Math.ceil(tile.elementBytes) !== 0;
  if (isMalformed || (tile.strides && tile.padding)) throw new Declined("other");
  const stored = storedOffsets(tile);
  if (!swizzle && !tile.strides) return { tile, stored, offsets: stored, storage: tile.storage, movedCount: 0 };

  const offsetOf = mover(tile, swizzle);
  const mayGrow = swizzle?.kind === "formula" && swizzle.target === "i";
  const room = mayGrow ? site.limits.elements : tile.storage;
  const offsets = new Int32Array(tile.count);
  const isTaken = new Uint8Array(room);
  let movedCount = 0;
  let highest = 0;
  for (let index = 0; index < offsets.length; index++) {
    const offset = offsetOf(stored[index], index);
    if (offset < 0 || offset >= room) throw new Declined("outside");
    if (isTaken[offset]) throw new Declined("other");
    isTaken[offset] = 1;
    offsets[index] = offset;
    if (offset !== stored[index]) movedCount++;
    if (offset > highest) highest = offset;
  }
  return { tile, stored, offsets, storage: mayGrow ? highest + 1 : tile.storage, movedCount };
}

/** @typedef {(stored: number, index: number) => number} Mover Gives an element's offset after the swizzle. */

/** @type {(tile: Tile, swizzle: Swizzle) => Mover} */
function mover(tile, swizzle) {
  if (!swizzle) return (stored) => stored;
  if (swizzle.kind === "triple") return tripleMover(tile, swizzle);
  if (swizzle.kind === "formula") return formulaMover(tile, swizzle);
  const { bases, onBytes } = swizzle;
  return xorMover(tile, onBytes, (value) => {
    let moved = value;
    for (let bit = 0; bit < bases.length; bit++) {
      if ((value >> bit) & 1) moved ^= (1 << bit) ^ bases[bit];
    }
    return moved;
  });
}

/** @type {(tile: Tile, onBytes: boolean | undefined, xor: (value: number) => number) => Mover} */
function xorMover(tile, onBytes, xor) {
  if (!onBytes) return xor;
  return (stored) => {
    const before = address(tile, stored);
    return stored + (xor(before) - before) / tile.elementBytes;
  };
}

/** @type {(tile: Tile, swizzle: TripleSwizzle) => Mover} */
function tripleMover(tile, { triple, onBytes }) {
  const { yLow, zLow, mask, reach } = tripleFields(triple);
  if (Math.abs(triple.shift) < triple.bits) throw new Declined("overlap");
  if (reach > site.limits.offset_bits) throw new Declined("too-wide");
  if (onBytes && triple.bits && 2 ** triple.base < tile.elementBytes) throw new Declined("splits-element");
  return xorMover(tile, onBytes, (value) => value ^ (((value >> yLow) & mask) << zLow));
}

/** @type {(tile: Tile, swizzle: FormulaSwizzle) => Mover} */
function formulaMover(tile, { target, formula, onBytes }) {
  const evaluate = compile(formula);
  const [lineAxis, alongAxis] = tile.major === "row" ? ["y", "x"] : ["x", "y"];
  const lineLength = tile.panel === tile.inner ? tile.pitch : tile.inner; // without panels, the padding may be used
  const axisLength = target === lineAxis ? tile.outer : lineLength;
  return (stored, index) => {
    /** @type {Record<string, number>} */
    const variables = { i: stored, y: rowOf(tile, index), x: columnOf(tile, index) };
    const value = evaluate(variables);
    if (target === "i") return onBytes ? offsetOfByte(tile, value, stored) : value;
    if (value < 0 || value >= axisLength) throw new Declined("outside");
    variables[target] = value;
    return offsetInLine(tile, variables[lineAxis], variables[alongAxis]);
  };
}

/** @type {(tile: Tile, byte: number, stored: number) => number} The two halves of a byte keep their order. */
function offsetOfByte({ elementBytes }, byte, stored) {
  if (byte % elementBytes) throw new Declined("splits-element");
  return byte / elementBytes + (elementBytes < 1 ? stored & 1 : 0);
}
