// The data and words that come from the Python package, and small arithmetic.
/** @import {Data, Text} from "./types.js" */

export const IDLE = -1;

/** @type {Data} What `browser_data` in plugin/assets.py writes. Fill it before any other call. */
export const model = {};

/** @type {{paste?: typeof import("./paste/index.js").PASTE}} Set by a module that loads when it is first needed. */
export const later = {};

/** @type {(text?: Text) => string} Text in one language alone serves for all. */
export const translated = (text) =>
  typeof text === "object" ? (text[model.language] ?? Object.values(text)[0]) : String(text ?? "");

/** @type {(template: string, facts: Data) => string} */
export const fill = (template, facts) =>
  template.replace(/\{(\w+)(?:\|([^|{}]*)\|([^|{}]*)|\?([^{}]*))?\}/g, (_, name, one, many, clause) => {
    const fact = facts[name];
    if (clause) return fact ? clause.replace("$", () => fact) : "";
    return one === undefined ? translated(fact) : fact === 1 ? one : many;
  });

/** @type {(key: string, facts?: Data) => string} */
export const say = (key, facts = {}) => fill(model.words[key], facts);

/** @type {(value: number) => number} Rounded down, and -1 for 0. */
export const log2 = (value) => 31 - Math.clz32(value);

/** @type {(a: number, b: number) => number} */
export const div = (a, b) => Math.floor(a / b);

/** @type {(count: number, from?: number) => number[]} */
export const range = (count, from = 0) => Array.from({ length: count }, (_, n) => from + n);
