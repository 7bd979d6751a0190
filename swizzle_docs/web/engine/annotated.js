// An analysis's notes and spellings. Python works those out on first use; here they load after the first result.
/** @import {Analysis, Example, Priced, Spellings} from "./types.js" */
import { price } from "./analysis.js";
import { say } from "./basics.js";
import { notes } from "./notes.js";
import { asTma, onBytes, once, onElements } from "./spelling.js";
import { tripleText } from "./text.js";
import { asTriton } from "./triton.js";

/**
 * Every answer is checked against the layout's own offsets. That takes a pass over the tile, so it waits to be read.
 * @type {(priced: Priced) => Spellings}
 */
function spell({ layout, stated, example: { gpu } }) {
  const elements = once(() => onElements(layout, stated));
  const readers = {
    elements,
    bytes: once(() => onBytes(layout, stated, elements())),
    tma: once(() => asTma(layout, stated, gpu)),
    triton: once(() => asTriton(layout, stated)),
  };
  const properties = Object.entries(readers).map(([name, get]) => [name, { get, enumerable: true }]);
  return /** @type {Spellings} */ (Object.defineProperties({}, Object.fromEntries(properties)));
}

/** @type {(analysis: Analysis) => Spellings} */
export const spellingsOf = (analysis) => (analysis.spellings ??= spell(analysis));

/** @type {(analysis: Analysis) => [string, string, boolean][]} Notation, spelling or reason, and whether it has one. */
export const spellingRows = (analysis) =>
  Object.entries(spellingsOf(analysis)).map(([notation, { value = "", whyNot }]) => {
    const text =
      typeof value === "string" ? value : "bits" in value ? tripleText(value) : (value.brief ?? value.ir);
    return [say(`spelling.${notation}`), whyNot ? say(`reason.${whyNot}`) : text, !whyNot];
  });

/** @type {(...given: Parameters<typeof price>) => Required<Analysis>} A worker must hand over plain data. */
export function analyse(example, solverOf) {
  const priced = price(example, solverOf);
  return { ...priced, notes: [...notes(priced)], spellings: spell(priced) };
}
