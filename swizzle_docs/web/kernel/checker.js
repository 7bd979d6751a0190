// Gets a draft's counts and then its fixes, from Python or from what the build recorded.
/** @import {Python} from "../python/bridge.js" */
/** @import {Counts, Offers, Problem} from "./answers.js" */
/** @import {Draft} from "./draft.js" */
import { site, translate } from "../common/site.js";
import { isSame, sizeOf, toKeys } from "./draft.js";

/** @type {Offers} */
const NO_OFFERS = { fixes: [], advice: [] };

/** @type {(problem: Problem) => Counts} For what the page can tell by itself. */
const refusal = (problem) => ({
  file: "",
  isListing: false,
  form: { kernels: [], given: {}, missing: [] },
  problems: [problem],
  result: null,
});

/** @type {(draft: Draft) => Problem | undefined} */
function obviousProblem(draft) {
  if (sizeOf(draft) > site.pageLimit) {
    const message = translate("editor.too-large", { limit: site.pageLimit >> 20 });
    return { code: "too-large", isQuestion: false, message };
  }
  if (!/\S/.test(draft.source)) return { code: "empty", isQuestion: true, message: translate("editor.empty") };
}

export class Checker {
  /** @type {Counts | undefined} The latest, which may be of an earlier draft. */
  counts;
  /** @type {Offers | undefined} Likewise. */
  offers;
  hasFreshCounts = false;
  hasFreshOffers = false;
  /** @type {{draft: Draft, counts: Counts, offers: Offers}[]} */
  #recordings = [];
  #python;
  #onChange;

  /**
   * @param {Python} python
   * @param {() => void} onChange Called when an answer has come.
   */
  constructor(python, onChange) {
    this.#python = python;
    this.#onChange = onChange;
  }

  /** @type {(draft: Draft, counts: Counts, offers: Offers) => void} Answers that need no Python. */
  remember(draft, counts, offers) {
    this.#recordings.push({ draft, counts, offers });
  }

  /** Drops the answers, when the next draft is another kernel and they would only mislead. */
  forget() {
    this.counts = undefined;
    this.offers = undefined;
  }

  /** @param {Draft} draft It takes the place of any that is still being checked. */
  check(draft) {
    this.#python.withdrawAll();
    this.hasFreshCounts = false;
    this.hasFreshOffers = false;
    const problem = obviousProblem(draft);
    const recording = this.#recordings.find((each) => isSame(each.draft, draft));
    if (problem) this.#settle(refusal(problem), NO_OFFERS);
    else if (recording) this.#settle(recording.counts, recording.offers);
    else this.#askForCounts(toKeys(draft));
  }

  /** @param {unknown} keys */
  #askForCounts(keys) {
    const crash = { code: "crashed", isQuestion: false, message: translate("editor.crashed") };
    const tooDeep = { code: "kernel-depth", isQuestion: false, message: translate("editor.too-deep") };
    this.#python.ask("kernel", keys, {
      onAnswer: (/** @type {Counts} */ counts) => {
        if (counts.result?.tone !== "bad") return this.#settle(counts, NO_OFFERS);
        this.#askForFixes(keys);
        this.#settle(counts);
      },
      onCrash: () => this.#settle(refusal(crash), NO_OFFERS),
      onTooDeep: () => this.#settle(refusal(tooDeep), NO_OFFERS),
    });
  }

  /** @param {unknown} keys */
  #askForFixes(keys) {
    this.#python.ask("kernel-fixes", keys, {
      onAnswer: (/** @type {Offers} */ offers) => this.#settle(this.counts, offers),
      onCrash: () => this.#settle(this.counts, { fixes: [], advice: [translate("editor.fixes-crashed")] }),
    });
  }

  /** @type {(counts: Counts | undefined, offers?: Offers) => void} */
  #settle(counts, offers) {
    this.counts = counts;
    this.hasFreshCounts = true;
    this.offers = offers ?? this.offers;
    this.hasFreshOffers = offers !== undefined;
    this.#onChange();
  }
}
