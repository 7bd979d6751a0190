// A draft is what the reader typed, field by field, valid or not. A menu only says which fields count, so those
// that it hides keep their text. Beside its fields, a draft may have:
//
//   typed        YAML that was edited last. It rules, and the fields follow it once Python has read it
//   file         the text that last filled the fields, and the example that they then stated
//   link         the JSON of a URL, which may be in any spelling until Python has read it
//   unfinished   edits whose other fields Python must fill in: see edits.js
//   offered      the fields that a menu filled, which go again unless the reader takes them up
//   unexpressed  a swizzle that the chosen form cannot state, which the next form starts from
//   followed     what the fields held before they followed a pasted layout
//   statesUnit   the swizzle says `unit: elements`, which leaves it one reading
//   preset       the number of the preset that it is, or is an edit of
//
// An access may have `origin`: its instruction and its lanes before the menu of instructions was last used.
// It may also have `earlier`: the keys of the layout that its addresses hold, while its `addresses` is "earlier".
/** @import {Data} from "../common/site.js" */
/** @import {Examination} from "../python/answers.js" */
import { jsonHash, textHash, toHash } from "../common/link.js";
import { site } from "../common/site.js";
import { isMapping, listOf, listText, loopsOf, loopsText, numeric } from "./lists.js";

export const TRIPLE = ["bits", "base", "shift"];
export const SWEEPS = ["row", "column", "block", "matrix"];
export const SEARCHES = ["auto", "best"];
const TOY = ["lanes", "banks", "bank_bytes"];
const STORAGE = ["major", "panel", "padding", "start"];
const LAYOUT_KEYS = [...STORAGE, "layout", "unit", "swizzle"];
const LOOP = ["steps", "threads", "for", "when"];
const FIELDLESS = ["description", "group", "order"]; // a file's own, which the form carries and does not show
const PROSE = ["title", ...FIELDLESS];

/** The fields that each form of swizzle brings. */
const FORMS = new Map([
  ["elements", TRIPLE],
  ["bytes", TRIPLE],
  ["triton", ["vec", "per_phase", "max_phase"]],
  ["formula", ["formula"]],
  ["offset", ["offset"]],
  ["offset-bytes", ["offset"]],
  ["bases", ["bases"]],
]);

/** The fields that each way of placing lanes brings. */
const PLACINGS = new Map([
  ["block", ["lanes"]],
  ["formula", ["row", "col", ...LOOP, "addresses"]],
  ["offset", ["offset", ...LOOP, "addresses"]],
  ["index", ["index", "unit", ...LOOP, "addresses"]],
  ["offsets", ["offsets", "addresses"]],
  ["fragment", ["pattern"]],
  ["copy", ["copy"]],
]);

/** @type {(table: Data, name: unknown) => any} A name from a link may be anything, such as `constructor`. */
export const lookUp = (table, name) => (Object.hasOwn(table, `${name}`) ? table[`${name}`] : undefined);

/** @type {(access: Data) => Data | undefined} Its instruction, if that is one of the menu's. */
export const opOf = ({ op = "load" }) => lookUp(site.ops, op);

/** @type {(draft: Data) => string[]} */
export const swizzleFields = ({ form }) => FORMS.get(form) ?? [];

/** @type {(access: Data) => string[]} */
export const placingFields = (access) => (access.op === "tma" ? [] : (PLACINGS.get(access.placing) ?? []));

/** @type {(access: Data) => string[]} The fields of an access that count. */
export function accessFieldNames(access) {
  const statesItsWidth = access.op === "tma" || opOf(access)?.widths.length === 1;
  return ["op", ...(statesItsWidth ? [] : ["vector"]), ...placingFields(access), "name"];
}

/** @type {(draft: Data) => string[]} The fields outside the accesses that count. */
export const tileFieldNames = (draft) => [
  ...["title", "let", "gpu", "dtype", "rows", "cols", "form", "layout"],
  ...STORAGE,
  ...swizzleFields(draft),
  ...(draft.layout ? ["unit"] : []),
  ...(draft.gpu === "toy" ? TOY : []),
];

// From the fields to an example.

/** @type {(fields: Data, names: string[], defaults?: Data) => Data} Leaves out the blank and the default. */
function filledIn(fields, names, defaults = {}) {
  const filled = names.filter((name) => ![undefined, "", defaults[name]].includes(fields[name]));
  const isText = (/** @type {string} */ name) => name === "name" || PROSE.includes(name);
  return Object.fromEntries(filled.map((name) => [name, isText(name) ? fields[name] : numeric(fields[name])]));
}

