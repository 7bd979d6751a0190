// What instructions cost. A phase takes a wavefront for each distinct word in its fullest bank.
/** @import {Cost, Instructions, Layout, Rule, Schedule, Turn} from "./types.js" */
import { div, IDLE, log2 } from "./basics.js";
import { Problem, unlessRefused } from "./problems.js";
import { address, element, misalignment } from "./tile.js";

/** @type {(lanes: Int32Array) => boolean} Does every lane agree with lane ^ 1, or every lane with lane ^ 2? */
export const paired = (lanes) =>
  [1, 2].some((k) => {
    for (let own = 0; own < lanes.length; own++) {
      if (lanes[own] !== lanes[own ^ k] && lanes[own] !== IDLE && lanes[own ^ k] !== IDLE) return false;
    }
    return true;
  });

/** @type {(lanes: Int32Array, rule: Rule) => number[][]} The lanes of each phase. */
export const groupsOf = (lanes, rule) => (rule.merged && paired(lanes) ? rule.merged : rule.groups);

const MOST = 128; // lanes, and banks
const [queues, lengths] = [new Int32Array(MOST * MOST), new Uint8Array(MOST)];

/**
 * An aligned vector shares its banks whole or not at all, so its first word stands for it.
 * @param {Int32Array} bytes Each lane's address. @param {Rule} rule
 * @param {(lane: number, phase: number, wavefront: number) => void} [visit] Empty phases are not counted.
 */
export function serve(bytes, rule, visit) {
  const wordBits = log2(rule.word);
  const groups = groupsOf(bytes, rule);
  let wavefronts = 0;
  let ideal = 0;
  let way = 0;
  for (let phase = 0; phase < groups.length; phase++) {
    const group = groups[phase];
    let depth = 0;
    for (let bank = 0; bank < rule.banks; bank++) lengths[bank] = 0; // quicker than fill, for so few
    for (let n = 0; n < group.length; n++) {
      if (bytes[group[n]] === IDLE) continue;
      const word = bytes[group[n]] >> wordBits;
      const bank = word & (rule.banks - 1);
      let turn = 0;
      while (turn < lengths[bank] && queues[turn * MOST + bank] !== word) turn++;
      if (turn === lengths[bank]) queues[lengths[bank]++ * MOST + bank] = word;
      if (turn >= depth) depth = turn + 1;
      visit?.(group[n], ideal, wavefronts + turn);
    }
    wavefronts += depth;
    if (depth) ideal++;
    if (depth > way) way = depth;
  }
  return { wavefronts, ideal, way };
}

/** @type {(layout: Layout, lanes: Int32Array, number: number, bytes: Int32Array) => Int32Array} Fills `bytes`. */
function addresses({ tile, offsets }, lanes, number, bytes) {
  for (let lane = 0; lane < bytes.length; lane++) {
    const index = lanes[number * bytes.length + lane];
    bytes[lane] = index === IDLE ? IDLE : address(tile, offsets[index]);
  }
  return bytes;
}

/** @type {(layout: Layout, instructions: Instructions) => Cost} Throws for a vector that is not one piece. */
export function cost(layout, instructions) {
  const { lanes, access } = instructions;
  if (access.vector > 1) checkVectors(layout, instructions);
  const [bytes, count] = [new Int32Array(access.rule.lanes), lanes.length / access.rule.lanes];
  const [each, eachIdeal] = [new Uint8Array(count), new Uint8Array(count)];
  let [worst, wasteful, way, total, conflicts] = [0, 0, 0, 0, 0];
  for (let at = 0; at < count; at++) {
    const served = serve(addresses(layout, lanes, at, bytes), access.rule);
    each[at] = served.wavefronts;
    eachIdeal[at] = served.ideal;
    way = Math.max(way, served.way);
    total += each[at];
    conflicts += each[at] - eachIdeal[at];
    if ((each[at] - each[worst] || eachIdeal[at] - eachIdeal[worst]) > 0) worst = at;
    if (each[at] - eachIdeal[at] > each[wasteful] - eachIdeal[wasteful]) wasteful = at;
  }
  const telling = conflicts && each[worst] === eachIdeal[worst] ? wasteful : worst;
  return {
    each,
    eachIdeal,
    worst,
    telling,
    wavefronts: each[worst],
    ideal: eachIdeal[worst],
    way,
    total,
    conflicts,
  };
}

/** @type {(layout: Layout, instructions: Instructions) => Cost | null} */
export const costIfLegal = (layout, instructions) => unlessRefused(() => cost(layout, instructions));

/** @type {(layout: Layout, instructions: Instructions) => void} */
function checkVectors(layout, instructions) {
  const [{ tile, offsets }, { lanes, access }] = [layout, instructions];
  for (let at = 0; at < lanes.length; at++) {
    const index = lanes[at];
    if (index === IDLE) continue;
    let run = 1;
    while (run < access.vector && offsets[index + run] === offsets[index] + run) run++;
    if (run < access.vector || misalignment(tile, offsets[index], access.vector))
      throw badVector(layout, instructions, at, run < access.vector);
  }
}

/** The fact `blame` names the key at fault, where that is not the access.
 * @param {Layout} layout @param {Instructions} instructions @param {number} at @param {boolean} broken */
function badVector({ tile, swizzle, offsets, stored }, { lanes, access: { vector, rule } }, at, broken) {
  const index = lanes[at];
  const [landed, first] = [offsets.subarray(index, index + vector), stored[index]];
  const crosses = stored.subarray(index, index + vector).some((offset, n) => offset !== first + n);
  const astray = crosses || misalignment(tile, first, vector) > 0;
  const where = { lane: at % rule.lanes, instruction: div(at, rule.lanes), element: element(tile, index), vector };
  const spoiler = index % vector ? "" : tile.padding % vector ? "padding" : tile.start % rule.width ? "start" : "";
  let [least, before] = [0, false];
  if (broken && swizzle && "terms" in swizzle && !crosses) {
    const unit = swizzle.onBytes ? rule.width : vector;
    least = (swizzle.read | swizzle.changed) % unit ? log2(unit) : 0;
    before = !least && astray;
  }
  const facts = { ...where, least, crosses, before, blame: astray && !least ? spoiler : "swizzle" };
  if (broken && !before) {
    const code = Math.max(...landed) - Math.min(...landed) === vector - 1 ? "vector-reordered" : "vector-split";
    return new Problem(code, { offsets: landed.join(", "), ...facts });
  }
  const address = tile.start + (before ? first : landed[0]) * tile.size;
  return new Problem("vector-misaligned", { address, width: rule.width, ...facts });
}

/** @type {(layout: Layout, instructions: Instructions, number: number) => Schedule} When each active lane is served. */
export function schedule(layout, { lanes, access: { rule } }, number) {
  const bytes = addresses(layout, lanes, number, new Int32Array(rule.lanes));
  /** @type {Turn[][]} */
  const phases = [];
  const { wavefronts, ideal, way } = serve(bytes, rule, (lane, phase, wavefront) => {
    const [element, address] = [lanes[number * rule.lanes + lane], bytes[lane]];
    phases[phase] ??= [];
    const bank = div(address, rule.word) % rule.banks;
    const turn = { lane, element, address, bank, phase, wavefront, collides: false };
    for (const other of phases[phase])
      if (other.bank === bank && other.wavefront !== wavefront) turn.collides = other.collides = true;
    phases[phase].push(turn);
  });
  const costliest = phases.find((turns) => turns.some((turn) => turn.wavefront - turns[0].wavefront === way - 1));
  return { layout, rule, turns: phases.flat(), costliest: costliest ?? [], wavefronts, ideal };
}
