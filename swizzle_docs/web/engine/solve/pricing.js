// Pricing many layouts quickly, for all the accesses to one tile.
/** @import {Instructions, Rule, Tile, Xor} from "../types.js" */
import { div, IDLE, log2, model, range } from "../basics.js";
import { serve } from "../cost.js";
import { address, misalignment, storedOffsets } from "../tile.js";
import { IDENTITY, swizzler, xorOf } from "../xor.js";

/** @typedef {{rule: Rule, vector: number, rows: Int32Array[], weights: number[], starts: number[]}} Demand */
/** @typedef {(index: number) => number} OffsetOf */

/** @type {<T>(items: T[], work: (item: T, at: number) => number) => number} */
export const sum = (items, work) => items.reduce((total, item, at) => total + work(item, at), 0);

/** @type {(tile: Tile, instructions: Instructions) => Demand} */
export function demandOf(tile, { lanes, access: { rule, vector } }) {
  const rows = range(lanes.length / rule.lanes).map((at) =>
    lanes.subarray(at * rule.lanes, (at + 1) * rule.lanes),
  );
  const used = new Uint8Array(vector > 1 ? tile.count : 0);
  const starts = [];
  if (vector > 1) for (const index of lanes) if (index !== IDLE) used[index] = 1;
  for (let index = 0; index < used.length; index++) if (used[index]) starts.push(index);
  return { rule, vector, rows, weights: rows.map(() => 1), starts };
}

/** @type {(demand: Demand, most: number) => Demand} An odd step, since loops come in powers of two. */
export function thinned(demand, most) {
  const step = (div(demand.rows.length - 1, most) + 1) | 1;
  const kept = range(Math.ceil(demand.rows.length / step)).map((n) => n * step);
  return {
    ...demand,
    rows: kept.map((at) => demand.rows[at]),
    weights: kept.map((at) => demand.weights[at] * step),
  };
}

/** @type {(demands: Demand[]) => Demand[]} Enough instructions to rank layouts by. */
export const glance = (demands) => demands.map((each) => thinned(each, model.search.glance));

/** @type {(tile: Tile, demands: Demand[], offsetOf: OffsetOf) => boolean} */
export const areWhole = (tile, demands, offsetOf) =>
  demands.every(({ starts, vector }) =>
    starts.every((index) => {
      const first = offsetOf(index);
      return offsetOf(index + vector - 1) - first === vector - 1 && !misalignment(tile, first, vector);
    }),
  );

/** @type {(tile: Tile, rule: Rule, offsetOf: OffsetOf) => (row: Int32Array) => ReturnType<typeof serve>} */
export function server(tile, rule, offsetOf) {
  const bytes = new Int32Array(rule.lanes);
  return (row) => {
    for (let lane = 0; lane < row.length; lane++)
      bytes[lane] = row[lane] === IDLE ? IDLE : address(tile, offsetOf(row[lane]));
    return serve(bytes, rule);
  };
}

/** @type {(tile: Tile, demands: Demand[], offsetOf: OffsetOf, cap?: number) => number} It stops at the cap. */
export function totalUnder(tile, demands, offsetOf, cap = Infinity) {
  let total = 0;
  for (const { rule, rows, weights } of demands) {
    const served = server(tile, rule, offsetOf);
    for (let at = 0; at < rows.length && total < cap; at++) total += weights[at] * served(rows[at]).wavefronts;
  }
  return total;
}

/** @type {(tile: Tile, rule: Rule) => boolean} Whether the start changes which small elements share a word. */
const isSkewed = ({ start }, { width, word }) => width < word && start % word > 0;

