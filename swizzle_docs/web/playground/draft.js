// A draft is what the reader typed, field by field, valid or not. A menu only says which fields count, so those that
// it hides keep their text. While `typed` is set, that YAML text rules and the fields follow it.
/** @import {Data} from "../engine/types.js" */
import { model } from "../engine/basics.js";
import { readExample, toData } from "../engine/example.js";
import { isPasted } from "../engine/keys.js";
import { lowerAccess, placing } from "../engine/lanes.js";
import { operation } from "../engine/names.js";
import { unlessRefused } from "../engine/problems.js";
import { isMapping } from "../engine/values.js";
import { textHash, toHash } from "./link.js";
import { joined, listOf, loopsOf, loopsText, numeric } from "./lists.js";

export const USUAL = { dtype: "float", shape: [32, 32] };
export const TRIPLE = ["bits", "base", "shift"];
const TOY = ["lanes", "banks", "bank_bytes"];
export const PROSE = ["title", "description", "group", "order"];
const [STORAGE, LOOP] = [
  ["major", "panel", "padding", "start"],
  ["steps", "threads", "for", "when"],
];
/** The fields that each form of swizzle brings, and each way of placing lanes. */
const [FORMS, PLACINGS] = [
  {
    elements: TRIPLE,
    bytes: TRIPLE,
    triton: ["vec", "per_phase", "max_phase"],
    formula: ["formula"],
    offset: ["offset"],
    "offset-bytes": ["offset"],
    bases: ["bases"],
  },
  {
    block: ["lanes"],
    formula: ["row", "col", ...LOOP],
    offset: ["offset", ...LOOP],
    index: ["index", "unit", ...LOOP],
    offsets: ["offsets"],
    fragment: ["pattern"],
    copy: ["copy"],
  },
].map((fields) => new Map(Object.entries(fields)));

/** @type {(draft: Data) => string[]} */
export const swizzleKeys = ({ form }) => FORMS.get(form) ?? [];

/** @type {(access: Data) => string[]} */
export const placingKeys = (access) => (access.op !== "tma" && PLACINGS.get(access.placing)) || [];

/** An access's instruction, if it is a known one. @param {Data} access */
export const opOf = ({ op }) => unlessRefused(() => operation(String(op)));

/** @type {(access: Data) => string[]} Some instructions state their own width. */
export const accessKeys = (access) => [
  "op",
  ...(opOf(access)?.widths.length === 1 || access.op === "tma" ? [] : ["vector"]),
  ...placingKeys(access),
  "name",
];

/** @type {(draft: Data) => string[]} The fields outside the accesses that count. */
export const ownKeys = (draft) => [
  ...["title", "let", "gpu", "dtype", "rows", "cols", "form", "layout", ...STORAGE, ...swizzleKeys(draft)],
  ...(draft.layout ? ["unit"] : []),
  ...(draft.gpu === "toy" ? TOY : []),
];

/** @type {(fields: Data, keys: string[], usual?: Data) => Data} Leaves out the blank and the usual. */
const given = (fields, keys, usual = {}) =>
  Object.fromEntries(
    keys
      .filter((key) => ![undefined, "", usual[key]].includes(fields[key]))
      .map((key) => [key, PROSE.includes(key) || key === "name" ? fields[key] : numeric(fields[key])]),
  );

/** @type {(access: Data) => Data} */
function accessData(access) {
  const data = given(access, accessKeys(access), { op: "load", unit: "elements" });
  if (access.op === "tma") return data;
  if ("threads" in data) data.threads = listOf(`${data.threads}`.replaceAll("×", "x"));
  if (`${data.for ?? ""}`.trim()) data.for = loopsOf(data.for);
  // A blank formula is 0, as its placeholder says. Left out, it would mean another way of placing the lanes.
  const blank = (/** @type {string} */ key) => !`${data[key] ?? ""}`.trim();
  if (access.placing === "formula") return blank("row") && blank("col") ? { ...data, row: 0 } : data;
  if (["offset", "index"].includes(access.placing))
    return blank(access.placing) ? { ...data, [access.placing]: 0 } : data;
  if (["matrix", "fragment", "copy"].includes(access.placing)) return data;
  if (access.placing !== "offsets") return { pattern: access.placing, ...data };
  return { ...data, offsets: (`${access.offsets}`.match(/[^\s,，[\]]+/g) ?? []).map(numeric) };
}

/** @type {(draft: Data) => Data} The example that the fields state. */
export function dataOf(draft) {
  const { form, gpu } = draft;
  const numbers = { ...given(draft, swizzleKeys(draft)), ...(`${form}`.endsWith("bytes") && { unit: "bytes" }) };
  if (form === "bases") Object.assign(numbers, { bases: [listOf(draft.bases)].flat() });
  // A blank field stays, so that a form with no other key is not taken for no swizzle.
  const swizzle = FORMS.has(form) ? { [swizzleKeys(draft)[0]]: "", ...numbers } : form;
  return {
    ...given(draft, PROSE),
    ...(gpu === "toy" ? { gpu: given(draft, TOY) } : given(draft, ["gpu"], { gpu: model.usual_gpu })),
    ...given(draft, ["let"]),
    dtype: draft.dtype,
    shape: [draft.rows, draft.cols].map(numeric),
    ...given(draft, STORAGE, { major: "row" }),
    ...given(draft, draft.layout ? ["layout", "unit"] : []),
    ...(form !== "none" && { swizzle }),
    accesses: draft.accesses.map(accessData),
  };
}

