// What a change to one field does to a draft. A menu fills the fields that it brings only if they were never used.
//
// Two edits need Python to fill other fields: pasting a layout, and choosing another form for the swizzle. Such an
// edit leaves its draft `unfinished`, with the task to ask and the fields that the reader has set since.
/** @import {Data} from "../common/site.js" */
/** @import {Analysis, Triple} from "../fast/types.js" */
import { log2, range } from "../common/numbers.js";
import { site } from "../common/site.js";
import { IDENTITY } from "../fast/layout.js";
import { dataOf, lookUp, opOf, placingFields, SWEEPS, swizzleFields, TRIPLE } from "./draft.js";

const TOY_SIZES = { lanes: 8, banks: 8, bank_bytes: 4 };
const MAX_TOY_LANES = 128;

/** @type {(draft: Data) => number} */
export function lanesOf({ gpu, lanes }) {
  const stated = gpu === "toy" ? Math.min(Number(lanes), MAX_TOY_LANES) : lookUp(site.gpus, gpu)?.lanes;
  return Number.isInteger(stated) && stated > 0 ? stated : site.gpus[site.usualGpu].lanes;
}

/** @type {(analysis?: Analysis) => Triple} Base and shift where the recipe puts them, so bits alone shows the fix. */
function recipeTriple(analysis) {
  if (!analysis) return IDENTITY;
  const { elementBytes, pitch, outer } = analysis.layout.tile;
  const unitBytes = Math.max(...analysis.accesses.map(({ access }) => access.rule.unitBytes));
  const rowBytes = Math.max(outer > 1 ? pitch * elementBytes : 0, analysis.example.gpu.bankRowBytes);
  return { bits: 0, base: log2(unitBytes / elementBytes), shift: log2(rowBytes / unitBytes) };
}

/** @type {(draft: Data, analysis?: Analysis) => Data} What the sliders show while there is no swizzle. */
export function idleTriple({ base, shift }, analysis) {
  return base === undefined ? recipeTriple(analysis) : { bits: 0, base, shift };
}

/** @type {(draft: Data, values: Data) => void} Fills the chosen form's fields that have no text of the reader's. */
function offer(draft, values) {
  const names = swizzleFields(draft).filter((name) => !(name in draft));
  if (names.length && values.panel && !draft.panel) names.push("panel");
  for (const name of names) draft[name] = values[name];
  draft.offered = names;
}

/** @type {(draft: Data, form: string, analysis?: Analysis) => void} The new form starts as the same layout. */
function chooseForm(draft, form, analysis) {
  const isRestating = draft.unfinished?.task === "restate";
  const before = isRestating ? draft.unfinished.input.example : dataOf(draft);
  if (isRestating) delete draft.unfinished;
  for (const name of draft.offered ?? []) delete draft[name];
  Object.assign(draft, { form, offered: [] });

  const hasBlankFields = swizzleFields(draft).some((name) => !(name in draft));
  const isPlain = !before.swizzle && !before.layout;
  if (isPlain && swizzleFields(draft) === TRIPLE) offer(draft, recipeTriple(analysis));
  else if (hasBlankFields) draft.unfinished = { task: "restate", input: { example: before, form }, edited: [] };
}

/** @type {(draft: Data, name: string, value: string, analysis?: Analysis) => void} A field outside the accesses. */
export function editTile(draft, name, value, analysis) {
  draft.unfinished?.edited.push(name);
  if (name === "form") return chooseForm(draft, value, analysis);
  if (TRIPLE.includes(name) && draft.form === "none")
    Object.assign(draft, idleTriple(draft, analysis), { form: "elements" });
  if (name === "gpu" && value === "toy") Object.assign(draft, { ...TOY_SIZES, ...draft });
  if (name === "panel" || swizzleFields(draft).includes(name)) delete draft.offered;
  draft[name] = value;
  if (name !== "layout") return;
  if (value.trim()) draft.unfinished = { task: "follow", edited: [] };
  else if (draft.unfinished?.task === "follow") delete draft.unfinished;
}

/** @type {(draft: Data) => {task: string, input: Data}} What an unfinished draft asks of Python. */
export function requestToFinish(draft) {
  const { layout, dtype, rows, cols, major, unfinished } = draft;
  return {
    task: unfinished.task,
    input: unfinished.input ?? { layout, let: draft.let, dtype, rows, cols, major },
  };
}

/** @type {(draft: Data, values: Data, analysis?: Analysis) => Data} The draft with Python's values filled in. */
export function finished({ unfinished, ...draft }, values, analysis) {
  if (unfinished.task === "restate") offer(draft, { ...recipeTriple(analysis), ...values });
  else for (const name in values) if (!unfinished.edited.includes(name)) draft[name] = values[name];
  return draft;
}

/** @type {(access: Data, name: string, value: string, lanes: number) => void} */
export function editAccess(access, name, value, lanes) {
  const wasMatrix = Boolean(opOf(access)?.addressLanes);
  access[name] = value;
  const matrixLanes = opOf(access)?.addressLanes;
  if (name === "op") {
    // Matrix instructions sweep a tile in their own way, so each kind of instruction keeps its choice of sweep.
    if (wasMatrix !== Boolean(matrixLanes) && SWEEPS.includes(access.placing)) {
      const restored = access.otherSweep ?? (matrixLanes ? "matrix" : "column");
      access.otherSweep = access.placing;
      access.placing = restored;
    }
    if (access.placing === "matrix" && !matrixLanes) access.placing = "column";
  }
  const starts = startingValues(Number(access.vector) || 1, lanes, matrixLanes ?? lanes);
  for (const field of placingFields(access)) access[field] ??= starts[field] ?? "";
}

/** @type {(vector: number, lanes: number, addressLanes: number) => Data} For the fields that a placing brings. */
function startingValues(vector, lanes, addressLanes) {
  const offset = vector > 1 ? `lane * ${vector}` : "lane";
  return {
    lanes: `${Math.min(addressLanes, 8)}x${Math.ceil(addressLanes / 8)}`,
    pattern: lanes > 32 ? "mfma.m16n16k16.a" : "mma.m16n8k16.a",
    row: "lane",
    offset,
    index: offset,
    unit: "elements",
    offsets: range(lanes)
      .map((lane) => lane * vector)
      .join(", "),
  };
}
