// An index holds its layout, so a cure can only be applied to the same access in logical terms.
/** @import {Data, Tile} from "../engine/types.js" */

/** @type {(access: Data, tile: Tile) => Data} The formulas that name the same elements, where no swizzle moves them. */
export function logicalFormulas({ index, unit }, { size, pitch, panel, inner, outer, padding, major }) {
  const stored = unit ? `(${index}) ${size < 1 ? "* 2" : `/ ${size}`}` : `(${index})`;
  if (!padding && panel === inner && major === "row") return { offset: unit ? stored : index };
  const [line, along] =
    panel === inner
      ? [`${stored} / ${pitch}`, `${stored} % ${pitch}`]
      : [`${stored} / ${pitch} % ${outer}`, `${stored} / ${pitch * outer} * ${panel} + ${stored} % ${pitch}`];
  return major === "row" ? { row: line, col: along } : { row: along, col: line };
}

/** @type {(access: Data, tile: Tile) => Data} */
export function logical(access, tile) {
  const { index, unit: _, ...rest } = access;
  return index ? { ...rest, ...logicalFormulas(access, tile) } : access;
}
