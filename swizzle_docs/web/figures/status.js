// The line of words beside a live figure's controls.
/** @import {Priced} from "../engine/types.js" */
import { say } from "../engine/basics.js";
import { accessName, verdict } from "../engine/text.js";
import { bytesOf } from "../engine/tile.js";
import { one, setText } from "../playground/dom.js";

/** @type {(analysis: Priced) => string} As in report/text.py. */
export function status({ accesses, layout, plain }) {
  const parts = accesses.map(({ access, cost }) =>
    say("live.status", { name: accessName(access), verdict: verdict(cost) }),
  );
  const bytes = bytesOf(layout.tile, layout.storage) - bytesOf(plain.tile);
  return [...parts, ...(bytes > 0 ? [say("live.extra", { bytes })] : [])].join(" · ");
}

/** @type {(root: HTMLElement, text: string, mood?: string) => void} */
export function showStatus(root, text, mood = "") {
  const line = one(root, ".sw-status");
  setText(line, text);
  if (line.dataset.mood !== mood) line.dataset.mood = mood;
}
