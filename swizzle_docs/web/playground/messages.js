// Errors and notes, each beside the control that caused it.
/** @import {Message, Path} from "../engine/types.js" */
import { html, one } from "./dom.js";

/** @typedef {Message & {kind: "error" | "note"}} Shown */

/** @type {Record<string, string>} The group of controls that holds each key. */
const GROUPS = {
  swizzle: "swizzle",
  accesses: "accesses",
  title: "share",
  major: "layout",
  panel: "layout",
  start: "layout",
};

/** @type {(path: Path) => string} As the command line writes it. */
export const keyOf = (path) =>
  path.map((key, at) => (typeof key === "number" ? `[${key}]` : at ? `.${key}` : key)).join("");

/** @type {(slot: HTMLElement, messages: Shown[]) => void} */
export function fill(slot, all) {
  const messages = [...new Map(all.map((each) => [each.message, each])).values()];
  if (slot.textContent === messages.map(({ message }) => message).join("")) return;
  const capital = (/** @type {string} */ text) =>
    /^(a|an|the|this|element|elements|at|there|every) /.test(text) ? " sw-sentence" : "";
  const line = (/** @type {Shown} */ { kind, code, message }) =>
    html("p", { class: `sw-${kind}${capital(message)}`, "data-code": code }, message);
  slot.replaceChildren(...messages.map(line));
}

/** @type {(form: HTMLElement, messages: Shown[], cause: HTMLElement | null) => void} `cause` was edited last. */
export function showMessages(form, messages, cause) {
  const causing = cause?.closest("[data-group]");
  const group = (/** @type {string} */ name) => one(form, `[data-group="${name}"]`);
  const homeOf = (/** @type {Shown} */ { path: [key, number], kind }) => {
    const own = group(typeof number === "number" ? `access-${number}` : (GROUPS[key] ?? "tile"));
    if (kind === "error" && causing && (key !== "accesses" || own.closest("details:not([open])"))) return causing;
    return own.closest("details:not([open])") ? group("swizzle") : own;
  };
  const homes = messages.map(homeOf);
  for (const each of form.querySelectorAll("[data-group]")) {
    fill(
      one(each, "[data-slot]"),
      messages.filter((_, at) => homes[at] === each),
    );
  }
  for (const marked of form.querySelectorAll("[aria-invalid]")) marked.removeAttribute("aria-invalid");
  if (messages.some(({ kind }) => kind === "error") && cause?.matches("input, select")) cause.ariaInvalid = "true";
}
