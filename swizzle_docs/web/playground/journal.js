// The reader's drafts, for undo. The URL holds the present one's example, and the tab's storage holds them whole.
/** @import {Data} from "../common/site.js" */

import { fromHash } from "../common/link.js";
import { site, translate } from "../common/site.js";
import { exactFields, fieldsOf, hashOf, usualDraft } from "./draft.js";
import { isMapping } from "./lists.js";

// One for each site, in all its languages. The number is the version of the drafts' shape.
const STORAGE_KEY = `drafts 2 ${import.meta.url}`;
const MAX_DRAFTS = 200;
const MAX_STORED_LENGTH = 1 << 20;
const WRITE_INTERVAL_MS = 120; // browsers limit how often the URL may change

const wasReloaded = () =>
  /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0]).type === "reload";

export class Journal {
  /** @type {Data[]} */
  #drafts = [usualDraft()];
  /** Which of the drafts is the present one. Those after it are for redo. */
  #current = 0;
  /** @type {unknown} The control in use. One gesture, such as a drag or a typed number, is one step to undo. */
  #gesture;
  /** The URL as it was last written or read, which may lag behind the draft. */
  #hash = "";
  /** Whether the next URL gets its own entry in the browser's history. */
  #isNewStep = false;
  #timer = 0;
  #writtenAt = -WRITE_INTERVAL_MS;

  constructor() {
    try {
      const saved = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
      if (saved) [this.#drafts, this.#current, this.#hash] = saved;
    } catch {} // storage is blocked, so the URL alone must do
    // The next page may have taken the URL already. Against a later one, it would pass for a step back.
    addEventListener("beforeunload", () => clearTimeout(this.#timer));
    addEventListener("pagehide", () => this.#save());
  }

  get draft() {
    return this.#drafts[this.#current];
  }

  /** The drafts that undo would give, oldest first. */
  get past() {
    return this.#drafts.slice(0, this.#current);
  }

  /**
   * Whether there is a draft to step to.
   * @param {number} by -1 for undo, and 1 for redo.
   */
  can(by) {
    return this.#current + by in this.#drafts;
  }

  /** @param {number} by */
  step(by) {
    if (!this.can(by)) return;
    this.#current += by;
    this.#isNewStep = true;
    this.settle();
  }

  /**
   * Makes a draft the present one, and forgets those for redo.
   * @param {Data} draft
   * @param {unknown} [gesture] If it is the last one's too, the draft replaces that.
   */
  record(draft, gesture) {
    if (JSON.stringify(draft) === JSON.stringify(this.draft)) return;
    const continuesGesture = gesture && gesture === this.#gesture;
    const earlier = continuesGesture ? this.past : [...this.past, this.draft];
    this.#drafts = [...earlier, draft].slice(-MAX_DRAFTS);
    this.#current = this.#drafts.length - 1;
    this.#gesture = gesture;
    this.#isNewStep ||= !continuesGesture;
  }

  /**
   * Puts a fuller form of the present draft in its place, which is no step to undo. Returns it.
   * @param {Data} draft
   */
  replace(draft) {
    this.#drafts[this.#current] = draft;
    return draft;
  }

  /** Ends the gesture. */
  settle() {
    this.#gesture = undefined;
    this.publish();
  }

  /** Writes the URL, now or very soon. */
  publish() {
    const wait = this.#writtenAt + WRITE_INTERVAL_MS - performance.now();
    if (wait > 0) return this.publishAfter(wait);
    clearTimeout(this.#timer);
    this.#write(hashOf(this.draft));
  }

  /** Writing the URL takes most of a frame, which a key's answer should not wait for. */
  publishAfter(wait = WRITE_INTERVAL_MS) {
    clearTimeout(this.#timer);
    const hashBefore = location.hash;
    this.#timer = setTimeout(() => {
      // Back may change the URL during the wait, some time before the page is told.
      if (location.hash === hashBefore) this.publish();
    }, wait);
  }

  /** @param {string} hash */
  #write(hash) {
    if (hash === location.hash) return;
    if (this.#isNewStep) history.pushState(null, "", hash);
    else history.replaceState(null, "", hash);
    this.#hash = location.hash;
    this.#isNewStep = false;
    this.#writtenAt = performance.now();
    this.#save();
  }

  /**
   * Makes the URL's draft the present one. Returns why it cannot, or an empty string.
   * @param {boolean} isLoading Whether the page has just been opened.
   */
  follow(isLoading) {
    clearTimeout(this.#timer);
    const { hash } = location;
    const isUntouched = this.#drafts.length === 1 && !this.#hash;
    // An anchor is no example. Nor is a bare URL, unless Back has led to the page as it first stood.
    const isNothingNew = hash ? hash === this.#hash || document.getElementById(hash.slice(1)) : isLoading;
    const draft = isNothingNew ? this.draft : this.#draftAt(hash);
    if (typeof draft === "string") return draft;
    // A reload can take the URL just before its last write, so the stored draft is the later of the two.
    const keepsDraft = isNothingNew || (isLoading && !isUntouched && wasReloaded());
    if (isUntouched && isLoading) this.#drafts = [draft];
    else if (!keepsDraft) this.record(structuredClone(draft));
    this.#gesture = undefined;
    this.#isNewStep = false;
    if (!keepsDraft) this.#hash = hash;
    else if (!isUntouched) this.publish();
    this.#save(); // a browser can discard a tab with no `pagehide`, and reload it later
    return "";
  }

  /**
   * The draft at a URL, with its hidden fields if it was made here; or a message that says what is wrong.
   * @param {string} hash
   */
  #draftAt(hash) {
    if (!hash) return usualDraft();
    const known = [this.draft, ...this.#drafts.toReversed()].find((draft) => hashOf(draft) === hash);
    if (known) return known;
    const limit = site.limits.file;
    if (hash.length > limit) return translate("play.long-link", { limit: limit / 1024 });
    const link = fromHash(hash);
    if (!link) return translate("play.bad-link");
    const { link: _, unfinished: __, preset: ___, ...present } = this.draft;
    if (!("data" in link)) return { ...present, typed: link.text };
    const exact = exactFields(link.data);
    if (exact) return { ...exact, link: link.text };
    // The form shows what it can of the link, and is locked until Python has read the rest.
    const partial = isMapping(link.data) ? fieldsOf(link.data) : present;
    return { ...(partial.accesses.length ? partial : present), typed: link.text, link: link.text };
  }

  /** Stores the drafts in the tab. While they are too long, the older half of the past is left out. */
  #save() {
    const jsonWith = (/** @type {number} */ pastCount) =>
      JSON.stringify([this.#drafts.slice(this.#current - pastCount), pastCount, this.#hash]);
    let pastCount = this.#current;
    let text = jsonWith(pastCount);
    while (text.length > MAX_STORED_LENGTH && pastCount > 0) {
      pastCount = Math.floor(pastCount / 2);
      text = jsonWith(pastCount);
    }
    try {
      sessionStorage.removeItem(STORAGE_KEY); // if the new text does not fit, the old must not outrank the URL
      sessionStorage.setItem(STORAGE_KEY, text);
    } catch {} // storage is blocked or full
  }
}