/** @type {(access: Data) => Data} */
function accessData(access) {
  const data = filledIn(access, accessFieldNames(access), { op: "load", unit: "elements" });
  if (access.op === "tma") return data;
  if (data.addresses === "earlier") data.addresses = access.earlier;
  const isBlank = (/** @type {string} */ key) => !`${data[key] ?? ""}`.trim();
  if (!isBlank("threads")) data.threads = listOf(`${data.threads}`.replaceAll("×", "x"));
  if (!isBlank("for")) data.for = loopsOf(data.for);
  if (/^\d+x\d+$/.test(data.lanes)) data.lanes = data.lanes.split("x").map(numeric);
  // A blank formula is 0, as its placeholder says. Left out, it would mean another way of placing the lanes.
  switch (access.placing) {
    case "formula":
      return isBlank("row") && isBlank("col") ? { ...data, row: 0 } : data;
    case "offset":
    case "index":
      return isBlank(access.placing) ? { ...data, [access.placing]: 0 } : data;
    case "offsets":
      return { ...data, offsets: (`${access.offsets}`.match(/[^\s,，[\]]+/g) ?? []).map(offsetOfLane) };
    case "matrix":
    case "fragment":
    case "copy":
      return data;
    default:
      return { pattern: access.placing, ...data };
  }
}

/** @type {(text: string) => unknown} */
const offsetOfLane = (text) => (text === "null" ? null : numeric(text));

/** @type {(draft: Data) => unknown} */
function swizzleData(draft) {
  const names = FORMS.get(draft.form);
  if (!names) return draft.form;
  if (draft.form === "bases") return { bases: [listOf(draft.bases ?? "")].flat() };
  // A blank field stays, so that a form with no other key is not taken for no swizzle.
  const swizzle = { [names[0]]: "", ...filledIn(draft, names) };
  if (draft.form.endsWith("bytes")) return { ...swizzle, unit: "bytes" };
  return draft.statesUnit && ["elements", "offset"].includes(draft.form)
    ? { ...swizzle, unit: "elements" }
    : swizzle;
}

/** @type {(draft: Data) => Data} The example that the fields state. */
export const dataOf = (draft) => ({
  ...filledIn(draft, PROSE),
  ...(draft.gpu === "toy" ? { gpu: filledIn(draft, TOY) } : filledIn(draft, ["gpu"], { gpu: site.usualGpu })),
  ...filledIn(draft, ["let"]),
  dtype: draft.dtype,
  shape: [numeric(draft.rows), numeric(draft.cols)],
  ...filledIn(draft, STORAGE, { major: "row" }),
  ...filledIn(draft, draft.layout ? ["layout", "unit"] : []),
  ...(draft.form === "none" ? {} : { swizzle: swizzleData(draft) }),
  accesses: draft.accesses.map(accessData),
});

/** @type {(data: Data, access: Data) => "logical" | Data} Or else the keys of the layout that its addresses hold. */
export function addressesOf(data, access) {
  const addresses = access.addresses ?? ("index" in access ? "physical" : "logical");
  if (addresses !== "physical") return addresses;
  const stated = LAYOUT_KEYS.filter((key) => key in data && !SEARCHES.includes(data[key]));
  return stated.length ? Object.fromEntries(stated.map((key) => [key, data[key]])) : { swizzle: "none" };
}

/** @type {(draft: Data) => Data} The example, with the swizzle in its old form until Python has restated it. */
export function linkedData(draft) {
  const restating = draft.unfinished?.find((/** @type {Data} */ edit) => edit.task === "restate");
  return restating ? { ...dataOf(draft), swizzle: restating.before.swizzle } : dataOf(draft);
}

/** @type {(draft: Data) => string} */
export function hashOf(draft) {
  if ("link" in draft) return jsonHash(draft.link);
  return "typed" in draft ? textHash(draft.typed) : toHash(linkedData(draft));
}

// From an example to the fields.

/** @type {(name: string, value: unknown) => boolean} A field holds one value, a text by language, or `let`'s names. */
function fitsField(name, value) {
  if (typeof value !== "object") return true;
  const takesMapping = [...PROSE, "name", "let"].includes(name);
  return takesMapping && isMapping(value) && Object.values(value).every((item) => typeof item !== "object");
}

