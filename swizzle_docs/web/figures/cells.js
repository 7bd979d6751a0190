// A page of the logical tile with each cell's bank, as in figures/cells.py; and which element a point means.
/** @import {Schedule, Tile} from "../fast/types.js" */
/** @import {Panel} from "./scene.js" */
import { div, range } from "../common/numbers.js";
import { translate } from "../common/site.js";
import { bankAt, elementName, indexAt } from "../fast/tile.js";
import { laneColour } from "./queue.js";
import { PANEL_WIDTH, Scene, textWidth } from "./scene.js";

const PAGE_CELLS = 8; // each way

const LEFT = 34;
const TOP = 18;
const HEADER_BASELINE = 12;
const ROW_HEIGHT = 24;
const ROW_BASELINE = 15;
const CELL_PITCH = 30;

// The map of the whole tile.
const MAP_LEFT = 286;
const MAP_WIDTH = 48;
const MIN_MAP_HEIGHT = 22;
const MAX_MAP_HEIGHT = PAGE_CELLS * ROW_HEIGHT - 2;

/**
 * Along one axis, where each cell begins on the page that holds a coordinate.
 * @type {(coordinate: number, perCell: number, axisLength: number) => number[]}
 */
function cellStarts(coordinate, perCell, axisLength) {
  const firstCell = div(coordinate, PAGE_CELLS * perCell) * PAGE_CELLS;
  const starts = range(PAGE_CELLS, firstCell).map((cell) => cell * perCell);
  return starts.filter((start) => start < axisLength);
}

/** The part of the tile that is shown round the picked element. A cell is one vector, `high` by `wide` elements. */
export class Page {
  /**
   * @param {Tile} tile
   * @param {number} vector
   * @param {number} y The picked element's row.
   * @param {number} x And its column.
   */
  constructor(tile, vector, y, x) {
    this.tile = tile;
    this.y = y;
    this.x = x;
    this.high = tile.major === "row" ? 1 : vector;
    this.wide = tile.major === "row" ? vector : 1;
    this.rows = cellStarts(y, this.high, tile.rows);
    this.cols = cellStarts(x, this.wide, tile.cols);
    const hasOtherPages = tile.rows > PAGE_CELLS * this.high || tile.cols > PAGE_CELLS * this.wide;
    const heightToScale = div(MAP_WIDTH * tile.rows, tile.cols);
    this.mapHeight = hasOtherPages ? Math.min(Math.max(heightToScale, MIN_MAP_HEIGHT), MAX_MAP_HEIGHT) : 0;
  }

  /** @type {(point: DOMPoint) => number[] | null} The row and column at a point of the scene, if any. */
  at({ x, y }) {
    const shareDown = (y - TOP) / this.mapHeight;
    const shareAcross = (x - MAP_LEFT) / MAP_WIDTH;
    const isOnMap = shareDown >= 0 && shareDown < 1 && shareAcross >= 0 && shareAcross < 1;
    if (isOnMap) return [Math.floor(shareDown * this.tile.rows), Math.floor(shareAcross * this.tile.cols)];
    const place = [this.rows[div(y - TOP, ROW_HEIGHT)], this.cols[div(x - LEFT, CELL_PITCH)]];
    return place.every(Number.isInteger) ? place : null;
  }
}

/**
 * Draws each cell's bank.
 * @param {Page} page
 * @param {Schedule | null} schedule An illegal layout has no schedule, and no banks.
 * @returns {Panel}
 */
export function cellsPanel(page, schedule) {
  const { tile, rows, cols } = page;
  const scene = new Scene(PANEL_WIDTH, TOP + Math.max(page.mapHeight, rows.length * ROW_HEIGHT) + 2);
  scene.nameRow(HEADER_BASELINE, "y \\ x", LEFT);
  const numbersWouldTouch = textWidth(`${cols.at(-1)}`) + 2 > CELL_PITCH;
  for (let across = 0; across < cols.length; across += numbersWouldTouch ? 2 : 1)
    scene.label(LEFT + across * CELL_PITCH + CELL_PITCH / 2 - 1, HEADER_BASELINE, cols[across]);
  for (const [down, row] of rows.entries()) {
    const top = TOP + down * ROW_HEIGHT;
    scene.nameRow(top + ROW_BASELINE, row, LEFT);
    for (const [across, col] of cols.entries()) {
      const index = indexAt(tile, row, col);
      const laneAccess = schedule?.laneAccesses.findLast(({ element }) => element === index);
      const bank = schedule ? bankAt(tile, schedule.layout.offsets[index], schedule.rule) : "";
      const fill = laneAccess ? laneColour(laneAccess) : "cell";
      const ink = laneAccess ? "paper" : "ink";
      scene.cell([LEFT + across * CELL_PITCH, top, CELL_PITCH - 2, ROW_HEIGHT - 2, fill], bank, ink);
    }
  }
  const pickedLeft = LEFT + div(page.x - cols[0], page.wide) * CELL_PITCH;
  const pickedTop = TOP + div(page.y - rows[0], page.high) * ROW_HEIGHT;
  scene.outline([pickedLeft - 1.5, pickedTop - 1.5, CELL_PITCH + 1, ROW_HEIGHT + 1, "accent"], 3);
  if (page.mapHeight) drawMap(scene, page);

  const params = { tile: tile.name, element: elementName(tile, indexAt(tile, page.y, page.x)) };
  const heading = translate("figure.cells-heading", params);
  return { heading, scene, alt: translate("figure.cells-alt", params), colour: "ink" };
}

/** @type {(scene: Scene, page: Page) => void} Draws the whole tile in small, with the page outlined. */
function drawMap(scene, { tile, rows, cols, high, wide, mapHeight }) {
  scene.boxes.push([MAP_LEFT, TOP, MAP_WIDTH, mapHeight, "cell"]);
  scene.label(MAP_LEFT + MAP_WIDTH / 2, HEADER_BASELINE, translate("axis.whole"));
  const left = MAP_LEFT + div(MAP_WIDTH * cols[0], tile.cols);
  const top = TOP + div(mapHeight * rows[0], tile.rows);
  const width = Math.ceil((MAP_WIDTH * cols.length * wide) / tile.cols);
  const height = Math.ceil((mapHeight * rows.length * high) / tile.rows);
  scene.outline([left, top, width, height, "accent"], 2);
}
