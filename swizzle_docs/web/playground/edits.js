// What a change to one field does to a draft. A menu fills the fields that it brings only if they were never used.
/** @import {Analysis, Data} from "../engine/types.js" */
import { later, log2, model, range } from "../engine/basics.js";
import { fields, IDENTITY, xorOf } from "../engine/xor.js";
import { opOf, placingKeys, swizzleKeys, TRIPLE } from "./draft.js";

const TOY_SIZES = { lanes: 8, banks: 8, bank_bytes: 4 };

/** @type {(draft: Data) => number} */
export const lanesOf = ({ gpu, lanes }) =>
  (gpu === "toy" ? Math.min(Number(lanes), 64) >>> 0 : model.gpus[gpu]?.lanes) ||
  model.gpus[model.usual_gpu].lanes;

/** @type {(analysis?: Analysis) => Data} Base and shift where the recipe puts them, so that bits alone shows the cure. */
function waiting(analysis) {
  if (!analysis) return IDENTITY;
  const { size, pitch, outer } = analysis.example.tile;
  const unit = Math.max(...analysis.accesses.map(({ access }) => access.rule.unit));
  const row = Math.max(outer > 1 ? pitch * size : 0, analysis.example.gpu.line);
  return { bits: 0, base: log2(unit / size), shift: log2(row / unit) };
}

/** @type {(draft: Data, analysis?: Analysis) => Data} What the sliders show while there is no swizzle. */
export const idleTriple = ({ base, shift }, analysis) => ({
  ...(base === undefined ? waiting(analysis) : { base, shift }),
  bits: 0,
});

/** @type {(form: string, analysis?: Analysis) => Data} The same layout in another form, where that can express it. */
function restated(form, analysis) {
  const { elements, bytes, triton } = analysis?.spellings ?? {};
  const { vec = 1, per_phase = 1, max_phase = 1 } = triton?.value?.rule ?? {};
  const xor = (form === "bytes" ? bytes : elements)?.value ?? IDENTITY;
  const { yLow, zLow, mask } = fields(xor);
  const byRows = max_phase > 1 && analysis?.example.tile.major === "row";
  const [offset, size] = [
    xor.bits ? `i ^ ((i >> ${yLow} & ${mask}) << ${zLow})` : "i",
    analysis?.example.tile.size ?? 1,
  ];
  return {
    ...(xor.bits ? xor : waiting(analysis)),
    ...{ vec, per_phase, max_phase },
    bases: (xor.bits ? xorOf(xor).bases : [1, 2, 4]).join(", "),
    formula: byRows ? `x ^ (${vec} * (y / ${per_phase} % ${max_phase}))` : "x",
    offset: form === "offset" || size === 1 ? offset : `(${offset}) ${size < 1 ? "/ 2" : `* ${size}`}`,
  };
}

/** `offered` lists the fields that the menu filled. They go again unless the reader takes them up.
 * @param {Data} draft @param {string} form @param {Analysis} [analysis] */
function chooseForm(draft, form, analysis) {
  for (const key of draft.offered ?? []) delete draft[key];
  const [keys, tile] = [swizzleKeys({ form }), analysis?.example.tile];
  const offer = Object.entries(restated(form, analysis)).filter(([key]) => keys.includes(key) && !(key in draft));
  // A TMA mode implies its panels, and the same layout in another form must state them.
  if (offer.length && tile && tile.panel < tile.inner && !draft.panel) offer.push(["panel", tile.panel]);
  Object.assign(draft, Object.fromEntries(offer), { form, offered: offer.map(([key]) => key) });
}

/** @type {(draft: Data, name: string, value: string, analysis?: Analysis) => void} */
export function editOwn(draft, name, value, analysis) {
  if (name === "form") return chooseForm(draft, value, analysis);
  if (TRIPLE.includes(name) && draft.form === "none")
    Object.assign(draft, idleTriple(draft, analysis), { form: "elements" });
  if (name === "gpu" && value === "toy") Object.assign(draft, { ...TOY_SIZES, ...draft });
  if (name === "panel" || swizzleKeys(draft).includes(name)) delete draft.offered;
  draft[name] = value;
  if (name === "layout") later.paste?.follow(draft);
}

/** @type {(access: Data, name: string, value: string, lanes: number) => void} */
export function editAccess(access, name, value, lanes) {
  const wasMatrix = Boolean(opOf(access)?.lanes);
  access[name] = value;
  const matrixLanes = opOf(access)?.lanes;
  // Matrix instructions sweep a tile in their own way, so each kind of instruction keeps its choice of sweep.
  if (wasMatrix !== Boolean(matrixLanes) && ["row", "column", "block", "matrix"].includes(access.placing)) {
    const next = access.otherSweep ?? (matrixLanes ? "matrix" : "column");
    [access.placing, access.otherSweep] = [next === "matrix" && !matrixLanes ? "column" : next, access.placing];
  }
  const [vector, count] = [Number(access.vector) || 1, matrixLanes ?? lanes];
  const offset = vector > 1 ? `lane * ${vector}` : "lane";
  /** @type {Data} */
  const starts = {
    lanes: `${Math.min(count, 8)}x${Math.ceil(count / 8)}`,
    pattern: lanes > 32 ? "mfma.m16n16k16.a" : "mma.m16n8k16.a",
    row: "lane",
    offset,
    index: offset,
    unit: "elements",
    offsets: range(lanes)
      .map((lane) => lane * vector)
      .join(", "),
  };
  if (access.placing === "matrix" && !matrixLanes) access.placing = "column"; // as after tma
  for (const key of placingKeys(access)) access[key] ??= starts[key] ?? "";
}
