// The warp-wide instructions that an access stands for.
/** @import {Access, Data, Instructions, Layout, Tile} from "./types.js" */
import { div, IDLE, range } from "./basics.js";
import { evaluate } from "./expression.js";
import { Problem, under } from "./problems.js";
import { bytesOf, indexAt } from "./tile.js";

/** @type {(tile: Tile, access: Access, layout?: Layout) => Instructions} Only `index` needs the layout. */
export function expand(tile, access, layout) {
  const [{ guard, steps }, size] = [access, access.rule.lanes];
  if (access.op.kind === "tma")
    return { access, lanes: new Int32Array(size).fill(IDLE), slots: new Int32Array(1) };
  const tids = range(access.threads).filter((tid) => tid % size < (access.op.lanes ?? size));
  const [stride, batch] = [access.warps * size, div(1 << 14, tids.length)]; // so that memory stays flat
  const lanes = new Int32Array(steps * stride).fill(IDLE);
  for (let first = 0; first < steps; first += batch) {
    const values = variables(tids, size, first, Math.min(batch, steps - first));
    let inner = steps;
    for (const { name, start, stride, count } of access.loops) {
      inner /= count;
      values[name] = values.step.map((step) => start + (div(step, inner) % count) * stride);
    }
    const active = guard !== null && under("when", () => evaluate(guard, values));
    for (const name in values) if (active) values[name] = values[name].filter((_, at) => active[at]);
    const found = indices(tile, access, values, layout);
    // Where every thread of whole warps takes part, the lanes lie in order.
    if (found.length === Math.min(batch, steps - first) * stride) lanes.set(found, first * stride);
    else for (let at = 0; at < found.length; at++) lanes[values.step[at] * stride + values.tid[at]] = found[at];
  }
  const slots = new Int32Array(steps * access.warps);
  let issued = 0;
  for (let at = 0; at < lanes.length; at += size) {
    let idle = 0;
    while (idle < size && lanes[at + idle] === IDLE) idle++;
    if (idle === size) continue;
    if (size * issued < at) lanes.copyWithin(size * issued, at, at + size);
    slots[issued++] = at / size;
  }
  if (!issued) throw new Problem("all-idle", {}, access.index.offsets ? "offsets" : "when");
  return { access, lanes: lanes.subarray(0, size * issued), slots: slots.subarray(0, issued) };
}

/** @type {(index: number, vector: number) => (first: number) => boolean} Whether a lane that begins at `first` takes it. */
export const takes = (index, vector) => (first) => first !== IDLE && first <= index && index < first + vector;

/** @type {(tids: number[], size: number, first: number, steps: number) => Record<string, Int32Array>} */
function variables(tids, size, first, steps) {
  function repeated(/** @type {(tid: number) => number} */ value) {
    const all = new Int32Array(steps * tids.length);
    all.set(tids.map(value));
    for (let filled = tids.length; filled < all.length; filled *= 2) all.copyWithin(filled, 0, filled);
    return all;
  }
  const step = new Int32Array(steps * tids.length);
  for (let n = 0; n < steps; n++) step.fill(first + n, n * tids.length, (n + 1) * tids.length);
  return {
    lane: repeated((tid) => tid % size),
    step,
    tid: repeated(Number),
    warp: repeated((tid) => div(tid, size)),
  };
}

/** @type {(tile: Tile, access: Access, values: Record<string, Int32Array>, layout?: Layout) => Int32Array} */
function indices(tile, { index, vector, warps, loops, stated }, values, layout) {
  const names = [warps > 1 ? "tid" : "lane", ...(loops.length ? loops.map(({ name }) => name) : ["step"])];
  const keys = Object.keys(index);
  const [found, xs] = keys.map((key) => under(key, () => evaluate(index[key], values)));
  const facts = (/** @type {number} */ at) => ({
    where: names.map((name) => `${name} = ${values[name][at]}`).join(", "),
    vector,
    tile: tile.name,
  });
  if (layout && "index" in index)
    return under("index", () => keptAt(layout, found, vector, "unit" in stated, facts));
  const [high, wide] = tile.major === "row" ? [1, vector] : [vector, 1];
  for (let at = 0; at < found.length; at++) {
    const offset = found[at];
    const y = xs ? offset : div(offset, tile.cols);
    const x = xs ? xs[at] : offset % tile.cols;
    found[at] = indexAt(tile, y, x);
    if (xs) {
      const key = y < 0 || y + high > tile.rows ? "row" : x < 0 || x + wide > tile.cols ? "col" : null;
      if (key) throw new Problem("lane-outside", { element: `(${y}, ${x})`, ...facts(at) }, key);
    } else if (offset < 0 || offset >= tile.count || found[at] + vector > tile.count) {
      throw new Problem("offset-outside", { offset, ...facts(at) }, keys[0]);
    }
  }
  return found;
}

/** @type {WeakMap<Layout, Int32Array>} The index of the element at each offset, or IDLE. */
const inverses = new WeakMap();

/** @type {(layout: Layout, places: Int32Array, vector: number, onBytes: boolean, facts: (at: number) => Data) => Int32Array} */
function keptAt(layout, places, vector, onBytes, facts) {
  const { tile, offsets, storage } = layout;
  const [kept, size] = [inverses.get(layout) ?? new Int32Array(storage).fill(IDLE), onBytes ? tile.size : 1];
  if (!inverses.has(layout)) for (let at = 0; at < offsets.length; at++) kept[offsets[at]] = at;
  inverses.set(layout, kept);
  return places.map((index, at) => {
    const [offset, last] = [div(index, size), (onBytes ? bytesOf(tile, storage) : storage) - 1];
    if (offset < 0 || offset + vector > storage) throw new Problem("index-outside", { index, last, ...facts(at) });
    if (index % size || kept[offset] === IDLE || kept[offset] + vector > tile.count)
      throw new Problem(index % size ? "index-unaligned" : "index-padding", { index, size, ...facts(at) });
    return kept[offset];
  });
}