/** @type {(data: Data, keys: string[]) => Data} A field holds one value, or a text by language, or the names of `let`. */
function taken(data, keys) {
  const isText = (/** @type {unknown} */ value) =>
    isMapping(value) && Object.values(value).every((each) => ["string", "number"].includes(typeof each));
  const fits = (/** @type {string} */ key) =>
    typeof data[key] !== "object" || ([...PROSE, "name", "let"].includes(key) && isText(data[key]));
  return Object.fromEntries(keys.map((key) => [key, (fits(key) ? data[key] : "") ?? ""]));
}

/** @type {(data: unknown) => Data} */
export function accessFields(data) {
  /** @type {Data} */
  const stated = { op: "load", unit: "elements", ...(isMapping(data) ? data : {}) };
  const [lanes, offsets] = [joined(stated.lanes, "x"), joined(stated.offsets, ", ")];
  const lists = { lanes, offsets, threads: joined(stated.threads, ", "), for: loopsText(stated.for) };
  const way = ["offset", "index"].find((key) => key in stated) ?? placing(stated);
  const menus = taken({ ...stated, placing: way }, ["op", "placing"]);
  return { ...menus, ...taken({ ...stated, ...lists }, accessKeys(menus)) };
}

/** @type {(data: Data) => Data} As much of any data as the fields can hold. */
export function fieldsOf(data) {
  // A layout has one field, whichever key it was pasted under.
  if (isPasted(data.swizzle) && !data.layout) return fieldsOf({ ...data, layout: data.swizzle, swizzle: "none" });
  const { gpu = model.usual_gpu, shape, swizzle = "none", major = "row", accesses = model.usual_accesses } = data;
  const stated =
    isMapping(swizzle) &&
    ["triton", "formula", "offset", "bases"].find((form) => swizzleKeys({ form }).some((key) => key in swizzle));
  const onBytes = stated === "offset" ? "offset-bytes" : (stated ?? "bytes");
  const form = isMapping(swizzle) ? (swizzle.unit === "bytes" ? onBytes : (stated ?? "elements")) : swizzle;
  const menus = { gpu: isMapping(gpu) ? "toy" : gpu, form, major, layout: data.layout, unit: data.unit };
  const [rows, cols] = Array.isArray(shape) ? shape : [];
  const parts = [gpu, swizzle].filter(isMapping);
  return {
    ...taken(Object.assign({}, ...parts, data, menus, { rows, cols, bases: joined(swizzle?.bases, ", ") }), [
      ...PROSE,
      ...ownKeys(menus),
    ]),
    accesses: (Array.isArray(accesses) ? accesses : []).slice(0, model.limits.accesses).map(accessFields),
  };
}

/** @type {(ours: any, theirs: any) => boolean} It goes no deeper than our side, however theirs is nested. */
function same(ours, theirs) {
  if (!theirs || typeof theirs !== "object") return typeof ours !== "object" && `${ours}` === `${theirs}`;
  const keys = typeof ours === "object" && Array.isArray(ours) === Array.isArray(theirs) && Object.keys(ours);
  return keys && keys.length === Object.keys(theirs).length && keys.every((key) => same(ours[key], theirs[key]));
}

/** @type {(data: unknown) => Data | null} Null for data with a mistake that no field could show. */
export function draftOf(data) {
  const example = unlessRefused(() => readExample(data));
  if (example) {
    const hidesMistake = (/** @type {Data} */ access) =>
      access.vector &&
      !accessKeys(access).includes("vector") &&
      !unlessRefused(() => lowerAccess(access, example));
    const { dtype, rows, cols, major, start } = example.tile;
    const stated = example.pasted && { dtype, shape: [rows, cols], major, ...(start && { start }) };
    return example.keys.accesses.some(hidesMistake) ? null : fieldsOf({ ...stated, ...toData(example) });
  }
  if (!isMapping(data) || PROSE.slice(1).some((key) => key in data)) return null;
  const draft = fieldsOf(data);
  return draft.accesses.length && same(dataOf(draft), { accesses: model.usual_accesses, ...data }) ? draft : null;
}

/** @type {() => Data} */
export const usualDraft = () => fieldsOf(USUAL);

/** @type {(data: Data) => Data} In the one spelling, if it can be read. */
export const tidied = (data) => unlessRefused(() => toData(readExample(data))) ?? data;

/** @type {(draft: Data) => string} */
export const hashOf = (draft) => ("typed" in draft ? textHash(draft.typed) : toHash(tidied(dataOf(draft))));
