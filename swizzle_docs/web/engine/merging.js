// Narrow loads or stores that a compiler may merge into one vector.
/** @import {Hardware, Instructions, Layout, Run, Tile} from "./types.js" */
import { IDLE } from "./basics.js";
import { placing } from "./lanes.js";
import { misalignment } from "./tile.js";

/** @type {WeakMap<Int32Array, Run[]>} They do not depend on the swizzle, so they are kept while a slider moves. */
const known = new WeakMap();

/** @type {(tile: Tile, gpu: Hardware, accesses: Instructions[]) => Run[]} */
export function runs(tile, gpu, accesses) {
  const found = known.get(accesses[0].lanes) ?? [...search(tile, gpu, accesses)];
  known.set(accesses[0].lanes, found);
  return found;
}

/** @type {(tile: Tile, gpu: Hardware, accesses: Instructions[]) => Generator<Run>} */
function* search(tile, gpu, accesses) {
  /** @type {Record<string, number[]>} */
  const alike = {};
  for (const [number, { access }] of accesses.entries()) {
    const key = `${access.op.kind} ${access.vector} ${access.threads}`;
    if (/formula|offsets/.test(placing(access.stated)) && !access.op.isa)
      alike[key] = [...(alike[key] ?? []), number];
  }
  for (let numbers of Object.values(alike)) {
    const [{ op, vector: narrow }, widest] = [accesses[numbers[0]].access, new Map()];
    for (let vector = 2 * narrow; numbers.length; vector *= 2) {
      const width = vector * tile.size;
      const exists = gpu.rules.some((rule) => rule.kind === op.kind && rule.width === width);
      if (!exists || tile.panel % vector || tile.start % width) break;
      numbers = whole(accesses, numbers, vector, vector / narrow);
      for (const number of numbers) widest.set(number, vector);
    }
    for (const vector of new Set(widest.values()))
      yield { vector, numbers: [...widest.keys()].filter((number) => widest.get(number) === vector) };
  }
}

/** @type {(accesses: Instructions[], numbers: number[], vector: number, parts: number) => number[]} */
function whole(accesses, numbers, vector, parts) {
  const taken = new Map();
  const uses = numbers.map((number) => {
    const { lanes, slots, access } = accesses[number];
    const rows = [];
    for (const [at, slot] of slots.entries()) {
      const row = lanes.subarray(at * access.rule.lanes, (at + 1) * access.rule.lanes);
      const place = Math.max(...row) % vector;
      if (row.some((index) => index !== IDLE && index % vector !== place)) return null;
      rows.push({ place, key: `${slot % access.warps} ${row.map((index) => index & -vector)}` });
    }
    for (const { key, place } of rows) taken.set(key, (taken.get(key) ?? new Set()).add(place));
    return rows;
  });
  return numbers.filter((_, at) => uses[at]?.every(({ key }) => taken.get(key).size === parts));
}

/** @type {(layout: Layout, run: Run, accesses: Instructions[]) => boolean} */
export const splits = ({ tile, offsets }, { vector, numbers }, accesses) =>
  numbers.some((number) =>
    accesses[number].lanes.some((index) => {
      if (index === IDLE) return false;
      const first = offsets[index & -vector];
      return offsets[index] !== first + (index % vector) || misalignment(tile, first, vector);
    }),
  );
