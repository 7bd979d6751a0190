// Trying every CuTe triple.
/** @import {Progress, Tile, Triple} from "../types.js" */
/** @import {Search} from "./pricing.js" */
import { log2 } from "../basics.js";
import { IDENTITY, xorOf } from "../xor.js";

/** @type {(storage: number) => Generator<Triple>} Every triple worth trying, simplest first. */
function* candidates(storage) {
  const reach = log2(storage - 1) + 1;
  for (let bits = 1; 2 * bits <= reach; bits++) {
    for (const sign of [1, -1]) {
      for (let base = 0; base + 2 * bits <= reach; base++) {
        for (let distance = bits; base + distance + bits <= reach; distance++)
          yield { bits, base, shift: sign * distance };
      }
    }
  }
}

/** @type {(tile: Tile, line: number) => Triple[]} Those that change only an element's place in a line of the banks. */
export const intoBanks = ({ storage, size }, line) =>
  [...candidates(storage)].filter(({ bits, base, shift }) => shift > 0 && 2 ** (base + bits) <= line / size);

/** @type {(search: Search, among?: Triple[], progress?: Progress) => Triple | null} Null where none beats the tile. */
export function bestTriple(search, among, progress) {
  const [still, triples] = [xorOf(IDENTITY), among ?? [...candidates(search.tile.storage)]];
  let winner = null;
  let least = search.allows(still) ? search.total(still) : Infinity;
  for (const [done, triple] of triples.entries()) {
    if (least === search.ideal) break;
    progress?.(done, triples.length);
    const xor = xorOf(triple);
    if (search.beats(xor, least) && search.allows(xor)) [winner, least] = [triple, search.total(xor)];
  }
  return winner;
}
