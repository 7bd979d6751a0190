// The warp-wide instructions that an access stands for.
/** @import {Evaluator} from "./formula.js" */
/** @import {Access, Instructions, Tile} from "./types.js" */
import { div } from "../common/numbers.js";
import { Declined } from "./declined.js";
import { compile } from "./formula.js";
import { place } from "./layout.js";
import { sweeper } from "./sweeps.js";
import { columnOf, IDLE, indexAt, makeTile, rowOf } from "./tile.js";

/** @type {(index: number, vector: number) => (first: number) => boolean} Whether a vector from `first` holds it. */
export const takes = (index, vector) => (first) => first !== IDLE && first <= index && index < first + vector;

/** @type {(access: Access, tile: Tile) => Instructions} Gives logical elements, however they were named. */
export function expand(access, tile) {
  const warpSize = access.rule.phaseOfLane.length;
  if (!access.isCounted) return { access, lanes: new Int32Array(warpSize).fill(IDLE), slots: new Int32Array(1) };
  const elementOf = elementFinder(access, tile);
  const isActive = access.formulas.when ? compile(access.formulas.when) : () => 1;
  const lanes = new Int32Array(access.steps * access.warps * warpSize).fill(IDLE);
  const slots = [];
  for (let step = 0; step < access.steps; step++) {
    const variables = stepVariables(access, step);
    for (let warp = 0; warp < access.warps; warp++) {
      const firstLane = slots.length * warpSize;
      const laneCount = Math.min(access.addressLanes, access.threads - warp * warpSize);
      let isIssued = false; // a warp with no active lane issues nothing
      variables.warp = warp;
      for (let lane = 0; lane < laneCount; lane++) {
        variables.lane = lane;
        variables.tid = warp * warpSize + lane;
        const element = isActive(variables) ? elementOf(variables) : IDLE;
        lanes[firstLane + lane] = element;
        isIssued ||= element !== IDLE;
      }
      if (isIssued) slots.push(step * access.warps + warp);
    }
  }
  if (!slots.length) throw new Declined("other");
  return { access, lanes: lanes.subarray(0, slots.length * warpSize), slots: Int32Array.from(slots) };
}

/** @type {(access: Access, step: number) => Record<string, number>} The steps run through the loops. */
function stepVariables({ loops }, step) {
  /** @type {[string, number][]} */
  const counters = [];
  let rest = step;
  for (const loop of loops.toReversed()) {
    counters.push([loop.name, loop.start + (rest % loop.count) * loop.step]);
    rest = div(rest, loop.count);
  }
  return { step, warp: 0, lane: 0, tid: 0, ...Object.fromEntries(counters) };
}

/** @type {(access: Access, tile: Tile) => Evaluator} Gives the index of a lane's first element. */
function elementFinder(access, tile) {
  if (access.sweep) return sweeper(tile, access.vector, access.sweep);
  if (access.writtenFor) return byPhysicalOffset(access, tile, access.writtenFor);
  return access.formulas.offset ? byLogicalOffset(access, tile) : byRowAndColumn(access, tile);
}

/** @type {(access: Access, tile: Tile) => Evaluator} */
function byRowAndColumn({ formulas, vector }, tile) {
  const rowOfLane = compile(formulas.row);
  const columnOfLane = compile(formulas.col);
  const lastRow = tile.rows - (tile.major === "row" ? 1 : vector);
  const lastColumn = tile.cols - (tile.major === "row" ? vector : 1);
  return (variables) => {
    const y = rowOfLane(variables);
    const x = columnOfLane(variables);
    if (y < 0 || y > lastRow || x < 0 || x > lastColumn) throw new Declined("other");
    return indexAt(tile, y, x);
  };
}

/** @type {(access: Access, tile: Tile) => Evaluator} */
function byLogicalOffset({ formulas, vector }, tile) {
  const offsetOfLane = compile(formulas.offset);
  return (variables) => {
    const offset = offsetOfLane(variables);
    const index = indexAt(tile, div(offset, tile.cols), offset % tile.cols);
    if (offset < 0 || offset >= tile.count || index + vector > tile.count) throw new Declined("other");
    return index;
  };
}

/** @type {(access: Access, tile: Tile, writtenFor: NonNullable<Access["writtenFor"]>) => Evaluator} */
function byPhysicalOffset(access, tile, writtenFor) {
  const { formulas, vector } = access;
  const { tile: storedTile, stored, offsets, storage } = place(makeTile(writtenFor.tile), writtenFor.swizzle);
  const indexAtOffset = new Int32Array(storage).fill(IDLE);
  for (let index = 0; index < offsets.length; index++)
    indexAtOffset[offsets[index]] = indexAt(tile, rowOf(storedTile, index), columnOf(storedTile, index));
  const given = formulas.offset ? compile(formulas.offset) : byRowAndColumn(access, storedTile);
  const unit = writtenFor.onBytes ? tile.elementBytes : 1;
  return (variables) => {
    const offset = formulas.offset ? given(variables) / unit : stored[given(variables)];
    const index = indexAtOffset[offset] ?? IDLE; // nothing is at a fraction, or outside the array
    if (index === IDLE || offset + vector > storage || index + vector > tile.count) throw new Declined("other");
    return index;
  };
}
