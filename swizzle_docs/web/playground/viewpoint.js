// How the reader is looking at a draft: the view, its settings and the open access.
// The tab keeps that through a reload and a change of language.
/** @import {Bench} from "./bench.js" */
import { control } from "../common/dom.js";
import { hashOf } from "./draft.js";

const STORAGE_KEY = `viewpoint 1 ${import.meta.url}`;
const SETTINGS = ["colour", "zoom", "target"];

/** @type {(root: HTMLElement, bench: Bench, view: string) => void} */
export function saveViewpoint(root, { status }, view) {
  const viewpoint = {
    hash: hashOf(status.draft),
    view,
    chosen: status.chosen,
    settings: SETTINGS.map((name) => control(root, name).value),
    hasLabels: control(root, "labels").checked,
  };
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(viewpoint));
  } catch {} // storage is blocked or full
}

/** @type {(root: HTMLElement, bench: Bench) => string | undefined} Gives the view, if this draft had one. */
export function restoreViewpoint(root, bench) {
  let viewpoint;
  try {
    viewpoint = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {} // storage is blocked
  if (viewpoint?.hash !== hashOf(bench.status.draft)) return undefined;
  for (const [number, name] of SETTINGS.entries()) control(root, name).value = viewpoint.settings[number];
  control(root, "labels").checked = viewpoint.hasLabels;
  if (viewpoint.chosen >= 0) bench.choose(viewpoint.chosen);
  return viewpoint.view;
}
