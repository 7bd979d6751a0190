// Signs that Python may find a second reading: see analysis/ambiguities. These err towards yes.
// A size that is a formula compares as NaN, so each test on sizes is written to be true of that.
/** @import {Data} from "../common/site.js" */
import { site } from "../common/site.js";
import { isSame, lookUp } from "./draft.js";

const ATOM_ROW_BITS = 3;
const CHUNK_BYTES = 16;

/** @type {(data: Data) => {needsUnit: boolean, needsPanel: boolean}} The keys that would leave one reading. */
export function tripleAmbiguities({ dtype, shape: [rows, cols], major, panel, padding = 0, layout, swizzle }) {
  if (swizzle?.bits === undefined) return { needsUnit: false, needsPanel: false };
  const { bits, base, shift, unit } = swizzle;
  const lowestRead = 2 ** (base + Math.max(shift, 0));
  const mayMoveNothing = bits === 0 || !(lowestRead < rows * cols);
  const isOfTmaMode = Object.values(site.tma.modes).some(({ triple }) => isSame(triple, { bits, base, shift }));

  const pitch = Number(major === "column" ? rows : cols) + Number(padding);
  const elementBytes = lookUp(site.typeBits, dtype) / 8;
  const unitsAnElement = unit === "bytes" ? elementBytes : 1;
  const suitsAnAtom = bits > 0 && shift <= Math.max(bits, ATOM_ROW_BITS) && shift >= bits;
  const isCuteAtom = shift === ATOM_ROW_BITS && (2 ** base / unitsAnElement) * elementBytes === CHUNK_BYTES;
  const widestCertain = isCuteAtom ? 2 ** (base + bits) : lowestRead;
  return {
    needsUnit: !unit && (mayMoveNothing || isOfTmaMode),
    needsPanel: !panel && !layout && suitsAnAtom && !(pitch * unitsAnElement <= widestCertain),
  };
}

/** @type {(data: Data) => boolean} Formulas and pasted text have more signs, but Python must read those anyway. */
export function mayBeAmbiguous(data) {
  const { needsUnit, needsPanel } = tripleAmbiguities(data);
  return needsUnit || needsPanel || /^u?int4$/.test(data.dtype);
}
