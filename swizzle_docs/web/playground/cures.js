// Layouts that beat the present one. The search depends on neither its swizzle nor its padding, so it is made once
// for a tile and its accesses, and a slider only changes which of its finds are on offer.
/** @import {Data, Example, Triple} from "../engine/types.js" */
/** @import {Bench, Status} from "./main.js" */
import { totals } from "../engine/analysis.js";
import { say } from "../engine/basics.js";
import { toData } from "../engine/example.js";
import { accessName, tripleText } from "../engine/text.js";
import { control, one, setProperties, setText } from "./dom.js";
import { Runner } from "./runner.js";

/** @typedef {ReturnType<typeof totals>} Totals */
/** @typedef {Totals & {swizzle: Triple | null, padding: number, tma?: string | null}} Cure */

const DELAY = 100; // ms, so that a search does not start at every key

/** @type {(cure: Cure) => string} */
export const cureName = ({ swizzle, padding }) =>
  swizzle ? tripleText(swizzle) : say(padding ? "play.pad" : "play.plain", { padding });

/** @type {(cure: Totals, present: Totals) => boolean} Fewer wavefronts, or as few in less memory; and no deeper conflict. */
const beats = (cure, present) =>
  cure.way <= present.way && (cure.total - present.total || cure.bytes - present.bytes) < 0;

/** @type {(example: Example) => Data} */
function bareOf(example) {
  const { gpu, dtype, shape, major, start, accesses } = toData(example);
  return { gpu, dtype, shape, major, start, accesses, panel: example.tile.panel };
}

/** @type {(cure: Cure, present: Totals | undefined, names: string[]) => string} */
function gains(cure, present, names) {
  const [bytes, mode] = [cure.bytes - (present?.bytes ?? 0), cure.tma?.replace("CU_TENSOR_MAP_SWIZZLE_", "")];
  const memory = !present ? "in-all" : bytes > 0 ? "more" : bytes ? "less" : "same";
  const slower = names.find((_, at) => present && cure.each[at] > present.each[at]);
  return [
    cure.conflicts ? say("text.way", cure) : say("text.free"),
    say("play.gain", { total: cure.total, before: present?.total }),
    say(`play.memory-${memory}`, { bytes: Math.abs(bytes) }),
    ...(mode ? [`TMA ${mode}`] : []),
    ...(slower ? [say("play.slower", { name: slower })] : []),
  ].join(" · ");
}

export class Cures {
  /** @type {Cure[] | null} */
  #found = null;
  #key = "";
  #waiting = "";
  #timer = 0;
  #runner = new Runner();
  /** @type {{at: number, draft?: Data, words: string} | undefined} The cure that made the draft, while it is the present one. */
  #applied;
  /** The cure that a press has put on show, and the one under the pointer. */
  #pinned = -1;
  #hovered = -1;
  /** @type {Data | undefined} */
  #draft;
  #box;
  #bench;
  #cards;
  #preview;

  /** @param {HTMLElement} box @param {Bench} bench @param {(cure: Cure | undefined, pressed: boolean) => void} preview */
  constructor(box, bench, preview) {
    this.#box = box;
    this.#bench = bench;
    this.#preview = preview;
    this.#cards = /** @type {HTMLElement[]} */ ([...box.querySelectorAll(".sw-cure")]);
    for (const [at, card] of this.#cards.entries()) {
      card.onpointerenter = ({ pointerType }) => pointerType === "mouse" && this.#look(this.#pinned, at);
      card.onpointerleave = () => this.#look(this.#pinned, -1);
      control(card, "preview").onclick = () => this.#look(this.#pinned === at ? -1 : at, -1, true);
      control(card, "apply").onclick = () => (this.#applied?.at === at ? bench.step(-1) : this.#apply(at));
    }
  }

  /** @param {Status} status */
  show({ state, draft, example, analysis, problems }) {
    if (this.#applied?.draft && this.#applied.draft !== draft) this.#applied = undefined;
    if (draft !== this.#draft) this.#look(-1, -1);
    this.#draft = draft;
    // An illegal layout can be cured too. Any other error comes first.
    const curable = problems.every(({ path, facts }) => ["swizzle", "padding"].includes(facts?.blame ?? path[0]));
    if (example && curable) this.#search(bareOf(example));
    const present = state === "fresh" && analysis ? totals(analysis) : undefined;
    const names = analysis?.accesses.map(({ access }) => accessName(access)) ?? [];
    const found = example && curable ? this.#found : undefined;
    for (const [at, card] of this.#cards.entries()) {
      const [cure, applied] = [found?.[at], this.#applied?.at === at ? this.#applied : undefined];
      card.toggleAttribute("hidden", !applied && !(cure && (!present || beats(cure, present))));
      if (card.hidden || !cure) continue;
      setText(one(card, "b"), applied ? say("play.applied", { name: cureName(cure) }) : cureName(cure));
      setText(one(card, "small"), applied?.words ?? gains(cure, present, names));
      setText(control(card, "apply"), say(applied ? "play.undo" : "play.apply"));
      control(card, "preview").toggleAttribute("hidden", Boolean(applied) || !present);
      Object.assign(card.dataset, { total: cure.total, bytes: cure.bytes });
    }
    let line = !present ? "" : say(present.conflicts ? "play.no-cure" : "play.no-need");
    if (example && curable && !found) line = this.#waiting;
    setText(one(this.#box, "p"), this.#cards.every((card) => card.hidden) ? line : "");
    setProperties(this.#box, { ariaBusy: `${state === "busy" || Boolean(example && curable && !found)}` });
  }

  /** @param {Data} bare */
  #search(bare) {
    if (JSON.stringify(bare) === this.#key) return;
    [this.#key, this.#found, this.#waiting] = [JSON.stringify(bare), null, say("play.looking")];
    const tell = (/** @type {string} */ waiting, /** @type {Cure[] | null} */ found = null) => {
      [this.#waiting, this.#found] = [waiting, found];
      this.show(this.#bench.status);
    };
    clearTimeout(this.#timer);
    this.#runner.cancel();
    const run = () =>
      this.#runner.run(
        "cures",
        bare,
        ({ cures }) => tell(say("play.failed"), cures),
        (done, all) => tell(say("play.searching", { done, all })),
      );
    this.#timer = setTimeout(run, DELAY);
  }

  /** @param {number} pinned @param {number} hovered */
  #look(pinned, hovered, pressed = false) {
    [this.#pinned, this.#hovered] = [pinned, hovered];
    for (const [at, card] of this.#cards.entries())
      setProperties(control(card, "preview"), { ariaPressed: `${at === pinned}` });
    const at = this.#hovered < 0 ? pinned : this.#hovered;
    this.#preview(at === this.#applied?.at ? undefined : this.#found?.[at], pressed);
  }

  /** @param {number} at */
  #apply(at) {
    const [cure, tile] = [this.#found?.[at], this.#bench.status.example?.tile];
    if (!cure || !tile) return;
    this.#bench.change((draft) => {
      Object.assign(draft, cure.swizzle, {
        form: cure.swizzle ? "elements" : "none",
        padding: cure.padding || "",
      });
      if (tile.panel < tile.inner) draft.panel = tile.panel; // which a TMA mode only implied
      delete draft.offered;
      this.#applied = { at, draft, words: one(this.#cards[at], "small").textContent ?? "" };
    });
  }
}
