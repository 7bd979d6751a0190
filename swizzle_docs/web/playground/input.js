// Turns the reader's typing, presses and keys in the form into new drafts.
/** @import {Bench} from "./bench.js" */
import { control, one } from "../common/dom.js";
import { accessFields } from "./draft.js";
import { accessNumber, cardsOf } from "./form.js";
import { withEdits } from "./load-edits.js";

/** @type {(root: HTMLElement, bench: Bench) => void} */
export function listen(root, bench) {
  const form = one(root, "form");
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => onInput(form, bench, /** @type {HTMLInputElement} */ (target)));
  let lastPressed = "";
  form.addEventListener("click", (event) => {
    // Removing a card moves the form, so the rest of a double click would land on something else.
    if (event.detail > 1 && lastPressed === "remove") return event.preventDefault();
    const button = /** @type {Element} */ (event.target).closest("button");
    lastPressed = button?.name ?? "";
    if (button) onPress(form, bench, button);
  });
  endGestures(root, bench);
  root.addEventListener("keydown", (event) => onKey(form, bench, event));
}

/**
 * A control's `change` ends a step to undo. But a slider or a menu fires one at every key, so keys go on as one
 * step until the control is left.
 * @type {(root: HTMLElement, bench: Bench) => void}
 */
function endGestures(root, { journal }) {
  let isKeyed = false;
  const endKeying = () => {
    if (isKeyed) journal.settle();
    isKeyed = false;
  };
  root.addEventListener("keydown", ({ target, key }) => {
    isKeyed ||= key !== "Tab" && /** @type {Element} */ (target).matches("form :is(select, [type=range])");
  });
  root.addEventListener("change", () => (isKeyed ? journal.publish() : journal.settle()));
  root.addEventListener("focusout", endKeying);
  root.addEventListener("pointerdown", endKeying);
}

/** @type {(form: HTMLElement, bench: Bench, input: HTMLInputElement) => void} */
function onInput(form, bench, input) {
  const { name, value } = input;
  const number = accessNumber(form, input);
  if (number >= 0) {
    bench.status.chosen = number; // a card that an error has opened must not close as the error is fixed
    withEdits(({ editAccess }) =>
      bench.change((draft) => editAccess(draft.accesses[number], name, value, draft), input),
    );
  } else if (input.closest("[data-own]")) {
    withEdits(({ editTile }) =>
      bench.change((draft) => editTile(draft, name, value, bench.status.analysis), input),
    );
  }
}

/** @type {(form: HTMLElement, bench: Bench, button: HTMLButtonElement) => void} */
function onPress(form, bench, button) {
  const number = accessNumber(form, button);
  const count = cardsOf(form).length;
  switch (button.name) {
    case "undo":
      return bench.step(-1);
    case "redo":
      return bench.step(1);
    case "choose":
      return bench.choose(number);
    case "add":
      bench.status.chosen = count;
      bench.change(({ accesses }) => accesses.push(accessFields({ pattern: "column" })));
      return control(cardsOf(form)[count], "op").focus();
    case "remove":
      bench.change(({ accesses }) => accesses.splice(number, 1));
      return control(form, "add").focus();
  }
}

/** @type {(form: HTMLElement, bench: Bench, event: KeyboardEvent) => void} */
function onKey(form, bench, event) {
  // Material takes single keys, such as n for the next page, even from a picture or a button.
  event.stopPropagation();
  const input = /** @type {HTMLInputElement} */ (event.target);
  const key = event.key.toLowerCase();
  const increment = { arrowup: 1, arrowdown: -1 }[key];
  const holdsNumber = input.inputMode && /^\d*$/.test(input.value);
  const isUndoKey = (event.ctrlKey || event.metaKey) && (key === "z" || key === "y");
  const hasOwnUndo = input.type === "text" || input.type === "textarea";
  if (increment && holdsNumber) {
    const present = Number(input.value || input.placeholder) || 0;
    input.value = `${Math.max(present + increment, 0)}`;
    onInput(form, bench, input);
    event.preventDefault();
  } else if (isUndoKey && !hasOwnUndo) {
    bench.step(key === "y" || event.shiftKey ? 1 : -1);
    event.preventDefault();
  }
}
