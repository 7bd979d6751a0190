// Puts a draft into the form, with each access's count on its card.
/** @import {AccessResult, Data} from "../engine/types.js" */
/** @import {Status} from "./main.js" */
import { log2, model, say, translated } from "../engine/basics.js";
import { accessName } from "../engine/text.js";
import { control, html, one, part, setProperties, setText } from "./dom.js";
import { accessKeys, opOf, ownKeys, placingKeys, TRIPLE } from "./draft.js";
import { idleTriple, lanesOf } from "./edits.js";
import { letText } from "./lists.js";

/** @type {(scope: Element, own?: boolean) => HTMLInputElement[]} Those of a card, or the form's own. */
export const inputsOf = (scope, own) =>
  /** @type {HTMLInputElement[]} */ ([...scope.querySelectorAll(`${own ? "[data-own]" : ""} label [name]`)]);

/** @type {(form: HTMLElement) => HTMLElement[]} */
export const cardsOf = (form) => /** @type {HTMLElement[]} */ ([...part(form, "accesses").children]);

/** @type {(form: HTMLElement, element?: Element | null) => number} Which access's card holds it; -1 for none. */
export const accessNumber = (form, element) => cardsOf(form).findIndex((card) => card.contains(element ?? null));

/** @type {(inputs: HTMLInputElement[], fields: Data, keys: string[]) => void} */
function fill(inputs, fields, keys) {
  for (const input of inputs) {
    const [value, shown] = [translated(fields[input.name]), keys.includes(input.name)];
    if (shown) setProperties(input, { value });
    // A link or a file may bring a name that the menu lacks.
    if (input instanceof HTMLSelectElement && input.selectedIndex < 0) {
      input.querySelector("[data-brought]")?.remove();
      input.append(html("option", { value, "data-brought": "" }, value));
      input.value = value;
    }
    input.closest("label")?.toggleAttribute("hidden", !shown);
  }
}

/** @type {(area: HTMLTextAreaElement) => number} */
const rowsOf = ({ value, name }) =>
  Math.min(value.split("\n").length + (name === "let" ? 0 : value.length >> 5), 8);

/** @type {(form: HTMLElement, status: Status) => void} */
export function showForm(form, status) {
  const { draft, analysis } = status;
  const fields = draft.form === "none" ? { ...draft, ...idleTriple(draft, analysis) } : draft;
  const reach = log2(Math.max(analysis?.example.tile.count ?? 0, 1024) - 1);
  // Idle sliders would deny a pasted swizzle, and cannot add to it.
  const disabled = Boolean(status.example?.pasted?.swizzle);
  for (const name of TRIPLE) {
    const [slider, value] = [control(form, name), Math.min(Math.max(Number(fields[name]) || 0, -31), 31)];
    const [least, most] = name === "shift" ? [-reach, reach] : [0, 7];
    // A range that shrank during a drag would move under the pointer.
    if (slider.value !== `${value}` || slider !== document.activeElement)
      setProperties(slider, { min: `${Math.min(least, value)}`, max: `${Math.max(most, value)}` });
    setProperties(slider, { disabled });
    setText(one(form, `[data-shows="${name}"]`), disabled ? "–" : `${fields[name]}`);
  }
  fill(inputsOf(form, true), { ...fields, let: letText(draft.let) }, [
    ...ownKeys(draft),
    ...(draft.form === "none" ? TRIPLE : []),
  ]);

  // A pasted layout may bring its own swizzle, and "none" would deny it.
  const none = one(form, '[name="form"] [value="none"]');
  setProperties(none, { label: draft.layout ? say("play.as-pasted") : none.textContent });

  // A phone's number pad cannot type a constant's name.
  for (const name of ["rows", "cols", "padding"])
    setProperties(control(form, name), { inputMode: draft.let ? "text" : "numeric" });

  // A TMA mode implies its panels.
  const tile = status.example?.tile;
  setProperties(control(form, "panel"), { placeholder: `${tile?.panel ?? ""}` });

  const [list, template] = [part(form, "accesses"), /** @type {HTMLTemplateElement} */ (one(form, "template"))];
  while (list.children.length > draft.accesses.length) list.lastElementChild?.remove();
  while (list.children.length < draft.accesses.length) list.append(template.content.cloneNode(true));
  for (const [number, card] of cardsOf(form).entries()) showCard(card, number, status);
  for (const area of form.querySelectorAll("textarea")) setProperties(area, { rows: rowsOf(area) });
  setProperties(control(form, "add"), { disabled: draft.accesses.length >= model.limits.accesses });
  one(form, "fieldset").toggleAttribute("disabled", status.locked);
}

/** @type {(card: HTMLElement, number: number, status: Status) => void} */
function showCard(card, number, { draft, state, analysis, chosen }) {
  const [access, result] = [draft.accesses[number], state === "fresh" ? analysis?.accesses[number] : undefined];
  fill(inputsOf(card), access, [...(access.op === "tma" ? [] : ["placing"]), ...accessKeys(access)]);
  one(card, '[value="matrix"]').toggleAttribute("disabled", !opOf(access)?.lanes);
  setProperties(control(card, "threads"), { placeholder: `${lanesOf(draft)}` });
  setProperties(control(card, "vector"), {
    placeholder: `${result?.access.vector ?? (Math.ceil(8 / model.types.bits[draft.dtype]) || 1)}`,
  });
  setProperties(control(card, "remove"), { disabled: draft.accesses.length === 1 });
  setProperties(control(card, "choose"), { ariaExpanded: `${number === chosen}` });
  const stated = placingKeys(access).flatMap((key) =>
    access[key] && access[key] !== "elements" && key !== "copy" ? `${key} = ${access[key]}` : [],
  );
  setText(
    one(card, "b"),
    result ? `${number + 1} · ${accessName(result.access)}` : say("play.access", { number: number + 1 }),
  );
  setText(one(card, "small"), stated.join(", "));
  showCount(one(card, ".sw-count"), result?.cost.total ? result : undefined);
}

/** @type {(badge: HTMLElement, result?: AccessResult) => void} With no result, no number is left to mislead. */
function showCount(badge, result) {
  /** @type {Data | undefined} */
  const counts = result && { ...result.cost, plain: result.plain?.wavefronts ?? "" };
  for (const key of ["wavefronts", "ideal", "conflicts", "plain"]) {
    if (!counts) delete badge.dataset[key];
    else if (badge.dataset[key] !== `${counts[key]}`) badge.dataset[key] = counts[key];
  }
  setText(badge, counts ? say("play.count", counts) : "–");
  setProperties(badge, { title: counts ? say("play.count-help", counts) : "" });
}
