// The reader's drafts, for undo. The address holds the present one's example, and the tab's storage holds them whole.
/** @import {Data} from "../common/site.js" */

import { fromHash } from "../common/link.js";
import { site, translate } from "../common/site.js";
import { exactFields, fieldsOf, hashOf, usualDraft } from "./draft.js";
import { isMapping } from "./lists.js";

const KEY = `drafts 2 ${import.meta.url}`; // one for each site, in all its languages; the number is the drafts' shape
const [MOST_DRAFTS, MOST_LETTERS] = [200, 1 << 20];
const PAUSE = 120; // ms; browsers limit how often the address may change

export class Journal {
  /** @type {Data[]} */
  #drafts = [usualDraft()];
  #at = 0;
  /** @type {unknown} The control in use. One gesture, such as a drag or a typed number, is one step to undo. */
  #gesture;
  /** The address as it was last written or read, which may lag behind the draft. */
  #hash = "";
  #isNewStep = false;
  #timer = 0;
  #writtenAt = -PAUSE;

  constructor() {
    try {
      const kept = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
      if (kept) [this.#drafts, this.#at, this.#hash] = kept;
    } catch {} // storage is blocked, so the address alone must do
    // A reload has taken the address already. Against a later one, it would pass for a step back.
    addEventListener("beforeunload", () => clearTimeout(this.#timer));
    addEventListener("pagehide", () => this.#save());
  }

  get draft() {
    return this.#drafts[this.#at];
  }

  /** The drafts that undo would give, oldest first. */
  get past() {
    return this.#drafts.slice(0, this.#at);
  }

  /** @param {number} by -1 for undo, and 1 for redo. */
  can(by) {
    return this.#at + by in this.#drafts;
  }

  /** @param {number} by */
  step(by) {
    if (!this.can(by)) return;
    this.#at += by;
    this.#isNewStep = true;
    this.settle();
  }

  /** @param {Data} draft @param {unknown} [gesture] */
  record(draft, gesture) {
    if (JSON.stringify(draft) === JSON.stringify(this.draft)) return;
    const goesOn = gesture && gesture === this.#gesture;
    this.#drafts = [...(goesOn ? this.past : [...this.past, this.draft]), draft].slice(-MOST_DRAFTS);
    [this.#at, this.#gesture] = [this.#drafts.length - 1, gesture];
    this.#isNewStep ||= !goesOn;
  }

  /**
   * Puts a fuller form of the present draft in its place, which is no step to undo. Returns it.
   * @param {Data} draft
   */
  replace(draft) {
    this.#drafts[this.#at] = draft;
    return draft;
  }

  /** Ends the gesture. */
  settle() {
    this.#gesture = undefined;
    this.publish();
  }

  /** Writes the address, now or very soon. */
  publish() {
    clearTimeout(this.#timer);
    const wait = this.#writtenAt + PAUSE - performance.now();
    const from = location.hash; // Back may change it during the wait, some time before the page is told
    if (wait > 0) this.#timer = setTimeout(() => location.hash === from && this.publish(), wait);
    else this.#write(hashOf(this.draft));
  }

  /** @param {string} hash */
  #write(hash) {
    if (hash === location.hash) return;
    history[this.#isNewStep ? "pushState" : "replaceState"](null, "", hash);
    [this.#hash, this.#isNewStep, this.#writtenAt] = [location.hash, false, performance.now()];
    this.#save();
  }

  /** Takes up the address. Returns why it cannot, if so. @param {boolean} loading */
  follow(loading) {
    clearTimeout(this.#timer);
    const { hash } = location;
    const untouched = this.#drafts.length === 1 && !this.#hash;
    // An anchor is no example. Nor is a bare address, unless Back has led to the page as it first stood.
    const resumes = hash ? hash === this.#hash || document.getElementById(hash.slice(1)) : loading;
    const draft = resumes ? this.draft : hash ? this.#named(hash) : usualDraft();
    if (typeof draft === "string") return draft;
    if (untouched && loading) this.#drafts = [draft];
    else this.record(structuredClone(draft));
    [this.#gesture, this.#isNewStep] = [undefined, false];
    if (!resumes) this.#hash = hash;
    else if (!untouched) this.publish();
    return "";
  }

  /** The draft at an address, with its hidden fields if it was made here; or what is wrong. @param {string} hash */
  #named(hash) {
    const known = [this.draft, ...this.#drafts.toReversed()].find((draft) => hashOf(draft) === hash);
    if (known) return known;
    const limit = site.limits.file;
    if (hash.length > limit) return translate("play.long-link", { limit: limit / 1024 });
    const link = fromHash(hash);
    if (!link) return translate("play.bad-link");
    const { link: _, unfinished: __, ...present } = this.draft;
    if (!("data" in link)) return { ...present, typed: link.text };
    const exact = exactFields(link.data);
    if (exact) return { ...exact, link: link.text };
    // The form shows what it can of the link, and is locked until Python has read the rest.
    const partial = isMapping(link.data) ? fieldsOf(link.data) : present;
    return { ...(partial.accesses.length ? partial : present), typed: link.text, link: link.text };
  }

  #save() {
    let [from, text] = [0, ""];
    do {
      text = JSON.stringify([this.#drafts.slice(from), this.#at - from, this.#hash]);
      from += Math.ceil((this.#at - from) / 2) || 1;
    } while (text.length > MOST_LETTERS && from <= this.#at);
    try {
      sessionStorage.setItem(KEY, text);
    } catch {} // as above
  }
}
