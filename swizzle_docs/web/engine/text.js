// An analysis in words.
/** @import {Access, Cost, Example, Layout, Triple} from "./types.js" */
import { say, translated } from "./basics.js";
import { placing } from "./lanes.js";

/** @type {(example: Example) => string} */
export const title = ({ keys, tile }) => translated(keys.title) || tile.name;

/** @type {(access: Access) => string} */
export function accessName({ op, vector, rule, stated }) {
  const facts = { op: say(`op.${op.isa ? "named" : op.name}`, op), fragment: stated.pattern };
  const name = say(`access.${placing(stated)}`, facts)
    .trim()
    .replace("  ", " ");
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
export const verdict = (cost) =>
  say(cost.conflicts ? "text.way" : cost.total ? "text.free" : "text.uncounted", cost);

/** @type {(triple: Triple) => string} */
export const tripleText = ({ bits, base, shift }) => `Swizzle<${bits}, ${base}, ${shift}>`;
