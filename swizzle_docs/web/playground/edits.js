// What a change to a field of the tile does to a draft.
// A menu fills the fields that it brings only if they were never used.
//
// Two edits need Python to fill other fields: pasting a layout, and choosing another form for the swizzle. Such an
// edit joins its draft's list of `unfinished` ones, which are finished in order.
/** @import {Data} from "../common/site.js" */
/** @import {Analysis} from "../fast/types.js" */

import { tripleAmbiguities } from "./ambiguities.js";
import { idleTriple, recipeTriple } from "./defaults.js";
import { addressesOf, dataOf, linkedData, SEARCHES, swizzleFields, TRIPLE } from "./draft.js";
import { isMapping } from "./lists.js";

export { editAccess } from "./access-edits.js";

const TOY_SIZES = { lanes: 8, banks: 8, bank_bytes: 4 };

/** @type {(draft: Data, values: Data) => void} Fills the chosen form's fields that have no text of the reader's. */
function offer(draft, values) {
  const names = swizzleFields(draft).filter((name) => !(name in draft));
  if (names.length && values.panel && !draft.panel) names.push("panel");
  for (const name of names) draft[name] = values[name];
  draft.offered = names;
}

/**
 * @typedef {object} UnfinishedEdit
 * @property {"follow" | "restate"} task
 * @property {string[]} edited The fields that the reader has set since, which Python's values must not replace.
 * @property {Data} [before] For `restate`: the example with the swizzle in its old form.
 */

/** @type {(draft: Data, task: string, edit?: UnfinishedEdit) => void} Replaces that task's edit, or drops it. */
function setUnfinished(draft, task, edit) {
  const others = (draft.unfinished ?? []).filter((/** @type {UnfinishedEdit} */ other) => other.task !== task);
  draft.unfinished = edit ? [...others, edit] : others;
  if (!draft.unfinished.length) delete draft.unfinished;
}

/** @type {(draft: Data) => boolean} */
const hasBlankSwizzleFields = (draft) => swizzleFields(draft).some((name) => !(name in draft));

/** @type {(draft: Data, form: string, analysis?: Analysis) => void} The new form starts as the same layout. */
function chooseForm(draft, form, analysis) {
  const before = linkedData(draft);
  if (draft.unexpressed) before.swizzle = draft.unexpressed;
  delete draft.unexpressed;
  for (const name of draft.offered ?? []) delete draft[name];
  Object.assign(draft, { form, offered: [] });
  const isPlain = !before.swizzle && !before.layout;
  if (isPlain && swizzleFields(draft) === TRIPLE) offer(draft, recipeTriple(analysis));
  setUnfinished(
    draft,
    "restate",
    hasBlankSwizzleFields(draft) ? { task: "restate", edited: [], before } : undefined,
  );
}

/** @type {(draft: Data, name: string, value: string, analysis?: Analysis) => void} A field outside the accesses. */
export function editTile(draft, name, value, analysis) {
  for (const edit of draft.unfinished ?? []) edit.edited.push(name);
  const triesAnotherSwizzle = TRIPLE.includes(name) || (name === "form" && SEARCHES.includes(value));
  if (triesAnotherSwizzle) pinAccesses(draft);
  if (name === "form") chooseForm(draft, value, analysis);
  else editField(draft, name, value, analysis);
  if (name === "form" || TRIPLE.includes(name)) confirmTriple(draft);
}

/** @type {(draft: Data) => void} Physical addresses keep their elements, by keeping the layout that they hold. */
function pinAccesses(draft) {
  const data = linkedData(draft);
  for (const [number, access] of draft.accesses.entries()) {
    const addresses = addressesOf(data, data.accesses[number]);
    if (isMapping(addresses)) Object.assign(access, { addresses: "earlier", earlier: addresses });
  }
}

/** @type {(draft: Data) => void} Sliders mean what their labels say, so the draft gets the keys that confirm it. */
function confirmTriple(draft) {
  draft.statesUnit = false;
  if (draft.panel === "none") draft.panel = "";
  const { needsUnit, needsPanel } = tripleAmbiguities(dataOf(draft));
  draft.statesUnit = needsUnit;
  if (needsPanel) draft.panel = "none";
}

/** @type {(draft: Data, name: string, value: string, analysis?: Analysis) => void} */
function editField(draft, name, value, analysis) {
  if (TRIPLE.includes(name) && draft.form === "none")
    Object.assign(draft, idleTriple(draft, analysis), { form: "elements" });
  // A slider answers at once, even if Python has yet to set the other two.
  if (TRIPLE.includes(name)) Object.assign(draft, { ...recipeTriple(analysis), ...draft });
  if (name === "gpu" && value === "toy") Object.assign(draft, { ...TOY_SIZES, ...draft });
  if (name === "panel" || swizzleFields(draft).includes(name)) delete draft.offered;
  if (swizzleFields(draft).includes(name)) delete draft.unexpressed;
  if (name !== "layout") delete draft.followed;
  draft[name] = value;
  if (!hasBlankSwizzleFields(draft)) setUnfinished(draft, "restate");
  if (name === "layout") setUnfinished(draft, "follow", value.trim() ? { task: "follow", edited: [] } : undefined);
}

/** @type {(draft: Data) => {task: string, input: Data}} What its first unfinished edit asks of Python. */
export function requestToFinish(draft) {
  const { task, before } = draft.unfinished[0];
  const { layout, dtype, rows, cols, major, form } = draft;
  if (task === "restate") return { task, input: { example: before, form } };
  return { task, input: { layout, let: draft.let, dtype, rows, cols, major } };
}

/** @type {(draft: Data, values: Data, analysis?: Analysis) => Data} A copy, with Python's values for that edit. */
export function finished(draft, values, analysis) {
  const { task, edited, before } = draft.unfinished[0];
  const copy = structuredClone(draft);
  setUnfinished(copy, task);
  if (task === "restate") {
    offer(copy, { ...recipeTriple(analysis), ...values });
    if (values.isLost) copy.unexpressed = before.swizzle;
    confirmTriple(copy);
    return copy;
  }
  for (const name of Object.keys(values).filter((field) => !edited.includes(field))) {
    copy.followed = { [name]: draft[name], ...copy.followed };
    copy[name] = values[name];
  }
  return copy;
}
