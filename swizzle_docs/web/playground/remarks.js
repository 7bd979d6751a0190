// Notes on what an edit did beyond its own field, so that nothing in the form changes without a word.
/** @import {Data} from "../common/site.js" */
/** @import {Note} from "../python/answers.js" */
/** @import {Bench} from "./bench.js" */
/** @import {Message} from "./message-slots.js" */
import { joinSentences, translate } from "../common/site.js";
import { cardsOf, fieldName, fieldsIn, tileFieldsIn } from "./form.js";

/** @typedef {Note & {action?: Message["action"]}} Remark */

/** @type {(field: HTMLInputElement, value: unknown) => string} A menu's value goes by its entry's words. */
function valueText(field, value) {
  const option = [...field.querySelectorAll("option")].find((entry) => entry.value === value);
  return option?.textContent ?? (`${value ?? ""}` || translate("stage.no-value"));
}

/** @type {(fields: HTMLInputElement[], before: Data) => string} Lists the fields on show that differ from before. */
function changesText(fields, before) {
  const hasChanged = (/** @type {HTMLInputElement} */ field) =>
    field.name in before && field.value !== `${before[field.name] ?? ""}` && !field.closest("label[hidden]");
  const changes = fields.filter(hasChanged).map((field) =>
    translate("stage.change", {
      label: fieldName(field),
      before: valueText(field, before[field.name]),
      after: valueText(field, field.value),
    }),
  );
  return changes.join(translate("text.list"));
}

/** @type {(form: HTMLElement, draft: Data) => Note[]} */
function pasteRemarks(form, { layout, followed, rows, cols }) {
  const changes = layout && followed ? changesText(tileFieldsIn(form), followed) : "";
  if (!changes) return [];
  const own = { rows: followed.rows ?? rows, cols: followed.cols ?? cols };
  const isRepeatable = own.rows % rows === 0 && own.cols % cols === 0 && own.rows * own.cols > rows * cols;
  const message = joinSentences([
    translate("stage.follows-paste", { changes }),
    isRepeatable && translate("stage.repeat-atom", own),
  ]);
  return [{ code: "follows-paste", path: ["layout"], message }];
}

/** @type {(card: HTMLElement, access: Data, number: number) => Note[]} */
function instructionRemarks(card, { origin }, number) {
  const changes = origin ? changesText(fieldsIn(card), { placing: origin.placing, vector: origin.vector }) : "";
  if (!changes) return [];
  return [
    { code: "follows-op", path: ["accesses", number, "op"], message: translate("stage.follows-op", { changes }) },
  ];
}

/** @type {(bench: Bench) => Remark[]} Says which accesses no longer follow the layout, and offers to end that. */
function pinRemarks(bench) {
  const isPinned = (/** @type {Data} */ access) => access.addresses === "earlier";
  /** @type {Data[]} */
  const accesses = bench.status.draft.accesses;
  const numbers = accesses.flatMap((access, number) => (isPinned(access) ? [number + 1] : []));
  if (!numbers.length) return [];
  const run = () =>
    bench.change((draft) => {
      for (const access of draft.accesses.filter(isPinned))
        access.addresses = access.placing === "index" ? "" : "physical";
    });
  const message = translate("stage.pinned", { numbers: numbers.join(", "), count: numbers.length });
  // After the sliders, so that it moves none of them as it appears.
  return [{ code: "pinned", path: ["padding"], message, action: { label: translate("stage.unpin"), run } }];
}

/** @type {(form: HTMLElement, bench: Bench) => Remark[]} The form must be showing the present draft. */
export function remarks(form, bench) {
  const { draft } = bench.status;
  const unexpressed = { code: "unexpressed", path: ["form"], message: translate("stage.unexpressed") };
  return [
    ...(draft.unexpressed ? [unexpressed] : []),
    ...pasteRemarks(form, draft),
    ...pinRemarks(bench),
    ...cardsOf(form).flatMap((card, number) => instructionRemarks(card, draft.accesses[number], number)),
  ];
}
