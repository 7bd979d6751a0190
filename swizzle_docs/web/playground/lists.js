// The fields that hold more than one value: `let`, `for`, `threads` and `bases`.
// They are only split here. What each part means, and whether it is valid, is Python's to say.
/** @import {Data} from "../common/site.js" */

/** @type {Record<string, string>} What a Chinese keyboard types for the separators. */
const SEPARATORS = { "，": ",", "、": ",", "：": ":", "【": "[", "】": "]", "（": "(", "）": ")" };

/** @type {(value: unknown) => value is Data} */
export const isMapping = (value) => Boolean(value) && typeof value === "object" && !Array.isArray(value);

/** @type {(text: unknown) => unknown} A plain decimal becomes a number, and anything else stays as it is. */
export const numeric = (text) =>
  typeof text === "string" && /^(0|-?[1-9]\d{0,8})$/.test(text) ? Number(text) : text;

/** @type {(text: unknown) => string[]} Splits at the commas outside brackets. A pair round the whole is dropped. */
function splitItems(text) {
  const plain = [...`${text}`].map((letter) => SEPARATORS[letter] ?? letter).join("");
  const items = [""];
  let depth = 0;
  for (const letter of plain.trim().replace(/^[[{](.*)[\]}]$/, "$1")) {
    if ("([".includes(letter)) depth++;
    if (")]".includes(letter)) depth--;
    if (letter === "," && depth === 0) items.push("");
    else items[items.length - 1] += letter;
  }
  return items.map((item) => item.trim());
}

/** @type {(text: unknown) => unknown} A list, or its only item. */
export function listOf(text) {
  const items = splitItems(text).map(numeric);
  return items.length > 1 ? items : items[0];
}

/** @type {(text: unknown) => unknown} From `j: [0, 32, 8], k: 4`. Any other text is left for Python to refuse. */
export function loopsOf(text) {
  const loops = new Map();
  for (const item of splitItems(text)) {
    const [, name, bounds] = item.match(/^(\w+) *: *(.+)/) ?? [];
    if (!name || loops.has(name)) return text;
    loops.set(name, listOf(bounds));
  }
  return Object.fromEntries(loops);
}

/** @type {(item: unknown) => string} A field has no way to show a nested value. */
const itemText = (item) => (item && typeof item === "object" ? "" : `${item}`);

/** @type {(list: unknown, separator: string) => unknown} What is no list stays as it is. */
export const listText = (list, separator) => (Array.isArray(list) ? list.map(itemText).join(separator) : list);

/** @type {(loops: unknown) => unknown} */
export function loopsText(loops) {
  if (!isMapping(loops)) return loops;
  return Object.entries(loops)
    .map(
      ([name, bounds]) => `${name}: ${Array.isArray(bounds) ? `[${listText(bounds, ", ")}]` : itemText(bounds)}`,
    )
    .join(", ");
}

/** @type {(names?: string | Data) => string} A mapping is shown as C, where // would begin a comment. */
export function letText(names = "") {
  if (!isMapping(names)) return `${names}`;
  return Object.entries(names)
    .map(([name, formula]) => `${name} = ${formula};`.replaceAll("//", "/"))
    .join("\n");
}
