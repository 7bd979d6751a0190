// Copying and saving.
/** @import {Analysis} from "../fast/types.js" */

import { html, one, setText } from "../common/dom.js";
import { translate } from "../common/site.js";

/** @type {(root: Element) => void} "Copied" no longer holds once the draft has changed. */
export const clearCopied = (root) => setText(one(root, '.sw-tabbar [role="status"]'), "");

/** @type {(button: HTMLElement, text: () => string) => void} */
export function copyOn(button, text) {
  button.addEventListener("click", async () => {
    const status = one(button.closest(".sw-views") ?? button, '.sw-tabbar [role="status"]');
    try {
      await navigator.clipboard.writeText(text());
      status.textContent = translate("play.copied");
    } catch {
      status.textContent = translate("play.not-copied");
    }
  });
}

/** @type {(analysis: Analysis, ending: string, type: string, text: string) => void} */
export function save({ layout: { tile } }, ending, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  const download = `${tile.dtype.replaceAll(" ", "-")}-${tile.rows}x${tile.cols}-custom.${ending}`;
  html("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
