// Puts a draft into the form, with each access's count on its card.
/** @import {Data} from "../common/site.js" */
/** @import {AccessResult} from "../fast/types.js" */
/** @import {Status} from "./status.js" */
import { control, html, one, part, setProperties, setText, setValue } from "../common/dom.js";
import { log2 } from "../common/numbers.js";
import { localized, site, translate } from "../common/site.js";
import { idleTriple, lanesOf } from "./defaults.js";
import { accessFieldNames, lookUp, opOf, placingFields, TRIPLE, tileFieldNames } from "./draft.js";
import { openFilledFolds } from "./folds.js";
import { letText } from "./lists.js";

const MAX_TEXTAREA_ROWS = 8;
const TEXTAREA_COLUMNS = 32;
const SLIDER_MAX = 7; // of bits and base, unless the draft has more

/** @type {(card: Element) => HTMLInputElement[]} */
export const fieldsIn = (card) => /** @type {HTMLInputElement[]} */ ([...card.querySelectorAll("label [name]")]);

/** @type {(field: Element) => string | undefined} Its label, without the unit. */
export const fieldName = (field) =>
  field.closest("label")?.querySelector("span")?.firstChild?.textContent ?? undefined;

/** @type {(result: AccessResult) => string} Its worst instruction, and then all of them. */
export const countText = ({ cost, slots }) =>
  translate("play.count-help", { ...cost, instructions: slots.length });

/** @type {(form: Element) => HTMLInputElement[]} Those outside the accesses. */
export const tileFieldsIn = (form) => [...form.querySelectorAll("[data-own]")].flatMap(fieldsIn);

/** @type {(form: HTMLElement) => HTMLElement[]} */
export const cardsOf = (form) => /** @type {HTMLElement[]} */ ([...part(form, "accesses").children]);

/** @type {(form: HTMLElement, element?: Element | null) => number} Which access's card holds it; -1 for none. */
export const accessNumber = (form, element) => cardsOf(form).findIndex((card) => card.contains(element ?? null));

/** @type {(form: HTMLElement, status: Status) => void} */
export function showForm(form, status) {
  const { draft, analysis, examination } = status;
  const isUnswizzled = draft.form === "none";
  const values = { ...draft, ...(isUnswizzled ? idleTriple(draft, analysis) : {}), let: letText(draft.let) };
  showSliders(form, values, status);
  fillFields(tileFieldsIn(form), values, [...tileFieldNames(draft), ...(isUnswizzled ? TRIPLE : [])]);

  for (const line of form.querySelectorAll("[data-gpu]"))
    line.toggleAttribute("hidden", line.getAttribute("data-gpu") !== draft.gpu);
  // A pasted layout may bring its own swizzle, and "none" would deny it.
  const none = one(form, '[name="form"] [value="none"]');
  setProperties(none, { label: draft.layout ? translate("play.as-pasted") : none.textContent });
  // A phone's number pad cannot type a constant's name.
  for (const name of ["rows", "cols", "padding"])
    setProperties(control(form, name), { inputMode: draft.let ? "text" : "numeric" });
  const panel = examination?.panel ?? (status.state === "fresh" ? analysis?.layout.tile.panel : undefined);
  if (panel || !status.isBriefWait) setProperties(control(form, "panel"), { placeholder: `${panel ?? ""}` });

  const list = part(form, "accesses");
  const template = /** @type {HTMLTemplateElement} */ (one(form, "template"));
  while (list.children.length > draft.accesses.length) list.lastElementChild?.remove();
  while (list.children.length < draft.accesses.length) list.append(template.content.cloneNode(true));
  for (const [number, card] of cardsOf(form).entries()) showCard(card, number, status);

  openFilledFolds(form);
  for (const area of form.querySelectorAll("textarea")) setProperties(area, { rows: rowsFor(area) });
  setProperties(control(form, "add"), { disabled: draft.accesses.length >= site.limits.accesses });
  one(form, "fieldset").toggleAttribute("disabled", status.locked);
  if (!status.isBriefWait) {
    const reason = examination ? "play.locked" : "play.locked-unread";
    setText(one(form, ".sw-locked"), status.locked ? translate(reason) : "");
  }
}

