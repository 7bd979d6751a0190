// The tile as two tables of cells, logical and physical, for the canvases and the saved picture.
/** @import {Gpu, Layout} from "../fast/types.js" */
import { div, range } from "../common/numbers.js";
import { site, translate } from "../common/site.js";
import { bankAt, columnOf, IDLE, indexAt, rowOf } from "../fast/tile.js";

/**
 * @typedef {object} Sheet
 * @property {string} heading
 * @property {number} rows
 * @property {number} cols
 * @property {number} cells
 * @property {(cell: number) => number} indexOf The element in a cell, or IDLE.
 * @property {(index: number) => number} cellOf
 */

/** @typedef {{label: (index: number) => number, tone: (label: number) => number, highest: number}} Paint */

/** @type {(layout: Layout, gpu: Gpu) => Sheet[]} */
export function sheets({ tile, offsets, storage }, gpu) {
  const owners = new Int32Array(storage).fill(IDLE);
  for (let index = 0; index < offsets.length; index++) owners[offsets[index]] = index;
  const byRows = tile.major === "row";
  const wrapped = Math.min(gpu.bankRowBytes / tile.elementBytes, tile.count); // a single line is folded at the width of the banks
  const [logical, physical] = [tile.rows > 1 ? tile.cols : wrapped, tile.outer > 1 ? tile.pitch : wrapped];
  return [
    {
      heading: translate(logical < tile.cols ? "stage.folded" : "stage.logical", { width: logical }),
      rows: Math.ceil(tile.count / logical),
      cols: logical,
      cells: tile.count,
      indexOf: (cell) =>
        cell >= tile.count ? IDLE : byRows ? cell : indexAt(tile, div(cell, tile.cols), cell % tile.cols),
      cellOf: (index) => rowOf(tile, index) * tile.cols + columnOf(tile, index),
    },
    {
      heading: translate("stage.physical", { width: physical }),
      rows: Math.ceil(storage / physical),
      cols: physical,
      cells: storage,
      indexOf: (cell) => (cell < storage ? owners[cell] : IDLE),
      cellOf: (index) => offsets[index],
    },
  ];
}

/** @type {(layout: Layout, gpu: Gpu, colour: string) => Paint} */
export function paint(layout, gpu, colour) {
  const { tile } = layout;
  /** @type {(period: number) => (label: number) => number} */
  const ramp = (period) => {
    const tones = range(period).map((label) => div(label * (site.tones.length - 1), Math.max(period - 1, 1)));
    return (label) => tones[label % period];
  };
  if (colour === "bank")
    return {
      label: (index) => bankAt(tile, layout.offsets[index], gpu),
      tone: ramp(gpu.banks),
      highest: gpu.banks - 1,
    };
  const [axis, length] = colour === "row" ? [rowOf, tile.rows] : [columnOf, tile.cols];
  const period = Math.min(length, colour === "row" ? gpu.banks : gpu.bankRowBytes / tile.elementBytes);
  return { label: (index) => axis(tile, index), tone: ramp(period), highest: length - 1 };
}

/** @type {(tone: number) => string} */
export const inkOn = (tone) => (tone >= site.firstLightTone ? "#000" : "#fff");

/** @type {(highest: number) => number} The least cell, in pixels, that holds such a label at 11 px. */
export const labelRoom = (highest) => Math.max(String(highest).length, 2) * 6.2 + 1;

/** @type {Uint32Array | undefined} */
let tones;

/** A pixel a cell. @param {Sheet} sheet @param {Paint} colours @param {number[]} rows @param {number[]} cols */
export function pixels(sheet, colours, rows, cols, canvas = document.createElement("canvas")) {
  if (canvas.width !== cols.length || canvas.height !== rows.length) {
    Object.assign(canvas, { width: cols.length, height: rows.length });
  }
  const image = new ImageData(cols.length, rows.length);
  const target = new Uint32Array(image.data.buffer);
  const bytes = (/** @type {string} */ hex) => [
    ...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)),
    255,
  ];
  tones ??= new Uint32Array(new Uint8Array(site.tones.flatMap(bytes)).buffer);
  let at = 0;
  const [{ indexOf, cols: width }, { tone, label }] = [sheet, colours];
  for (const row of rows) {
    for (let n = 0; n < cols.length; n++) {
      const index = indexOf(row * width + cols[n]);
      target[at++] = index === IDLE ? 0 : tones[tone(label(index))];
    }
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** @type {(from: number, to: number, most: number) => number[]} The numbers in a range, thinned by an odd stride. */
export function sample(from, to, most) {
  const stride = to - from <= most ? 1 : Math.ceil((to - from) / most) | 1; // odd, so that no XOR pattern hides
  return Array.from({ length: Math.ceil((to - from) / stride) }, (_, n) => from + n * stride);
}
