// A draft's result, or all its errors. The engine stops at the first stage that fails, so what is at fault is set
// aside and the rest is tried again: one error must not hide another.
/** @import {Analysis, Data, Example, Message} from "../engine/types.js" */
import { readExample } from "../engine/example.js";
import { problemsOf } from "../engine/problems.js";
import { isMapping } from "../engine/values.js";
import { PROSE, USUAL } from "./draft.js";

/** @typedef {{example?: Example, analysis?: Analysis, problems: Message[]}} Outcome */

const ROUNDS = 6;
const LAYOUT = ["swizzle", "layout", "unit", "padding", "panel", "start"];

/** @type {(problem: Message) => boolean} Whether it holds whatever the tile is. */
const ofAnyTile = ({ code }) => ["overlap", "too-wide"].includes(code);

/** @type {(problem: Message) => boolean} Whether it holds whatever its layout is. Only a broken vector has `blame`. */
const ofAnyLayout = (problem) =>
  ofAnyTile(problem) ||
  (problem.path[0] === "accesses" &&
    !(problem.facts && "index" in problem.facts) &&
    !(problem.facts && "blame" in problem.facts));

/** @type {(data: Data, problems: Message[]) => Data | null} Null where the tile itself is at fault. */
function without(data, problems) {
  const rest = { ...data };
  for (const { path } of problems) {
    const [key, number] = path;
    if (typeof number === "number" && Array.isArray(rest[key])) rest[key] = rest[key].with(number, { offset: 0 });
    else if (key in data && [...LAYOUT, ...PROSE].includes(`${key}`)) delete rest[key];
    else return null;
  }
  return rest;
}

/** @type {(data: unknown, analyse: (example: Example) => Analysis | null) => Outcome | null} Null if `analyse` declines. */
export function examine(data, analyse) {
  /** @type {Outcome} */
  const outcome = { problems: [] };
  const part = (/** @type {Message} */ { path }) => `${path.slice(0, typeof path[1] === "number" ? 2 : 1)}`;
  /** @type {(problem: Message) => boolean} Whether an error of what is left is one of the draft too. */
  let holds = () => true;
  for (let [round, rest] = [0, data]; round < ROUNDS; round++) {
    try {
      const example = readExample(rest);
      if (!round) outcome.example = example;
      const analysis = analyse(example);
      return analysis && (round ? outcome : { ...outcome, analysis });
    } catch (error) {
      const [found, known] = [problemsOf(error), outcome.problems.map(part)];
      outcome.problems.push(...found.filter((each) => holds(each) && !known.includes(part(each))));
      if (holds === ofAnyTile || !isMapping(rest)) break;
      const smaller = without(rest, found);
      if (!smaller) holds = ofAnyTile;
      else if (found.some(({ path }) => LAYOUT.includes(`${path[0]}`))) holds = ofAnyLayout;
      rest = smaller ?? { ...USUAL, swizzle: rest.swizzle };
    }
  }
  return outcome;
}
