// The search for a cure: the best CuTe triple, and the least padding.
/** @import {Example, Instructions, Layout, Progress, Tile, Triple, Xor} from "./types.js" */
import { baselineOf } from "./analysis.js";
import { div, IDLE, log2 } from "./basics.js";
import { serve } from "./cost.js";
import { place } from "./layout.js";
import { address, checkTile, misalignment, padded, storedAt } from "./tile.js";
import { IDENTITY, swizzler, xorOf } from "./xor.js";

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

/** One access, reduced so that a candidate is cheap to price. @param {Layout} plain @param {Instructions} instructions */
function workload({ tile: { size, start }, offsets }, { lanes, access: { rule } }) {
  const [skew, wordBits] = rule.width < rule.word ? [start % rule.word, rule.word / size - 1] : [0, 0];
  /** @type {Map<string, {row: Int32Array<ArrayBuffer>, weight: number}>} */
  const distinct = new Map();
  const row = new Int32Array(rule.lanes);
  let kept = { row, weight: 0 };
  for (let at = 0; at < lanes.length; at += rule.lanes) {
    let origin = skew ? 0 : IDLE;
    let same = at > 0; // as the instruction before, which in a sweep most are
    for (let lane = 0; lane < rule.lanes; lane++) {
      const index = lanes[at + lane];
      if (origin === IDLE && index !== IDLE) origin = offsets[index];
      row[lane] = index === IDLE ? IDLE : offsets[index] ^ origin;
      same &&= row[lane] === kept.row[lane];
    }
    if (!same) {
      const key = row.join();
      kept = distinct.get(key) ?? { row: row.slice(), weight: 0 };
      distinct.set(key, kept);
    }
    kept.weight++;
  }
  const bytes = new Int32Array(rule.lanes);
  /** @type {(xor: Xor, what: "wavefronts" | "ideal") => number} */
  function price(xor, what) {
    const move = swizzler(xor);
    let sum = 0;
    for (const { row, weight } of distinct.values()) {
      for (let lane = 0; lane < row.length; lane++)
        bytes[lane] = row[lane] === IDLE ? IDLE : move(row[lane]) * size + skew;
      sum += weight * serve(bytes, rule)[what];
    }
    return sum;
  }
  /** @type {Record<string, number>} */
  const totals = {};
  /** @type {(xor: Xor) => number} On the understanding that the swizzle keeps the vectors whole. */
  function total(xor) {
    // While words move whole, only what lands in the bank bits can change the cost.
    const counted = !skew && !(xor.read & wordBits) ? (rule.line - rule.unit) / size : -1;
    let key = `${counted}`;
    for (const [shift, mask] of xor.terms) {
      const landing = (shift < 0 ? mask << -shift : mask >> shift) & counted;
      if (landing) key += ` ${shift} ${landing}`;
    }
    totals[key] ??= price(xor, "wavefronts");
    return totals[key];
  }
  return { total, ideal: price(xorOf(IDENTITY), "ideal") };
}

/** @type {(tile: Tile, instructions: Instructions, at: number, offsetOf: (index: number) => number) => boolean} */
function keepsVector(tile, { lanes, access: { vector } }, at, offsetOf) {
  if (vector === 1 || lanes[at] === IDLE) return true;
  const first = offsetOf(lanes[at]);
  for (let n = 1; n < vector; n++) if (offsetOf(lanes[at] + n) !== first + n) return false;
  return !misalignment(tile, first, vector);
}

/** @type {(plain: Layout, accesses: Instructions[], xor: Xor) => boolean} */
function allows({ tile, offsets }, accesses, xor) {
  const move = swizzler(xor);
  const offsetOf = (/** @type {number} */ index) => move(offsets[index]);
  for (const each of accesses) {
    for (let at = 0; each.access.vector > 1 && at < each.lanes.length; at++)
      if (!keepsVector(tile, each, at, offsetOf)) return false;
  }
  return (
    tile.storage % 2 ** (log2(xor.changed) + 1) === 0 || offsets.every((offset) => move(offset) < tile.storage)
  );
}

/** @type {(tile: Tile, accesses: Instructions[], progress?: Progress) => Triple | null} Null where plain is best. */
export function bestTriple(tile, accesses, progress) {
  const [plain, still] = [place(tile), xorOf(IDENTITY)];
  const workloads = accesses.map((instructions) => workload(plain, instructions));
  const total = (/** @type {Xor} */ xor) => workloads.reduce((sum, each) => sum + each.total(xor), 0);
  const ideal = workloads.reduce((sum, each) => sum + each.ideal, 0);
  let winner = null;
  let least = allows(plain, accesses, still) ? total(still) : Infinity;
  const triples = [...candidates(plain.storage)];
  workloads.sort((a, b) => a.ideal - a.total(still) - (b.ideal - b.total(still)));
  for (const [done, triple] of triples.entries()) {
    if (least === ideal) break;
    progress?.(done, triples.length);
    const xor = xorOf(triple);
    let spare = least - ideal;
    for (const each of workloads) if (spare > 0) spare -= each.total(xor) - each.ideal;
    if (spare > 0 && allows(plain, accesses, xor)) [winner, least] = [triple, total(xor)];
  }
  return winner;
}

/** @type {(tile: Tile, instructions: Instructions, most: number) => boolean} Looks at `most` instructions. */
function isFree(tile, instructions, most) {
  const [{ lanes }, { rule }] = [instructions, instructions.access];
  const [bytes, offsetOf] = [new Int32Array(rule.lanes), (/** @type {number} */ index) => storedAt(tile, index)];
  for (let first = 0; first < Math.min(lanes.length, most * rule.lanes); first += rule.lanes) {
    for (let at = first; at < first + rule.lanes; at++) {
      if (!keepsVector(tile, instructions, at, offsetOf)) return false;
      bytes[at - first] = lanes[at] === IDLE ? IDLE : address(tile, offsetOf(lanes[at]));
    }
    if (serve(bytes, rule).way > 1) return false;
  }
  return true;
}

/** @type {(tile: Tile, accesses: Instructions[]) => number | null} */
function leastPadding(tile, accesses) {
  const enough = Math.max(...accesses.map(({ access: { rule } }) => rule.line + rule.word));
  for (let padding = 0; padding <= div(enough, tile.size); padding++) {
    const free = (/** @type {number} */ most) =>
      accesses.every((each) => isFree(padded(tile, padding), each, most));
    if (free(1) && free(Infinity)) return padding; // most paddings fail at some access's first instruction
  }
  return null;
}

/** Each cure alone, on the unpadded tile. @param {Example} example @param {Progress} [progress] */
export function solve(example, progress) {
  checkTile(example.tile);
  const [{ list }, bare] = [baselineOf(example), padded(example.tile, 0)];
  return { triple: bestTriple(bare, list, progress), padding: leastPadding(bare, list) };
}
