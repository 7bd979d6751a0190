// The tile as two tables of cells, logical and physical, for the canvases and the saved picture.
/** @import {Gpu, Layout} from "../fast/types.js" */
import { div, range } from "../common/numbers.js";
import { site, translate } from "../common/site.js";
import { bankAt, columnOf, IDLE, indexAt, rowOf } from "../fast/tile.js";

/**
 * Its cells are numbered row by row.
 * @typedef {object} Sheet
 * @property {string} heading
 * @property {number} rows
 * @property {number} cols
 * @property {number} cellCount The last row may be short.
 * @property {(cell: number) => number} indexOf The element in a cell, or IDLE.
 * @property {(index: number) => number} cellOf
 */

/**
 * @typedef {object} Colouring
 * @property {(index: number) => number} label An element's bank, row or column.
 * @property {(label: number) => number} tone Which of `site.tones` a label has.
 * @property {number} highest Of the labels.
 */

export const DIGIT_WIDTH = 6.2; // at 11 px

/** @type {(layout: Layout, gpu: Gpu) => Sheet[]} The logical sheet and the physical one. */
export function sheets({ tile, offsets, storage }, gpu) {
  const indexAtOffset = new Int32Array(storage).fill(IDLE);
  for (let index = 0; index < offsets.length; index++) indexAtOffset[offsets[index]] = index;
  const isRowMajor = tile.major === "row";
  // A single line is folded at the width of the banks.
  const foldedCols = Math.min(gpu.bankRowBytes / tile.elementBytes, tile.count);
  const logicalCols = tile.rows > 1 ? tile.cols : foldedCols;
  const physicalCols = tile.outer > 1 ? tile.pitch : foldedCols;
  return [
    {
      heading: translate(logicalCols < tile.cols ? "stage.folded" : "stage.logical", { width: logicalCols }),
      rows: Math.ceil(tile.count / logicalCols),
      cols: logicalCols,
      cellCount: tile.count,
      indexOf: (cell) => {
        if (cell >= tile.count) return IDLE;
        return isRowMajor ? cell : indexAt(tile, div(cell, tile.cols), cell % tile.cols);
      },
      cellOf: (index) => rowOf(tile, index) * tile.cols + columnOf(tile, index),
    },
    {
      heading: translate("stage.physical", { width: physicalCols }),
      rows: Math.ceil(storage / physicalCols),
      cols: physicalCols,
      cellCount: storage,
      indexOf: (cell) => (cell < storage ? indexAtOffset[cell] : IDLE),
      cellOf: (index) => offsets[index],
    },
  ];
}

/** @type {(period: number) => Colouring["tone"]} Runs through the tones once in every `period` labels. */
function toneRamp(period) {
  const tones = range(period).map((label) => div(label * (site.tones.length - 1), Math.max(period - 1, 1)));
  return (label) => tones[label % period];
}

/** @type {(layout: Layout, gpu: Gpu, colourBy: string) => Colouring} By bank, by row, or else by column. */
export function colouringOf({ tile, offsets }, gpu, colourBy) {
  if (colourBy === "bank") {
    const tone = toneRamp(gpu.banks);
    return { label: (index) => bankAt(tile, offsets[index], gpu), tone, highest: gpu.banks - 1 };
  }
  if (colourBy === "row") {
    const tone = toneRamp(Math.min(tile.rows, gpu.banks));
    return { label: (index) => rowOf(tile, index), tone, highest: tile.rows - 1 };
  }
  const tone = toneRamp(Math.min(tile.cols, gpu.bankRowBytes / tile.elementBytes));
  return { label: (index) => columnOf(tile, index), tone, highest: tile.cols - 1 };
}

/** @type {(tone: number) => string} */
export const inkOn = (tone) => (tone >= site.firstLightTone ? "#000" : "#fff");

/** @type {(highest: number) => number} The least cell, in pixels, that holds such a label. */
export const labelRoom = (highest) => Math.max(String(highest).length, 2) * DIGIT_WIDTH + 1;

/** @type {(hex: string) => number[]} From #rrggbb. */
const rgbaBytes = (hex) => [...[1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16)), 255];

/** @type {Uint32Array | undefined} Each tone as one word of an ImageData. */
let pixelOfTone;

/**
 * Paints one pixel for each of some cells. Returns the canvas.
 * @param {Sheet} sheet
 * @param {Colouring} colouring
 * @param {number[]} rows
 * @param {number[]} cols
 */
export function paintCells(sheet, { tone, label }, rows, cols, canvas = document.createElement("canvas")) {
  if (canvas.width !== cols.length || canvas.height !== rows.length) {
    Object.assign(canvas, { width: cols.length, height: rows.length });
  }
  pixelOfTone ??= new Uint32Array(new Uint8Array(site.tones.flatMap(rgbaBytes)).buffer);
  const image = new ImageData(cols.length, rows.length);
  const pixels = new Uint32Array(image.data.buffer);
  const { indexOf, cols: cellsPerRow } = sheet;
  let pixel = 0;
  for (const row of rows) {
    for (let n = 0; n < cols.length; n++) {
      const index = indexOf(row * cellsPerRow + cols[n]);
      pixels[pixel++] = index === IDLE ? 0 : pixelOfTone[tone(label(index))];
    }
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** @type {(start: number, stop: number, maxCount: number) => number[]} The numbers in a range, thinned if too many. */
export function sample(start, stop, maxCount) {
  const count = stop - start;
  const stride = count <= maxCount ? 1 : Math.ceil(count / maxCount) | 1; // odd, so that no XOR pattern hides
  return Array.from({ length: Math.ceil(count / stride) }, (_, n) => start + n * stride);
}
