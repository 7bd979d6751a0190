// Signs that a valid formula means something other than its author thinks.
/** @import {Instructions, Layout, Tile} from "./types.js" */
import { IDLE } from "./basics.js";
import { fold } from "./expression.js";
import { columnOf, rowOf } from "./tile.js";

/** @type {(tile: Tile, each: Instructions) => boolean} */
export function holdsPadding(tile, { access: { index }, lanes }) {
  if (!tile.padding || !("offset" in index || "offsets" in index)) return false;
  const offsets = lanes.filter((at) => at !== IDLE).map((at) => rowOf(tile, at) * tile.cols + columnOf(tile, at));
  let byPitch = false;
  for (let at = 1; at < offsets.length; at *= 2)
    byPitch ||= !((offsets[at] - offsets[0]) % tile.pitch) && (offsets[at] - offsets[0]) % tile.panel !== 0;
  return byPitch && offsets.every((offset) => offset % tile.pitch < tile.panel);
}

/** @type {(each: Instructions) => boolean} */
export const holdsXor = ({ access: { index } }) =>
  !("index" in index) &&
  Object.values(index).some((expr) =>
    fold(
      expr,
      () => false,
      (sign, parts) => sign === "^" || parts.includes(true),
    ),
  );

/** @type {(layout: Layout) => boolean} */
export function givesBytes({ swizzle, tile: { size }, moved, offsets }) {
  const byOffset = swizzle && "target" in swizzle && swizzle.target === "i" && !swizzle.onBytes;
  return Boolean(byOffset) && size > 1 && moved > 0 && offsets.every((offset) => offset % size === 0);
}
