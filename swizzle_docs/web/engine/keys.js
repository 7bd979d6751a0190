// Data as it was written, checked against the format's keys and put into one spelling.
/** @import {Data, Text} from "./types.js" */
/** @import {Scope} from "./formulas.js" */
import { model } from "./basics.js";
import * as formulas from "./formulas.js";
import { gpuName } from "./gpus.js";
import { placing } from "./lanes.js";
import { dtype, nearest, operation } from "./names.js";
import { all, Problem, under, unlessRefused } from "./problems.js";
import * as values from "./values.js";

const { squash, isMapping } = values;

/** @type {(name: string) => string[]} */
const keysOf = (name) => Object.keys(model.keys[name]);

/** @type {(key: Data) => [number, number]} */
const bounds = ({ range: [least, most] }) => [least, model.limits[most] ?? most];

/** @type {(data: unknown, name: string, outer?: Scope) => Data} Empty values count as absent, and defaults are left out. */
export function section(data, name, outer = { defined: new Map() }) {
  if (!isMapping(data)) throw new Problem("not-mapping");
  const [keys, known, given] = [model.keys[name], keysOf(name), new Map()];
  for (const [written, value] of Object.entries(data)) {
    const key = known.find((each) => [squash(each), keys[each].alias].includes(squash(written))) ?? written;
    if (given.has(key)) throw new Problem("duplicate-key", {}, key);
    const empty = value === null || value === undefined || (typeof value === "string" && !value.trim());
    if (!empty || !known.includes(key)) given.set(key, value);
  }
  const excused = name === "example" ? excusedBy(given) : [];
  const scope = scopeOf(name, given, outer);
  const read = (/** @type {string} */ key) => {
    const [value, about] = [given.get(key), keys[key]];
    if (!known.includes(key)) throw unknown(key, value, name);
    if (value === undefined) throw new Problem("missing-key");
    if (about.read) return READERS[about.read](value, about, scope);
    return about.range ? values.whole(value, ...bounds(about)) : values.choice(value, about.choices);
  };
  const typed = [...excused, ...given.keys()].map((key) => key.split(":")[0]);
  const wanted = known.filter((key) => given.has(key) || (keys[key].required && !typed.includes(key)));
  wanted.push(...[...given.keys()].filter((key) => !known.includes(key)).sort());
  const found = all(wanted.map((key) => () => ({ key, value: under(key, () => read(key)) })));
  return Object.fromEntries(
    found.flatMap(({ key, value }) => (value === null || value === keys[key].default ? [] : [[key, value]])),
  );
}

/** @type {(swizzle: unknown) => boolean} Whether it is a layout's text, and no name or triple. */
export function isPasted(swizzle) {
  const [text, { pasted, cute, bare, bare_formula }] = [
    typeof swizzle === "string" ? values.word(swizzle) : "",
    model.patterns,
  ];
  const isOurs = [cute, bare].some((each) => text.replaceAll(" ", "").match(each));
  return Boolean(text.match(pasted)) && !isOurs && !`${swizzle}`.trim().match(bare_formula);
}

/** @type {(given: Map<string, any>) => string[]} The required keys that another may state. 8x64xf16 gives `dtype` here. */
function excusedBy(given) {
  const [, shape, type] =
    (typeof given.get("shape") === "string" &&
      values.word(given.get("shape")).match(model.patterns.typed_shape)) ||
    [];
  if (shape) {
    given.set("shape", shape).set("dtype", given.get("dtype") ?? type);
    const [stated, name] = [
      ["shape", type],
      ["dtype", given.get("dtype")],
    ].map(([key, value]) => under(key, () => dtype(values.name(value).toLowerCase())));
    const [bits, own] = [stated, name].map((each) => model.types.bits[each]);
    if (bits !== own) throw new Problem("layout-type", { bits, dtype: name, own }, "shape");
  }
  return given.has("layout") || isPasted(given.get("swizzle")) ? ["dtype", "shape"] : [];
}

/** @type {(name: string, given: Map<string, unknown>, outer: Scope) => Scope} A fault here is thrown by its key's reader. */
function scopeOf(name, given, outer) {
  if (name === "example") return { defined: unlessRefused(() => formulas.resolved(given.get("let"))) };
  const loops = name === "access" ? (given.get("for") ?? {}) : {};
  return isMapping(loops) ? { ...outer, loops: Object.keys(loops) } : { defined: null };
}

/** @type {(key: string, value: unknown, name: string) => Problem} */
function unknown(key, value, name) {
  if (value === null && (name === "text" || key.endsWith(")"))) return new Problem("comma");
  if (key.includes(":")) return new Problem("key-space", { key: values.shown(key.split(":")[0]) });
  const forms = model.swizzle_forms;
  const offered = [...new Set((forms.includes(name) ? forms : [name]).flatMap(keysOf))];
  const owner = name === "example" && ["gpu", "access", ...forms].find((each) => keysOf(each).includes(key));
  const home = owner && (owner === "gpu" ? owner : owner === "access" ? "accesses" : "swizzle");
  return new Problem("unknown-key", { nearest: !home && nearest(key, offered), home, keys: offered.join(", ") });
}

