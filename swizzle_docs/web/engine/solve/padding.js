// Padding, alone or after an XOR inside each line.
/** @import {Tile} from "../types.js" */
/** @import {Demand, OffsetOf} from "./pricing.js" */
import { div, log2, model, range } from "../basics.js";
import { padded, storedAt } from "../tile.js";
import { areWhole, glance, server, thinned, totalUnder } from "./pricing.js";

/** @typedef {{ofLine: boolean, shift: number, mask: number}} Twist */

/** @type {(tile: Tile) => OffsetOf} */
export const storedIn = (tile) => (index) => storedAt(tile, index);

/** @type {(demands: Demand[], size: (demand: Demand) => number) => number} */
const most = (demands, size) => Math.max(...demands.map(size));

/** @type {(tile: Tile, demands: Demand[]) => number[]} Those that keep every vector whole. */
export function paddings(tile, demands) {
  const [enough, widest] = [
    most(demands, ({ rule }) => rule.line + rule.word),
    most(demands, ({ vector }) => vector),
  ];
  const kept = range(widest + 1).map((padding) => areWhole(tile, demands, storedIn(padded(tile, padding))));
  return range(div(enough, tile.size) + 1).filter((padding) => kept[padding && ((padding - 1) % widest) + 1]);
}

/** @type {(tile: Tile, demands: Demand[], among: number[]) => number[]} Cheapest first, by a sample. */
export function ranked(tile, demands, among) {
  const sample = glance(demands);
  const priced = among.map((padding) => [totalUnder(tile, sample, storedIn(padded(tile, padding))), padding]);
  return priced.sort((a, b) => a[0] - b[0]).map(([, padding]) => padding);
}

/** @type {(tile: Tile, demands: Demand[], among: number[]) => number | null} That alone frees every access. */
export function leastPadding(tile, demands, among) {
  const trials = glance(demands);
  for (const padding of among) {
    const conflicts = (/** @type {Demand} */ { rule }) => {
      const served = server(tile, rule, storedIn(padded(tile, padding)));
      return (/** @type {Int32Array} */ row) => served(row).way > 1;
    };
    if (trials.some((each) => each.rows.some(conflicts(each)))) continue;
    const failing = demands.find((each) => each.rows.some(conflicts(each)));
    if (!failing) return padding;
    trials.push(thinned({ ...failing, rows: failing.rows.filter(conflicts(failing)) }, model.search.glance));
  }
  return null;
}

/** @type {(tile: Tile, twist: Twist) => OffsetOf} */
export const twisted =
  (tile, { ofLine, shift, mask }) =>
  (index) => {
    const along = index % tile.inner;
    const source = ofLine ? div(index, tile.inner) : along;
    return storedAt(tile, index - along + (along ^ ((shift < 0 ? source << -shift : source >> shift) & mask)));
  };

/** @type {(tile: Tile, demands: Demand[]) => Twist | null} Null where the padding alone does as well. */
export function bestTwist(tile, demands) {
  const sample = demands.map((each) => thinned(each, model.search.peek));
  const low = log2(most(sample, ({ rule }) => rule.unit) / tile.size);
  const high = log2(Math.min(most(sample, ({ rule }) => rule.line) / tile.size, tile.panel & -tile.panel));
  let winner = null;
  let least = totalUnder(tile, sample, storedIn(tile));
  for (let bits = 1; bits <= high - low; bits++) {
    for (let target = low; target + bits <= high; target++) {
      for (const ofLine of [false, true]) {
        const size = log2((ofLine ? tile.outer : tile.inner) - 1) + 1;
        for (let source = ofLine ? 0 : target + bits; source + bits <= size; source++) {
          const twist = { ofLine, shift: source - target, mask: ((1 << bits) - 1) << target };
          const total = totalUnder(tile, sample, twisted(tile, twist), least);
          if (total < least) [winner, least] = [twist, total];
        }
      }
    }
  }
  return winner;
}
