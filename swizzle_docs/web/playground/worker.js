// Long work, and all that needs the solver, so that the page need not load it.
/** @import {Data, Progress} from "../engine/types.js" */
/** @import {Outcome} from "./examine.js" */
/** @import {Cure} from "./offers.js" */
import { totals } from "../engine/analysis.js";
import { analyse } from "../engine/annotated.js";
import { model } from "../engine/basics.js";
import { readExample } from "../engine/example.js";
import { runs, splits } from "../engine/merging.js";
import { unlessRefused } from "../engine/problems.js";
import { bestTriple, solve } from "../engine/solve.js";
import { examine } from "./examine.js";

let reportedAt = performance.now();

/** @type {Progress} A quick search says nothing. */
function report(...progress) {
  if (performance.now() - reportedAt < 200) return;
  reportedAt = performance.now();
  postMessage({ progress });
}

/** @type {(job: {bare: Data, usesTma: boolean}) => Cure[]} `bare` has no swizzle or padding, and may itself be the best. */
function cures({ bare, usesTma }) {
  const { triple, padding } = solve(readExample(bare), report);
  /** @type {(keys: Data) => Cure[]} */
  const tried = (keys) => {
    const analysis = unlessRefused(() => analyse(readExample({ ...bare, ...keys })));
    const tma = analysis && keys.swizzle ? analysis.spellings.tma.value : undefined;
    if (!analysis) return [];
    const { layout, accesses, example } = analysis;
    const unmerges = runs(layout.tile, example.gpu, accesses).some((run) => splits(layout, run, accesses));
    return [{ ...totals(analysis), example, tma, unmerges }];
  };
  const best = tried({ swizzle: triple });
  if (!usesTma) return [...best, ...(padding ? tried({ padding }) : [])];
  // A tile that TMA writes can take another mode, but no padding.
  const modes = Object.keys(model.tma.modes).flatMap((swizzle) => tried({ swizzle }).filter(({ tma }) => tma));
  return [
    ...modes.sort((a, b) => a.total - b.total || b.example.tile.panel - a.example.tile.panel).slice(0, 1),
    ...best.filter(({ tma }) => !tma),
  ];
}

/** @type {(outcome: Outcome | null) => void} It hands over a copy, so that the page need not make one. */
function handOver(outcome) {
  const copy = structuredClone(outcome);
  const { layout, plain, accesses = [] } = copy?.analysis ?? {};
  const arrays = [layout?.offsets, layout?.stored, plain?.offsets, ...accesses.map(({ lanes }) => lanes)];
  postMessage(copy, { transfer: [...new Set(arrays.flatMap((array) => array?.buffer ?? []))] });
}

addEventListener("message", ({ data: { job, data, model: given } }) => {
  Object.assign(model, given);
  reportedAt = performance.now();
  if (job === "cures") postMessage({ cures: unlessRefused(() => cures(data)) ?? [] });
  else handOver(examine(data, (example) => analyse(example, (tile, list) => bestTriple(tile, list, report))));
});
