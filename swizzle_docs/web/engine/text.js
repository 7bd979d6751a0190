// An analysis in words.
/** @import {Access, Analysis, Cost, Example, Layout, Suggestion} from "./types.js" */
import { say, translated } from "./basics.js";
import { lowerAccess, placing } from "./lanes.js";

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

/** @type {(example: Example, found: Suggestion) => string[]} */
export function suggestionLines(example, { triple, total, obstacle, padding, paddingBytes }) {
  const { tile, keys } = example;
  const answers = obstacle === null ? ["unneeded", "free"] : ["useless", "best"];
  const culprit = obstacle !== null && {
    number: obstacle + 1,
    name: accessName(lowerAccess(keys.accesses[obstacle], example)),
  };
  const facts = { total, triple: triple && say("text.triple", triple), ...culprit };
  const lines = [say(`solver.${total === null ? "impossible" : answers[triple ? 1 : 0]}`, facts)];
  if (padding !== 0 && tile.count > tile.panel)
    lines.push(say(padding ? "solver.padding" : "solver.no-padding", { padding, bytes: paddingBytes }));
  return lines;
}

/** @type {(analysis: Analysis) => [string, string, boolean][]} Notation, spelling or reason, and whether it has one. */
export const spellingRows = ({ spellings }) =>
  Object.entries(spellings).map(([notation, { value = "", whyNot }]) => {
    let text;
    if (typeof value === "string") text = whyNot ? say(`reason.${whyNot}`) : value;
    else if ("bits" in value) text = `Swizzle<${value.bits}, ${value.base}, ${value.shift}>`;
    else text = `vec = ${value.vec}, perPhase = ${value.per_phase}, maxPhase = ${value.max_phase}`;
    return [say(`spelling.${notation}`), text, !whyNot];
  });
