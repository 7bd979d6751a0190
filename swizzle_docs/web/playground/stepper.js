// Choosing an instruction, and stepping through its wavefronts.
/** @import {Analysis, Schedule} from "../engine/types.js" */
import { focus } from "../engine/analysis.js";
import { range, say } from "../engine/basics.js";
import { schedule } from "../engine/cost.js";
import { accessName, banksText } from "../engine/text.js";
import { control, fold, html, part, setText } from "./dom.js";

/** @type {(holder: HTMLElement) => Promise<(served: Schedule, now: number) => void>} Loads the figure's code. */
async function drawer(holder) {
  const [{ queuePanel }, { Board }] = await Promise.all([
    import("../figures/queue.js"),
    import("../figures/svg.js"),
  ]);
  const board = new Board(holder);
  return (served, now) => board.show([queuePanel(served, { now })]);
}

export class Stepper {
  /** @type {number | null} Null follows the worst. */
  #access = null;
  /** @type {number | null} */
  #instruction = null;
  #wavefront = 0;
  /** @type {ReturnType<typeof drawer> | undefined} */
  #drawing;
  #root;

  /** @param {HTMLElement} form @param {() => void} changed */
  constructor(form, changed) {
    const root = fold(form, "stepper");
    this.#root = root;
    /** @type {(name: string, type: string, act: (value: number) => unknown) => void} */
    const on = (name, type, act) =>
      control(root, name).addEventListener(type, () => {
        act(Math.max(Math.floor(Number(control(root, name).value)), 0));
        changed();
      });
    on("which", "input", (number) => this.choose(number));
    on("instruction", "input", (number) => ([this.#instruction, this.#wavefront] = [number, 0]));
    on("worst", "click", () => ([this.#instruction, this.#wavefront] = [null, 0]));
    on("wavefront", "input", (number) => (this.#wavefront = number - 1));
    on("previous", "click", () => this.#wavefront--);
    on("next", "click", () => this.#wavefront++);
    root.addEventListener("toggle", changed);
  }

  /** @param {number | null} access */
  choose(access) {
    [this.#access, this.#instruction, this.#wavefront] = [access, null, 0];
  }

  /** Returns the chosen access, and the elements to outline. @param {Analysis} analysis */
  show(analysis) {
    const { accesses, layout } = analysis;
    const access = this.#access !== null && this.#access < accesses.length ? this.#access : focus(analysis);
    const instructions = accesses[access];
    const last = instructions.cost.each.length - 1;
    const number = Math.min(this.#instruction ?? instructions.shown, last);
    const served = schedule(layout, instructions, number);
    const { turns, wavefronts, rule } = served;
    const now = Math.max(Math.min(this.#wavefront, wavefronts - 1), 0);
    this.#wavefront = now;
    const root = this.#root;
    const lit = turns.filter((turn) => !root.open || turn.wavefront === now).map((turn) => turn.element);
    const result = { access, lit, vector: instructions.access.vector };
    if (!root.open) return result;

    const names = accesses.map((each, at) => `${at + 1}. ${accessName(each.access)}`);
    const [which, picker] = [control(root, "which"), control(root, "instruction")];
    if (which.textContent !== names.join(""))
      which.replaceChildren(...names.map((name, value) => html("option", { value }, name)));
    which.value = String(access);
    picker.max = String(last);
    if (picker.value || picker !== document.activeElement) picker.value = String(number);
    Object.assign(control(root, "wavefront"), { max: wavefronts, value: now + 1 });
    part(root, "instructions").textContent = say("play.instruction", { last });
    const waiting = turns.filter((turn) => turn.wavefront > now).length;
    const facts = { number: now + 1, count: wavefronts, served: lit.length, waiting };
    setText(part(root, "step"), say("play.step", facts));
    const lanes = range(rule.lanes).map((lane) => {
      const turn = turns.find((each) => each.lane === lane);
      const state = !turn ? "idle" : turn.wavefront < now ? "done" : turn.wavefront > now ? "waiting" : "served";
      const lines = [
        `${say("axis.lane")} ${lane}`,
        turn ? `${say("axis.bank")} ${banksText(turn.bank, rule.unit / rule.word)}` : "–",
        say(`play.lane-${state}`),
      ];
      return html("li", { "data-state": state }, ...lines.map((line) => html("span", {}, line)));
    });
    part(root, "lanes").replaceChildren(...lanes);
    this.#drawing ??= drawer(part(root, "queue"));
    this.#drawing.then((draw) => draw(served, now));
    return result;
  }
}
