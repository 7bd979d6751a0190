// Every lane of one instruction on the cell of the logical tile that it asks for, with one phase lit.
// A few long rows are cut into *bands*, one under another, so that each cell has room for its lane's name.
/** @import {Schedule, LaneAccess} from "../fast/types.js" */
/** @import {Box} from "./scene.js" */
import { div, range } from "../common/numbers.js";
import { laneColour } from "./queue.js";
import { BASELINE_DROP, Scene, textWidth } from "./scene.js";

const LEFT = 42;
const HEADER_HEIGHT = 16;
const BAND_GAP = 6;
const MAX_HEIGHT = 436;
const MIN_NAMED_ROW_HEIGHT = 13;
const MIN_BANDED_ROW_HEIGHT = 18;
const MAX_ROW_HEIGHT = 24;
const MAX_PITCH = 56;
const OVERHANG_WIDTH = 60; // for a cell and a name beside it

const MAX_UNBROKEN_ROWS = 32; // beyond this, the rows that no lane uses are left out
const BAND_COLUMNS = [8, 16]; // the first that fits
// Unused rows are added for context, up to so many.
const CONTEXT_ROWS = 16;
const CONTEXT_ROWS_PER_BAND = 4;

/** @type {(sorted: number[]) => number} How many places there are from the first to the last. */
const spanOf = (sorted) => sorted[sorted.length - 1] - sorted[0] + 1;

/** @type {(numbers: number[]) => number[]} */
const sortedUnique = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);

/** @type {(labelSize: number, cellSize: number) => number} How many cells apart labels stand: a power of two. */
const labelStep = (labelSize, cellSize) => 2 ** Math.max(Math.ceil(Math.log2(labelSize / cellSize)), 0);

/**
 * Chooses `count` neighbouring places on an axis that hold the used ones; or the used ones alone, if none do.
 * @type {(used: number[], count: number, axisLength: number) => number[]}
 */
function placesAround(used, count, axisLength) {
  if (spanOf(used) > count) return used;
  const aligned = used[0] - (used[0] % count);
  const start = used[used.length - 1] < aligned + count ? aligned : used[0];
  return range(Math.min(count, axisLength), Math.max(Math.min(start, axisLength - count), 0));
}

/**
 * Chooses how many columns to draw, and how many in a band. It leaves out unused ones only if it must.
 * @type {(usedCols: number[], maxBands: number) => {colCount: number, perBand: number}}
 */
function splitIntoBands(usedCols, maxBands) {
  for (const count of [spanOf(usedCols), usedCols.length]) {
    const perBand = BAND_COLUMNS.find((columns) => count <= columns * maxBands);
    if (perBand) return { colCount: Math.ceil(count / perBand) * perBand, perBand };
  }
  return { colCount: usedCols.length, perBand: usedCols.length };
}

/**
 * Chooses the table's rows and columns to draw, and their size.
 * @param {CellTable} table
 * @param {{row: number, col: number}[]} usedCells
 * @param {number} width
 */
function arrange(table, usedCells, width) {
  const usedRows = sortedUnique(usedCells.map(({ row }) => row));
  const usedCols = sortedUnique(usedCells.map(({ col }) => col));
  const neededRows = spanOf(usedRows) <= MAX_UNBROKEN_ROWS ? spanOf(usedRows) : usedRows.length;
  const maxBands = Math.max(div(MAX_HEIGHT, HEADER_HEIGHT + BAND_GAP + neededRows * MIN_BANDED_ROW_HEIGHT), 1);
  const { colCount, perBand } = splitIntoBands(usedCols, maxBands);
  const cols = placesAround(usedCols, colCount, table.colCount);
  const bandCount = Math.ceil(cols.length / perBand);
  const colsPerBand = Math.min(perBand, cols.length);

  const bandRoom = div(MAX_HEIGHT, bandCount) - HEADER_HEIGHT;
  const contextRows = bandCount > 1 ? CONTEXT_ROWS_PER_BAND : CONTEXT_ROWS;
  const rowCount = Math.max(neededRows, Math.min(div(bandRoom - BAND_GAP, MAX_ROW_HEIGHT), contextRows));
  const rows = placesAround(usedRows, rowCount, table.rowCount);
  const rowHeight = Math.min(div(bandRoom - (bandCount > 1 ? BAND_GAP : 2), rows.length), MAX_ROW_HEIGHT);
  const pitch = Math.min((width - LEFT - 2) / colsPerBand, MAX_PITCH);
  const bandHeight = HEADER_HEIGHT + rows.length * rowHeight + BAND_GAP;
  return { rows, cols, colsPerBand, bandCount, bandHeight, rowHeight, pitch };
}

/** The tile as a table of cells, each a whole vector where the lanes allow. */
class CellTable {
  /**
   * @param {Schedule} schedule
   * @param {number} vector
   */
  constructor({ layout: { tile }, rule, laneAccesses }, vector) {
    // A single row is folded at the width of the banks, so that lanes that meet stand in one column.
    this.isFolded = tile.rows === 1;
    this.linesAreRows = this.isFolded || tile.major === "row";
    const lineLength = this.isFolded ? Math.max(rule.bankRowBytes / tile.elementBytes, vector) : tile.inner;
    const areVectorsAligned = laneAccesses.every(({ element }) => (element % lineLength) % vector === 0);
    this.lineLength = lineLength;
    this.cellSize = areVectorsAligned ? vector : 1;
    const lineCount = Math.ceil(tile.count / lineLength);
    const cellsPerLine = Math.ceil(Math.min(lineLength, tile.count) / this.cellSize);
    this.rowCount = this.linesAreRows ? lineCount : cellsPerLine;
    this.colCount = this.linesAreRows ? cellsPerLine : lineCount;
  }

