// From the form's example to the fast path's, with no Python.
//
// Numbers and menus are taken as they stand. Text, such as a formula, is never read here: it is looked up among
// the pieces that Python has lowered before, for a preset or for an earlier draft. Anything else is declined.
/** @import {Data} from "../common/site.js" */
/** @import {Access, Analysis, Example, Sweep, Swizzle, Tile, TileKeys} from "../fast/types.js" */
/** @import {Result} from "../python/answers.js" */
import { sum } from "../common/numbers.js";
import { localized, site, translate } from "../common/site.js";
import { analyse } from "../fast/analysis.js";
import { Declined, unlessDeclined } from "../fast/declined.js";
import { tripleSwizzle } from "../fast/layout.js";
import { sweepSteps } from "../fast/sweeps.js";
import { makeTile } from "../fast/tile.js";
import { addressesOf, lookUp, opOf, SEARCHES, SWEEPS } from "./draft.js";

const MAX_WORK = 1 << 18; // elements and lane addresses. More would hold the page up, so Python counts it
const TERMS_A_UNIT = 8; // of a formula, that cost as much as one of those
const MAX_VECTOR = 32;

/** @type {Map<string, any>} */
const pieces = new Map();

/** For each kind of piece, all that its lowered form depends on. Every piece may use the GPU's lanes and `let`. */
const KEYS = {
  example: (/** @type {Data} */ data) => key("example", data, data),
  gpu: (/** @type {Data} */ data) => key("gpu", data),
  size: (/** @type {Data} */ data, /** @type {unknown} */ text) => key("size", data, text),
  pasted: (/** @type {Data} */ { title: _, accesses: __, ...data }) => key("pasted", data, data),
  swizzle: (/** @type {Data} */ data) =>
    key("swizzle", data, data.swizzle, data.swizzle.vec && [data.shape, data.major]),
  formulas: (/** @type {Data} */ data, /** @type {Data} */ { op: _, vector: __, name: ___, ...formulas }) =>
    key("formulas", data, ...withItsLayout(data, formulas)),
  access: (/** @type {Data} */ data, /** @type {Data} */ access) =>
    key("access", data, data.dtype, data.shape, data.major, ...withItsLayout(data, access)),
};

/** @type {(data: Data, access: Data) => unknown[]} Physical addresses depend on the layout that they hold. */
function withItsLayout(data, access) {
  const { addresses: _, ...others } = access;
  const addresses = addressesOf(data, access);
  return addresses === "logical" ? [access] : [others, addresses, data.dtype, data.shape];
}

/** @type {(kind: string, data: Data, ...parts: unknown[]) => string} */
const key = (kind, data, ...parts) => JSON.stringify([kind, data.gpu, data.let, parts]);

/** @type {(data: Data, result: Result) => void} Keeps the pieces of what Python made of the form's example. */
export function remember(data, { example, toyRules }) {
  const { tile, swizzle, plainPadding, accesses } = example;
  const isSearched = SEARCHES.includes(data.swizzle);
  pieces.set(KEYS.example(data), example);
  const rules = toyRules ?? lookUp(site.gpus, data.gpu ?? site.usualGpu)?.rules;
  if (rules) pieces.set(KEYS.gpu(data), { ...example.gpu, rules });
  pieces.set(KEYS.size(data, data.shape[0]), tile.rows);
  pieces.set(KEYS.size(data, data.shape[1]), tile.cols);
  if (!isSearched && data.layout) pieces.set(KEYS.pasted(data), { tile, swizzle, plainPadding });
  if (!isSearched && !data.layout) {
    pieces.set(KEYS.size(data, data.padding), tile.padding);
    if (swizzle?.kind === "formula") pieces.set(KEYS.swizzle(data), swizzle);
  }
  for (const [number, access] of accesses.entries()) {
    const keys = data.accesses[number];
    const { threads, warps, steps, loops, formulas, writtenFor } = access;
    pieces.set(KEYS.access(data, keys), access);
    if (placingOf(keys) === "formula" || placingOf(keys) === "offsets")
      pieces.set(KEYS.formulas(data, keys), { threads, warps, steps, loops, formulas, writtenFor });
  }
}

