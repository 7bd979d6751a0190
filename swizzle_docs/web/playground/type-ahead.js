// Typing a whole name in a menu chooses that name. A browser stops at the next entry that merely begins with it,
// which for "half" may be half2.

const PAUSE = 1000; // ms, after which a browser starts a new word

/** @param {HTMLElement} form */
export function chooseTypedNames(form) {
  let typed = "";
  let typedAt = 0;
  form.addEventListener("focusin", () => {
    typed = "";
  });
  form.addEventListener("keydown", (event) => {
    const { target: menu, key, timeStamp, ctrlKey, metaKey } = event;
    if (!(menu instanceof HTMLSelectElement) || key.length > 1 || ctrlKey || metaKey) return;
    typed = (timeStamp - typedAt < PAUSE ? typed : "") + key.toLowerCase();
    typedAt = timeStamp;
    const begun = [...menu.options].filter(
      ({ label, disabled }) => !disabled && label.toLowerCase().startsWith(typed),
    );
    const option = begun.find(({ label }) => label.length === typed.length) ?? begun[0];
    // One letter, or one letter again and again, is left to the browser, which goes round the entries with it.
    if (!option || typed.length === 1) return;
    event.preventDefault();
    if (option.selected) return;
    option.selected = true;
    for (const type of ["input", "change"]) menu.dispatchEvent(new Event(type, { bubbles: true }));
  });
}
