// A draft's result, or all its errors. The engine stops at the first stage that fails, so what is at fault is set
// aside and the rest is tried again: one error must not hide another.
/** @import {Analysis, Data, Example, Message} from "../engine/types.js" */
import { readExample } from "../engine/example.js";
import { problemsOf } from "../engine/problems.js";
import { isMapping } from "../engine/values.js";
import { PROSE, USUAL } from "./draft.js";

/** @typedef {{example?: Example, analysis?: Analysis, problems: Message[]}} Outcome */

const ROUNDS = 5;
const OF_ANY_TILE = ["overlap", "too-wide"];

/** @type {(data: Data, problems: Message[]) => Data | null} Null where the tile itself is at fault. */
function without(data, problems) {
  const rest = { ...data };
  for (const { path } of problems) {
    const [key, number] = path;
    if (typeof number === "number" && Array.isArray(rest[key])) rest[key] = rest[key].with(number, { offset: 0 });
    else if (key in data && ["swizzle", ...PROSE].includes(`${key}`)) delete rest[key];
    else return null;
  }
  return rest;
}

/** @type {(data: unknown, analyse: (example: Example) => Analysis | null) => Outcome | null} Null if `analyse` declines. */
export function examine(data, analyse) {
  /** @type {Outcome} */
  const outcome = { problems: [] };
  const part = (/** @type {Message} */ { path }) => `${path.slice(0, typeof path[1] === "number" ? 2 : 1)}`;
  let [rest, standIn] = [data, false];
  for (let round = 0; round < ROUNDS; round++) {
    try {
      const example = readExample(rest);
      if (!round) outcome.example = example;
      const analysis = analyse(example);
      return analysis && (round ? outcome : { ...outcome, analysis });
    } catch (error) {
      const [found, known] = [problemsOf(error), outcome.problems.map(part)];
      const telling = found.filter((each) => !standIn || OF_ANY_TILE.includes(each.code));
      outcome.problems.push(...telling.filter((each) => !known.includes(part(each))));
      if (standIn || !isMapping(rest)) break;
      const smaller = without(rest, found);
      [rest, standIn] = [smaller ?? { ...USUAL, swizzle: rest.swizzle }, !smaller];
    }
  }
  return outcome;
}
