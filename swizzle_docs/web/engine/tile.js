// A tile, and where its elements are stored before any swizzle.
/** @import {Modes, Tile} from "./types.js" */
import { div, model } from "./basics.js";
import { Problem } from "./problems.js";

/** @type {(given: Pick<Tile, "dtype" | "size" | "rows" | "cols" | "panel" | "padding" | "major" | "start" | "strides">) => Tile} */
export function makeTile({ dtype, size, rows, cols, panel, padding, major, start, strides = null }) {
  const [outer, inner] = major === "row" ? [rows, cols] : [cols, rows];
  const [count, pitch] = [rows * cols, panel + padding];
  const name = rows > 1 ? `${dtype}[${rows}][${cols}]` : `${dtype}[${cols}]`;
  const storage =
    strides?.flat().reduce((sum, [size, stride]) => sum + (size - 1) * stride, 1) ?? div(count, panel) * pitch;
  const [[run, unit], [, step]] = strides?.map(([first = [1, 1]]) => first) ?? [
    [panel, 1],
    [outer, pitch],
  ];
  const box = unit === 1 && step === run ? run : 0;
  return {
    dtype,
    name,
    major,
    rows,
    cols,
    panel,
    padding,
    start,
    size,
    count,
    inner,
    outer,
    pitch,
    storage,
    strides,
    box,
  };
}

/** @type {(tile: Tile, padding: number) => Tile} */
export const padded = (tile, padding) => makeTile({ ...tile, padding, strides: padding ? null : tile.strides });

/** @type {(tile: Tile) => void} */
export function checkTile({ inner, panel, storage, count, start, size }) {
  const limit = model.limits.elements;
  if (inner % panel) throw new Problem("panel", { panel, length: inner }, "panel");
  if (storage > limit)
    throw new Problem("too-many-elements", { count: storage, limit }, count > limit ? "shape" : "padding");
  if (start % size) throw new Problem("start", { start, size }, "start");
}

/** @type {(tile: Tile, y: number, x: number) => number} */
export const indexAt = (tile, y, x) => (tile.major === "row" ? y * tile.cols + x : x * tile.rows + y);

/** @type {(tile: Tile, index: number) => number} */
export const rowOf = (tile, index) => (tile.major === "row" ? div(index, tile.inner) : index % tile.inner);

/** @type {(tile: Tile, index: number) => number} */
export const columnOf = (tile, index) => (tile.major === "row" ? index % tile.inner : div(index, tile.inner));

/** @type {(tile: Tile, index: number) => string} */
export const element = (tile, index) => `(${rowOf(tile, index)}, ${columnOf(tile, index)})`;

/** @type {(modes: Modes, coordinate: number) => number} */
export function offsetIn(modes, coordinate) {
  let [offset, rest] = [0, coordinate];
  for (const [size, stride] of modes) [offset, rest] = [offset + (rest % size) * stride, div(rest, size)];
  return offset;
}

/** @type {(tile: Tile, index: number) => number} */
export function storedAt({ inner, outer, panel, pitch, strides }, index) {
  const along = index % inner;
  if (strides) return offsetIn(strides[0], along) + offsetIn(strides[1], div(index, inner));
  return (div(along, panel) * outer + div(index, inner)) * pitch + (along % panel);
}

/** @type {(tile: Tile, offset: number) => number} Of the byte in which the element begins. */
export const address = (tile, offset) => tile.start + ((offset * tile.size) | 0);

/** @type {(tile: Tile, offset: number, hardware: {word: number, banks: number}) => number} */
export const bankAt = (tile, offset, { word, banks }) => div(address(tile, offset), word) % banks;

/** @type {(tile: Tile, offset: number, vector: number) => number} */
export const misalignment = (tile, offset, vector) => (tile.start / tile.size + offset) & (vector - 1);

/** @type {(tile: Tile, storage?: number) => number} */
export const bytesOf = (tile, storage = tile.storage) => Math.ceil(storage * tile.size);

/** @type {(tile: Tile, value: (index: number) => number) => Int32Array} */
export function byIndex(tile, value) {
  const result = new Int32Array(tile.count);
  for (let index = 0; index < result.length; index++) result[index] = value(index);
  return result;
}

/** @type {(tile: Tile) => Int32Array} `storedAt` for every index, a run at a time. */
export function storedOffsets(tile) {
  if (tile.strides) return byIndex(tile, (index) => storedAt(tile, index));
  const result = new Int32Array(tile.count);
  for (let index = 0; index < result.length; ) {
    const first = storedAt(tile, index);
    for (let along = 0; along < tile.panel; along++) result[index++] = first + along;
  }
  return result;
}
