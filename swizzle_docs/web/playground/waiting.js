// What a part of the page shows while it waits for Python: what is awaited, and how much of it has come.
/** @import {Python} from "../python/bridge.js" */
import { one, part, setProperties, setText } from "../common/dom.js";
import { translate } from "../common/site.js";

/** In ms. An answer that comes sooner replaces the last one directly, with no word of the wait. */
export const PATIENCE = 150;

/** @type {(root: HTMLElement, python: Python) => void} Moves every progress bar, and offers a retry on failure. */
export function showPython(root, { state, percent }) {
  setProperties(root.dataset, { python: state });
  part(root, "python").hidden = state !== "failed";
  for (const bar of root.querySelectorAll("progress")) {
    // Starting up reports no progress, and a bar with no value shows that.
    if (state === "downloading") bar.value = percent;
    else bar.removeAttribute("value");
    bar.nextElementSibling?.replaceChildren(state === "downloading" ? `${percent}%` : "");
  }
}

/** @type {(python: Python, working: string) => string} `working` is for when Python is there, and at the task. */
export const waitingText = ({ state }, working) =>
  state === "ready" ? working : translate(`play.python-${state}`);

/** @type {(box: HTMLElement, python: Python, isWaiting: boolean) => void} Shows its bar while Python loads. */
export function showBar(box, { state }, isWaiting) {
  const isLoading = state === "downloading" || state === "starting";
  setProperties(one(box, ".sw-loading"), { hidden: !(isWaiting && isLoading) });
}

/** @type {(box: HTMLElement, python: Python, working: string | null) => void} Null ends the wait. */
export function showWait(box, python, working) {
  setText(one(box, ".sw-waiting"), working === null ? "" : waitingText(python, working));
  showBar(box, python, working !== null);
}
