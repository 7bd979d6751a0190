// Reads {site, lowered, walks} on stdin, and prints what the fast path makes of each.
import { readFileSync } from "node:fs";
import { site } from "../../swizzle_docs/web/common/site.js";
import { analyse, mainAccess } from "../../swizzle_docs/web/fast/analysis.js";
import { schedule } from "../../swizzle_docs/web/fast/cost.js";
import { Page } from "../../swizzle_docs/web/figures/cells.js";
import { labPanels } from "../../swizzle_docs/web/figures/lab.js";
import { queuePanel } from "../../swizzle_docs/web/figures/queue.js";
import { statusText } from "../../swizzle_docs/web/figures/status.js";
import { mayBeAmbiguous } from "../../swizzle_docs/web/playground/ambiguities.js";
import { dataOf, fieldsOf } from "../../swizzle_docs/web/playground/draft.js";
import { quickAnalysis, remember } from "../../swizzle_docs/web/playground/lowering.js";

const input = JSON.parse(readFileSync(0, "utf8"));
Object.assign(site, input.site);

function counts({ example, layout, accesses }) {
  const { stored, offsets, storage, movedCount } = layout;
  return {
    title: example.title,
    gpu: example.gpu.label,
    names: accesses.map(({ access }) => access.name),
    layout: { stored: [...stored], offsets: [...offsets], storage, movedCount },
    accesses: accesses.map(({ lanes, slots, cost, plain, representative }) => {
      return { lanes: [...lanes], slots: [...slots], cost, plain, representative };
    }),
  };
}

function panels(analysis) {
  const number = mainAccess(analysis);
  const { example, layout } = analysis;
  const { tile } = layout;
  const result = analysis.accesses[number];
  if (!result.access.isCounted) return [];
  const page = new Page(tile, result.access.vector, Math.floor(tile.rows * 0.7), Math.floor(tile.cols * 0.3));
  const hasTriple = example.swizzle?.kind === "triple";
  const lab = hasTriple ? labPanels(analysis, number, example.swizzle, page, tile.count % 3 > 0) : [];
  return [queuePanel(schedule(layout, result, result.representative)), ...lab];
}

/** An example that Python has lowered, as a chapter has it. */
function drawn(example) {
  const analysis = analyse(example);
  return { counts: counts(analysis), status: statusText(analysis), panels: panels(analysis) };
}

/** An example that Python has examined, if any, and then variations of it in the form. */
function walked({ examination, variations }) {
  if (examination?.result) remember(dataOf(fieldsOf(examination.keys)), examination.result);
  return variations.map((keys) => {
    const data = dataOf(fieldsOf(keys));
    const analysis = quickAnalysis(data);
    return { data, counts: analysis && counts(analysis), mayBeAmbiguous: mayBeAmbiguous(data) };
  });
}

console.log(JSON.stringify({ lowered: input.lowered.map(drawn), walks: input.walks.map(walked) }));
