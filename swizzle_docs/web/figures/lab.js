// The live bit diagram, as in figures/lab.py: the tile, one element's bits, and the queue that it joins.
/** @import {AccessResult, Analysis, TripleSwizzle} from "../fast/types.js" */
/** @import {Page} from "./cells.js" */
/** @import {Panel} from "./scene.js" */
import { div } from "../common/numbers.js";
import { schedule as scheduleInstruction } from "../fast/cost.js";
import { takes } from "../fast/instructions.js";
import { indexAt } from "../fast/tile.js";
import { bitsPanel, illegalPanel } from "./bits.js";
import { cellsPanel } from "./cells.js";
import { queuePanel } from "./queue.js";

/**
 * Follows the page's picked element from the tile to its bank.
 * @param {Analysis | null} analysis Null if the swizzle is illegal.
 * @param {number} accessNumber
 * @param {TripleSwizzle} swizzle
 * @param {Page} page
 * @param {boolean} isWhole Only the whole lab has a queue and names the parameters.
 * @returns {Panel[]}
 */
export function labPanels(analysis, accessNumber, swizzle, page, isWhole) {
  const { tile } = page;
  const index = indexAt(tile, page.y, page.x);
  if (!analysis) return [cellsPanel(page, null), illegalPanel(tile, swizzle, index, page.high * page.wide)];
  const result = analysis.accesses[accessNumber];
  const { instruction, lane } = instructionAndLane(result, index);
  const schedule = scheduleInstruction(analysis.layout, result, instruction);
  const panels = [cellsPanel(page, schedule), bitsPanel(tile, result.access.rule, swizzle, index, isWhole)];
  if (isWhole) panels.push(queuePanel(schedule, { picked: lane }));
  return panels;
}

/**
 * Finds who accesses an element, preferring the representative instruction. There is no lane if nobody does.
 * @type {(result: AccessResult, index: number) => {instruction: number, lane?: number}}
 */
function instructionAndLane({ access, lanes, representative }, index) {
  const laneCount = access.rule.phaseOfLane.length;
  const coversElement = takes(index, access.vector);
  const start = representative * laneCount;
  const lane = lanes.subarray(start, start + laneCount).findIndex(coversElement);
  if (lane >= 0) return { instruction: representative, lane };
  const position = lanes.findIndex(coversElement);
  if (position < 0) return { instruction: representative };
  return { instruction: div(position, laneCount), lane: position % laneCount };
}
