// The controls for the tile and its swizzle: from the draft to the form, and back.
/** @import {Analysis, Data, Triple} from "../engine/types.js" */
import { log2, model, say, translated } from "../engine/basics.js";
import { spanOf } from "../engine/cute.js";
import { operation } from "../engine/names.js";
import { fields, IDENTITY } from "../engine/xor.js";
import { leastVector } from "./accesses.js";
import { control, fold, offer, one, setProperties, setText, showField } from "./dom.js";

const TOY = { lanes: 8, banks: 8, bank_bytes: 4 };
const SLIDERS = /** @type {const} */ (["bits", "base", "shift"]);
const PLAIN_KEYS = ["dtype", "padding", "major", "panel", "start", "title"];
/** @type {Record<string, string[]>} */
const FORM_FIELDS = { formula: ["formula"], offset: ["offset"], triton: ["vec", "per_phase", "max_phase"] };

/** @type {(swizzle?: Data | string) => string} */
function formOf(swizzle) {
  if (typeof swizzle !== "object") return swizzle ?? "none";
  const stated = Object.keys(FORM_FIELDS).find((form) => FORM_FIELDS[form][0] in swizzle);
  return stated ?? (swizzle.unit ? "bytes" : "elements");
}

/** @type {(draft: Data, analysis: Analysis | null) => Triple} What the sliders show. */
function shownTriple({ swizzle }, analysis) {
  if (typeof swizzle === "object" && "bits" in swizzle) return swizzle;
  if (!analysis) return IDENTITY;
  const triple = analysis.spellings.elements.value;
  if (triple?.bits) return triple;
  // With no swizzle, base and shift wait where the recipe would put them, so that bits alone shows the cure.
  const { size, pitch, outer } = analysis.example.tile;
  const unit = Math.max(...analysis.accesses.map(({ access }) => access.rule.unit));
  const row = Math.max(outer > 1 ? pitch * size : 0, analysis.example.gpu.line);
  return { bits: 0, base: log2(unit / size), shift: log2(row / unit) };
}

/** @type {(form: HTMLElement, draft: Data, analysis: Analysis | null, busy?: Element | null) => void} */
export function showControls(form, draft, analysis, busy) {
  /** @type {(name: string, value: unknown, scope?: HTMLElement) => void} The control in use keeps what is being typed. */
  const set = (name, value, scope = form) => {
    const input = control(scope, name);
    if (input !== busy) setProperties(input, { value: String(value ?? "") });
  };
  offer(control(form, "dtype"), draft.dtype);
  const toy = typeof draft.gpu === "object";
  set("gpu", toy ? "toy" : (draft.gpu ?? model.usual_gpu));
  for (const key of Object.keys(TOY)) {
    showField(control(form, `toy-${key}`), toy);
    set(`toy-${key}`, draft.gpu?.[key]);
  }
  /** @type {Data} */
  const shown = { padding: 0, start: 0, major: "row", ...draft, title: translated(draft.title) };
  for (const key of PLAIN_KEYS) set(key, shown[key]);
  set("rows", draft.shape[0]);
  set("cols", draft.shape[1]);
  const vectors = new Set(vectorAccesses(draft).map((access) => Number(access.vector || leastVector(draft))));
  set("vector", vectors.size === 1 ? [...vectors][0] : "");
  control(form, "vector").disabled = !vectors.size;

  const [triple, kind] = [shownTriple(draft, analysis), formOf(draft.swizzle)];
  const reach = log2(Math.max(analysis?.example.tile.count ?? 0, 1024) - 1);
  const ranges = { bits: [0, 7], base: [0, 7], shift: [-reach, reach] };
  for (const name of SLIDERS) {
    const slider = control(form, name);
    if (slider !== busy) {
      const [least, most] = ranges[name];
      setProperties(slider, { min: `${Math.min(least, triple[name])}`, max: `${Math.max(most, triple[name])}` });
    }
    set(name, triple[name]);
    setText(one(form, `[data-shows="${name}"]`), String(triple[name]));
  }
  set("form", kind);
  const more = fold(form, "layout"); // an access has a field named offset too
  for (const [owner, names] of Object.entries(FORM_FIELDS)) {
    for (const name of names) {
      showField(control(more, name), owner === kind);
      set(name, draft.swizzle?.[name], more);
    }
  }
}

