// The fewest wavefronts that any layout at all can give, since a vector's elements keep their places in it.
/** @import {Tile} from "../types.js" */
/** @import {Demand} from "./pricing.js" */
import { div, IDLE } from "../basics.js";
import { groupsOf, serve } from "../cost.js";
import { sum } from "./pricing.js";

/** @typedef {Record<"excess" | "narrow" | "wide" | "lanes" | "banks", number>} Floor */

/** @type {(tile: Tile, demands: Demand[]) => Floor | null} Null where this argument proves nothing. */
export function floor(tile, demands) {
  const vector = Math.max(...demands.map((each) => each.vector));
  const wide = demands.findIndex((each) => each.vector === vector);
  const [{ width }, pinned] = [demands[wide].rule, new Uint8Array(div(tile.count, vector) + 1)];
  for (const each of demands)
    for (const index of each.vector === vector ? each.starts : [])
      if (index % vector === 0) pinned[index / vector] = 1;
  const found = demands.map(({ rule, rows, weights }, narrow) => {
    const [own, bytes] = [
      { excess: 0, narrow, wide, lanes: 0, banks: div(rule.line, width) },
      new Int32Array(rule.lanes),
    ];
    const places = { ...rule, banks: width / rule.word, merged: null };
    for (const [at, row] of rule.unit < width && width <= rule.line ? rows.entries() : []) {
      for (let lane = 0; lane < row.length; lane++)
        bytes[lane] = row[lane] !== IDLE && pinned[div(row[lane], vector)] ? row[lane] * tile.size : IDLE;
      for (const group of groupsOf(row, rule)) {
        places.groups = [group];
        const depth = serve(bytes, places).way;
        own.excess += weights[at] * div(Math.max(depth - 1, 0), own.banks);
        own.lanes = Math.max(own.lanes, depth);
      }
    }
    return own;
  });
  const excess = sum(found, (each) => each.excess);
  return excess ? { ...found.reduce((a, b) => (b.excess > a.excess ? b : a)), excess } : null;
}
