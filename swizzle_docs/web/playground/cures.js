// The cures' cards. The search does not depend on the present swizzle, so it is made once for a tile and its
// accesses, and a slider only changes which of its finds are on offer.
/** @import {Data, Example} from "../engine/types.js" */
/** @import {Bench, Status} from "./main.js" */
/** @import {Cure, Found} from "./offers.js" */
import { say } from "../engine/basics.js";
import { toData } from "../engine/example.js";
import { keysFor } from "../engine/restate.js";
import { control, one, setProperties, setText } from "./dom.js";
import { fieldsOf, swizzleKeys } from "./draft.js";
import { logical, logicalFormulas } from "./logical.js";
import { cureName, isBound, isCurable, offer, usesTma } from "./offers.js";
import { Runner } from "./runner.js";

const DELAY = 100; // ms, so that a search does not start at every key

export class Cures {
  /** @type {Cure[] | null} */
  #found = null;
  /** @type {Found["proof"]} */
  #proof;
  #key = "";
  #waiting = "";
  #timer = 0;
  #runner = new Runner();
  /** @type {{at: number, draft: Data, cure: Cure} | undefined} The card that made the present draft. */
  #applied;
  /** The card whose preview a press has put on show. */
  #pinned = -1;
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
      card.onpointerenter = ({ pointerType }) => pointerType === "mouse" && this.#look(at);
      card.onpointerleave = () => this.#look(this.#pinned);
      control(card, "preview").onclick = () => this.#pin(this.#pinned === at ? -1 : at);
      // The second half of a double click would undo the first.
      control(card, "apply").onclick = ({ detail }) =>
        detail < 2 && (this.#applied?.at === at ? bench.step(-1) : this.#apply(at));
    }
  }

  /** @param {Status} status */
  show(status) {
    const [{ state, draft, example, analysis }, curable] = [status, isCurable(status)];
    if (this.#applied?.draft !== draft) this.#applied = undefined;
    if (draft !== this.#draft) this.#pin(-1);
    this.#draft = draft;
    if (example && curable) this.#search(example);
    for (const [at, card] of this.#cards.entries()) {
      const applied = this.#applied?.at === at;
      const cure = applied ? this.#applied?.cure : this.#found?.[at];
      const gains = curable && cure && offer(cure, status);
      card.toggleAttribute("hidden", !applied && !gains);
      if (card.hidden || !cure) continue;
      setText(one(card, "b"), applied ? say("play.applied", { name: cureName(cure) }) : cureName(cure));
      if (gains && !applied) setText(one(card, "small"), gains);
      setText(control(card, "apply"), say(applied ? "play.undo" : "play.apply"));
      control(card, "preview").toggleAttribute("hidden", applied || state !== "fresh");
      card.classList.toggle("sw-partial", cure.conflicts > 0);
    }
    const searching = curable && !this.#found;
    const conflicts = analysis?.accesses.some(({ cost }) => cost.conflicts);
    const none = isBound(status) ? "play.index-swizzled" : this.#proof ? "fix.proved" : "play.no-cure";
    const line = searching
      ? this.#waiting
      : state === "fresh"
        ? say(conflicts ? none : "play.no-need", this.#proof ?? {})
        : "";
    setText(one(this.#box, "p"), this.#cards.every((card) => card.hidden) ? line : "");
    setProperties(this.#box, { ariaBusy: `${state === "busy" || searching}` });
  }

  /** @param {Example} example */
  #search(example) {
    const { title: _, accesses, ...keys } = toData(example);
    const unbound = accesses.map((/** @type {Data} */ access) => logical(access, example.tile));
    const job = {
      bare: { ...keys, ...keysFor(example, example.tile, null), accesses: unbound },
      usesTma: usesTma(example),
    };
    if (JSON.stringify(job) === this.#key) return;
    [this.#key, this.#found, this.#waiting] = [JSON.stringify(job), null, say("play.looking")];
    const tell = (/** @type {string} */ waiting, /** @type {Partial<Found>} */ { cures, proof } = {}) => {
      [this.#waiting, this.#found, this.#proof] = [waiting, cures ?? null, proof];
      this.show(this.#bench.status);
    };
    clearTimeout(this.#timer);
    this.#runner.cancel();
    const run = () =>
      this.#runner.run(
        "cures",
        job,
        (found) => tell(say("play.failed"), found),
        (done, all) => tell(say("play.searching", { done, all })),
      );
    this.#timer = setTimeout(run, DELAY);
  }

  /** @param {number} at */
  #look(at, pressed = false) {
    this.#preview(at === this.#applied?.at ? undefined : this.#found?.[at], pressed);
  }

  /** @param {number} pinned */
  #pin(pinned) {
    this.#pinned = pinned;
    for (const [at, card] of this.#cards.entries())
      setProperties(control(card, "preview"), { ariaPressed: `${at === pinned}` });
    this.#look(pinned, true);
  }

  /** @param {number} at */
  #apply(at) {
    const cure = this.#found?.[at];
    if (!cure) return;
    const { accesses: _, ...fields } = fieldsOf(cure.example.keys);
    const { example } = this.#bench.status;
    this.#bench.change((draft) => {
      for (const [number, stated] of example?.keys.accesses.entries() ?? []) {
        const formulas = example && stated.index && logicalFormulas(stated, example.tile);
        if (formulas)
          Object.assign(draft.accesses[number], formulas, { placing: formulas.offset ? "offset" : "formula" });
      }
      for (const key of ["form", "layout", "panel", "padding", ...swizzleKeys(fields)]) draft[key] = fields[key];
      Object.assign(draft, { unit: "", offered: [] });
      this.#applied = { at, draft, cure };
    });
  }
}
