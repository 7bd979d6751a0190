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

/** @type {(element: HTMLElement) => Promise<unknown>} The model, and what only figures and code need. */
export async function loadWithFigures(element) {
  const [later] = await Promise.all([fetchJson(`figures.${element.dataset.lang}.json`), loadModel(element)]);
  return Object.assign(model, later, { words: { ...model.words, ...later.words } });
}
