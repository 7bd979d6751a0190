// Short names, as in report/text.py.
/** @import {Layout, Triple} from "../fast/types.js" */
import { translate } from "../common/site.js";

/** @type {(layout: Layout) => string} */
export function layoutName({ movedCount, storage, tile }) {
  if (!movedCount) return translate(tile.padding ? "layout.padded" : "layout.plain", tile);
  return translate(storage === tile.storage ? "layout.swizzled" : "layout.remapped", tile);
}

/** @type {(first: number, span: number) => string} */
export const banksText = (first, span) => (span === 1 ? `${first}` : `${first}–${first + span - 1}`);

/** @type {(triple: Triple) => string} */
export const tripleText = ({ bits, base, shift }) => `Swizzle<${bits}, ${base}, ${shift}>`;
