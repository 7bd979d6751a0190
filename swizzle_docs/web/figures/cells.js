// A page of the logical tile with each cell's bank, as in figures/cells.py; and which element a point means.
/** @import {Schedule, Tile} from "../fast/types.js" */
/** @import {Panel} from "./scene.js" */
import { div, range } from "../common/numbers.js";
import { translate } from "../common/site.js";
import { bankAt, elementName, indexAt } from "../fast/tile.js";
import { PANEL, Scene } from "./scene.js";

const [LEFT, TOP, WIDE, HIGH, SIDE] = [34, 18, 30, 24, 8];
const [MAP_LEFT, MAP_WIDE] = [286, 48];

/** The picked element, and the cells round it: where each row and column of them begins. */
export class Page {
  /** @param {Tile} tile @param {number} vector @param {number} y @param {number} x */
  constructor(tile, vector, y, x) {
    const [high, wide] = tile.major === "row" ? [1, vector] : [vector, 1];
    /** @type {(at: number, step: number, length: number) => number[]} */
    const starts = (at, step, length) =>
      range(SIDE, div(at, SIDE * step) * SIDE)
        .map((n) => n * step)
        .filter((n) => n < length);
    this.tile = tile;
    this.y = y;
    this.x = x;
    this.high = high;
    this.wide = wide;
    this.ys = starts(y, high, tile.rows);
    this.xs = starts(x, wide, tile.cols);
    const hasMap = tile.rows > SIDE * high || tile.cols > SIDE * wide;
    this.mapHigh = hasMap ? Math.min(Math.max(div(MAP_WIDE * tile.rows, tile.cols), 22), SIDE * HIGH - 2) : 0;
  }

  /** The row and column at a point of the scene, if any. @param {DOMPoint} point @returns {number[] | null} */
  at({ x, y }) {
    const onMap = [(y - TOP) / this.mapHigh, (x - MAP_LEFT) / MAP_WIDE];
    if (onMap.every((share) => share >= 0 && share < 1))
      return [Math.floor(onMap[0] * this.tile.rows), Math.floor(onMap[1] * this.tile.cols)];
    const place = [this.ys[div(y - TOP, HIGH)], this.xs[div(x - LEFT, WIDE)]];
    return place.every(Number.isInteger) ? place : null;
  }
}

/** @type {(page: Page, served: Schedule | null) => Panel} An illegal layout has no schedule, and no banks. */
export function cellsPanel({ tile, y: row, x: col, high, wide, ys, xs, mapHigh }, served) {
  const scene = new Scene(PANEL, TOP + Math.max(mapHigh, ys.length * HIGH) + 2);
  scene.label(LEFT - 6, 12, "y \\ x", "muted", "end");
  for (const [along, x] of xs.entries()) scene.label(LEFT + along * WIDE + WIDE / 2 - 1, 12, x);
  for (const [down, y] of ys.entries()) {
    scene.label(LEFT - 6, TOP + down * HIGH + 15, y, "muted", "end");
    for (const [along, x] of xs.entries()) {
      const index = indexAt(tile, y, x);
      const own = served?.laneAccesses.findLast((turn) => turn.element === index);
      const bank = served && bankAt(tile, served.layout.offsets[index], served.rule);
      const fill = own ? (own.collides ? "bad" : "good") : "cell";
      scene.cell(
        [LEFT + along * WIDE, TOP + down * HIGH, WIDE - 2, HIGH - 2, fill],
        bank ?? "",
        own ? "paper" : "ink",
      );
    }
  }
  const [x, y] = [LEFT + div(col - xs[0], wide) * WIDE, TOP + div(row - ys[0], high) * HIGH];
  scene.outline([x - 1.5, y - 1.5, WIDE + 1, HIGH + 1, "accent"], 3);
  if (mapHigh) {
    scene.boxes.push([MAP_LEFT, TOP, MAP_WIDE, mapHigh, "cell"]);
    scene.label(MAP_LEFT + MAP_WIDE / 2, 12, translate("axis.whole"));
    const [left, top] = [MAP_LEFT + div(MAP_WIDE * xs[0], tile.cols), TOP + div(mapHigh * ys[0], tile.rows)];
    const [across, down] = [(MAP_WIDE * xs.length * wide) / tile.cols, (mapHigh * ys.length * high) / tile.rows];
    scene.outline([left, top, Math.ceil(across), Math.ceil(down), "accent"], 2);
  }
  const params = { tile: tile.name, element: elementName(tile, indexAt(tile, row, col)) };
  return {
    heading: translate("figure.cells-heading", params),
    scene,
    alt: translate("figure.cells-alt", params),
    colour: "ink",
  };
}
