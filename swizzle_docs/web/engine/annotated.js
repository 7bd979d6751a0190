// An analysis with its notes and spellings. Python works those out on first use; a worker must hand over plain data.
/** @import {Analysis, Example} from "./types.js" */
import { price } from "./analysis.js";
import { notes } from "./notes.js";
import { spell } from "./spelling.js";

/** @type {(example: Example, best?: typeof import("./solve.js").bestTriple) => Analysis} Throws as `price` does. */
export function analyse(example, best) {
  const priced = price(example, best);
  return { ...priced, notes: [...notes(priced)], spellings: spell(priced.layout, priced.stated, example.gpu) };
}
