// Long work, and all that needs the solver, so that the page need not load it.
/** @import {Data, Progress} from "../engine/types.js" */
/** @import {Cure} from "./cures.js" */
import { totals } from "../engine/analysis.js";
import { analyse } from "../engine/annotated.js";
import { model } from "../engine/basics.js";
import { readExample } from "../engine/example.js";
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

/** @type {(bare: Data) => Cure[]} For an example with no swizzle or padding. The plain layout may be the best. */
function cures(bare) {
  const { triple, padding } = solve(readExample(bare), report);
  return [{ swizzle: triple, padding: 0 }, ...(padding ? [{ swizzle: null, padding }] : [])].flatMap((keys) => {
    const analysis = unlessRefused(() => analyse(readExample({ ...bare, ...keys })));
    return analysis ? [{ ...keys, ...totals(analysis), tma: keys.swizzle && analysis.spellings.tma.value }] : [];
  });
}

addEventListener("message", ({ data: { job, data, model: given } }) => {
  Object.assign(model, given);
  reportedAt = performance.now();
  if (job === "cures") postMessage({ cures: unlessRefused(() => cures(data)) ?? [] });
  else postMessage(examine(data, (example) => analyse(example, (tile, list) => bestTriple(tile, list, report))));
});
