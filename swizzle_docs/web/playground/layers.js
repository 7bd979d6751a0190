// Draws what is in view of a sheet. Colours, outlines and text are apart, so that a step repaints little.
/** @import {Colouring, Sheet} from "./sheets.js" */

import { one } from "../common/dom.js";
import { div, range } from "../common/numbers.js";
import { IDLE } from "../fast/tile.js";
import { inkOn, labelRoom, paintCells, sample } from "./sheets.js";

/**
 * @typedef {object} Picture
 * @property {Sheet} sheet
 * @property {Colouring} colouring
 * @property {number} zoom From 0, which fits the box, to 1.
 * @property {boolean} hasLabels With them, cells are never too small to hold one.
 * @property {number[]} outlined The first index of each vector to outline.
 * @property {number} vector
 */

/** @typedef {{start: number, stop: number}} Range It leaves out `stop`. */

/**
 * Lengths are in pixels; `rows` and `cols` are those in view.
 * @typedef {Record<"cellSize" | "gutter" | "width" | "height" | "scrollLeft" | "scrollTop", number>
 *   & {rows: Range, cols: Range, ink: string, paper: string}} Viewport
 */

export const HEADER_HEIGHT = 16;
const ROW_NUMBER_HEIGHT = 14;
const MAX_SAMPLES = 384; // of rows, and of columns

/** @type {(inView: Range, labelSize: number, cellSize: number) => number[]} Round numbers that are far enough apart. */
function ticks({ start, stop }, labelSize, cellSize) {
  const step = 2 ** Math.max(Math.ceil(Math.log2(labelSize / cellSize)), 0);
  const first = div(start, step);
  return range(div(stop - 1, step) - first + 1, first).map((multiple) => multiple * step);
}

export class Layers {
  /** What the text was last drawn for, as JSON to compare. */
  #textKey = "";

  /** @param {HTMLElement} box */
  constructor(box) {
    this.cellCanvas = /** @type {HTMLCanvasElement} */ (one(box, ".sw-cells"));
    this.textCanvas = /** @type {HTMLCanvasElement} */ (one(box, ".sw-words"));
    this.outlines = box.querySelectorAll("path");
  }

  /** @type {(picture: Picture, viewport: Viewport) => void} */
  draw(picture, viewport) {
    this.#drawCells(picture, viewport);
    this.#drawOutlines(picture, viewport);
    // Without labels the text is only the axes, which do not depend on the layout.
    const textKey = JSON.stringify([viewport, picture.hasLabels, devicePixelRatio]);
    if (picture.hasLabels || textKey !== this.#textKey) this.#drawText(picture, viewport);
    this.#textKey = textKey;
  }

  /** @type {(picture: Picture, viewport: Viewport) => void} A pixel for each cell, which CSS stretches. */
  #drawCells({ sheet, colouring }, { cellSize, gutter, rows, cols }) {
    const sampledRows = sample(rows.start, rows.stop, MAX_SAMPLES);
    const sampledCols = sample(cols.start, cols.stop, MAX_SAMPLES);
    paintCells(sheet, colouring, sampledRows, sampledCols, this.cellCanvas);
    const left = gutter + cols.start * cellSize;
    const top = HEADER_HEIGHT + rows.start * cellSize;
    const width = (cols.stop - cols.start) * cellSize;
    const height = (rows.stop - rows.start) * cellSize;
    this.cellCanvas.style.cssText = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
  }

  /** @type {(picture: Picture, viewport: Viewport) => void} */
  #drawOutlines({ sheet, outlined, vector }, { cellSize, gutter }) {
    const rectangles = outlined.map((index) => {
      const firstCell = sheet.cellOf(index);
      const liesAlongRow = sheet.cellOf(index + vector - 1) - firstCell < vector;
      const left = gutter + (firstCell % sheet.cols) * cellSize;
      const top = HEADER_HEIGHT + div(firstCell, sheet.cols) * cellSize;
      const width = liesAlongRow ? vector * cellSize : cellSize;
      const height = liesAlongRow ? cellSize : vector * cellSize;
      return `M${left} ${top}h${width}v${height}h${-width}z`;
    });
    for (const path of this.outlines) path.setAttribute("d", rectangles.join(""));
  }

  /** @type {(width: number, height: number) => CanvasRenderingContext2D} */
  #clearText(width, height) {
    Object.assign(this.textCanvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.textCanvas.style.cssText = `width:${width}px;height:${height}px`;
    const context = /** @type {CanvasRenderingContext2D} */ (this.textCanvas.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    return Object.assign(context, {
      font: "11px Helvetica, Arial, sans-serif",
      letterSpacing: "-0.7px", // so that neighbours stay apart
      textAlign: "center",
      textBaseline: "middle",
    });
  }

  /** @type {(picture: Picture, viewport: Viewport) => void} The cells' labels, and the axes over them. */
  #drawText({ sheet, colouring, hasLabels }, viewport) {
    const { cellSize, gutter, width, height, rows, cols } = viewport;
    const context = this.#clearText(width, height);
    const xOf = (/** @type {number} */ col) => gutter + (col + 0.5) * cellSize - viewport.scrollLeft;
    const yOf = (/** @type {number} */ row) => HEADER_HEIGHT + (row + 0.5) * cellSize - viewport.scrollTop + 1;
    if (hasLabels) {
      for (let row = rows.start; row < rows.stop; row++) {
        for (let col = cols.start; col < cols.stop; col++) {
          const index = sheet.indexOf(row * sheet.cols + col);
          if (index === IDLE) continue;
          const label = colouring.label(index);
          context.fillStyle = inkOn(colouring.tone(label));
          context.fillText(String(label), xOf(col), yOf(row));
        }
      }
    }

    context.fillStyle = viewport.paper;
    context.fillRect(0, 0, width, HEADER_HEIGHT - 1);
    context.fillRect(0, 0, gutter - 1, height);
    context.fillStyle = viewport.ink;
    for (const col of ticks(cols, labelRoom(sheet.cols) + 6, cellSize))
      if (xOf(col) >= gutter) context.fillText(String(col), xOf(col), HEADER_HEIGHT / 2);
    context.textAlign = "right";
    for (const row of ticks(rows, ROW_NUMBER_HEIGHT, cellSize))
      if (yOf(row) >= HEADER_HEIGHT) context.fillText(String(row), gutter - 4, yOf(row));
  }
}
