// The patterns that sweep a whole tile. They walk a grid of vectors.
/** @import {Sweep, Tile} from "./types.js" */
import { div } from "../common/numbers.js";
import { IDLE } from "./tile.js";

/** @type {(tile: Tile, vector: number, sweep: Sweep) => {rows: number, cols: number, rowsAreLines: boolean}} */
function gridOf(tile, vector, { pattern }) {
  const vectorsInLine = tile.inner / vector;
  // A matrix instruction sees stored lines as its rows, whichever the major.
  if (tile.major === "row" || pattern === "matrix")
    return { rows: tile.outer, cols: vectorsInLine, rowsAreLines: true };
  return { rows: vectorsInLine, cols: tile.outer, rowsAreLines: false };
}

/** @type {(tile: Tile, vector: number, sweep: Sweep) => number} The instructions that cover the tile. */
export function sweepSteps(tile, vector, sweep) {
  const { rows, cols } = gridOf(tile, vector, sweep);
  const { pattern, high, wide } = sweep;
  if (pattern === "row" || pattern === "column") return Math.ceil((rows * cols) / (high * wide));
  return Math.ceil(rows / high) * Math.ceil(cols / wide);
}

/**
 * Gives the first element of a lane at a step, or IDLE for a lane beyond the tile's edge.
 * @type {(tile: Tile, vector: number, sweep: Sweep) => (variables: Record<string, number>) => number}
 */
export function sweeper(tile, vector, sweep) {
  const { rows, cols, rowsAreLines } = gridOf(tile, vector, sweep);
  const { pattern, high, wide } = sweep;
  const blocksAcross = Math.ceil(cols / wide);

  /** @type {(y: number, x: number) => number} */
  function elementAt(y, x) {
    if (y >= rows || x >= cols) return IDLE;
    return rowsAreLines ? y * tile.inner + x * vector : x * tile.inner + y * vector;
  }

  return ({ step, lane }) => {
    const position = step * high * wide + lane;
    if (pattern === "row") return elementAt(div(position, cols), position % cols);
    if (pattern === "column") return elementAt(position % rows, div(position, rows));
    const top = div(step, blocksAcross) * high;
    const left = (step % blocksAcross) * wide;
    if (pattern === "block") return elementAt(top + div(lane, wide), left + (lane % wide));
    return elementAt(top + (lane % high), left + div(lane, high));
  };
}