/** @type {(data: Data) => Analysis | null} The counts of the form's example, if they can be had at once. */
export const quickAnalysis = (data) => unlessDeclined(() => analyseIfSmall(lower(data)));

/** @type {(example: Example) => Analysis} */
function analyseIfSmall(example) {
  const { tile, swizzle, accesses } = example;
  const weight = (/** @type {unknown[][]} */ formulas) => 1 + formulas.flat().length / TERMS_A_UNIT;
  const placing = makeTile(tile).storage * weight(swizzle?.kind === "formula" ? [swizzle.formula] : []);
  const counting = accesses.map(({ steps, warps, rule, formulas }) => {
    return steps * warps * rule.phaseOfLane.length * weight(Object.values(formulas));
  });
  ensure(placing + sum(counting) <= MAX_WORK);
  return analyse(example);
}

/**
 * Gives the value back, and declines if there is none.
 * @template Value
 * @param {Value} value
 */
function ensure(value) {
  if (value === undefined || value === null || value === false) throw new Declined("other");
  return value;
}

/** @type {(value: unknown, least: number, most: number) => number} */
function wholeNumber(value, least, most) {
  ensure(typeof value === "number" && Number.isInteger(value) && value >= least && value <= most);
  return Number(value);
}

/** @type {(text: unknown) => string} A title or a name, as Python would show it. */
function oneLine(text) {
  const line = localized(text).replace(/\s+/g, " ").trim();
  ensure(line.length <= site.limits.title);
  return line;
}

/** @type {(data: Data) => Example} */
function lower(data) {
  const whole = pieces.get(KEYS.example(data));
  if (whole) return whole;
  const fromTable = data.let ? undefined : lookUp(site.gpus, data.gpu ?? site.usualGpu);
  const { rules, ...gpu } = ensure(fromTable ?? pieces.get(KEYS.gpu(data)));
  const layout = data.layout ? ensure(pieces.get(KEYS.pasted(data))) : lowerLayout(data);
  const tile = makeTile(layout.tile);
  const accesses = data.accesses.map(
    (/** @type {Data} */ access) =>
      pieces.get(KEYS.access(data, access)) ?? lowerAccess(data, access, tile, gpu, rules),
  );
  return { title: oneLine(data.title) || tile.name, gpu, ...layout, accesses };
}

/** @type {(data: Data) => {tile: TileKeys, swizzle: Swizzle, plainPadding: number}} */
function lowerLayout(data) {
  const { dtype, major = "row" } = data;
  /** @type {(value: unknown, least: number) => number} */
  const size = (value, least) => {
    const number = typeof value === "number" ? value : pieces.get(KEYS.size(data, value));
    return wholeNumber(number, least, site.limits.elements);
  };
  ensure(major === "row" || major === "column");
  const elementBytes = ensure(lookUp(site.typeBits, dtype)) / 8;
  const rows = size(data.shape[0], 1);
  const cols = size(data.shape[1], 1);
  const padding = size(data.padding ?? 0, 0);
  const start = wholeNumber(data.start ?? 0, 0, site.limits.start);
  const mode = typeof data.swizzle === "string" ? ensure(lookUp(site.tma.modes, data.swizzle)) : undefined;
  const span = mode ? mode.span / elementBytes : Number.POSITIVE_INFINITY; // a TMA mode implies its panels
  const panel = wholeNumber(data.panel ?? Math.min(major === "row" ? cols : rows, span), 1, site.limits.elements);
  if (mode) ensure(panel + padding >= span && start % site.tma.alignment === 0);
  return {
    tile: { dtype, elementBytes, rows, cols, major, panel, padding, start, strides: null },
    swizzle: mode ? tripleSwizzle(mode.triple, true) : lowerSwizzle(data),
    plainPadding: 0,
  };
}

