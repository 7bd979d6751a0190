// A tile, and where its elements are stored before any swizzle.
/** @import {Modes, Tile, TileKeys} from "./types.js" */
import { div, sum } from "../common/numbers.js";

/** In place of a lane's element or address. */
export const IDLE = -1;

/** @type {(keys: TileKeys) => Tile} */
export function makeTile(keys) {
  const { dtype, rows, cols, panel, strides } = keys;
  const isRowMajor = keys.major === "row";
  const count = rows * cols;
  const pitch = panel + keys.padding;
  return {
    ...keys,
    name: rows > 1 ? `${dtype}[${rows}][${cols}]` : `${dtype}[${cols}]`,
    outer: isRowMajor ? rows : cols,
    inner: isRowMajor ? cols : rows,
    count,
    pitch,
    storage: strides
      ? 1 + sum(strides.flat().map(([size, step]) => (size - 1) * step))
      : div(count, panel) * pitch,
  };
}

/** @type {(tile: Tile, y: number, x: number) => number} */
export const indexAt = (tile, y, x) => (tile.major === "row" ? y * tile.cols + x : x * tile.rows + y);

/** @type {(tile: Tile, index: number) => number} */
export const rowOf = (tile, index) => (tile.major === "row" ? div(index, tile.inner) : index % tile.inner);

/** @type {(tile: Tile, index: number) => number} */
export const columnOf = (tile, index) => (tile.major === "row" ? index % tile.inner : div(index, tile.inner));

/** @type {(tile: Tile, index: number) => string} */
export const elementName = (tile, index) => `(${rowOf(tile, index)}, ${columnOf(tile, index)})`;

/** @type {(tile: Tile, offset: number) => number} Of the byte in which the element begins. */
export const address = (tile, offset) => tile.start + ((offset * tile.elementBytes) | 0);

/** @type {(tile: Tile, offset: number, banks: {bankBytes: number, banks: number}) => number} */
export const bankAt = (tile, offset, { bankBytes, banks }) => div(address(tile, offset), bankBytes) % banks;

/** @type {(tile: Tile, elements: number) => number} */
export const bytesOf = (tile, elements) => Math.ceil(elements * tile.elementBytes);

/** @type {(modes: Modes, coordinate: number) => number} As in CuTe: each mode takes its part, fastest first. */
function stridedOffset(modes, coordinate) {
  let offset = 0;
  let rest = coordinate;
  for (const [size, stride] of modes) {
    offset += (rest % size) * stride;
    rest = div(rest, size);
  }
  return offset;
}

/** @type {(tile: Tile, line: number, along: number) => number} `along` may run on into the line's padding. */
export function offsetInLine({ inner, outer, panel, pitch, strides }, line, along) {
  if (strides) return stridedOffset(strides[0], along) + stridedOffset(strides[1], line);
  if (panel === inner) return line * pitch + along;
  return (div(along, panel) * outer + line) * pitch + (along % panel);
}

/** @type {(tile: Tile, index: number) => number} */
export const storedAt = (tile, index) => offsetInLine(tile, div(index, tile.inner), index % tile.inner);

/** @type {(tile: Tile) => Int32Array} By index. */
export function storedOffsets(tile) {
  const offsets = new Int32Array(tile.count);
  let index = 0;
  for (let line = 0; line < tile.outer; line++) {
    for (let along = 0; along < tile.inner; along++) offsets[index++] = offsetInLine(tile, line, along);
  }
  return offsets;
}
