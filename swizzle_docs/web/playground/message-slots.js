// Fills one of the page's places for errors and notes.
import { html } from "../common/dom.js";

/**
 * @typedef {object} Message
 * @property {"error" | "note"} kind
 * @property {string} code
 * @property {string} message
 * @property {{label: string, run: () => void}} [action] A button that mends it.
 */

/** @type {(slot: HTMLElement, messages: Message[]) => void} */
export function fillMessages(slot, messages) {
  const text = messages.map(({ message, action }) => message + (action?.label ?? "")).join("");
  if (slot.textContent !== text) slot.replaceChildren(...messages.map(paragraph));
  for (const [number, { action }] of messages.entries()) {
    const button = slot.children[number].querySelector("button");
    if (button && action) button.onclick = action.run;
  }
}

/** @type {(message: Message) => HTMLElement} */
function paragraph({ kind, code, message, action }) {
  const buttons = action ? [html("button", { type: "button", name: "mend" }, action.label)] : [];
  return html("p", { class: `sw-${kind}`, "data-code": code }, message, ...buttons);
}
