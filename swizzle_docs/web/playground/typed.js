// A draft's YAML text: reading it into the fields, and writing the fields back without disturbing the rest.
/** @import {Data, Message} from "../engine/types.js" */
/** @import {Status} from "./main.js" */
import { say } from "../engine/basics.js";
import { readExample } from "../engine/example.js";
import { problemsOf, unlessRefused } from "../engine/problems.js";
import { squash } from "../engine/values.js";
import { lineOf, parseYaml, toYaml } from "../engine/yaml.js";
import { dataOf, draftOf, tidied } from "./draft.js";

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

/** @type {(text: string) => Data | null} */
const keysIn = (text) => unlessRefused(() => readExample(parse(text).data).keys);

/** @type {(draft: Data) => string} A pasted file keeps its comments and spelling, but for the keys that have changed. */
export function textOf(draft) {
  if ("typed" in draft) return draft.typed;
  const data = tidied(dataOf(draft));
  const before = draft.text && keysIn(draft.text);
  if (!before) return toYaml(data);
  const changed = Object.keys({ ...before, ...data }).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(data[key]),
  );
  // Each block is a top-level key and its lines, or a comment.
  const blocks = draft.text.replace(/\n?$/, "\n").split(/^(?=[\w#`])/m);
  const find = (/** @type {string} */ key) =>
    blocks.findIndex((/** @type {string} */ block) => squash(block.split(/[:：]/)[0]) === key);
  for (const key of changed) {
    const [at, end, lines] = [find(key), find("accesses"), key in data ? toYaml({ [key]: data[key] }) : ""];
    if (at >= 0) blocks[at] = lines + (blocks[at].match(/(?<=\n)\s*$/)?.[0] ?? "");
    else blocks.splice(end < 0 ? blocks.length : end, 0, lines);
  }
  // Aliases and other layouts of the text may defeat that.
  const text = blocks.join("");
  const stated = (/** @type {Data} */ keys) => JSON.stringify(unlessRefused(() => readExample(keys).keys) ?? keys);
  return JSON.stringify(keysIn(text)) === stated(data) ? text : toYaml(data);
}