/** @type {(draft: Data) => string | null} What the sliders mean, where that is not plain. */
export function sliderHint({ swizzle }) {
  const kind = formOf(swizzle);
  return kind === "elements"
    ? null
    : say(`play.${kind === "none" ? "hint" : kind === "bytes" ? "on-bytes" : "replaces"}`);
}

/** @type {(draft: Data) => Data[]} */
const vectorAccesses = (draft) =>
  draft.accesses.filter((/** @type {Data} */ access) => operation(access.op).widths.length !== 1);

/** @type {(kind: string, shown: Data, analysis: Analysis | null) => Data | string | undefined} */
function restated(kind, shown, analysis) {
  // The same layout in the new form, where that form can express it.
  const { elements, bytes, triton } = analysis?.spellings ?? {};
  const { vec = 1, per_phase = 1, max_phase = 1 } = triton?.value ?? {};
  const xor = elements?.value?.bits ? elements.value : null;
  const { yLow, zLow, mask } = fields(xor ?? IDENTITY);
  const byRows = max_phase > 1 && analysis?.example.tile.major === "row";
  /** @type {Data} */
  const forms = {
    none: undefined,
    elements: { ...(xor ?? shown) },
    bytes: { ...(bytes?.value?.bits ? bytes.value : shown), unit: "bytes" },
    triton: { vec, per_phase, max_phase },
    formula: { formula: byRows ? `x ^ (${vec} * (y / ${per_phase} % ${max_phase}))` : "x" },
    offset: { offset: xor ? `i ^ ((i >> ${yLow} & ${mask}) << ${zLow})` : "i" },
  };
  return kind in forms ? forms[kind] : kind;
}

/** @type {(draft: Data) => number} */
const lineLength = (draft) => draft.shape[draft.major === "column" ? 0 : 1];

/** Applies the controls' changes to a draft. Leaving a TMA mode keeps the panels that it implied, while they fit. */
export class Editor {
  /** Whether the draft's panel is such a one, which the reader never set. */
  impliedPanel = false;

  /** @param {Data} draft */
  #dropImpliedPanel(draft) {
    if (this.impliedPanel) delete draft.panel;
    this.impliedPanel = false;
  }

  /** @param {Data} draft @param {Data | string | undefined} swizzle */
  setSwizzle(draft, swizzle) {
    const size = model.types.bits[draft.dtype] / 8;
    const span = draft.swizzle in model.tma.modes && spanOf(draft.swizzle, { size });
    if (span && span < lineLength(draft) && !draft.panel) [draft.panel, this.impliedPanel] = [span, true];
    if (String(swizzle) in model.tma.modes) this.#dropImpliedPanel(draft);
    draft.swizzle = swizzle;
  }

  /** @param {HTMLElement} form @param {Data} draft @param {HTMLInputElement} input @param {Analysis | null} analysis */
  apply(form, draft, { name, value }, analysis) {
    const triple = Object.fromEntries(SLIDERS.map((each) => [each, Number(control(form, each).value)]));
    if (name === "panel") this.impliedPanel = false;
    if (PLAIN_KEYS.includes(name)) draft[name] = value;
    else if (name === "gpu")
      draft.gpu = value === "toy" ? { ...TOY } : value === model.usual_gpu ? undefined : value;
    else if (name.startsWith("toy-")) draft.gpu[name.slice("toy-".length)] = value;
    else if (name === "rows" || name === "cols") draft.shape[name === "rows" ? 0 : 1] = value || 0;
    else if (name === "vector") for (const access of vectorAccesses(draft)) access.vector = value;
    else if (name in triple) this.setSwizzle(draft, { ...triple, ...(draft.swizzle?.unit && { unit: "bytes" }) });
    else if (name === "form") this.setSwizzle(draft, restated(value, triple, analysis));
    else draft.swizzle[name] = value;
    if (lineLength(draft) % draft.panel) this.#dropImpliedPanel(draft);
  }
}