/** @type {(form: HTMLElement, values: Data, status: Status) => void} */
function showSliders(form, values, { draft, analysis, examination }) {
  const { offset_bits: offsetBits } = site.limits;
  const farthestShift = log2(Math.max(analysis?.layout.tile.count ?? 0, 1024) - 1);
  for (const name of TRIPLE) {
    const slider = control(form, name);
    const value = Math.min(Math.max(Number(values[name]) || 0, -offsetBits), offsetBits);
    const min = Math.min(name === "shift" ? -farthestShift : 0, value);
    const max = Math.max(name === "shift" ? farthestShift : SLIDER_MAX, value);
    // A range that shrank during a drag would move under the pointer.
    const isDragged = slider === document.activeElement && slider.value === `${value}`;
    if (!isDragged) setProperties(slider, { min: `${min}`, max: `${max}` });
    // Idle sliders would deny a pasted swizzle, and cannot add to it. Only Python knows if there is one.
    if (examination || !draft.layout) setProperties(slider, { disabled: examination?.hasPastedSwizzle ?? false });
    setText(one(form, `[data-shows="${name}"]`), slider.disabled ? "–" : `${values[name] ?? "–"}`);
  }
}

/** @type {(fields: HTMLInputElement[], values: Data, visible: string[]) => void} */
function fillFields(fields, values, visible) {
  for (const field of fields) {
    const value = localized(values[field.name]);
    const isVisible = visible.includes(field.name);
    if (isVisible) setValue(field, value);
    // A link or a file may bring a name that the menu lacks.
    if (field instanceof HTMLSelectElement && field.selectedIndex < 0) {
      field.querySelector("[data-brought]")?.remove();
      field.append(html("option", { value, "data-brought": "" }, value));
      field.value = value;
    }
    field.closest("label")?.toggleAttribute("hidden", !isVisible);
  }
}

/** @type {(area: HTMLTextAreaElement) => number} `let` scrolls sideways, and the others wrap. */
function rowsFor({ value, name }) {
  const wrapped = name === "let" ? 0 : Math.floor(value.length / TEXTAREA_COLUMNS);
  return Math.min(value.split("\n").length + wrapped, MAX_TEXTAREA_ROWS);
}

/** @type {(card: HTMLElement, number: number, status: Status) => void} */
function showCard(card, number, { draft, state, analysis, chosen, isBriefWait, readings }) {
  const access = draft.accesses[number];
  const result = state === "fresh" ? analysis?.accesses[number] : undefined;
  fillFields(fieldsIn(card), access, [...(access.op === "tma" ? [] : ["placing"]), ...accessFieldNames(access)]);
  const op = opOf(access);
  one(card, '[value="matrix"]').toggleAttribute("disabled", Boolean(op && !op.addressLanes));
  one(card, '[value="earlier"]').toggleAttribute("disabled", !access.earlier);
  one(card, '[value="logical"]').toggleAttribute("disabled", access.placing === "index");
  const narrowest = Math.ceil(8 / (lookUp(site.typeBits, draft.dtype) ?? 8));
  setProperties(control(card, "vector"), { placeholder: `${result?.access.vector ?? narrowest}` });
  setProperties(control(card, "threads"), { placeholder: `${lanesOf(draft)}` });
  setProperties(control(card, "remove"), { disabled: draft.accesses.length === 1 });
  setProperties(control(card, "choose"), { ariaExpanded: `${number === chosen}` });

  const worthShowing = (/** @type {string} */ name) =>
    access[name] && access[name] !== "elements" && name !== "copy" && name !== "addresses";
  const summary = placingFields(access)
    .filter(worthShowing)
    .map((name) => translate("play.at", { label: fieldName(control(card, name)), message: access[name] }));
  setText(one(card, "small"), summary.join(translate("text.list")));

  const badge = one(card, ".sw-count");
  const counted = result?.access.isCounted ? result : undefined;
  markCounts(badge, counted);
  if (isBriefWait && state === "busy") return;
  const heading = result
    ? `${number + 1} · ${result.access.name}`
    : translate("play.access", { number: number + 1 });
  setText(one(card, "b"), heading);
  const certain = readings.length ? undefined : counted;
  setText(badge, certain ? translate("play.count", certain.cost) : "–");
  setProperties(badge, { title: certain ? countText(certain) : "" });
}

/** @type {(badge: HTMLElement, result?: AccessResult) => void} For the style sheet, and for programs. */
function markCounts(badge, result) {
  const counts = {
    wavefronts: result?.cost.wavefronts,
    ideal: result?.cost.ideal,
    conflicts: result?.cost.conflicts,
    plain: result?.plain?.wavefronts,
  };
  for (const [name, count] of Object.entries(counts)) {
    if (result) setProperties(badge.dataset, { [name]: `${count ?? ""}` });
    else delete badge.dataset[name];
  }
}
