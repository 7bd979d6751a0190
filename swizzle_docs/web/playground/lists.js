// The fields that hold more than one value: `let`, `for` and `threads`.
/** @import {Data} from "../engine/types.js" */
import { isMapping, toAscii } from "../engine/values.js";

/** @type {(text: unknown) => unknown} */
export const numeric = (text) =>
  typeof text === "string" && /^(0|-?[1-9]\d{0,8})$/.test(text) ? Number(text) : text;

/** @type {(text: string) => string[]} Split at the commas outside any brackets, without a pair round the whole. */
function items(text) {
  let [found, depth] = [[""], 0];
  for (const char of toAscii(text)
    .trim()
    .replace(/^[[{](.*)[\]}]$/, "$1")) {
    depth += Number("([".includes(char)) - Number(")]".includes(char));
    if (char === "," && !depth) found.push("");
    else found[found.length - 1] += char;
  }
  return found.map((item) => item.trim());
}

/** @type {(text: unknown) => unknown} */
export function listOf(text) {
  const found = items(`${text}`).map(numeric);
  return found.length > 1 ? found : found[0];
}

/** @type {(text: unknown) => unknown} From `j: [0, 32, 8], k: 4`. Any other text is left for the engine to refuse. */
export function loopsOf(text) {
  const pairs = items(`${text}`).map((item) => item.match(/^(\w+) *: *(.+)/)?.slice(1) ?? []);
  const loops = Object.fromEntries(pairs.flatMap(([name, bounds]) => (name ? [[name, listOf(bounds)]] : [])));
  return Object.keys(loops).length === pairs.length ? loops : text;
}

/** @type {(list: unknown, joint: string) => unknown} */
export const joined = (list, joint) =>
  Array.isArray(list) ? list.map((each) => (each && typeof each === "object" ? "" : `${each}`)).join(joint) : list;

/** @type {(loops: unknown) => unknown} */
export function loopsText(loops) {
  if (!isMapping(loops)) return loops;
  const shown = (/** @type {unknown} */ each) =>
    Array.isArray(each) ? `[${joined(each, ", ")}]` : joined([each], "");
  return Object.entries(loops)
    .map(([name, bounds]) => `${name}: ${shown(bounds)}`)
    .join(", ");
}

/** @type {(stated?: string | Data) => string} A mapping is shown as C, where // would begin a comment. */
export const letText = (stated = "") =>
  isMapping(stated)
    ? Object.entries(stated)
        .map(([name, text]) => `${name} = ${text};`.replaceAll("//", "/"))
        .join("\n")
    : `${stated}`;
