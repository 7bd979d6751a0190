// Copying and saving.
/** @import {Analysis} from "../fast/types.js" */

import { one, setText } from "../common/dom.js";
import { download } from "../common/download.js";
import { translate } from "../common/site.js";

const STATUS = '.sw-tabbar [role="status"]';

/** @type {(root: Element) => void} "Copied" no longer holds once the draft has changed. */
export const clearCopied = (root) => setText(one(root, STATUS), "");

/**
 * Makes a button copy a text, and say whether it could.
 * @param {HTMLElement} button
 * @param {() => string} getText
 */
export function copyOn(button, getText) {
  button.addEventListener("click", async () => {
    const status = one(button.closest(".sw-views") ?? button, STATUS);
    try {
      await navigator.clipboard.writeText(getText());
      status.textContent = translate("stage.copied");
    } catch {
      status.textContent = translate("stage.not-copied");
    }
  });
}

/**
 * Downloads a text as a file that is named after the tile.
 * @param {Analysis} analysis
 * @param {string} extension
 * @param {string} mediaType
 * @param {string} text
 */
export function save({ layout: { tile } }, extension, mediaType, text) {
  download(`${tile.dtype.replaceAll(" ", "-")}-${tile.rows}x${tile.cols}-custom.${extension}`, text, mediaType);
}
