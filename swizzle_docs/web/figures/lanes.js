// Every lane of one instruction on the cell of the logical tile that it asks for, with one phase lit.
/** @import {Schedule, LaneAccess} from "../fast/types.js" */
/** @import {Box} from "./scene.js" */
import { div, range } from "../common/numbers.js";
import { Scene, textWidth } from "./scene.js";

const [LEFT, TOP, GAP, HEIGHT] = [42, 16, 6, 436];
const [LEAST_HIGH, MOST_HIGH, MOST_WIDE] = [13, 24, 56]; // the least holds a label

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
  const mostBands = Math.max(div(HEIGHT, TOP + GAP + high * 18), 1);
  const ways = [span(usedXs), usedXs.length].flatMap((count) => [8, 16].map((across) => [count, across]));
  const [count, across] = ways.find(([count, across]) => count <= across * mostBands) ?? [
    usedXs.length,
    usedXs.length,
  ];
  const xs = around(usedXs, Math.ceil(count / across) * across, cols);
  const bands = Math.ceil(xs.length / across);
  const roomy = Math.min(div(div(HEIGHT, bands) - TOP - GAP, MOST_HIGH), bands > 1 ? 4 : 16);
  return { ys: around(usedYs, Math.max(high, roomy), rows), xs, across: Math.min(across, xs.length), bands };
}

/** @type {(turn: LaneAccess, phase: number, now?: number) => string} */
function colourOf(turn, phase, now) {
  if (turn.wavefront === now) return "accent";
  if (turn.phase !== phase || turn.wavefront < Number(now)) return "shade";
  return turn.collides ? "bad" : "good";
}

/** The tile as a table of cells, each a whole vector where the lanes allow. @param {Schedule} served @param {number} vector */
function cellsOf({ layout: { tile }, rule, laneAccesses }, vector) {
  // A single row is folded at the width of the banks, so that lanes that meet stand in one column.
  const fold = tile.rows === 1 ? Math.max(rule.bankRowBytes / tile.elementBytes, vector) : 0;
  const [inner, upright] = [fold || tile.inner, Boolean(fold) || tile.major === "row"];
  const grain = laneAccesses.every(({ element }) => (element % inner) % vector === 0) ? vector : 1;
  const turned = (/** @type {number[]} */ pair) => (upright ? pair : pair.reverse());
  const [high, wide] = turned([1, grain]);
  return {
    grain,
    counts: turned([Math.ceil(tile.count / inner), Math.ceil(Math.min(inner, tile.count) / grain)]),
    /** @type {(index: number) => number[]} */
    place: (index) => turned([div(index, inner), div(index % inner, grain)]),
    /** @type {(y: number, x: number) => number} */
    first: (y, x) => (upright ? y * inner + x * grain : x * inner + y * grain),
    /** @type {(y: number) => number} */
    rowName: (y) => y * (fold || high),
    /** @type {(x: number) => string} */
    columnName: (x) => `${fold ? "+" : ""}${x * wide}`,
  };
}

/** @type {(scene: Scene, box: Box, name: string, longest: string, mayOverhang: boolean) => void} */
function nameLane(scene, [x, y, wide, high, fill], name, longest, mayOverhang) {
  // All lose their L, or none.
  const cut = [0, 1].find((letters) => textWidth(longest.slice(letters)) < wide);
  const inside = high + 1 >= LEAST_HIGH && cut !== undefined && name.slice(cut);
  const [baseline, toLeft] = [y + high / 2 + 4, x > scene.width - 60];
  if (inside) scene.label(x + wide / 2, baseline, inside, fill === "shade" ? "ink" : "paper");
  else if (mayOverhang)
    scene.label(toLeft ? x - 4 : x + wide + 4, baseline, name, "ink", toLeft ? "end" : "start");
}

/** @type {(need: number, room: number) => number} How many cells apart labels must stand. */
const spacing = (need, room) => 2 ** Math.max(Math.ceil(Math.log2(need / room)), 0);

/** @param {Schedule} served @param {number} vector @param {{phase: number, now?: number, index: number}} look @param {number} width */
export function lanesScene(served, vector, { phase, now, index }, width) {
  const cells = cellsOf(served, vector);
  const laneAccesses = served.laneAccesses.toSorted(
    (a, b) => Number(b.phase === phase) - Number(a.phase === phase),
  );
  const places = laneAccesses.map(({ element }) => cells.place(element));
  const used = [0, 1].map((axis) => [...new Set(places.map((place) => place[axis]))].sort((a, b) => a - b));
  const { ys, xs, across, bands } = arrange(used, cells.counts);
  const wide = Math.min((width - LEFT - 2) / across, MOST_WIDE);
  const high = Math.min(div(div(HEIGHT, bands) - TOP - (bands > 1 ? GAP : 2), ys.length), MOST_HIGH);
  const [band, [pickedY, pickedX]] = [TOP + ys.length * high + GAP, cells.place(index)];
  const scene = new Scene(width, bands * band - 4);
  const corner = (/** @type {number} */ along) => [
    LEFT + (along % across) * wide,
    div(along, across) * band + TOP,
  ];

  const xSpacing = spacing(textWidth(cells.columnName(xs[xs.length - 1])) + 4, wide);
  for (let along = 0; along < xs.length; along += xSpacing)
    scene.label(corner(along)[0] + wide / 2 - 1, corner(along)[1] - 5, cells.columnName(xs[along]));
  for (const [down, y] of ys.entries()) {
    const inRow = laneAccesses.filter((_, at) => places[at][0] === y);
    for (const top of down % spacing(LEAST_HIGH - 1, high) ? [] : range(bands).map((n) => n * band + TOP))
      scene.label(LEFT - 4, top + (down + 0.5) * high + 3, cells.rowName(y), "muted", "end");
    for (const [along, x] of xs.entries()) {
      const [[left, top], first] = [corner(along), cells.first(y, x)];
      if (first >= served.layout.tile.count) continue;
      const [here, isPicked] = [inRow.filter((turn) => turn.element === first), y === pickedY && x === pickedX];
      const fill = here.length ? colourOf(here[0], phase, now) : "cell";
      /** @type {Box} */
      const box = [Math.round(left), top + down * high, Math.floor(wide) - 1, high - 1, fill];
      scene.boxes.push(box);
      scene.spot([left, box[1], wide, high, fill], first);
      if (isPicked) scene.outline([box[0] - 1, box[1] - 1, box[2] + 2, box[3] + 2, "accent"], 2.5);
      const isAlone = high >= LEAST_HIGH && here.length === inRow.length;
      const more = here[1] ? "+" : "";
      if (here[0])
        nameLane(
          scene,
          box,
          `L${here[0].lane}${more}`,
          `L${served.rule.phaseOfLane.length - 1}${more}`,
          isAlone || isPicked,
        );
    }
  }
  const skips = [ys, xs].some((list) => list[list.length - 1] - list[0] >= list.length);
  return { scene, grain: cells.grain > 1 && cells.grain, skips };
}
