// Copying and saving.
/** @import {Analysis} from "../engine/types.js" */
import { say } from "../engine/basics.js";
import { html, one, setText } from "./dom.js";

/** @type {(root: Element) => void} "Copied" no longer holds once the draft has changed. */
export const hush = (root) => setText(one(root, '[role="status"]'), "");

/** @type {(button: HTMLElement, text: () => string) => void} */
export function copyOn(button, text) {
  button.addEventListener("click", async () => {
    const status = one(button.closest(".sw-views") ?? button, '[role="status"]');
    try {
      await navigator.clipboard.writeText(text());
      status.textContent = say("play.copied");
    } catch {
      status.textContent = say("play.not-copied");
    }
  });
}

/** @type {(analysis: Analysis, ending: string, type: string, text: string) => void} */
export function save({ example: { tile } }, ending, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  const download = `${tile.dtype.replaceAll(" ", "-")}-${tile.rows}x${tile.cols}-custom.${ending}`;
  html("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
