// Swizzles that are linear in XOR, and CuTe's triple, the simplest of them.
/** @import {Triple, Xor} from "./types.js" */
import { log2, range } from "./basics.js";

/** @type {Triple} */
export const IDENTITY = { bits: 0, base: 0, shift: 0 };

/** @type {(bases: number[], onBytes?: boolean) => Xor} Each term is a right shift and a mask. */
export function fromBases(bases, onBytes = false) {
  const masks = new Map();
  let [read, changed] = [0, 0];
  bases.forEach((base, bit) => {
    for (let flips = base ^ (1 << bit); flips; flips ^= 1 << log2(flips)) {
      const shift = bit - log2(flips);
      masks.set(shift, masks.get(shift) | (1 << bit));
      [read, changed] = [read | (1 << bit), changed | flips];
    }
  });
  return { bases, terms: [...masks], read, changed, onBytes };
}

/** @type {(xor: Xor) => (offset: number) => number} */
export function swizzler(xor) {
  const [[shift, mask] = [0, 0], ...terms] = xor.terms;
  const [down, up] = [Math.max(shift, 0), Math.max(-shift, 0)];
  const rest = terms.length ? swizzler({ ...xor, terms }) : null;
  return (offset) => (rest ? rest(offset) : offset) ^ (((offset & mask) >> down) << up);
}

/** Where the field Y, which is read, and the field Z, which is changed, lie. @param {Triple} triple */
export const fields = ({ bits, base, shift }) => ({
  yLow: base + Math.max(shift, 0),
  zLow: base - Math.min(shift, 0),
  mask: 2 ** bits - 1,
  reach: base + Math.abs(shift) + bits,
});

/** @type {(triple: Triple, onBytes?: boolean) => Xor} */
export function xorOf(triple, onBytes = false) {
  const { yLow } = fields(triple);
  const base = (/** @type {number} */ bit) => (1 << bit) ^ (bit < yLow ? 0 : 1 << (bit - triple.shift));
  return fromBases(range(yLow + triple.bits).map(base), onBytes);
}

/** @type {(triple: Triple, change: number) => Triple} */
export const rebased = (triple, change) => ({ ...triple, base: Math.max(triple.base + change, 0) });
