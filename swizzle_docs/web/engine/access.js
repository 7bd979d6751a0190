// The warp-wide instructions that an access stands for.
/** @import {Access, Instructions, Tile} from "./types.js" */
import { div, IDLE, log2, range } from "./basics.js";
import { evaluate } from "./expression.js";
import { Problem, under } from "./problems.js";
import { indexAt } from "./tile.js";

/** @type {(tile: Tile, access: Access) => Instructions} */
export function expand(tile, access) {
  const [{ guard, steps }, size] = [access, access.rule.lanes];
  const tids = range(access.threads).filter((tid) => tid % size < (access.op.lanes ?? size));
  const [stride, batch] = [access.warps * size, div(1 << 14, tids.length)]; // so that memory stays flat
  const lanes = new Int32Array(steps * stride).fill(IDLE);
  for (let first = 0; first < steps; first += batch) {
    const [lane, step, tid, warp] = range(4).map(
      () => new Int32Array(Math.min(batch, steps - first) * tids.length),
    );
    for (let at = 0; at < tid.length; at++) {
      tid[at] = tids[at % tids.length];
      step[at] = first + at / tids.length;
      lane[at] = tid[at] & (size - 1);
      warp[at] = tid[at] >> log2(size);
    }
    /** @type {Record<string, Int32Array>} */
    const values = { lane, step, tid, warp };
    const active = guard !== null && under("when", () => evaluate(guard, values));
    for (const name in values) if (active) values[name] = values[name].filter((_, at) => active[at]);
    const found = indices(tile, access, values);
    for (let at = 0; at < found.length; at++) lanes[values.step[at] * stride + values.tid[at]] = found[at];
  }
  let issued = 0;
  for (let at = 0; at < lanes.length; at += size) {
    let idle = 0;
    while (idle < size && lanes[at + idle] === IDLE) idle++;
    if (idle < size) lanes.copyWithin(size * issued++, at, at + size);
  }
  if (!issued) throw new Problem("all-idle", {}, access.index.offsets ? "offsets" : "when");
  return { access, lanes: lanes.subarray(0, size * issued) };
}

/** @type {(tile: Tile, access: Access, values: Record<string, Int32Array>) => Int32Array} */
function indices(tile, { index, vector, warps }, values) {
  const keys = Object.keys(index);
  const [found, xs] = keys.map((key) => under(key, () => evaluate(index[key], values)));
  const facts = (/** @type {number} */ at) => ({
    where: `${warps > 1 ? "tid" : "lane"} = ${values.tid[at]}, step = ${values.step[at]}`,
    vector,
    tile: tile.name,
  });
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
