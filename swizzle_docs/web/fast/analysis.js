// The fast path's door: from an example to the counts of its accesses.
/** @import {Analysis, Cost, Example, Instructions, Layout} from "./types.js" */
import { sum } from "../common/numbers.js";
import { cost } from "./cost.js";
import { unlessDeclined } from "./declined.js";
import { expand } from "./instructions.js";
import { place } from "./layout.js";
import { bytesOf, makeTile } from "./tile.js";

/** @type {(example: Example) => Layout} With no swizzle, and no padding but a pasted layout's own. */
export const plainLayout = ({ tile, plainPadding }) => place(makeTile({ ...tile, padding: plainPadding }), null);

/** @typedef {{key: string, accesses: (Instructions & {plain: Cost | null})[]}} Baseline */

/** @type {Baseline | undefined} */
let latestBaseline;

/** @type {(example: Example) => Baseline} What a swizzle leaves alone, kept while a slider moves. */
function baselineOf(example) {
  const { tile, plainPadding, accesses } = example;
  const key = JSON.stringify([{ ...tile, padding: plainPadding }, accesses]);
  if (latestBaseline?.key === key) return latestBaseline;
  const plain = plainLayout(example);
  const expanded = accesses.map((access) => {
    const instructions = expand(access, plain.tile);
    return { ...instructions, plain: unlessDeclined(() => cost(plain, instructions)) };
  });
  latestBaseline = { key, accesses: expanded };
  return latestBaseline;
}

/** @type {(example: Example) => Analysis} Throws `Declined`. */
export function analyse(example) {
  const layout = place(makeTile(example.tile), example.swizzle);
  const accesses = baselineOf(example).accesses.map((baseline) => {
    const present = cost(layout, baseline);
    // Once a conflict is fixed, the instruction that had it is the one to draw.
    const { representative } = baseline.plain && !present.conflicts ? baseline.plain : present;
    return { ...baseline, cost: present, representative };
  });
  return { example, layout, accesses };
}

/** @type {(analysis: Analysis) => number} The worst access that still conflicts, or else the one that gained most. */
export function mainAccess({ accesses }) {
  const ranked = accesses.toSorted(
    (first, second) =>
      first.cost.way - second.cost.way ||
      (first.plain?.way ?? 0) - (second.plain?.way ?? 0) ||
      first.cost.conflicts - second.cost.conflicts,
  );
  return accesses.indexOf(ranked[ranked.length - 1]);
}

/**
 * What a layout costs over all its accesses.
 * @param {Analysis} analysis
 */
export function totals({ accesses, layout }) {
  const costs = accesses.map((result) => result.cost);
  return {
    total: sum(costs.map(({ total }) => total)),
    conflicts: sum(costs.map(({ conflicts }) => conflicts)),
    way: Math.max(...costs.map(({ way }) => way)),
    bytes: bytesOf(layout.tile, layout.storage),
  };
}
