// The live bit diagram, as in figures/lab.py: the tile, one element's bits, and the queue that it joins.
/** @import {Analysis, TripleSwizzle} from "../fast/types.js" */
/** @import {Page} from "./cells.js" */
/** @import {Panel} from "./scene.js" */
import { div } from "../common/numbers.js";
import { schedule } from "../fast/cost.js";
import { takes } from "../fast/instructions.js";
import { indexAt } from "../fast/tile.js";
import { bitsPanel, illegalPanel } from "./bits.js";
import { cellsPanel } from "./cells.js";
import { queuePanel } from "./queue.js";

/** @type {(analysis: Analysis | null, access: number, swizzle: TripleSwizzle, page: Page, whole: boolean) => Panel[]} */
export function labPanels(analysis, access, swizzle, page, whole) {
  const { tile } = page;
  const index = indexAt(tile, page.y, page.x);
  if (!analysis) return [cellsPanel(page, null), illegalPanel(tile, swizzle, index, page.high * page.wide)];
  const each = analysis.accesses[access];
  const { rule, vector } = each.access;
  const touches = takes(index, vector);
  const told = each.lanes
    .subarray(each.representative * rule.phaseOfLane.length, (each.representative + 1) * rule.phaseOfLane.length)
    .findIndex(touches);
  const at = told < 0 ? each.lanes.findIndex(touches) : each.representative * rule.phaseOfLane.length + told;
  const served = schedule(analysis.layout, each, at < 0 ? each.representative : div(at, rule.phaseOfLane.length));
  const panels = [cellsPanel(page, served), bitsPanel(tile, rule, swizzle, index, whole)];
  return whole ? [...panels, queuePanel(served, { picked: at % rule.phaseOfLane.length })] : panels;
}
