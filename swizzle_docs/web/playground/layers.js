// Draws what is in view of a sheet. Colours, outlines and text are apart, so that a step repaints little.
/** @import {Paint, Sheet} from "./sheets.js" */

import { one } from "../common/dom.js";
import { div } from "../common/numbers.js";
import { IDLE } from "../fast/tile.js";
import { inkOn, labelRoom, pixels, sample } from "./sheets.js";

/**
 * @typedef {object} Picture
 * @property {Sheet} sheet
 * @property {Paint} colours
 * @property {number} zoom From 0, which fits the box, to 1.
 * @property {boolean} labels With them, cells are never too small to hold one.
 * @property {number[]} lit The first index of each vector to outline.
 * @property {number} vector
 */

/**
 * Lengths are in pixels; `rows` and `cols` are the ranges in view.
 * @typedef {Record<"size" | "left" | "width" | "height" | "scrollLeft" | "scrollTop", number>
 *   & {rows: number[], cols: number[], ink: string, paper: string}} View
 */

export const TOP = 16;

export class Layers {
  #drawn = "";

  /** @param {HTMLElement} box */
  constructor(box) {
    this.cells = /** @type {HTMLCanvasElement} */ (one(box, ".sw-cells"));
    this.words = /** @type {HTMLCanvasElement} */ (one(box, ".sw-words"));
    this.outlines = box.querySelectorAll("path");
  }

  /** @param {Picture} picture @param {View} view */
  draw(picture, view) {
    const [{ sheet, colours, lit, vector, labels }, { size, left, rows, cols }] = [picture, view];
    pixels(sheet, colours, sample(rows[0], rows[1], 384), sample(cols[0], cols[1], 384), this.cells);
    const [wide, high] = [cols, rows].map(([from, to]) => (to - from) * size);
    this.cells.style.cssText = `left:${left + cols[0] * size}px;top:${TOP + rows[0] * size}px;width:${wide}px;height:${high}px`;

    const boxes = lit.map((index) => {
      const [first, last] = [sheet.cellOf(index), sheet.cellOf(index + vector - 1)];
      const [across, down] = (last - first < vector ? [vector, 1] : [1, vector]).map((count) => count * size);
      return `M${left + (first % sheet.cols) * size} ${TOP + div(first, sheet.cols) * size}h${across}v${down}h${-across}z`;
    });
    for (const path of this.outlines) path.setAttribute("d", boxes.join(""));

    const key = JSON.stringify([view, labels, devicePixelRatio]);
    if (labels || key !== this.#drawn) this.#write(picture, view);
    this.#drawn = key;
  }

  /** @param {Picture} picture @param {View} view */
  #write(
    { sheet, colours, labels },
    { size, left, width, height, scrollLeft, scrollTop, rows, cols, ink, paper },
  ) {
    Object.assign(this.words, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    this.words.style.cssText = `width:${width}px;height:${height}px`;
    const context = /** @type {CanvasRenderingContext2D} */ (this.words.getContext("2d"));
    context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(context, {
      font: "11px Helvetica, Arial, sans-serif",
      letterSpacing: "-0.7px", // so that neighbours stay apart
      textAlign: "center",
      textBaseline: "middle",
    });
    const x = (/** @type {number} */ col) => left + (col + 0.5) * size - scrollLeft;
    const y = (/** @type {number} */ row) => TOP + (row + 0.5) * size - scrollTop + 1;
    for (let row = rows[0]; labels && row < rows[1]; row++) {
      for (let col = cols[0]; col < cols[1]; col++) {
        const index = sheet.indexOf(row * sheet.cols + col);
        if (index === IDLE) continue;
        const label = colours.label(index);
        context.fillStyle = inkOn(colours.tone(label));
        context.fillText(String(label), x(col), y(row));
      }
    }
    context.fillStyle = paper;
    context.fillRect(0, 0, width, TOP - 1);
    context.fillRect(0, 0, left - 1, height);
    context.fillStyle = ink;
    /** @type {(range: number[], room: number) => number[]} Round numbers that are far enough apart. */
    const ticks = ([from, to], room) => {
      const step = 2 ** Math.max(Math.ceil(Math.log2(room / size)), 0);
      return Array.from(
        { length: div(to - 1, step) - div(from, step) + 1 },
        (_, n) => (div(from, step) + n) * step,
      );
    };
    for (const col of ticks(cols, labelRoom(sheet.cols) + 6))
      if (x(col) >= left) context.fillText(String(col), x(col), TOP / 2);
    context.textAlign = "right";
    for (const row of ticks(rows, 14)) if (y(row) >= TOP) context.fillText(String(row), left - 4, y(row));
  }
}
