// The live bit diagram, as in figures/lab.py: the tile, one element's bits, and the queue that it joins.
/** @import {Priced, Cute} from "../engine/types.js" */
/** @import {Page} from "./cells.js" */
/** @import {Panel} from "./scene.js" */
import { takes } from "../engine/access.js";
import { div } from "../engine/basics.js";
import { schedule } from "../engine/cost.js";
import { indexAt } from "../engine/tile.js";
import { bitsPanel, illegalPanel } from "./bits.js";
import { cellsPanel } from "./cells.js";
import { queuePanel } from "./queue.js";

/** @type {(analysis: Priced | null, access: number, swizzle: Cute, page: Page, whole: boolean) => Panel[]} */
export function labPanels(analysis, access, swizzle, page, whole) {
  const { tile } = page;
  const index = indexAt(tile, page.y, page.x);
  if (!analysis) return [cellsPanel(page, null), illegalPanel(tile, swizzle, index, page.high * page.wide)];
  const each = analysis.accesses[access];
  const { rule, vector } = each.access;
  const touches = takes(index, vector);
  const told = each.lanes.subarray(each.shown * rule.lanes, (each.shown + 1) * rule.lanes).findIndex(touches);
  const at = told < 0 ? each.lanes.findIndex(touches) : each.shown * rule.lanes + told;
  const served = schedule(analysis.layout, each, at < 0 ? each.shown : div(at, rule.lanes));
  const panels = [cellsPanel(page, served), bitsPanel(tile, rule, swizzle, index, whole)];
  return whole ? [...panels, queuePanel(served, { picked: at % rule.lanes })] : panels;
}
