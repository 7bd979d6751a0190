// What the reader has given the page: the files, and what they do not say. A link holds the same keys.
import { sum } from "../common/numbers.js";

/**
 * @typedef {object} Draft
 * @property {string} source The main file's text.
 * @property {string} file Its name, or empty for pasted text.
 * @property {Record<string, string>} headers Every other file's text, by its name.
 * @property {string} entry
 * @property {string} block
 * @property {string} gpu
 * @property {Record<string, string> | string} let A link may give these as one text, which Python then takes apart.
 * @property {boolean} hasOwnKeys Whether the reader filled in the fields, rather than an example or a link.
 */

/** @type {Draft} */
export const EMPTY = {
  source: "",
  file: "",
  headers: {},
  entry: "",
  block: "",
  gpu: "",
  let: {},
  hasOwnKeys: false,
};

/** @type {(value: unknown) => value is Record<string, unknown>} */
const isMapping = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @type {(value: unknown) => string} Throws for what no field could show. */
function asText(value) {
  if (typeof value === "object" && value !== null) throw new TypeError("Neither a text nor a number");
  return String(value ?? "");
}

/** @type {(value: unknown) => Record<string, string>} */
function asTexts(value) {
  if (!isMapping(value)) throw new TypeError("Not a mapping");
  return Object.fromEntries(Object.entries(value).map(([name, text]) => [name, asText(text)]));
}

/** @type {(keys: unknown) => Draft} The draft that a link's or an example's keys give. Throws if they give none. */
export function fromKeys(keys) {
  if (!isMapping(keys) || typeof keys.source !== "string") throw new TypeError("No source");
  return {
    source: keys.source,
    file: asText(keys.file),
    headers: asTexts(keys.headers ?? {}),
    entry: asText(keys.entry),
    block: [keys.block].flat().map(asText).join(", "),
    gpu: asText(keys.gpu),
    let: typeof keys.let === "string" ? keys.let : asTexts(keys.let ?? {}),
    hasOwnKeys: false,
  };
}

/** @type {(draft: Draft) => Record<string, unknown>} For Python and for a link. What is blank is left out. */
export function toKeys({ source, file, headers, entry, block, gpu, let: values }) {
  const filled =
    typeof values === "string"
      ? values
      : Object.fromEntries(Object.entries(values).filter(([, text]) => text.trim()));
  const optional = Object.entries({ file, headers, entry, block, gpu, let: filled });
  const isBlank = (/** @type {string | object} */ value) => value === "" || JSON.stringify(value) === "{}";
  return { source, ...Object.fromEntries(optional.filter(([, value]) => !isBlank(value))) };
}

/** @type {(first: Draft, second: Draft) => boolean} Whether they ask the same. */
export const isSame = (first, second) =>
  first.source === second.source && JSON.stringify(toKeys(first)) === JSON.stringify(toKeys(second));

/** @type {(draft: Draft) => number} The characters of all its files. */
export const sizeOf = ({ source, headers }) =>
  sum([source, ...Object.values(headers)].map(({ length }) => length));

/**
 * The draft with another text in place of its whole main file. Values that were meant for one kernel would give
 * wrong counts for the next, so they stay only if they are the reader's own and the kernel is still there.
 * @param {Draft} draft
 * @param {string} source
 * @param {string | undefined} kernelName Of the kernel that the draft holds.
 * @returns {Draft}
 */
export function withNewSource(draft, source, kernelName) {
  if (!draft.source.trim()) return { ...draft, source }; // so its fields were filled in for this one
  const isSameKernel = kernelName !== undefined && source.split(/\W+/).includes(kernelName);
  if (isSameKernel && draft.hasOwnKeys) return { ...draft, source, let: valuesStillNeeded(draft, source) };
  const needsHeaders = Object.keys(draft.headers).some((name) => source.includes(lastPart(name)));
  return { ...EMPTY, source, headers: needsHeaders ? draft.headers : {} };
}

/** @type {(draft: Draft) => Record<string, string>} */
export const valuesOf = (draft) => (typeof draft.let === "string" ? {} : draft.let);

/** @type {(draft: Draft, source: string) => Record<string, string>} An old value must not hide the text's own. */
function valuesStillNeeded(draft, source) {
  const mentioned = new Set(source.split(/\W+/));
  const definitions = source.matchAll(/\bdefine\s+(\w+)|\b(\w+)\s*=(?!=)/g);
  const defined = new Set([...definitions].map(([, macro, constant]) => macro ?? constant));
  const isNeeded = (/** @type {string} */ name) => mentioned.has(name.split(".")[0]) && !defined.has(name);
  return Object.fromEntries(Object.entries(valuesOf(draft)).filter(([name]) => isNeeded(name)));
}

/** @type {(path: string) => string} */
export const lastPart = (path) => path.slice(path.lastIndexOf("/") + 1);
