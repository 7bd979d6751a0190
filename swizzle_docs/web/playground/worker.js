// Long work, and all that needs the solver, so that the page need not load it.
/** @import {Data, Example, Instructions, Progress} from "../engine/types.js" */
/** @import {Outcome} from "./examine.js" */
/** @import {Found} from "./offers.js" */
import { baselineOf, totals } from "../engine/analysis.js";
import { analyse } from "../engine/annotated.js";
import { model } from "../engine/basics.js";
import { readExample } from "../engine/example.js";
import { runs, splits } from "../engine/merging.js";
import { unlessRefused } from "../engine/problems.js";
import { keysFor } from "../engine/restate.js";
import { Solver } from "../engine/solver.js";
import { asTma } from "../engine/spelling.js";
import { examine } from "./examine.js";
import { fetchJson } from "./load.js";

let reportedAt = performance.now();

/** @type {Progress} A quick search says nothing. */
function report(...progress) {
  if (performance.now() - reportedAt < 200) return;
  reportedAt = performance.now();
  postMessage({ progress });
}

/** @type {(example: Example, list: Instructions[]) => Solver} */
const solverOf = ({ tile, gpu }, list) => new Solver(tile, gpu, list, report);

/** @type {(job: {bare: Data, usesTma: boolean}) => Found} `bare` has no swizzle, and may itself be the best. */
function cures({ bare, usesTma }) {
  const stated = readExample(bare);
  const { list } = baselineOf(stated);
  const solver = solverOf(stated, list);
  // A tile that a TMA mode writes can take another mode, but no padding.
  const fixes =
    usesTma && !solver.needsTma
      ? [...solver.box(), ...solver.found().filter(({ kind }) => ["triple", "xor"].includes(kind))]
      : solver.found();
  const found = fixes.map(({ kind, layout, stated: swizzled, swizzle, costs }) => {
    const example = readExample({ ...bare, ...keysFor(stated, layout.tile, swizzle) });
    const accesses = list.map((each, at) => ({ ...each, cost: costs[at] }));
    const unmerges = runs(layout.tile, example.gpu, list).some((run) => splits(layout, run, list));
    const tma = swizzle || kind === "tma" ? asTma(layout, swizzled, example.gpu).value : undefined;
    return { ...totals({ accesses, layout }), kind, example, tma, unmerges };
  });
  const floor = solver.floor();
  const proof = floor && {
    ...floor,
    narrow: floor.narrow + 1,
    wide: floor.wide + 1,
    width: list[floor.wide].access.rule.width,
  };
  return { cures: found.filter(({ kind, tma }) => !usesTma || kind === "tma" || !tma), proof };
}

/** @type {(outcome: Outcome | null) => void} It hands over a copy, so that the page need not make one. */
function handOver(outcome) {
  const copy = structuredClone(outcome);
  const { layout, plain, accesses = [] } = copy?.analysis ?? {};
  const arrays = [layout?.offsets, layout?.stored, plain?.offsets, ...accesses.map(({ lanes }) => lanes)];
  postMessage(copy, { transfer: [...new Set(arrays.flatMap((array) => array?.buffer ?? []))] });
}

addEventListener("message", async ({ data: { job, data, model: given } }) => {
  Object.assign(model, given);
  // A rejected promise would not reach the page.
  try {
    if (model.pasting) await import("../engine/paste/index.js");
    // The notes' words, which the page may not have yet.
    if (!given.tones) Object.assign(model.words, (await fetchJson(`figures.${model.language}.json`)).words);
    reportedAt = performance.now();
    if (job === "cures") postMessage(unlessRefused(() => cures(data)) ?? { cures: [] });
    else handOver(examine(data, (example) => analyse(example, solverOf)));
  } catch (error) {
    reportError(error);
  }
});
