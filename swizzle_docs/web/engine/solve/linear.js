// Any XOR layout, built by choosing which offsets to hide above the bank bits.
/** @import {Xor} from "../types.js" */
/** @import {Search} from "./pricing.js" */
import { div, IDLE, log2, model, range } from "../basics.js";
import { groupsOf } from "../cost.js";
import { inverse, reduced } from "../gf2.js";
import { fromBases, swizzler } from "../xor.js";
import { thinned } from "./pricing.js";

/** @typedef {{low: number, line: number, values: number[], weights: number[]}} Group */

const TOP = 20;

/** @type {(search: Search, enough: number) => Xor | null} The cheapest found, and then the one with the fewest terms. */
export function bestXor(search, enough) {
  const [{ storage }, groups] = [search.tile, differences(search)];
  const [size, changing, unit] = [
    log2(storage - 1) + 1,
    log2(storage & -storage),
    Math.max(...groups.map(({ low }) => low)),
  ];
  const lift = changing >= unit && lifted(search, groups, size, unit);
  let winner = null;
  let least = Infinity; // the total, with the number of terms as a fraction
  for (const first of lift ? [null, lift] : [null]) {
    const move = swizzler(fromBases(first ?? []));
    const moved = groups.map((group) => ({ ...group, values: group.values.map((value) => move(value)) }));
    let gained = 0;
    for (const [attempt, hidden] of choices(moved, size, unit, changing)) {
      const own = fromBases(inverse(hidden));
      const xor = first ? fromBases(first.map((base) => swizzler(own)(base))) : own;
      const rank = search.total(xor) + xor.terms.length / 64;
      if (rank < least && search.allows(xor)) [winner, least, gained] = [xor, rank, attempt];
      const isShort = (least % 1) * 64 <= 2 || attempt >= model.search.polish;
      if (Math.floor(least) <= Math.max(enough, search.ideal) && isShort) return winner;
      if (attempt - gained >= model.search.patience) break;
    }
  }
  return winner;
}

/** @type {(search: Search) => Group[]} */
function differences({ tile, workloads }) {
  /** @type {Map<number, Map<number, number>>} */
  const found = new Map();
  for (const { demand } of workloads) {
    const { rule, rows, weights } = thinned(demand, model.search.glance);
    const [low, line] = [rule.unit, rule.line].map((bytes) => log2(bytes / tile.size));
    const summed = found.get(low * 64 + line) ?? new Map();
    found.set(low * 64 + line, summed);
    for (const [at, row] of rows.entries()) {
      for (const group of groupsOf(row, rule)) {
        const units = [...new Set(group.flatMap((lane) => (row[lane] === IDLE ? [] : (row[lane] >> low) << low)))];
        const share = div(64, units.length) * weights[at];
        for (let a = 1; a < units.length; a++)
          for (let b = 0; b < a; b++)
            summed.set(units[a] ^ units[b], (summed.get(units[a] ^ units[b]) ?? 0) + share);
      }
    }
  }
  return [...found].map(([key, summed]) => {
    const kept = [...summed]
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .slice(0, div(model.search.differences, found.size));
    return {
      low: key >> 6,
      line: key & 63,
      values: kept.map(([value]) => value),
      weights: kept.map(([, weight]) => weight),
    };
  });
}

/** @type {(values: number[], basis: number[]) => number[]} Adds them to a basis that is kept by highest bit. */
function spanned(values, basis) {
  for (const value of values) {
    const rest = reduced(value, basis);
    if (rest) basis[log2(rest)] = rest;
  }
  return basis;
}

/** @type {(search: Search, groups: Group[], size: number, unit: number) => number[] | false} */
function lifted({ demands, stored }, groups, size, unit) {
  const [low, inside] = [Math.min(...groups.map((group) => group.low)), (1 << unit) - 1];
  let starts = demands.flatMap((each) =>
    each.vector > 1 << low ? each.starts.map((at) => stored[at] & ~inside) : [],
  );
  if (!starts.length) return false;
  /** @type {number[]} */
  const fixed = [];
  for (starts = starts.filter(Boolean); starts.length; starts = starts.filter(Boolean)) {
    const top = starts.reduce((a, b) => Math.max(a, b));
    fixed[log2(top)] = top;
    starts = starts.map((start) => Math.min(start, start ^ top));
  }
  const basis = spanned(
    groups.flatMap((group) => (group.low === low ? group.values : [])),
    [...fixed],
  );
  const free = range(size).filter((bit) => bit >= unit && basis[bit] && !fixed[bit]);
  const targets = range(unit - low, low).filter((bit) => !basis[bit]);
  const tagged = range(size).map((bit) => {
    const target = targets[free.indexOf(bit)];
    return bit < unit ? 0 : target === undefined ? basis[bit] & ~inside : basis[bit] ^ (1 << target);
  });
  const bases = range(size).map((bit) => (1 << bit) ^ (bit < unit ? 0 : reduced(1 << bit, tagged) & inside));
  return free.length > 0 && targets.length > 0 && bases;
}