  /** @param {number} index */
  cellOf(index) {
    const line = div(index, this.lineLength);
    const along = div(index % this.lineLength, this.cellSize);
    return this.linesAreRows ? { row: line, col: along } : { row: along, col: line };
  }

  /** @type {(row: number, col: number) => number} The index of a cell's first element. */
  indexAt(row, col) {
    const [line, along] = this.linesAreRows ? [row, col] : [col, row];
    return line * this.lineLength + along * this.cellSize;
  }

  /** @param {number} row */
  rowName(row) {
    if (this.isFolded) return row * this.lineLength;
    return this.linesAreRows ? row : row * this.cellSize;
  }

  /** @param {number} col */
  columnName(col) {
    const x = this.linesAreRows ? col * this.cellSize : col;
    return this.isFolded ? `+${x}` : `${x}`;
  }
}

/** @type {(laneAccess: LaneAccess, litPhase: number, now?: number) => string} */
function cellColour(laneAccess, litPhase, now) {
  if (laneAccess.wavefront === now) return "accent";
  const wasServed = now !== undefined && laneAccess.wavefront < now;
  return wasServed || laneAccess.phase !== litPhase ? "shade" : laneColour(laneAccess);
}

/**
 * Names a cell's first lane inside it, with a plus for any others.
 * @param {Scene} scene
 * @param {Box} box
 * @param {LaneAccess[]} sharing
 * @param {number} lastLane Its name decides what fits, so that all the names lose their L, or none.
 * @param {boolean} mayOverhang Whether a name that does not fit may stand beside the cell.
 */
function nameLane(scene, [x, y, width, height, fill], sharing, lastLane, mayOverhang) {
  const plus = sharing.length > 1 ? "+" : "";
  const name = `${sharing[0].lane}${plus}`;
  const prefix = ["L", ""].find((letter) => textWidth(`${letter}${lastLane}${plus}`) < width);
  const fitsInside = prefix !== undefined && height + 1 >= MIN_NAMED_ROW_HEIGHT;
  const baseline = y + height / 2 + BASELINE_DROP;
  if (fitsInside) {
    scene.label(x + width / 2, baseline, prefix + name, fill === "shade" ? "ink" : "paper");
  } else if (mayOverhang) {
    if (x > scene.width - OVERHANG_WIDTH) scene.label(x - 4, baseline, `L${name}`, "ink", "end");
    else scene.label(x + width + 4, baseline, `L${name}`, "ink", "start");
  }
}

/**
 * Draws the lanes. Returns the scene, the elements in a cell, and whether rows or columns are left out.
 * @param {Schedule} schedule
 * @param {number} vector
 * @param {{phase: number, now?: number, index: number}} focus The lit phase, the wavefront being served, and the
 *   picked element.
 * @param {number} width
 */
export function lanesScene(schedule, vector, { phase, now, index: pickedIndex }, width) {
  const table = new CellTable(schedule, vector);
  // The lit phase goes first, since a shared cell shows its first lane.
  const laneAccesses = schedule.laneAccesses.toSorted(
    (a, b) => Number(b.phase === phase) - Number(a.phase === phase),
  );
  const usedCells = laneAccesses.map(({ element }) => table.cellOf(element));
  const { rows, cols, colsPerBand, bandCount, bandHeight, rowHeight, pitch } = arrange(table, usedCells, width);
  const pickedCell = table.cellOf(pickedIndex);
  const lastLane = schedule.rule.phaseOfLane.length - 1;
  const scene = new Scene(width, bandCount * bandHeight - 4);
  const bandTops = range(bandCount).map((band) => band * bandHeight + HEADER_HEIGHT);
  const leftOf = (/** @type {number} */ across) => LEFT + (across % colsPerBand) * pitch;
  const topOf = (/** @type {number} */ across) => bandTops[div(across, colsPerBand)];

  const colStep = labelStep(textWidth(table.columnName(cols[cols.length - 1])) + 4, pitch);
  const rowStep = labelStep(MIN_NAMED_ROW_HEIGHT - 1, rowHeight);
  for (let across = 0; across < cols.length; across += colStep)
    scene.label(leftOf(across) + pitch / 2 - 1, topOf(across) - 5, table.columnName(cols[across]));

  for (const [down, row] of rows.entries()) {
    if (down % rowStep === 0) {
      for (const top of bandTops)
        scene.label(LEFT - 4, top + (down + 0.5) * rowHeight + 3, table.rowName(row), "muted", "end");
    }
    const inRow = laneAccesses.filter((_, n) => usedCells[n].row === row);
    for (const [across, col] of cols.entries()) {
      const index = table.indexAt(row, col);
      if (index >= schedule.layout.tile.count) continue;
      const sharing = inRow.filter(({ element }) => element === index);
      const fill = sharing.length ? cellColour(sharing[0], phase, now) : "cell";
      const left = Math.round(leftOf(across));
      const top = topOf(across) + down * rowHeight;
      /** @type {Box} */
      const box = [left, top, Math.floor(pitch) - 1, rowHeight - 1, fill];
      scene.boxes.push(box);
      scene.addTarget([leftOf(across), top, pitch, rowHeight], index);
      const isPicked = row === pickedCell.row && col === pickedCell.col;
      if (isPicked) scene.outline([left - 1, top - 1, Math.floor(pitch) + 1, rowHeight + 1, "accent"], 2.5);
      const hasRoomBeside = rowHeight >= MIN_NAMED_ROW_HEIGHT && sharing.length === inRow.length;
      if (sharing.length) nameLane(scene, box, sharing, lastLane, hasRoomBeside || isPicked);
    }
  }
  return { scene, cellSize: table.cellSize, hasGaps: spanOf(rows) > rows.length || spanOf(cols) > cols.length };
}
