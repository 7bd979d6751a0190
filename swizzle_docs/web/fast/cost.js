// What instructions cost. A phase takes a wavefront for each distinct word in its fullest bank.
/** @import {BankRule, Cost, Instructions, LaneAccess, Layout, Schedule} from "./types.js" */
import { div, log2 } from "../common/numbers.js";
import { Declined } from "./declined.js";
import { address, IDLE } from "./tile.js";

const MAX_BANKS = 128; // and lanes

// Scratch space, since a slider's step serves a thousand instructions: the words that wait at each bank.
const queuedWords = new Int32Array(MAX_BANKS * MAX_BANKS);
const queueLengths = new Uint8Array(MAX_BANKS);

/** @type {WeakMap<BankRule, {apart: number[][], merged: number[][]}>} */
const phasesByRule = new WeakMap();

/** @type {(phaseOfLane: number[]) => number[][]} The lanes of each phase. */
function groupLanes(phaseOfLane) {
  /** @type {number[][]} */
  const groups = Array.from({ length: Math.max(...phaseOfLane) + 1 }, () => []);
  for (const [lane, phase] of phaseOfLane.entries()) groups[phase].push(lane);
  return groups;
}

/** @type {(addresses: Int32Array, distance: number) => boolean} Whether each lane agrees with lane ^ distance. */
function readInPairs(addresses, distance) {
  for (let lane = 0; lane < addresses.length; lane++) {
    const partner = addresses[lane ^ distance];
    if (addresses[lane] !== partner && addresses[lane] !== IDLE && partner !== IDLE) return false;
  }
  return true;
}

/** @type {(addresses: Int32Array, rule: BankRule) => number[][]} The lanes of each phase of one instruction. */
function phasesOf(addresses, rule) {
  let phases = phasesByRule.get(rule);
  if (!phases) {
    const halved = rule.phaseOfLane.map((phase) => phase >> 1);
    phases = { apart: groupLanes(rule.phaseOfLane), merged: groupLanes(halved) };
    phasesByRule.set(rule, phases);
  }
  const merges = rule.mergesPhases && (readInPairs(addresses, 1) || readInPairs(addresses, 2));
  return merges ? phases.merged : phases.apart;
}

/**
 * Serves one instruction. An aligned vector shares its banks whole or not at all, so its first word stands for it.
 * @param {Int32Array} addresses Each lane's, in bytes.
 * @param {BankRule} rule
 * @param {(lane: number, phase: number, wavefront: number) => void} [visit] Empty phases are not numbered.
 */
function serve(addresses, rule, visit) {
  const wordBits = log2(rule.bankBytes);
  let wavefronts = 0;
  let ideal = 0;
  let way = 0;
  for (const lanes of phasesOf(addresses, rule)) {
    let depth = 0;
    for (let bank = 0; bank < rule.banks; bank++) queueLengths[bank] = 0; // quicker than fill, for so few
    for (const lane of lanes) {
      if (addresses[lane] === IDLE) continue;
      const word = addresses[lane] >> wordBits;
      const bank = word & (rule.banks - 1);
      let place = 0;
      while (place < queueLengths[bank] && queuedWords[place * MAX_BANKS + bank] !== word) place++;
      if (place === queueLengths[bank]) {
        queuedWords[place * MAX_BANKS + bank] = word;
        queueLengths[bank]++;
      }
      depth = Math.max(depth, place + 1);
      visit?.(lane, ideal, wavefronts + place);
    }
    wavefronts += depth;
    if (depth) ideal++;
    way = Math.max(way, depth);
  }
  return { wavefronts, ideal, way };
}

/** @type {(layout: Layout, lanes: Int32Array, number: number, addresses: Int32Array) => Int32Array} */
function fillAddresses({ tile, offsets }, lanes, number, addresses) {
  for (let lane = 0; lane < addresses.length; lane++) {
    const index = lanes[number * addresses.length + lane];
    addresses[lane] = index === IDLE ? IDLE : address(tile, offsets[index]);
  }
  return addresses;
}

/** @type {(layout: Layout, instructions: Instructions) => void} */
function checkVectors({ tile, offsets }, { lanes, access: { vector } }) {
  for (const index of lanes) {
    if (index === IDLE) continue;
    for (let n = 1; n < vector; n++) {
      if (offsets[index + n] !== offsets[index] + n) throw new Declined("splits-vector");
    }
    if ((tile.start / tile.elementBytes + offsets[index]) % vector) throw new Declined("misaligned");
  }
}

/** @type {(layout: Layout, instructions: Instructions) => Cost} Declines a vector that is not one aligned piece. */
export function cost(layout, instructions) {
  const { lanes, slots, access } = instructions;
  if (access.vector > 1) checkVectors(layout, instructions);
  const addresses = new Int32Array(access.rule.phaseOfLane.length);
  const result = { worst: 0, wavefronts: 0, ideal: 0, way: 0, total: 0, conflicts: 0, representative: 0 };
  let mostConflicts = 0;
  for (let number = 0; number < slots.length; number++) {
    const { wavefronts, ideal, way } = serve(fillAddresses(layout, lanes, number, addresses), access.rule);
    result.way = Math.max(result.way, way);
    result.total += wavefronts;
    result.conflicts += wavefronts - ideal;
    const isWorse = wavefronts > result.wavefronts || (wavefronts === result.wavefronts && ideal > result.ideal);
    if (isWorse) Object.assign(result, { worst: number, wavefronts, ideal });
    if (wavefronts - ideal > mostConflicts) {
      mostConflicts = wavefronts - ideal;
      result.representative = number;
    }
  }
  const worstHidesConflicts = result.conflicts > 0 && result.wavefronts === result.ideal;
  if (!worstHidesConflicts) result.representative = result.worst;
  return result;
}

/** @type {(layout: Layout, instructions: Instructions, number: number) => Schedule} Of one instruction. */
export function schedule(layout, { lanes, access: { rule } }, number) {
  const warpSize = rule.phaseOfLane.length;
  const addresses = fillAddresses(layout, lanes, number, new Int32Array(warpSize));
  /** @type {LaneAccess[][]} */
  const phases = [];
  const { wavefronts, ideal, way } = serve(addresses, rule, (lane, phase, wavefront) => {
    const element = lanes[number * warpSize + lane];
    const bank = div(addresses[lane], rule.bankBytes) % rule.banks;
    phases[phase] ??= [];
    const rivals = phases[phase].filter((other) => other.bank === bank && other.wavefront !== wavefront);
    for (const rival of rivals) rival.collides = true;
    const collides = rivals.length > 0;
    phases[phase].push({ lane, element, address: addresses[lane], bank, phase, wavefront, collides });
  });
  const costliest = phases.find((phase) => new Set(phase.map(({ wavefront }) => wavefront)).size === way) ?? [];
  return { layout, rule, laneAccesses: phases.flat(), costliest, wavefronts, ideal };
}
