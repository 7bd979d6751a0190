// The one result that every view reads. annotated.js adds the notes and spellings, which live figures do without.
/** @import {Cost, Data, Example, Instructions, Layout, Priced} from "./types.js" */
import { expand } from "./access.js";
import { model } from "./basics.js";
import { cost, costIfLegal } from "./cost.js";
import { cute, lower } from "./cute.js";
import { lowerAccess } from "./lanes.js";
import { place } from "./layout.js";
import { all, Problem, under, unlessRefused } from "./problems.js";
import { bytesOf, checkTile, padded } from "./tile.js";

/** @type {<T, R>(accesses: T[], work: (access: T, number: number) => R) => R[]} */
const each = (accesses, work) =>
  under("accesses", () => all(accesses.map((access, at) => () => under(at, () => work(access, at)))));

/** @type {(example: Example) => number} A faulty access counts for none. */
export function instructionCount(example) {
  let count = 0;
  for (const stated of example.keys.accesses) {
    const access = unlessRefused(() => lowerAccess(stated, example));
    if (access) count += access.steps * access.warps;
  }
  return count;
}

/** @typedef {{key: string, list: Instructions[], plain: Layout, costs: (Cost | null)[]}} Baseline */
/** @type {Baseline | undefined} */
let last;

/** @type {(example: Example) => Layout} The layout that an `index` is written for. Under `auto` that has no swizzle yet. */
const written = ({ tile, swizzle }) => place(tile, lower(swizzle, tile));

/** @type {(example: Example) => Baseline} All that a swizzle leaves alone, kept while a slider moves. */
export function baselineOf(example) {
  const tile = padded(example.tile, 0);
  const { keys, gpu } = example;
  const hasIndex = keys.accesses.some((/** @type {Data} */ stated) => stated.index);
  const key = JSON.stringify([tile, gpu.key, keys.let, keys.accesses, hasIndex && [example.tile, keys.swizzle]]);
  if (last?.key !== key) {
    const [count, limit] = [instructionCount(example), model.limits.instructions];
    if (count > limit) throw new Problem("too-many-instructions", { count, limit }, "accesses");
    const layout = (hasIndex && unlessRefused(() => written(example))) || undefined;
    // While the swizzle is at fault, no index can be judged.
    const judged = keys.accesses.map((/** @type {Data} */ stated) =>
      stated.index && !layout ? { offset: "0" } : stated,
    );
    const list = each(judged, (stated) => expand(tile, lowerAccess(stated, example), layout));
    const plain = place(tile);
    last = { key, list, plain, costs: list.map((instructions) => costIfLegal(plain, instructions)) };
  }
  return last;
}

/**
 * Throws every fault of an impossible example. `swizzle: auto` needs `best`, so that the solver can load later.
 * @param {Example} example @param {typeof import("./solve.js").bestTriple} [best] @returns {Priced}
 */
export function price(example, best) {
  const { tile, keys } = example;
  checkTile(tile);
  /** @type {(() => Layout | Baseline)[]} */
  const jobs = [() => under("swizzle", () => written(example)), () => baselineOf(example)];
  const [placed, { list, plain, costs }] = /** @type {[Layout, Baseline]} */ (all(jobs));
  const triple = keys.swizzle === "auto" && best?.(tile, list);
  const stated = triple ? cute(triple) : example.swizzle;
  const layout = triple ? place(tile, lower(stated, tile)) : placed;
  const accesses = each(list, (instructions, at) => {
    const [found, before, expected] = [cost(layout, instructions), costs[at], instructions.access.stated.expect];
    if (expected && expected !== found.wavefronts)
      throw new Problem("expect", { expected, found: found.wavefronts }, "expect");
    const shown = (before && !found.conflicts ? before : found).telling;
    return { ...instructions, cost: found, plain: before, shown };
  });
  return { example, stated, layout, plain, accesses };
}

/** @type {(analysis: Priced) => number} The worst access that still conflicts, else the one that gained most. */
export function focus({ accesses }) {
  const interest = accesses.map(
    ({ cost, plain }) => (cost.way * 256 + (plain?.way ?? 0)) * 2 ** 32 + cost.conflicts,
  );
  return interest.lastIndexOf(Math.max(...interest));
}

/** What a layout costs over all its accesses. @param {Priced} analysis */
export function totals({ accesses, layout }) {
  const each = accesses.map(({ cost }) => cost.total);
  return {
    each,
    total: each.reduce((sum, total) => sum + total),
    conflicts: accesses.reduce((sum, { cost }) => sum + cost.conflicts, 0),
    way: Math.max(...accesses.map(({ cost }) => cost.way)),
    bytes: bytesOf(layout.tile, layout.storage),
  };
}
