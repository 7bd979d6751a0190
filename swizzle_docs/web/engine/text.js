// An analysis in words.
/** @import {Access, Analysis, Cost, Example, Layout, Triple} from "./types.js" */
import { say, translated } from "./basics.js";
import { placing } from "./lanes.js";

/** @type {(example: Example) => string} */
export const title = ({ keys, tile }) => translated(keys.title) || tile.name;

/** @type {(access: Access) => string} */
export function accessName({ op, vector, rule, stated }) {
  const name = say(`access.${placing(stated)}`, { op: say(`op.${op.isa ? "named" : op.name}`, op) }).trim();
  const wide = vector > 1 && op.widths.length !== 1;
  return translated(stated.name) || (wide ? say("access.wide", { name, width: rule.width }) : name);
}

/** @type {(layout: Layout) => string} */
export const layoutName = ({ moved, storage, tile }) => {
  const [shuffled, still] = [
    storage === tile.storage ? "swizzled" : "remapped",
    tile.padding ? "padded" : "plain",
  ];
  return say(`layout.${moved ? shuffled : still}`, tile);
};

/** @type {(first: number, span: number) => string} */
export const banksText = (first, span) => (span === 1 ? `${first}` : `${first}–${first + span - 1}`);

/** @type {(cost: Cost) => string} */
export const verdict = (cost) => say(cost.conflicts ? "text.way" : "text.free", cost);

/** @type {(triple: Triple) => string} */
export const tripleText = ({ bits, base, shift }) => `Swizzle<${bits}, ${base}, ${shift}>`;

/** @type {(analysis: Analysis) => [string, string, boolean][]} Notation, spelling or reason, and whether it has one. */
export const spellingRows = ({ spellings }) =>
  Object.entries(spellings).map(([notation, { value = "", whyNot }]) => {
    let text;
    if (typeof value === "string") text = whyNot ? say(`reason.${whyNot}`) : value;
    else if ("bits" in value) text = tripleText(value);
    else text = `vec = ${value.vec}, perPhase = ${value.per_phase}, maxPhase = ${value.max_phase}`;
    return [say(`spelling.${notation}`), text, !whyNot];
  });
