// A draft's YAML text: reading it into the fields, and writing the fields back without disturbing the rest.
/** @import {Data, Message} from "../engine/types.js" */
/** @import {Status} from "./main.js" */
import { say } from "../engine/basics.js";
import { readExample } from "../engine/example.js";
import { problemsOf, unlessRefused } from "../engine/problems.js";
import { lineOf, parseYaml, toYaml } from "../engine/yaml.js";
import { dataOf, draftOf, tidied } from "./draft.js";
import { equal, rewrite } from "./rewrite.js";

await import(new URL("../js-yaml.js", import.meta.url).href);
const parse = (/** @type {string} */ text) => parseYaml(text, Reflect.get(globalThis, "jsyaml"));

/** Brings the fields up to date, if they can hold the text's example. `text` is the last such text.
 * @param {Data} draft @returns {{data?: unknown, problems: Message[], locked: boolean}} */
export function readTyped(draft) {
  let data;
  try {
    data = parse(draft.typed).data;
  } catch (error) {
    return { problems: problemsOf(error), locked: true };
  }
  const fields = draftOf(data);
  const accesses = fields?.accesses.map((/** @type {Data} */ each, /** @type {number} */ at) => ({
    ...draft.accesses[at],
    ...each,
  }));
  if (fields) Object.assign(draft, fields, { accesses, text: draft.typed, offered: [] });
  return { data, problems: [], locked: !fields };
}

/** @type {(status: Status) => (Message & {line: number, name: string})[]} The errors of the text on show, by line. */
export function faults({ draft, problems }) {
  const document = problems.length ? unlessRefused(() => parse(textOf(draft))) : null;
  const found = problems.map((problem) => {
    const line = problem.facts?.line ?? (document ? lineOf(document, problem.path) : 1);
    const key = problem.path
      .map((key, at) => (typeof key === "number" ? `[${key}]` : at ? `.${key}` : key))
      .join("");
    return { ...problem, line, name: say("play.line", { line, key: key.slice(0, 60) }) };
  });
  return found.sort((a, b) => a.line - b.line);
}

/** @type {(draft: Data) => string} */
export function textOf(draft) {
  if ("typed" in draft) return draft.typed;
  const [stated, pasted] = [dataOf(draft), draft.text && draftOf(parse(draft.text).data)];
  const data = tidied(stated);
  if (!pasted) return toYaml(data);
  // Aliases, or another way of laying the text out, may defeat the rewriting, so it is read back.
  const text = rewrite(draft.text, dataOf(pasted), stated, data);
  const [read, meant] = [unlessRefused(() => parse(text).data), unlessRefused(() => readExample(data).keys)];
  const keys = read && unlessRefused(() => readExample(read).keys);
  return read && equal(keys, meant) ? text : toYaml(data);
}
