// Errors and notes, each at the field that it concerns.
/** @import {Data, Message} from "../engine/types.js" */
/** @import {Status} from "./main.js" */
import { say } from "../engine/basics.js";
import { readExample } from "../engine/example.js";
import { problemsOf } from "../engine/problems.js";
import { control, html, one } from "./dom.js";
import { dataOf, swizzleKeys, TRIPLE } from "./draft.js";
import { accessNumber, cardsOf, inputsOf } from "./form.js";

/** @typedef {Message & {kind: "error" | "note", field?: HTMLInputElement, name: string}} Placed */

/** @type {Record<string, string>} The number to change, for errors that the engine lays on the whole swizzle. */
const MENDS = { overlap: "shift", "too-wide": "shift", outside: "bits", "unused-bits": "bits" };

/** @type {(form: HTMLElement, draft: Data, message: Message) => HTMLInputElement | undefined} */
function fieldOf(form, draft, { code, path, facts }) {
  if (code === "expect") return; // which only the YAML has
  const blame =
    facts?.blame || (code === "tma-start" && "start") || (code === "tma-narrow" && draft.panel && "panel");
  const [key, second, third] = blame ? [blame] : path;
  const card = typeof second === "number" && cardsOf(form)[second];
  const shown = inputsOf(card || form, !card).filter((input) => !input.closest("label[hidden]"));
  let names = key === "let" ? [key] : [second, key];
  if (card) names = [third, ...(code.startsWith("vector") ? ["vector", "op"] : []), "placing", "op"];
  else if (key === "accesses") return control(form, "add");
  else if (key === "swizzle")
    names = [
      second,
      MENDS[code],
      facts?.least && "base",
      swizzleKeys(draft)[0],
      draft.form === "none" && draft.layout && "layout",
      "form",
    ].filter((name) => !draft.layout || draft.form !== "none" || !TRIPLE.includes(name));
  if (code === "layout-unit") names = ["unit"];
  return names.map((name) => shown.find((input) => input.name === name)).find(Boolean);
}

/** @type {(draft: Data, problem: Message) => Message[]} The engine knows one shape, and the form two fields. */
function bySize(draft, problem) {
  if (problem.path[0] !== "shape") return [problem];
  if (draft.layout) return [{ ...problem, path: ["rows"] }];
  const found = ["rows", "cols"].flatMap((name) => {
    try {
      readExample({ ...dataOf(draft), shape: [1, draft[name]] });
      return [];
    } catch (error) {
      return problemsOf(error).flatMap((each) => (each.path[0] === "shape" ? { ...each, path: [name] } : []));
    }
  });
  return found.length
    ? found
    : [{ ...problem, path: [Number(draft.rows) > Number(draft.cols) ? "rows" : "cols"] }];
}

/** @type {(slot: HTMLElement, messages: Pick<Placed, "kind" | "code" | "message">[]) => void} */
export function fill(slot, messages) {
  if (slot.textContent === messages.map(({ message }) => message).join("")) return;
  slot.replaceChildren(
    ...messages.map(({ kind, code, message }) => html("p", { class: `sw-${kind}`, "data-code": code }, message)),
  );
}

/** @type {(form: HTMLElement, status: Status, notes: Message[]) => Placed[]} Returns the errors. */
export function showMessages(form, { draft, problems, locked }, notes) {
  /** @type {(kind: Placed["kind"]) => (each: Message) => Placed} */
  const placed = (kind) => (each) => {
    const field = locked ? undefined : fieldOf(form, draft, each);
    const caption = (field?.closest("label")?.firstElementChild ?? one(form, "#sw-accesses")).textContent ?? "";
    // These fields hold several names, and the path ends with the one at fault.
    const within = ["let", "for"].includes(field?.name ?? "") && each.path.at(-1) !== field?.name;
    const label = within ? `${caption} · ${each.path.at(-1)}` : caption;
    const number = accessNumber(form, field) + 1;
    const blank = field?.value.trim() === "" && ["missing-key", "not-number"].includes(each.code);
    const message = kind === "note" ? each.message : say(blank ? "play.blank" : "play.at", { label, ...each });
    return { ...each, kind, field, message, name: number ? say("play.in-access", { number, label }) : label };
  };
  const errors = (locked ? problems : problems.flatMap((problem) => bySize(draft, problem)))
    .map(placed("error"))
    .filter(({ field }, at, all) => !field || all.findIndex((each) => each.field === field) === at);
  const messages = [...errors, ...notes.map(placed("note"))];
  for (const [at, slot] of [...form.querySelectorAll(".sw-row > .sw-messages")].entries()) {
    const here = messages.filter(({ field }) => field?.closest(".sw-row") === slot.parentElement);
    if (here.length) slot.id = `sw-message-${at}`;
    else slot.removeAttribute("id");
    fill(/** @type {HTMLElement} */ (slot), here);
  }
  for (const marked of form.querySelectorAll("[aria-invalid]"))
    for (const name of ["aria-invalid", "aria-describedby"]) marked.removeAttribute(name);
  for (const { field } of errors) {
    field?.setAttribute("aria-invalid", "true");
    field?.setAttribute("aria-describedby", one(field.closest(".sw-row") ?? form, ".sw-messages").id);
  }
  return errors;
}

/** @type {(error: Placed) => void} */
export function reveal({ field }) {
  field?.focus({ preventScroll: true });
  field?.closest(".sw-row")?.scrollIntoView({ block: "nearest" });
}
