// The one result that every view reads. annotated.js adds the notes and spellings, which live figures do without.
/** @import {Cost, Data, Example, Expr, Instructions, Layout, Priced} from "./types.js" */
import { expand } from "./access.js";
import { model } from "./basics.js";
import { cost, costIfLegal } from "./cost.js";
import { cute, lower } from "./cute.js";
import { sourceOf } from "./example.js";
import { lowerAccess } from "./lanes.js";
import { place } from "./layout.js";
import { all, Problem, under, unlessRefused } from "./problems.js";
import { bytesOf, checkTile, makeTile, padded } from "./tile.js";

/** @type {<T, R>(accesses: T[], work: (access: T, number: number) => R) => R[]} */
const each = (accesses, work) =>
  under("accesses", () => all(accesses.map((access, at) => () => under(at, () => work(access, at)))));

/** Instructions, and terms of formulas times lanes. A faulty access counts for none. @param {Example} example */
export function workOf(example) {
  let [count, evaluations] = [0, 0];
  for (const stated of example.keys.accesses) {
    const access = unlessRefused(() => lowerAccess(stated, example));
    if (!access) continue;
    count += access.steps * access.warps;
    evaluations +=
      access.steps * access.threads * terms([...Object.values(access.index), access.guard ?? []].flat());
  }
  return { count, evaluations };
}

/** @type {(parts: Expr[]) => number} */
const terms = (parts) =>
  parts.map((part) => (typeof part === "object" ? terms(part.operands) : 0)).reduce((a, b) => a + b, parts.length);

/** @typedef {{key: string, list: Instructions[], plain: Layout, costs: (Cost | null)[]}} Baseline */
/** @type {Baseline | undefined} */
let last;

/** @type {(example: Example) => Layout} The layout that an `index` is written for. That is before any search. */
const written = ({ tile, swizzle }) => place(tile, lower(swizzle, tile));

/** @type {(example: Example) => Baseline} All that a swizzle leaves alone, kept while a slider moves. */
export function baselineOf(example) {
  const tile = padded(example.tile, 0);
  const { keys, gpu } = example;
  const hasIndex = keys.accesses.some((/** @type {Data} */ stated) => stated.index);
  const key = JSON.stringify([
    tile,
    gpu.key,
    keys.let,
    keys.accesses,
    hasIndex && [example.tile, example.swizzle],
  ]);
  if (last?.key !== key) {
    const [{ count, evaluations }, limit] = [workOf(example), model.limits.instructions];
    if (count > limit) throw new Problem("too-many-instructions", { count, limit }, "accesses");
    if (evaluations > model.limits.evaluations) throw new Problem("too-many-terms", {}, "accesses");
    const layout = (hasIndex && unlessRefused(() => written(example))) || undefined;
    // While the swizzle is at fault, no index can be judged.
    const judged = keys.accesses.map((/** @type {Data} */ stated) =>
      stated.index && !layout ? { offset: "0" } : stated,
    );
    const list = each(judged, (stated) => expand(tile, lowerAccess(stated, example), layout));
    // Strides that collide are the layout's fault, and `price` says so.
    const plain = unlessRefused(() => place(tile)) ?? place(makeTile({ ...tile, strides: null }));
    last = { key, list, plain, costs: list.map((instructions) => costIfLegal(plain, instructions)) };
  }
  return last;
}

/**
 * Throws every fault of an impossible example. A search needs `solverOf`, so that the solver can load later.
 * @param {Example} example @param {(example: Example, list: Instructions[]) => import("./solver.js").Solver} [solverOf]
 * @returns {Priced}
 */
export function price(example, solverOf) {
  const { tile, keys } = example;
  checkTile(tile);
  /** @type {(() => Layout | Baseline)[]} */
  const jobs = [() => under(sourceOf(example), () => written(example)), () => baselineOf(example)];
  let [layout, { list, plain, costs }] = /** @type {[Layout, Baseline]} */ (all(jobs));
  let stated = example.swizzle;
  const chosen = keys.swizzle === "best" && solverOf?.(example, list).fixesOf(layout, stated)[0];
  if (chosen) ({ stated, layout } = chosen);
  if (keys.swizzle === "auto") {
    const triple = solverOf?.(example, list).auto();
    stated = triple ? cute(triple) : null;
    layout = place(tile, lower(stated, tile));
  }
  if (chosen || (example.pasted?.keepsPadding && tile.padding)) {
    plain = place(chosen ? padded(layout.tile, 0) : tile);
    costs = list.map((instructions) => costIfLegal(plain, instructions));
  }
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

/** What a layout costs over all its accesses. @param {{accesses: {cost: Cost}[], layout: Layout}} analysis */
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
