// Reads {model, examples} on stdin, and prints what the JavaScript engine makes of each example.
import { readFileSync } from "node:fs";
import { focus } from "../../swizzle_docs/web/engine/analysis.js";
import { analyse, spellingRows } from "../../swizzle_docs/web/engine/annotated.js";
import { model, translated } from "../../swizzle_docs/web/engine/basics.js";
import { schedule } from "../../swizzle_docs/web/engine/cost.js";
import { readExample, toData } from "../../swizzle_docs/web/engine/example.js";
import { exportCode } from "../../swizzle_docs/web/engine/export.js";
import "../../swizzle_docs/web/engine/paste/index.js";
import { problemsOf } from "../../swizzle_docs/web/engine/problems.js";
import { keysFor } from "../../swizzle_docs/web/engine/restate.js";
import { Solver } from "../../swizzle_docs/web/engine/solver.js";
import { accessName } from "../../swizzle_docs/web/engine/text.js";
import { toYaml } from "../../swizzle_docs/web/engine/yaml.js";
import { Page } from "../../swizzle_docs/web/figures/cells.js";
import { labPanels } from "../../swizzle_docs/web/figures/lab.js";
import { queuePanel } from "../../swizzle_docs/web/figures/queue.js";
import { status } from "../../swizzle_docs/web/figures/status.js";

const input = JSON.parse(readFileSync(0, "utf8"));
Object.assign(model, input.model);

function orProblems(work) {
  try {
    return work();
  } catch (error) {
    return { problems: problemsOf(error).map(({ code, path, message }) => ({ code, path, message })) };
  }
}

function panels(analysis) {
  const [number, { stated, layout }] = [focus(analysis), analysis];
  const [each, { tile }] = [analysis.accesses[number], layout];
  const page = new Page(tile, each.access.vector, Math.floor(tile.rows * 0.7), Math.floor(tile.cols * 0.3));
  const lab = stated?.kind === "cute" ? labPanels(analysis, number, stated, page, tile.count % 3 > 0) : [];
  return [queuePanel(schedule(layout, each, each.shown)), ...lab];
}

function outcome(data) {
  const example = readExample(data);
  const analysis = analyse(example, ({ tile, gpu }, list) => new Solver(tile, gpu, list));
  const { accesses, layout, stated } = analysis;
  const solver = new Solver(example.tile, example.gpu, accesses);
  const { description: _, group: __, order: ___, ...link } = toData(example);
  return {
    gpu: example.gpu.key,
    label: translated(example.gpu.label),
    link,
    offsets: [...layout.offsets],
    names: accesses.map(({ access }) => accessName(access)),
    each: accesses.map(({ cost }) => [...cost.each]),
    instructions: accesses.map(({ slots }) => slots.length),
    plain: accesses.map(({ plain }) => plain?.wavefronts ?? null),
    ...Object.fromEntries(
      ["wavefronts", "ideal", "way", "total", "conflicts"].map((key) => [
        key,
        accesses.map(({ cost }) => cost[key]),
      ]),
    ),
    notes: analysis.notes,
    spellings: Object.fromEntries(spellingRows(analysis).map(([notation, text]) => [notation, text])),
    suggestion: {
      triple: solver.triple(),
      padding: solver.padding() && example.tile.strides ? null : solver.padding(),
    },
    fixes: solver
      .fixesOf(layout, stated)
      .map((fix) => [fix.kind, keysFor(example, fix.layout.tile, fix.swizzle), fix.total]),
    floor: solver.floor(),
    exports: Object.fromEntries(
      (model.language === "en" ? Object.keys(model.templates) : []).map((target) => [
        target,
        orProblems(() => exportCode(analysis, target)),
      ]),
    ),
    status: status(analysis),
    panels: accesses.some(({ cost }) => cost.total) ? panels(analysis) : [],
    yaml: toYaml(toData(example)),
  };
}

console.log(JSON.stringify(input.examples.map((data) => orProblems(() => outcome(data)))));
