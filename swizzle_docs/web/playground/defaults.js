// What the form shows, and an edit starts from, where the draft says nothing.
/** @import {Data} from "../common/site.js" */
/** @import {Analysis, Triple} from "../fast/types.js" */
import { log2 } from "../common/numbers.js";
import { site } from "../common/site.js";
import { IDENTITY } from "../fast/layout.js";
import { lookUp } from "./draft.js";

const MAX_TOY_LANES = 128;

/** @type {(draft: Data) => number} */
export function lanesOf({ gpu, lanes }) {
  const stated = gpu === "toy" ? Math.min(Number(lanes), MAX_TOY_LANES) : lookUp(site.gpus, gpu)?.lanes;
  return Number.isInteger(stated) && stated > 0 ? stated : site.gpus[site.usualGpu].lanes;
}

/** @type {(analysis?: Analysis) => Triple} Base and shift where the recipe puts them, so bits alone shows the fix. */
export function recipeTriple(analysis) {
  if (!analysis) return IDENTITY;
  const { elementBytes, pitch, outer } = analysis.layout.tile;
  const unitBytes = Math.max(...analysis.accesses.map(({ access }) => access.rule.unitBytes));
  const rowBytes = Math.max(outer > 1 ? pitch * elementBytes : 0, analysis.example.gpu.bankRowBytes);
  return { bits: 0, base: log2(unitBytes / elementBytes), shift: log2(rowBytes / unitBytes) };
}

/** @type {(draft: Data, analysis?: Analysis) => Data} What the sliders show while there is no swizzle. */
export function idleTriple({ base, shift }, analysis) {
  return base === undefined ? recipeTriple(analysis) : { bits: 0, base, shift };
}