/** @type {(value: unknown, single: boolean) => Text | null} */
function text(value, single) {
  const given = Object.entries(isMapping(value) ? section(value, "text") : { en: value });
  const texts = given.map(([language, each]) => [language, values.prose(each, single)]).filter(([, each]) => each);
  return texts.length > 1 ? Object.fromEntries(texts) : (texts[0]?.[1] ?? null);
}

/** @type {(value: unknown, scope: Scope) => unknown} */
function swizzle(value, scope) {
  if (!isMapping(value)) return namedSwizzle(value);
  const given = Object.keys(value).map(squash);
  const forms = model.swizzle_forms.filter((/** @type {string} */ form) =>
    keysOf(form).some(
      (key) => key !== "unit" && (given.includes(squash(key)) || given.includes(model.keys[form][key].alias)),
    ),
  );
  const [form = "cute"] = forms;
  if (forms.length > 1 || (given.includes("unit") && !model.keys[form].unit)) throw new Problem("mixed-swizzle");
  return given.length ? section(value, form, scope) : null;
}

/** @type {(value: unknown) => unknown} */
function namedSwizzle(value) {
  if (Array.isArray(value)) throw new Problem("bare-triple");
  if (isPasted(value)) return values.pasted(value);
  const [typed, modes] = [values.word(value).replaceAll(" ", ""), Object.keys(model.tma.modes)];
  const names = ["none", "tma-none", "auto", "best", ...modes];
  const name = names.find((each) => squash(each) === squash(typed).replace("cutensormapswizzle", "tma"));
  if (name) return name.endsWith("none") ? null : name;
  const numbers = typed.match(model.patterns.cute)?.slice(1);
  const entries = numbers?.map((each, at) => {
    const key = keysOf("cute")[at];
    return [key, values.whole(each, ...bounds(model.keys.cute[key]))];
  });
  if (entries) return Object.fromEntries(entries);
  if (typed.match(model.patterns.bare)) throw new Problem("bare-triple");
  if (typed.includes("^")) throw new Problem("bare-formula");
  const choices = ["none", "auto", "best", "Swizzle<bits, base, shift>", ...modes].join(", ");
  throw new Problem("unknown-swizzle", { value: values.shown(value), nearest: nearest(typed, names), choices });
}

/** @type {(value: unknown, scope: Scope) => Data} */
function access(value, scope) {
  const given = section(value, "access", scope);
  const ways = model.ways.flatMap((/** @type {string[]} */ keys) => keys.find((key) => key in given) ?? []);
  if (ways.length > 1) throw new Problem("mixed-access", { other: ways[0] }, ways[1]);
  const op = operation(given.op);
  const spare = op.kind === "tma" && Object.keys(given).find((key) => key !== "op" && key !== "name");
  if (spare) throw new Problem("tma-keys", {}, spare);
  if (!ways.length && !op.lanes && op.kind !== "tma") throw new Problem("no-pattern");
  if (given.pattern === "block" && !given.lanes) throw new Problem("missing-key", {}, "lanes");
  if (given.lanes) given.pattern ??= "block";
  if (given.lanes && given.pattern !== "block")
    throw new Problem("mixed-access", { other: `pattern: ${given.pattern}` }, "lanes");
  const stray = placing(given) !== "formula" && ["steps", "threads", "when", "for"].find((key) => key in given);
  if (stray) throw new Problem("formula-only", {}, stray);
  if (given.for && given.steps) throw new Problem("steps-and-for", {}, "steps");
  if (given.unit && !given.index) throw new Problem("index-only", {}, "unit");
  return given;
}

/** @type {(value: unknown, scope: Scope) => Data[] | null} */
function accesses(value, scope) {
  const items = isMapping(value) ? [value] : value;
  if (!Array.isArray(items)) throw new Problem("not-list");
  const limit = model.limits.accesses;
  if (items.length > limit) throw new Problem("too-many-accesses", { count: items.length, limit });
  const jobs = items.flatMap((item, at) => (item === null ? [] : [() => under(at, () => access(item, scope))]));
  return jobs.length ? all(jobs) : null;
}

/** @type {Record<string, (value: unknown, key: Data, scope: Scope) => unknown>} */
const READERS = {
  scalar: values.scalar,
  line: (value) => text(value, true),
  prose: (value) => text(value, false),
  power: (value, key) => values.power(value, ...bounds(key)),
  pair: values.pair,
  offsets: values.offsets,
  bases: values.bases,
  axes: values.axes,
  pasted: values.pasted,
  copy: values.copy,
  pattern: (value, key) => values.pattern(value, key.names),
  gpu: (value) => (isMapping(value) ? section(value, "gpu") : gpuName(values.name(value))),
  dtype: (value) => dtype(values.name(value).toLowerCase()),
  op: (value) => operation(values.name(value)).name,
  let(value, _, { defined }) {
    if (!defined) formulas.resolved(value);
    return formulas.readLet(value);
  },
  padding: (value, _, scope) => formulas.size(value, 0, model.limits.elements, scope),
  shape: (value, _, scope) => formulas.shape(value, scope),
  threads: (value, _, scope) => formulas.threads(value, scope),
  loops: (value, _, scope) => formulas.loops(value, scope),
  formula: (value, _, scope) => formulas.ofLanes(value, scope),
  remap: (value, key, scope) => formulas.ofElements(value, key.names, scope),
  swizzle: (value, _, scope) => swizzle(value, scope),
  accesses: (value, _, scope) => accesses(value, scope),
};
