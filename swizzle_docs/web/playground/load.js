// The data files that the plugin writes beside the scripts.
import { model } from "../engine/basics.js";

/** @type {(name: string) => Promise<any>} */
export async function fetchJson(name) {
  const response = await fetch(new URL(`../${name}`, import.meta.url));
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.json();
}

/** @type {Promise<unknown> | undefined} */
let loading;

/** @type {(element: HTMLElement) => Promise<unknown>} Once a page, in the element's language. */
export const loadModel = (element) =>
  (loading ??= fetchJson(`model.${element.dataset.lang}.json`).then((data) => Object.assign(model, data)));

/** @type {(element: HTMLElement, name: string) => Promise<unknown>} */
async function extend(element, name) {
  const [later] = await Promise.all([fetchJson(`${name}.${element.dataset.lang}.json`), loadModel(element)]);
  return Object.assign(model, later, { words: { ...model.words, ...later.words } });
}

/** @type {(element: HTMLElement) => Promise<unknown>} The model, and what only figures and code need. */
export const loadWithFigures = (element) => extend(element, "figures");

/** @type {Promise<unknown> | undefined} */
let pasting;

/** @type {(element: HTMLElement) => Promise<unknown>} The reader of pasted layouts, copies and fragments. */
export const loadPaste = (element) =>
  (pasting ??= extend(element, "pasting").then(() => import("../engine/paste/index.js")));

/** @type {(text: string) => boolean} Whether an example, as a link encodes it, looks as if it needs that reader. */
export const seemsPasted = (text) => /(layout|copy)(%22)?%3A|mf?ma\.|swizzle%22%3A%22(?!auto|best|tma)/.test(text);
