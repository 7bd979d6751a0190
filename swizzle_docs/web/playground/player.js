// Which instruction of an access is on show, which of its phases, and which wavefront is being served.
/** @import {AccessResult, Layout, Schedule, LaneAccess} from "../fast/types.js" */

import { control, one, setProperties, setText } from "../common/dom.js";
import { div } from "../common/numbers.js";
import { joinSentences, translate } from "../common/site.js";
import { schedule as scheduleInstruction } from "../fast/cost.js";
import { BEAT, wavefrontText } from "../figures/queue.js";

/**
 * Where the player stands.
 * @typedef {object} Position
 * @property {AccessResult} result
 * @property {number} instruction Its number in the result.
 * @property {Schedule} schedule
 * @property {number} phase
 * @property {LaneAccess[]} phaseAccesses
 * @property {number} [now] The wavefront that is being served, while the reader plays or steps.
 */

/** @type {(numbers: number[]) => string} [0, 1, 2, 3, 20] as 0–3, 20. */
function runsText(numbers) {
  const firsts = numbers.filter((number) => !numbers.includes(number - 1));
  const lasts = numbers.filter((number) => !numbers.includes(number + 1));
  return firsts.map((first, run) => (first === lasts[run] ? first : `${first}–${lasts[run]}`)).join(", ");
}

/** @type {(position: Position) => {warp: number, step: number}} */
function warpAndStep({ result: { slots, access }, instruction }) {
  return { warp: slots[instruction] % access.warps, step: div(slots[instruction], access.warps) };
}

export class Player {
  /** @type {{instruction?: number, phase?: number, now?: number}} What is left out follows the worst. */
  #wanted = {};
  /** @type {Position | undefined} */
  #position;
  #timer = 0;
  #box;
  #onChange;

  /**
   * @param {HTMLElement} box
   * @param {() => void} onChange Called when the reader, or playing, has moved it.
   */
  constructor(box, onChange) {
    this.#box = box;
    this.#onChange = onChange;
    /** @type {(name: string, type: string, move: (value: number) => void) => void} */
    const on = (name, type, move) =>
      control(box, name).addEventListener(type, () => {
        this.#pause();
        move(Math.max(Math.floor(Number(control(box, name).value)), 0));
        onChange();
      });
    on("warp", "input", (warp) => this.#seek({ warp }));
    on("step", "input", (step) => this.#seek({ step }));
    on("phase", "input", (phase) => this.go({ ...this.#wanted, phase: Math.max(phase - 1, 0) }));
    on("worst", "click", () => this.go({}));
    on("back", "click", () => this.#advance(-1));
    on("forward", "click", () => this.#advance(1));
    control(box, "play").onclick = () => {
      if (this.#timer) this.#pause();
      else this.#play();
    };
    // Once the typing is over, that field too shows where the player really is.
    box.addEventListener("change", () => {
      if (this.#position) this.#show(this.#position, null);
    });
  }

  /** @param {{instruction?: number, phase?: number}} [wanted] By default it stays, and only stops playing. */
  go({ instruction, phase } = this.#wanted) {
    this.#pause();
    this.#wanted = { instruction, phase };
  }

  /**
   * Finds the nearest position to the wanted one, and shows it in the controls.
   * @param {AccessResult} result
   * @param {Layout} presentLayout It decides the worst phase, so that a preview stays on the same lanes.
   * @param {Layout} shownLayout The same, or a fix's in preview.
   * @returns {Position}
   */
  locate(result, presentLayout, shownLayout) {
    const wanted = this.#wanted;
    const instruction = Math.min(wanted.instruction ?? result.representative, result.slots.length - 1);
    const schedule = scheduleInstruction(shownLayout, result, instruction);
    const isPreview = shownLayout !== presentLayout;
    const { costliest } = isPreview ? scheduleInstruction(presentLayout, result, instruction) : schedule;
    const now = wanted.now === undefined ? undefined : Math.min(wanted.now, schedule.wavefronts - 1);
    const playingPhase = schedule.laneAccesses.find(({ wavefront }) => wavefront === now)?.phase;
    const phase = Math.min(playingPhase ?? wanted.phase ?? costliest[0].phase, schedule.ideal - 1);
    const phaseAccesses = schedule.laneAccesses.filter((laneAccess) => laneAccess.phase === phase);
    this.#position = { result, instruction, schedule, phase, phaseAccesses, now };
    this.#show(this.#position, document.activeElement);
    return this.#position;
  }

  /**
   * Goes to another warp or step. Some warps sit a step out, so it takes the nearest instruction that way.
   * @param {{warp?: number, step?: number}} change
   */
  #seek(change) {
    if (!this.#position) return;
    const { slots, access } = this.#position.result;
    const { warp, step } = { ...warpAndStep(this.#position), ...change };
    const target = Math.min(step, access.steps - 1) * access.warps + Math.min(warp, access.warps - 1);
    if (target < slots[this.#position.instruction]) {
      const earlier = slots.findLastIndex((slot) => slot <= target);
      this.go({ instruction: Math.max(earlier, 0) });
    } else {
      const later = slots.findIndex((slot) => slot >= target);
      this.go({ instruction: later < 0 ? slots.length - 1 : later });
    }
  }

  /**
   * Moves one wavefront, on into the neighbouring instruction. Past either end, it is at rest again.
   * @param {1 | -1} by
   */
  #advance(by) {
    if (!this.#position) return;
    const { result, instruction, schedule, phaseAccesses, now } = this.#position;
    // At rest, forward is the phase's first wavefront, and back is the one before that.
    const next = now === undefined ? phaseAccesses[0].wavefront + Math.min(by, 0) : now + by;
    const neighbour = instruction + by;
    if (next >= 0 && next < schedule.wavefronts) this.#wanted = { instruction, now: next };
    else if (neighbour in result.slots) this.#wanted = { instruction: neighbour, now: by > 0 ? 0 : Infinity };
    else this.go({ instruction });
  }

  #play() {
    const beat = () => {
      this.#advance(1);
      this.#onChange();
    };
    this.#timer = setInterval(beat, BEAT);
    setText(control(this.#box, "play"), translate("live.pause"));
    beat();
  }

  #pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    setText(control(this.#box, "play"), translate("live.play"));
  }

  /**
   * @param {Position} position
   * @param {Element | null} focused A field that keeps what is being typed in it.
   */
  #show(position, focused) {
    const { schedule, phaseAccesses, now } = position;
    const { name, warps, steps } = position.result.access;
    const { warp, step } = warpAndStep(position);
    const phase = position.phase + 1; // as the reader counts
    /** @type {(field: string, value: number, max: number) => void} */
    const setField = (field, value, max) => {
      const input = control(this.#box, field);
      setProperties(input, { max: `${max}` });
      // Where there is no choice, the field would be one more word to learn.
      input.closest("label")?.toggleAttribute("hidden", input.max === input.min);
      if (input !== focused) setProperties(input, { value: `${value}` });
    };
    setField("warp", warp, warps - 1);
    setField("step", step, steps - 1);
    setField("phase", phase, schedule.ideal);

    const lanes = runsText(phaseAccesses.map(({ lane }) => lane).sort((a, b) => a - b));
    const params = { name, warp, step, phase, phases: schedule.ideal, lanes, count: phaseAccesses.length };
    const phaseText = schedule.ideal > 1 && translate("stage.phase", params);
    const costText = now === undefined ? translate("stage.instruction", schedule) : wavefrontText(schedule, now);
    setText(one(this.#box, "p"), joinSentences([translate("stage.where", params), phaseText, costText]));
  }
}