/** @type {(data: Data, names: string[]) => Data} What does not fit its field is left blank. */
const fieldValues = (data, names) =>
  Object.fromEntries(names.map((name) => [name, fitsField(name, data[name]) ? (data[name] ?? "") : ""]));

/** @type {(access: Data) => unknown} The entry of the menu of placings. */
function placingOf(access) {
  if (access.pattern)
    return typeof access.pattern === "string" && access.pattern.includes(".") ? "fragment" : access.pattern;
  if ("row" in access || "col" in access) return "formula";
  if ("lanes" in access) return "block";
  return ["offset", "index", "offsets", "copy"].find((key) => key in access) ?? "matrix";
}

/** @type {(data: unknown) => Data} */
export function accessFields(data) {
  /** @type {Data} */
  const access = { op: "load", unit: "elements", ...(isMapping(data) ? data : {}) };
  const menus = fieldValues({ op: access.op, placing: placingOf(access) }, ["op", "placing"]);
  const lists = {
    lanes: listText(access.lanes, "x"),
    offsets: listText(access.offsets, ", "),
    threads: listText(access.threads, ", "),
    for: loopsText(access.for),
  };
  const fields = { ...menus, ...fieldValues({ ...access, ...lists }, accessFieldNames(menus)) };
  return isMapping(access.addresses) ? { ...fields, addresses: "earlier", earlier: access.addresses } : fields;
}

/** @type {(swizzle: unknown) => unknown} The entry of the menu of forms. */
function formOf(swizzle) {
  if (!isMapping(swizzle)) return swizzle;
  const onBytes = swizzle.unit === "bytes";
  if ("offset" in swizzle) return onBytes ? "offset-bytes" : "offset";
  const form = ["triton", "formula", "bases"].find((name) => FORMS.get(name)?.some((key) => key in swizzle));
  return form ?? (onBytes ? "bytes" : "elements");
}

/** @type {(data: Data) => Data} As much of any data as the fields can hold. */
export function fieldsOf(data) {
  const { gpu = site.usualGpu, swizzle = "none", major = "row", accesses = site.usualAccesses } = data;
  const [rows, cols] = Array.isArray(data.shape) ? data.shape : [];
  const menus = fieldValues({ gpu: isMapping(gpu) ? "toy" : gpu, form: formOf(swizzle) }, ["gpu", "form"]);
  const values = {
    ...(isMapping(gpu) ? gpu : {}),
    ...(isMapping(swizzle) ? swizzle : {}),
    ...data,
    ...menus,
    major,
    rows,
    cols,
    unit: data.unit, // not the swizzle's, which its form states
    bases: listText(swizzle?.bases, ", "),
  };
  return {
    ...fieldValues(values, [...PROSE, ...tileFieldNames(values)]),
    statesUnit: swizzle?.unit === "elements",
    accesses: (Array.isArray(accesses) ? accesses : []).slice(0, site.limits.accesses).map(accessFields),
  };
}

/** @type {(ours: any, theirs: any) => boolean} Whatever their keys' order. It goes no deeper than our side. */
export function isSame(ours, theirs) {
  const [oursIsNested, theirsIsNested] = [ours, theirs].map((side) => Boolean(side) && typeof side === "object");
  if (!oursIsNested || !theirsIsNested) return oursIsNested === theirsIsNested && `${ours}` === `${theirs}`;
  const keys = Object.keys(ours);
  const isAlike = Array.isArray(ours) === Array.isArray(theirs) && keys.length === Object.keys(theirs).length;
  return isAlike && keys.every((key) => isSame(ours[key], theirs[key]));
}

/** @type {(data: unknown) => Data | null} The fields, if they say all that the data does, mistakes included. */
export function exactFields(data) {
  if (!isMapping(data) || FIELDLESS.some((key) => key in data)) return null;
  const fields = fieldsOf(data);
  const isExact = fields.accesses.length > 0 && isSame(dataOf(fields), { accesses: site.usualAccesses, ...data });
  return isExact ? fields : null;
}

/** @type {(examination: Examination) => Data | null} For a text. Null if it has a mistake that no field can show. */
export function fieldsFromText({ keys, data, errors }) {
  if (!keys) return exactFields(data);
  const fields = fieldsOf(keys);
  const hidesMistake = errors.some(
    ({ path: [, number, key] }) => key === "vector" && !accessFieldNames(fields.accesses[number]).includes(key),
  );
  return hidesMistake ? null : fields;
}

/** @type {() => Data} */
export const usualDraft = () => fieldsOf(site.usualExample);
