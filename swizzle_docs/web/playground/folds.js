// The form's folded parts. They open by themselves, so that no value is out of sight, and only the reader shuts one.

/** A panel, and an access's addresses. A fold that opened for these would move the slider under the pointer. */
const SET_BY_SLIDERS = ["none", "earlier"];

/** @type {WeakMap<Element, string>} What each held when it was last looked at. */
const lastValues = new WeakMap();

/** @type {(element?: Element | null) => void} Opens the fold that holds it, if any does. */
export function openFold(element) {
  const fold = element?.closest("details");
  if (fold) fold.open = true;
}

/** @type {(form: HTMLElement) => void} Opens each fold that has a new value. An access's name is on its card anyway. */
export function openFilledFolds(form) {
  for (const fold of form.querySelectorAll("details")) {
    const fields = /** @type {HTMLInputElement[]} */ ([...fold.querySelectorAll("label:not([hidden]) [name]")]);
    const values = fields
      .filter(
        (field) =>
          field.name !== "name" &&
          !SET_BY_SLIDERS.includes(field.value) &&
          field.value !== field.querySelector("option")?.value,
      )
      .map((field) => field.value)
      .join("");
    if (values && values !== lastValues.get(fold)) fold.open = true;
    lastValues.set(fold, values);
  }
}