/** @type {(data: Data) => Swizzle} */
function lowerSwizzle(data) {
  const { swizzle } = data;
  const { elements, offset_bits: offsetBits } = site.limits;
  if (swizzle === undefined) return null;
  if (swizzle.bases) {
    ensure(swizzle.bases.length <= offsetBits);
    const bases = swizzle.bases.map((/** @type {unknown} */ base) => wholeNumber(base, 0, elements - 1));
    return { kind: "bases", bases };
  }
  if (swizzle.bits === undefined) return ensure(pieces.get(KEYS.swizzle(data)));
  const bits = wholeNumber(swizzle.bits, 0, offsetBits);
  const base = wholeNumber(swizzle.base, 0, offsetBits);
  const shift = wholeNumber(swizzle.shift, -offsetBits, offsetBits);
  return tripleSwizzle({ bits, base, shift }, swizzle.unit === "bytes");
}

/** @type {(access: Data) => string} How it places its lanes, as the catalogue's section `access` names the ways. */
function placingOf(access) {
  if (["row", "col", "offset", "index"].some((name) => name in access)) return "formula";
  return access.pattern ?? ["offsets", "copy"].find((name) => name in access) ?? "matrix";
}

/** @type {(data: Data, access: Data, tile: Tile, gpu: Data, rules: Data) => Access} */
function lowerAccess(data, access, tile, gpu, rules) {
  const op = ensure(opOf(access));
  ensure((op.isa ?? gpu.isa) === gpu.isa);
  const statesItsWidth = op.widths.length === 1;
  const narrowest = Math.ceil(tile.elementBytes);
  const chosenWidth =
    "vector" in access ? wholeNumber(access.vector, 1, MAX_VECTOR) * tile.elementBytes : narrowest;
  const width = statesItsWidth ? op.widths[0] : chosenWidth;
  ensure(op.widths.length === 0 || op.widths.includes(width));
  const rule = ensure(rules[`${op.isCounted ? op.kind : "load"} ${width}`]);
  const vector = op.isCounted ? wholeNumber(width / tile.elementBytes, 1, MAX_VECTOR) : 1;
  const addressLanes = op.addressLanes ?? gpu.lanes;

  const placing = placingOf(access);
  ensure(SWEEPS.includes(placing) || placing === "formula" || placing === "offsets");
  const narrowName = oneLine(translate(`access.${placing}`, { op: op.label }));
  const ownName =
    vector > 1 && !statesItsWidth ? translate("access.wide", { name: narrowName, width }) : narrowName;
  const common = { name: oneLine(access.name) || ownName, isCounted: op.isCounted, rule, vector, addressLanes };
  if (!SWEEPS.includes(placing)) return { ...common, ...ensure(pieces.get(KEYS.formulas(data, access))) };

  const oneWarp = {
    ...common,
    threads: gpu.lanes,
    warps: 1,
    steps: 1,
    loops: [],
    formulas: {},
    writtenFor: null,
  };
  if (!op.isCounted) return oneWarp;
  ensure(tile.inner % vector === 0 && (placing !== "matrix" || (op.addressLanes > 0 && !access.pattern)));
  const sweep = sweepOf(placing, access.lanes, addressLanes);
  return { ...oneWarp, sweep, steps: sweepSteps(tile, vector, sweep) };
}

/** @type {(pattern: string, lanes: unknown, count: number) => Sweep} `lanes` is a block's rows and vectors. */
function sweepOf(pattern, lanes, count) {
  if (pattern !== "block") return { pattern, high: Math.min(count, 16), wide: Math.ceil(count / 16) };
  const sizes = Array.isArray(lanes) ? lanes : [];
  const high = wholeNumber(sizes[0], 1, count);
  const wide = wholeNumber(sizes[1], 1, count);
  ensure(high * wide === count);
  return { pattern, high, wide };
}
