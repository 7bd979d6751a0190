// Which instruction of an access is on show, which of its phases, and which pass is being served.
/** @import {AccessResult, Layout, Schedule, LaneAccess} from "../fast/types.js" */

import { control, one, setProperties, setText } from "../common/dom.js";
import { div } from "../common/numbers.js";
import { translate } from "../common/site.js";
import { schedule } from "../fast/cost.js";
import { BEAT, passText } from "../figures/queue.js";

/** @typedef {{each: AccessResult, number: number, served: Schedule, phase: number, laneAccesses: LaneAccess[], now?: number}} Spot `laneAccesses` are the phase's. */

/** @type {(numbers: number[]) => string} [0, 1, 2, 3, 20] as 0–3, 20. */
function runs(numbers) {
  const [firsts, lasts] = [-1, 1].map((step) => numbers.filter((n) => !numbers.includes(n + step)));
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}–${lasts[at]}`)).join(", ");
}

export class Player {
  /** @type {{number?: number, phase?: number, now?: number}} What is left out follows the worst. */
  #wanted = {};
  /** @type {Spot | undefined} */
  #spot;
  #timer = 0;
  #box;
  #changed;

  /** @param {HTMLElement} box @param {() => void} changed */
  constructor(box, changed) {
    this.#box = box;
    this.#changed = changed;
    /** @type {(name: string, type: string, act: (value: number) => void) => void} */
    const on = (name, type, act) =>
      control(box, name).addEventListener(type, () => {
        this.#pause();
        act(Math.max(Math.floor(Number(control(box, name).value)), 0));
        changed();
      });
    for (const name of ["warp", "step"]) on(name, "input", (value) => this.#seek(name, value));
    on("phase", "input", (phase) => this.go({ number: this.#wanted.number, phase: Math.max(phase - 1, 0) }));
    on("worst", "click", () => this.go({}));
    on("back", "click", () => this.#step(-1));
    on("forward", "click", () => this.#step(1));
    control(box, "play").onclick = () => (this.#timer ? this.#pause() : this.#play());
    box.addEventListener("change", () => this.#spot && this.#show(this.#spot, null));
  }

  /** @param {{number?: number, phase?: number}} [wanted] By default it stays, and only stops playing. */
  go({ number, phase } = this.#wanted) {
    this.#pause();
    this.#wanted = { number, phase };
  }

  /** Where the player stands. A preview has the present layout's phase. @param {AccessResult} each @param {Layout} present @param {Layout} layout @returns {Spot} */
  locate(each, present, layout) {
    const number = Math.min(this.#wanted.number ?? each.representative, each.slots.length - 1);
    const served = schedule(layout, each, number);
    const worst = (layout === present ? served : schedule(present, each, number)).costliest[0].phase;
    const now = this.#wanted.now === undefined ? undefined : Math.min(this.#wanted.now, served.wavefronts - 1);
    const playing = served.laneAccesses.find(({ wavefront }) => wavefront === now)?.phase;
    const phase = Math.min(playing ?? this.#wanted.phase ?? worst, served.ideal - 1);
    this.#spot = {
      each,
      number,
      served,
      phase,
      laneAccesses: served.laneAccesses.filter((turn) => turn.phase === phase),
      now,
    };
    this.#show(this.#spot, document.activeElement);
    return this.#spot;
  }

  /** Some warps sit a step out, so it takes the nearest instruction that way. @param {string} name @param {number} value */
  #seek(name, value) {
    if (!this.#spot) return;
    const { slots, access } = this.#spot.each;
    const [{ warps, steps }, from] = [access, slots[this.#spot.number]];
    const warp = name === "warp" ? Math.min(value, warps - 1) : from % warps;
    const slot = (name === "step" ? Math.min(value, steps - 1) : div(from, warps)) * warps + warp;
    const number =
      slot < from ? slots.findLastIndex((each) => each <= slot) : slots.findIndex((each) => each >= slot);
    this.go({ number: number < 0 ? (slot < from ? 0 : slots.length - 1) : number });
  }

  /** It runs on into the next instruction. Past either end, it is at rest again. @param {number} by */
  #step(by) {
    if (!this.#spot) return;
    const { each, number, served, laneAccesses, now } = this.#spot;
    const next = now === undefined ? laneAccesses[0].wavefront + Math.min(by, 0) : now + by;
    if (next >= 0 && next < served.wavefronts) this.#wanted = { number, now: next };
    else if (number + by in each.slots) this.#wanted = { number: number + by, now: by > 0 ? 0 : Infinity };
    else this.go({ number });
  }

  #play() {
    const beat = () => {
      this.#step(1);
      this.#changed();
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

  /** @param {Spot} spot @param {Element | null} typing The field that keeps what is being typed. */
  #show({ each: { slots, access }, number, served, phase, laneAccesses, now }, typing) {
    const [warp, step] = [slots[number] % access.warps, div(slots[number], access.warps)];
    const fields = {
      warp: [warp, access.warps - 1],
      step: [step, access.steps - 1],
      phase: [phase + 1, served.ideal],
    };
    for (const [name, [value, max]] of Object.entries(fields)) {
      const input = control(this.#box, name);
      setProperties(input, { max: `${max}`, ...(input !== typing && { value: `${value}` }) });
    }
    const lanes = runs(laneAccesses.map(({ lane }) => lane).sort((a, b) => a - b));
    const where = translate("stage.where", {
      name: access.name,
      warp,
      step,
      phase: phase + 1,
      phases: served.ideal,
      lanes,
      count: laneAccesses.length,
    });
    const what = now === undefined ? translate("stage.instruction", served) : passText(served, now);
    setText(one(this.#box, "p"), [where, what].join(translate("text.gap")));
  }
}
