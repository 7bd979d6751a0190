// The cards of the fixes. Python's solver finds them, and words what each would change.
/** @import {Data} from "../common/site.js" */
/** @import {Fix, Offers} from "../python/answers.js" */
/** @import {Bench} from "./bench.js" */
/** @import {Status} from "./status.js" */
import { control, html, one, setProperties, setText } from "../common/dom.js";
import { translate } from "../common/site.js";
import { dataOf, fieldsOf, swizzleFields } from "./draft.js";
import { PATIENCE, showWait } from "./waiting.js";

const TYPING_PAUSE = 200; // ms, so that a search does not start at every key
const NONE = -1;

/** @type {Offers} */
const NO_OFFERS = { fixes: [], otherwise: "" };

/** @type {(code: HTMLElement, formula: string) => void} A line breaks between its statements before it breaks one. */
function showFormula(code, formula) {
  if (code.textContent === formula) return;
  code.replaceChildren(...formula.split(/(?<=; )/).map((statement) => html("span", {}, statement)));
}

export class Fixes {
  #round = 0;
  /** @type {Offers | undefined} The present draft's. Until they come, the cards on show are the last draft's. */
  #offers;
  #hasAsked = false;
  #searching = "";
  /** Whether the last cards may stay for a moment more, in place of a flicker. */
  #isBriefWait = false;
  #patienceTimer = 0;
  /** @type {{number: number, draft: Data, fix: Fix} | undefined} The card that made the present draft. */
  #applied;
  /** The card whose preview a press has put on show. */
  #pinned = NONE;
  #box;
  #bench;
  #cards;
  #preview;

  /**
   * @param {HTMLElement} box
   * @param {Bench} bench
   * @param {(fix: Fix | undefined, isPressed: boolean) => void} preview
   */
  constructor(box, bench, preview) {
    this.#box = box;
    this.#bench = bench;
    this.#preview = preview;
    this.#cards = /** @type {HTMLElement[]} */ ([...box.querySelectorAll(".sw-cure")]);
    for (const [number, card] of this.#cards.entries()) {
      card.onpointerenter = ({ pointerType }) => pointerType === "mouse" && this.#showPreview(number, false);
      card.onpointerleave = () => this.#showPreview(this.#pinned, false);
      control(card, "preview").onclick = () => this.#pin(this.#pinned === number ? NONE : number);
      control(card, "apply").onclick = ({ detail: clickCount }) => {
        if (clickCount > 1) return; // the second half of a double click would undo the first
        if (this.#applied?.number === number) bench.step(-1);
        else this.#apply(number);
      };
    }
  }

  /** @param {Status} status */
  show(status) {
    const { draft, round, examination } = status;
    if (round !== this.#round) this.#forgetOffers(draft);
    this.#round = round;
    if (!this.#offers && examination && !this.#hasAsked) this.#seekOffers(status);
    this.#draw();
  }

  /** @param {Data} draft The new one. */
  #forgetOffers(draft) {
    const hadOffers = Boolean(this.#offers);
    this.#offers = undefined;
    this.#hasAsked = false;
    this.#searching = "";
    if (this.#applied?.draft !== draft) this.#applied = undefined;
    this.#pin(NONE);
    if (!hadOffers || this.#bench.python.state !== "ready") return;
    this.#isBriefWait = true;
    this.#patienceTimer = setTimeout(() => this.#receive(undefined), PATIENCE);
  }

  /** @param {Status} status */
  #seekOffers({ draft, examination, locked, gesture }) {
    const recorded = this.#bench.presets.matching(draft)?.offers;
    if (recorded) return this.#receive(recorded);
    if (locked || !examination?.keys) return this.#receive(NO_OFFERS);
    const listener = {
      onAnswer: (/** @type {Offers} */ offers) => this.#receive(offers),
      onCrash: () => this.#receive({ fixes: [], otherwise: translate("play.crashed") }),
      onSearching: (/** @type {number} */ done, /** @type {number} */ all) => {
        this.#searching = translate("play.searching", { done, all });
        this.#draw();
      },
    };
    const input = "typed" in draft ? { text: draft.typed } : { example: dataOf(draft) };
    this.#hasAsked = true;
    this.#bench.python.ask("fixes", input, listener, gesture === "typing" ? TYPING_PAUSE : 0);
  }

  /** @param {Offers | undefined} offers */
  #receive(offers) {
    clearTimeout(this.#patienceTimer);
    this.#isBriefWait = false;
    this.#offers = offers;
    this.#draw();
  }

  #draw() {
    const offers = this.#offers;
    setProperties(this.#box, { ariaBusy: `${!offers}`, hidden: this.#bench.status.readings.length > 0 });
    for (const [number, card] of this.#cards.entries()) this.#drawCard(card, number);
    if (this.#isBriefWait) return;
    const hasCards = this.#cards.some((card) => !card.hidden);
    const placeholder = this.#bench.python.state === "ready" ? "" : translate("stage.awaited");
    setText(one(this.#box, "p > span"), hasCards ? "" : (offers?.otherwise ?? placeholder));
    showWait(this.#box, this.#bench.python, offers ? null : this.#searching || translate("stage.looking"));
  }

  /**
   * @param {HTMLElement} card
   * @param {number} number
   */
  #drawCard(card, number) {
    const applied = this.#applied?.number === number ? this.#applied.fix : undefined;
    const fix = applied ?? this.#offers?.fixes[number];
    for (const button of card.querySelectorAll("button")) setProperties(button, { ariaDisabled: `${!fix}` });
    if (this.#isBriefWait && !applied) return;
    card.hidden = !fix?.effects;
    if (!fix?.effects) return;
    setText(one(card, "b"), applied ? translate("stage.applied", fix) : fix.name);
    showFormula(one(card, "code"), fix.formula);
    setText(one(card, "small"), fix.effects);
    setText(control(card, "apply"), translate(applied ? "play.undo" : "play.apply"));
    control(card, "preview").hidden = Boolean(applied) || this.#bench.status.state !== "fresh";
    card.classList.toggle("sw-partial", !fix.isConflictFree);
  }

  /**
   * @param {number} number
   * @param {boolean} isPressed
   */
  #showPreview(number, isPressed) {
    this.#preview(number === this.#applied?.number ? undefined : this.#offers?.fixes[number], isPressed);
  }

  /** @param {number} pinned */
  #pin(pinned) {
    this.#pinned = pinned;
    for (const [number, card] of this.#cards.entries())
      setProperties(control(card, "preview"), { ariaPressed: `${number === pinned}` });
    this.#showPreview(pinned, true);
  }

  /** @param {number} number */
  #apply(number) {
    const fix = this.#offers?.fixes[number];
    if (!fix) return;
    const fields = fieldsOf(fix.keys);
    this.#bench.change((draft) => {
      for (const name of ["dtype", "major", "form", "layout", "panel", "padding", ...swizzleFields(fields)])
        draft[name] = fields[name];
      Object.assign(draft, { unit: "", offered: [], statesUnit: fields.statesUnit });
      delete draft.unexpressed;
      // The fix pins physical addresses to the old layout, and settles any second reading that it would open.
      for (const [accessNumber, { op, addresses, earlier }] of fields.accesses.entries())
        Object.assign(draft.accesses[accessNumber], { op, addresses, earlier });
      this.#applied = { number, draft, fix };
    });
  }
}
