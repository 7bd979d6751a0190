// Errors and notes, each at the field that it concerns.
/** @import {Data} from "../common/site.js" */
/** @import {InputError, Note} from "../python/answers.js" */
/** @import {Bench} from "./bench.js" */
/** @import {Remark} from "./remarks.js" */
/** @import {Status} from "./status.js" */
/** @import {Message} from "./message-slots.js" */
import { control, one } from "../common/dom.js";
import { translate } from "../common/site.js";
import { accessFields, swizzleFields, TRIPLE } from "./draft.js";
import { openFold } from "./folds.js";
import { accessNumber, cardsOf, fieldName, fieldsIn, tileFieldsIn } from "./form.js";
import { fillMessages } from "./message-slots.js";
import { remarks } from "./remarks.js";

/** @typedef {Message & {field?: HTMLInputElement, name: string}} PlacedMessage `name` says where it is. */

const MAX_KEY_LENGTH = 60;

/** @type {Record<string, string>} The field to change, for messages that Python lays on the whole swizzle. */
const FIELD_BY_CODE = { overlap: "shift", "too-wide": "shift", outside: "bits", "unused-bits": "bits" };

/** @type {(draft: Data, message: Note & Partial<InputError>, named: unknown) => unknown[]} Likeliest first. */
function swizzleFieldsAtFault(draft, { code, needsHigherBase }, named) {
  const isPasted = draft.form === "none" && draft.layout;
  const names = [named, FIELD_BY_CODE[code], needsHigherBase && "base", swizzleFields(draft)[0]];
  return isPasted ? [...names.filter((name) => !TRIPLE.includes(`${name}`)), "layout"] : [...names, "form"];
}

/** @type {(form: HTMLElement, draft: Data, message: Note & Partial<InputError>) => HTMLInputElement | undefined} */
function fieldAtFault(form, draft, message) {
  const { code, blame } = message;
  if (code === "expect") return undefined; // which only the YAML has
  const [key, second, third] = blame ? [blame] : message.path;
  const card = typeof second === "number" ? cardsOf(form)[second] : undefined;
  if (key === "accesses" && !card) return control(form, "add");

  /** @type {unknown[]} */
  let names = [second, key];
  if (card) names = [third, ...(code.startsWith("vector") ? ["vector", "op"] : []), "placing", "op"];
  else if (code === "layout-unit") names = ["unit"];
  else if (code === "tma-narrow" && draft.panel) names = ["panel"];
  else if (key === "swizzle") names = swizzleFieldsAtFault(draft, message, second);
  else if (key === "let")
    names = ["let"]; // the rest of its path is one of the reader's own names
  else if (key === "shape") names = ["rows"];
  const visible = (card ? fieldsIn(card) : tileFieldsIn(form)).filter((field) => !field.closest("label[hidden]"));
  return names.map((name) => visible.find((field) => field.name === name)).find(Boolean);
}

/** @type {(form: HTMLElement, status: Status, kind: Message["kind"], source: Remark) => PlacedMessage} */
function placeMessage(form, { draft, locked }, kind, source) {
  const { code, path } = source;
  const field = locked ? undefined : fieldAtFault(form, draft, source);
  const caption = (field && fieldName(field)) ?? one(form, "#sw-accesses").textContent ?? "";
  // These fields hold several names, and the path ends with the one at fault.
  const namesAPart = (field?.name === "let" || field?.name === "for") && path.at(-1) !== field.name;
  const label = namesAPart ? `${caption} · ${path.at(-1)}` : caption;
  const number = accessNumber(form, field) + 1;
  const name = number ? translate("stage.in-access", { number, label }) : label;
  if (kind === "note" || code === "crashed")
    return { kind, code, field, name, message: source.message, action: source.action };
  const isBlank = field?.value.trim() === "" && (code === "missing-key" || code === "not-number");
  const message = translate(isBlank ? "stage.blank" : "play.at", { label, message: source.message });
  return { kind, code, field, name, message };
}

/** @type {(bench: Bench, error: InputError) => Message["action"]} Takes Python's counterpart of an access. */
function counterpartAction(bench, { path, counterpart }) {
  if (!counterpart) return undefined;
  const number = Number(path[1]);
  const run = () => {
    bench.status.chosen = number;
    bench.change(({ accesses }) => {
      const { origin: _, ...access } = accesses[number];
      accesses[number] = { ...access, ...accessFields(counterpart.access), name: access.name };
    });
  };
  return { label: counterpart.label, run };
}

/** @type {(form: HTMLElement, bench: Bench) => PlacedMessage[]} Returns the errors, at most one for a field. */
export function showMessages(form, bench) {
  const { status } = bench;
  const errors = status.errors
    .map((error) => ({ ...placeMessage(form, status, "error", error), action: counterpartAction(bench, error) }))
    .filter((error, _, all) => !error.field || all.find(({ field }) => field === error.field) === error);
  const notes = [...remarks(form, bench), ...status.notes];
  const messages = [...errors, ...notes.map((note) => placeMessage(form, status, "note", note))];
  for (const [number, slot] of [...form.querySelectorAll(".sw-row > .sw-messages")].entries()) {
    const inRow = messages.filter(({ field }) => field?.closest(".sw-row") === slot.parentElement);
    const isNew = inRow.length > 0 && !slot.hasChildNodes();
    if (isNew) openFold(slot);
    if (inRow.length) slot.id = `sw-message-${number}`;
    else slot.removeAttribute("id");
    fillMessages(/** @type {HTMLElement} */ (slot), inRow);
  }
  for (const field of form.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
  for (const { field, code } of errors) {
    // The message sends an unknown name to the access's loops.
    if (code === "formula-name") openFold(field?.closest(".sw-access")?.querySelector("details"));
    field?.setAttribute("aria-invalid", "true");
    field?.setAttribute("aria-describedby", one(field.closest(".sw-row") ?? form, ".sw-messages").id);
  }
  return errors;
}

/** @type {(errors: InputError[]) => (InputError & {name: string})[]} The errors of a text, named by their lines. */
export const lineMessages = (errors) =>
  errors.map((error) => ({
    ...error,
    name: translate("stage.line", { line: error.line, key: error.key.slice(0, MAX_KEY_LENGTH) }),
  }));

/** @type {(error: PlacedMessage) => void} */
export function reveal({ field }) {
  openFold(field);
  field?.focus({ preventScroll: true });
  field?.closest(".sw-row")?.scrollIntoView({ block: "nearest" });
}