/** @type {(values: Int32Array, by: number) => void} */
function reduce(values, by) {
  for (let at = 0; at < values.length; at++) values[at] = Math.min(values[at], values[at] ^ by);
}

/** @type {(value: number) => number} */
function ones(value) {
  let count = 0;
  for (let rest = value; rest; rest &= rest - 1) count++;
  return count;
}

/** @type {(groups: Group[], size: number, unit: number, changing: number) => Generator<[number, number[]]>} */
function* choices(groups, size, unit, changing) {
  const lines = groups.map(({ line }) => Math.min(Math.max(line, unit), size));
  const [narrowest, widest] = [Math.min(...lines), Math.max(...lines)];
  const flips = range(1 << Math.max(Math.min(widest, changing) - unit, 0)).map((flip) => flip << unit);
  const highs = range(size - narrowest, narrowest).map((bit) => 1 << bit);
  const pairs = highs.flatMap((b) => highs.filter((a) => a < b && b < 1 << changing).map((a) => a | b));
  const offered = Int32Array.from(
    new Set([...[0, ...highs].flatMap((high) => flips.map((flip) => high ^ flip)), ...pairs]),
  ).sort();
  const order = [...range(size - widest, widest), ...range(widest - narrowest, narrowest).reverse()];
  const [hides, table] = [new Float64Array(offered.length), new Float64Array(1 << size)];
  for (let attempt = 0, seed = 1; attempt < model.search.attempts; attempt++) {
    const [fresh, chosen] = [offered.slice(), range(size).fill(0)];
    const seen = groups.map(({ low, values }) =>
      [offered, Int32Array.from(values)].map((all) => all.map((each) => each >> low)),
    );
    let shifts = 0;
    for (const bit of order) {
      hides.fill(0);
      for (const [number, { line, weights }] of groups.entries())
        if (line <= bit) addHidden(hides, seen[number], weights, table);
      seed = (seed * 48271) % 2147483647;
      let [at, best] = [-1, 0];
      for (let n = 0; n < offered.length; n++) {
        if (!fresh[n] || offered[n] >> changing !== (1 << bit) >> changing || (at >= 0 && hides[n] > hides[at]))
          continue;
        const rank = plainness(offered[n], bit, shifts, attempt && seed);
        if (at < 0 || hides[n] < hides[at] || rank < best) [at, best] = [n, rank];
      }
      chosen[bit] = offered[at];
      shifts |= (offered[at] % (1 << bit)) << (TOP - bit);
      reduce(fresh, fresh[at]);
      for (const [own, values] of seen) for (const each of [values, own]) reduce(each, own[at]);
    }
    yield [attempt, completed(chosen)];
  }
}

/** For each offered offset, the weight of the differences that it would hide. `table` is left as zeros.
 * @type {(hides: Float64Array, seen: Int32Array[], weights: number[], table: Float64Array) => void} */
function addHidden(hides, [own, values], weights, table) {
  for (let n = 0; n < values.length; n++) table[values[n]] += weights[n];
  for (let n = 0; n < own.length; n++) hides[n] += table[own[n]];
  for (let n = 0; n < values.length; n++) table[values[n]] = 0;
}

/** @type {(offset: number, bit: number, shifts: number, seed: number) => number} Lower is plainer. */
function plainness(offset, bit, shifts, seed) {
  const flips = offset ^ (1 << bit);
  const rank = (flips >> bit ? 4096 : 0) + ones(flips & ~(shifts >> (TOP - bit))) * 64 + ones(flips);
  return seed ? (rank >> 6) + ((((offset + 1) * seed) % 8191) % (2 + (seed % 64) * (seed % 3))) : rank;
}

/** @type {(chosen: number[]) => number[]} The other bits take themselves where they can, and else a bit that is left. */
function completed(chosen) {
  const [basis, bits] = [spanned(chosen, []), range(chosen.length)];
  for (const own of [true, false]) {
    for (const bit of bits.filter((each) => !chosen[each])) {
      const free = (own ? [bit] : bits).find((each) => reduced(1 << each, basis));
      if (free === undefined) continue;
      chosen[bit] = 1 << free;
      spanned([1 << free], basis);
    }
  }
  return chosen;
}
