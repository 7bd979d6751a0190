// One layout in each notation that can express it, or the code of the reason why one cannot.
/** @import {Hardware, Layout, Spelling, Stated, Tile, Triple} from "./types.js" */
import { div, log2, model } from "./basics.js";
import { cute, lower, tma, tmaObstacle } from "./cute.js";
import { offsetsUnder } from "./layout.js";
import { unlessRefused } from "./problems.js";
import { fields, IDENTITY, rebased, swizzler, xorOf } from "./xor.js";

/** @type {<T>(work: () => T) => () => T} */
export function once(work) {
  /** @type {ReturnType<typeof work>[]} */
  let kept;
  return () => {
    kept ??= [work()];
    return kept[0];
  };
}

/** @type {(stated: Stated) => {whyNot: string}} */
const noTriple = (stated) => ({ whyNot: stated?.kind === "cute" ? "start" : "not-xor" });

/** @type {(panel: number, tile: Tile) => boolean} A box is at most 256 elements a side, in whole 16-byte pieces. */
export const isBox = (panel, { size }) => panel > 0 && panel <= 256 && (panel * size) % 16 === 0;

/** @type {(stated: Stated, layout: Layout) => boolean} */
export function gives(stated, { tile, stored, offsets, storage }) {
  const trial = storage === tile.storage && unlessRefused(() => offsetsUnder(tile, lower(stated, tile), stored));
  return trial ? trial.every((offset, at) => offset === offsets[at]) : false;
}

/** @type {(layout: Layout) => Triple | null} The triple with the fewest bits that gives these offsets. */
export function recover(layout) {
  const { offsets, stored, storage } = layout;
  const at = offsets.findIndex((offset, index) => offset !== stored[index]);
  if (at < 0) return storage === layout.tile.storage ? IDENTITY : null;
  const zMask = offsets.reduce((mask, offset, index) => mask | (offset ^ stored[index]), 0);
  const zLow = log2(zMask & -zMask);
  for (let yLow = 0; yLow <= log2(storage); yLow++) {
    const triple = { bits: log2(zMask) + 1 - zLow, base: Math.min(yLow, zLow), shift: yLow - zLow };
    if (swizzler(xorOf(triple))(stored[at]) === offsets[at] && gives(cute(triple), layout)) return triple;
  }
  return null;
}

/** @type {(layout: Layout, stated: Stated) => Spelling<Triple>} */
export function onElements(layout, stated) {
  const { size, inner } = layout.tile;
  if (stated?.kind === "cute" && !stated.onBytes) return { value: stated.triple };
  let claimed = stated?.kind === "cute" && rebased(stated.triple, -Math.log2(size));
  if (stated?.kind === "triton" && stated.vec * stated.max_phase <= inner) {
    const shift = div(inner * stated.per_phase, stated.vec).toString(2).length - 1;
    claimed = { bits: log2(stated.max_phase), base: log2(stated.vec), shift };
  }
  const value = claimed && gives(cute(claimed), layout) ? claimed : recover(layout);
  return value ? { value } : noTriple(stated);
}

/** @type {(layout: Layout, stated: Stated, elements: Spelling<Triple>) => Spelling<Triple>} */
export function onBytes(layout, stated, elements) {
  if (stated?.kind === "cute" && stated.onBytes) return { value: stated.triple };
  if (!elements.value) return elements;
  const scale = Math.log2(layout.tile.size);
  const value = elements.value.bits ? rebased(elements.value, scale) : IDENTITY;
  if (fields(value).reach > model.limits.offset_bits) return { whyNot: "too-wide" };
  if (gives(cute(value, true), layout)) return { value };
  return { whyNot: elements.value.base + scale < 0 ? "half-bytes" : "start" };
}

/** @type {(layout: Layout, stated: Stated, gpu: Hardware) => Spelling<string>} */
export function asTma(layout, stated, gpu) {
  const { tile } = layout;
  if (gpu.isa !== "nvidia") return { whyNot: "tma-gpu" };
  if (layout.storage !== tile.count) return { whyNot: "padding" };
  if (tile.start % model.tma.alignment) return { whyNot: "tma-start" };
  const fits = Object.keys(model.tma.modes).filter((mode) => !tmaObstacle(mode, tile, gpu));
  let mode = fits.find((each) => stated?.kind === "cute" && stated.mode === each);
  if (!mode && !layout.moved && !isBox(tile.box, tile)) return { whyNot: "tma-box" };
  mode ??= layout.moved ? fits.find((each) => gives(tma(each), layout)) : "tma-none";
  if (!mode) return { whyNot: fits.length ? "tma-pattern" : "tma-span" };
  return { value: `CU_TENSOR_MAP_SWIZZLE${mode.slice(3).toUpperCase().replaceAll("-", "_")}` };
}
