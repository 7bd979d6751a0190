// Every lane of one instruction on the cell of the logical tile that it asks for, with one phase lit.
/** @import {Schedule, Turn} from "../engine/types.js" */
/** @import {Box} from "./scene.js" */
import { div, range } from "../engine/basics.js";
import { columnOf, indexAt, rowOf } from "../engine/tile.js";
import { Scene, textWidth } from "./scene.js";

const [LEFT, TOP, HEIGHT] = [34, 16, 436];
const [LEAST_HIGH, MOST_HIGH] = [13, 24]; // the least holds a label

/** @type {(used: number[], count: number, length: number) => number[]} `count` places round the used ones, or those alone. */
function around(used, count, length) {
  const [least, most] = [used[0], used[used.length - 1]];
  if (most - least >= count) return used;
  const round = least - (least % count);
  const first = Math.max(Math.min(most < round + count ? round : least, length - count), 0);
  return range(Math.min(count, length), first);
}

/** The rows and columns to draw. A few long rows are cut into bands, so that each cell has room for its lane.
 * @param {number[][]} used @param {number[]} lengths */
function arrange([usedYs, usedXs], [rows, cols]) {
  const span = (/** @type {number[]} */ used) => used[used.length - 1] - used[0] + 1;
  const high = span(usedYs) <= 32 ? span(usedYs) : usedYs.length;
  const mostBands = Math.max(div(HEIGHT, TOP + 6 + high * 18), 1);
  const ways = [span(usedXs), usedXs.length].flatMap((count) => [8, 16].map((across) => [count, across]));
  const [count, across] = ways.find(([count, across]) => count <= across * mostBands) ?? [
    usedXs.length,
    usedXs.length,
  ];
  const xs = around(usedXs, Math.ceil(count / across) * across, cols);
  const bands = Math.ceil(xs.length / across);
  const roomy = Math.min(div(div(HEIGHT, bands) - TOP - 6, MOST_HIGH), bands > 1 ? 4 : 16);
  return { ys: around(usedYs, Math.max(high, roomy), rows), xs, across: Math.min(across, xs.length), bands };
}

/** @type {(turn: Turn, phase: number, now?: number) => string} */
function colourOf(turn, phase, now) {
  if (turn.wavefront === now) return "accent";
  if (turn.phase !== phase || turn.wavefront < Number(now)) return "shade";
  return turn.collides ? "bad" : "good";
}

/** @param {Schedule} served @param {number} vector @param {{phase: number, now?: number, index: number}} look @param {number} width */
export function lanesScene({ layout: { tile }, rule, turns }, vector, { phase, now, index }, width) {
  // A single row is folded at the width of the banks, so that lanes that meet stand in one column.
  const fold = tile.rows === 1 ? Math.max(rule.line / tile.size, vector) : 0;
  const point = (/** @type {number} */ at) =>
    fold ? [div(at, fold), at % fold] : [rowOf(tile, at), columnOf(tile, at)];
  const axis = fold || tile.major === "row" ? 1 : 0;
  const grain = turns.every(({ element }) => point(element)[axis] % vector === 0) ? vector : 1;
  const steps = axis ? [1, grain] : [grain, 1];
  const cellOf = (/** @type {number} */ at) => point(at).map((n, side) => div(n, steps[side]));
  const used = [0, 1].map((side) =>
    [...new Set(turns.map(({ element }) => cellOf(element)[side]))].sort((a, b) => a - b),
  );
  const sizes = fold ? [tile.count / fold, Math.min(fold, tile.count)] : [tile.rows, tile.cols];
  const { ys, xs, across, bands } = arrange(
    used,
    sizes.map((size, side) => Math.ceil(size / steps[side])),
  );
  const wide = Math.min((width - LEFT - 2) / across, 56);
  const high = Math.min(div(div(HEIGHT, bands) - TOP - (bands > 1 ? 6 : 2), ys.length), MOST_HIGH);
  const scene = new Scene(width, bands * (TOP + ys.length * high + 6) - 4);

  /** @type {Map<string, Turn[]>} */
  const asking = new Map();
  for (const turn of turns.toSorted((a, b) => Number(b.phase === phase) - Number(a.phase === phase)))
    asking.set(`${cellOf(turn.element)}`, [...(asking.get(`${cellOf(turn.element)}`) ?? []), turn]);
  const every = (/** @type {number} */ need, /** @type {number} */ room) =>
    2 ** Math.max(Math.ceil(Math.log2(need / room)), 0);
  const [yEvery, xEvery] = [
    every(LEAST_HIGH - 1, high),
    every(textWidth(`${fold ? "+" : ""}${xs[xs.length - 1] * steps[1]}`) + 4, wide),
  ];
  for (const [along, x] of xs.entries()) {
    const [left, top] = [LEFT + (along % across) * wide, div(along, across) * (TOP + ys.length * high + 6) + TOP];
    if (along % xEvery === 0) scene.label(left + wide / 2 - 1, top - 5, `${fold ? "+" : ""}${x * steps[1]}`);
    for (const [down, y] of ys.entries()) {
      if (along % across === 0 && down % yEvery === 0)
        scene.label(LEFT - 4, top + (down + 0.5) * high + 3, y * (fold || steps[0]), "muted", "end");
      const first = fold ? y * fold + x * grain : indexAt(tile, y * steps[0], x * steps[1]);
      if (first >= tile.count) continue;
      const [turn, ...more] = asking.get(`${y},${x}`) ?? [];
      const fill = turn ? colourOf(turn, phase, now) : "cell";
      /** @type {Box} */
      const box = [Math.round(left), top + down * high, Math.floor(wide) - 1, high - 1, fill];
      scene.boxes.push(box);
      scene.spot([box[0], box[1], wide - 2, high - 3, fill], first);
      const isPicked = `${cellOf(index)}` === `${y},${x}`;
      if (isPicked) scene.outline([box[0] - 1, box[1] - 1, box[2] + 2, box[3] + 2, "accent"], 2.5);
      if (!turn) continue;
      const name = `L${turn.lane}${more.length ? "+" : ""}`;
      const inside = high >= LEAST_HIGH && [name, name.slice(1)].find((text) => textWidth(text) < box[2]);
      const alone = high >= LEAST_HIGH && xs.every((other) => other === x || !asking.has(`${y},${other}`));
      const [baseline, toLeft] = [box[1] + box[3] / 2 + 4, left > width - 50];
      if (inside) scene.label(box[0] + box[2] / 2, baseline, inside, fill === "shade" ? "ink" : "paper");
      else if (alone || isPicked)
        scene.label(toLeft ? left - 4 : left + wide + 3, baseline, name, "ink", toLeft ? "end" : "start");
    }
  }
  const skips = [ys, xs].some((list) => list[list.length - 1] - list[0] >= list.length);
  return { scene, grain: grain > 1 && grain, skips };
}