/** @type {(tile: Tile, stored: Int32Array, demand: Demand) => Demand} With stored offsets for lanes. */
function distinct(tile, stored, demand) {
  const [{ huge, exact }, { lanes: size }] = [model.search, demand.rule];
  const probe =
    demand.rows.length * size > huge / 2 && distinct(tile, stored, thinned(demand, (4 * exact) / size));
  if (probe && probe.rows.length * size > exact) return probe;
  /** @type {Map<string, {row: Int32Array, weight: number}>} */
  const found = new Map();
  const [{ rule, rows, weights }, row] = [demand, new Int32Array(demand.rule.lanes)];
  /** @type {{row: Int32Array, weight: number}} */
  let kept = { row, weight: 0 };
  for (const [at, lanes] of rows.entries()) {
    let origin = isSkewed(tile, rule) ? 0 : IDLE;
    let same = at > 0; // as the instruction before, which in a sweep most are
    for (let lane = 0; lane < row.length; lane++) {
      if (origin === IDLE && lanes[lane] !== IDLE) origin = stored[lanes[lane]];
      row[lane] = lanes[lane] === IDLE ? IDLE : stored[lanes[lane]] ^ origin;
      same &&= row[lane] === kept.row[lane];
    }
    if (!same) {
      const key = row.join();
      kept = found.get(key) ?? { row: row.slice(), weight: 0 };
      found.set(key, kept);
    }
    kept.weight += weights[at];
  }
  const all = [...found.values()];
  return { ...demand, rows: all.map((each) => each.row), weights: all.map((each) => each.weight) };
}

/** One access, reduced so that an XOR is cheap to price. @param {Tile} whole @param {Demand} demand */
function workload(whole, demand) {
  const [{ rule, rows, weights }, { size }] = [demand, whole];
  const [start, wordBits] = rule.width < rule.word ? [whole.start % rule.word, rule.word / size - 1] : [0, 0];
  const tile = { ...whole, start };
  /** @type {Record<string, number>} */
  const totals = {};
  /** @type {(xor: Xor) => number} On the understanding that the swizzle keeps the vectors whole. */
  function total(xor) {
    // While words move whole, only what lands in the bank bits can change the cost.
    const counted = !start && !(xor.read & wordBits) ? (rule.line - rule.unit) / size : -1;
    let key = `${counted}`;
    for (const [shift, mask] of xor.terms) {
      const landing = (shift < 0 ? mask << -shift : mask >> shift) & counted;
      if (landing) key += ` ${shift} ${landing}`;
    }
    totals[key] ??= totalUnder(tile, [demand], swizzler(xor));
    return totals[key];
  }
  const served = server(tile, rule, Number);
  return { demand, total, ideal: sum(rows, (row, at) => weights[at] * served(row).ideal) };
}

/** Prices XORs of a tile's stored offsets. Past the budget it goes by a sample, and is no longer `exact`. */
export class Search {
  #neediest;

  /** @param {Tile} tile @param {Demand[]} demands */
  constructor(tile, demands) {
    const stored = storedOffsets(tile);
    const [all, still] = [demands.map((each) => distinct(tile, stored, each)), xorOf(IDENTITY)];
    this.tile = tile;
    this.stored = stored;
    this.demands = demands;
    const weight = demands.some(({ rule }) => isSkewed(tile, rule)) ? model.search.skewed : 1;
    this.exact = weight * sum(all, ({ rows, rule }) => rows.length * rule.lanes) <= model.search.exact;
    const share = div(model.search.sample, weight * all.length * all[0].rule.lanes) || 1;
    this.workloads = all.map((each) => workload(tile, this.exact ? each : thinned(each, share)));
    this.ideal = sum(this.workloads, ({ ideal }) => ideal);
    this.#neediest = this.workloads.toSorted((a, b) => a.ideal - a.total(still) - (b.ideal - b.total(still)));
  }

  /** @param {Xor} xor */
  total(xor) {
    return sum(this.workloads, (each) => each.total(xor));
  }

  /** @param {Xor} xor @param {number} least */
  beats(xor, least) {
    let spare = least - this.ideal;
    for (const each of this.#neediest) if (spare > 0) spare -= each.total(xor) - each.ideal;
    return spare > 0;
  }

  /** Whether it keeps every vector whole and aligned, and every element inside the tile. @param {Xor} xor */
  allows(xor) {
    const [{ tile, stored }, move] = [this, swizzler(xor)];
    for (const { starts, vector } of this.demands) {
      for (const index of starts) {
        const first = move(stored[index]);
        for (let n = 1; n < vector; n++) if (move(stored[index + n]) !== first + n) return false;
        if (misalignment(tile, first, vector)) return false;
      }
    }
    const fills = tile.storage % 2 ** (log2(xor.changed) + 1) === 0;
    return fills || stored.findLastIndex((offset) => move(offset) >= tile.storage) < 0;
  }
}
