// The keys that store an example's tile in another way, as Example.keys_for gives them.
/** @import {Data, Example, Fix, Nested, Tile} from "./types.js" */

/** @type {(nested: Nested) => string} */
export const printed = (nested) => (Array.isArray(nested) ? `(${nested.map(printed)})` : `${nested}`);

/** @type {(tile: Tile) => Nested[]} The shape and the stride of the tile before any swizzle, from (row, column). */
export function axes({ inner, outer, panel, pitch, strides, major }) {
  const along =
    panel === inner
      ? [[inner, 1]]
      : [
          [panel, 1],
          [inner / panel, outer * pitch],
        ];
  const both = (strides ?? [along, [[outer, pitch]]]).map((modes) => (modes.length ? modes : [[1, 0]]));
  const part = (/** @type {number} */ at) =>
    both.map((modes) => (modes[1] ? modes.map((mode) => mode[at]) : modes[0][at]));
  return [0, 1].map((at) => (major === "row" ? part(at).reverse() : part(at)));
}

/** @type {(example: Example, tile: Tile, swizzle: Fix["swizzle"]) => Data} Null removes a key. */
export function keysFor({ keys, pasted, said, tile: own }, tile, swizzle) {
  const { dtype, rows, cols, start, major, panel, inner, padding, strides } = tile;
  const stated = Object.entries({ dtype, shape: [rows, cols], start, major: major !== "row" && major });
  return {
    ...Object.fromEntries(["layout", "unit"].filter((key) => said.includes(key)).map((key) => [key, null])),
    ...Object.fromEntries(stated.filter(([key, value]) => pasted && value && !keys[key])),
    ...(strides && { layout: axes(tile).map(printed).join(":") }),
    ...((panel !== inner || own.panel !== inner) && { panel }),
    ...(padding + own.padding > 0 && { padding }),
    swizzle: swizzle ?? "none",
  };
}
