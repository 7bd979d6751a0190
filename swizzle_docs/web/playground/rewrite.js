// Writes the form's changes into a pasted file. Its other lines stay as they are, and so do all its comments.
/** @import {Data} from "../engine/types.js" */
import { squash } from "../engine/values.js";
import { toYaml } from "../engine/yaml.js";
import { PROSE } from "./draft.js";

/** @type {(a: unknown, b: unknown) => boolean} */
export const equal = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(old: string, lines: string, hasProse: boolean) => string} New lines with the comments of the old. */
function replaced(old, lines, hasProse) {
  const comments = old.match(hasProse ? /(?<=\n)#.*/g : /(?<!\S)#.*/g) ?? [];
  const [own, below] =
    lines && /^.*\s#/.test(old) ? [`  ${comments[0] ?? ""}`, comments.slice(1)] : ["", comments];
  const gap = old.match(/(?<=\n)\s*$/)?.[0] ?? "";
  return lines.replace(/\n$/, () => `${own.trimEnd()}\n`) + below.map((comment) => `${comment}\n`).join("") + gap;
}

/** Each item goes with the comments above it. `stated` are the accesses as they compare, and `data` as they are written.
 * @param {string} old @param {Data[]} before @param {Data[]} stated @param {Data[]} data */
function accessLines(old, before, stated, data) {
  const [head, ...items] = old.split(/(?<=^(?! *#).*\n)(?=(?: *#.*\n)* *- )/m);
  if (items.length !== before.length) return replaced(old, toYaml({ accesses: data }), false);
  const indent = items[0].match(/^ *(?=- )/m)?.[0] ?? "";
  const fresh = (/** @type {Data} */ access) => toYaml({ accesses: [access] }).replace(/^.*\n */, indent);
  const gone = stated.length < before.length ? before.findIndex((each, at) => !equal(each, stated[at])) : Infinity;
  const lines = stated.map((access, at) => {
    const from = at < gone ? at : at + 1;
    const [, above = "", item = ""] = items[from]?.match(/^((?: *#.*\n)*)([\s\S]*)/) ?? [];
    // Any edit could make an expect untrue.
    const stays = equal(access, before[from]) && !/\bexpect\b/i.test(item);
    return above + (stays ? item : replaced(item, fresh(data[at]), false));
  });
  return head + lines.join("");
}

/** @type {(text: string, before: Data, stated: Data, data: Data) => string} The text said `before`, and the form says `stated`. */
export function rewrite(text, before, stated, data) {
  const blocks = text.replace(/\n?$/, "\n").split(/^(?=[\w`])/m); // each is a top-level key and what follows it
  const find = (/** @type {string} */ key) => blocks.findIndex((block) => squash(block.split(/[:：]/)[0]) === key);
  for (const key of Object.keys({ ...before, ...stated })) {
    const [at, end, lines] = [find(key), find("accesses"), key in data ? toYaml({ [key]: data[key] }) : ""];
    const isSame = equal(before[key], stated[key]);
    if (key === "accesses" && at >= 0 && (!isSame || /\bexpect\b/i.test(blocks[at])))
      blocks[at] = accessLines(blocks[at], before[key], stated[key], data[key]);
    else if (isSame) continue;
    else if (at >= 0) blocks[at] = replaced(blocks[at], lines, [...PROSE, "let"].includes(key));
    else blocks.splice(end < 0 ? blocks.length : end, 0, lines);
  }
  return blocks.join("");
}
