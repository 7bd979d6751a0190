// The reader's drafts, for undo. The URL holds the present one's example, and the tab's storage holds them whole.
/** @import {Data} from "../common/site.js" */

import { fromHash } from "../common/link.js";
import { site, translate } from "../common/site.js";
import { UndoStack } from "../common/undo.js";
import { exactFields, fieldsOf, hashOf, usualDraft } from "./draft.js";
import { isMapping } from "./lists.js";

// One for each site, in all its languages. The number is the version of the drafts' shape.
const STORAGE_KEY = `drafts 2 ${import.meta.url}`;
const MAX_STORED_LENGTH = 1 << 20;
const WRITE_INTERVAL_MS = 120; // browsers limit how often the URL may change

const wasReloaded = () =>
  /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0]).type === "reload";

/** @returns {[drafts: Data[], current: number, hash: string] | null} */
function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null");
  } catch {
    return null; // storage is blocked, so the URL alone must do
  }
}

/** @extends {UndoStack<Data>} */
export class Journal extends UndoStack {
  /** The URL as it was last written or read, which may lag behind the draft. */
  #hash = "";
  /** Whether the next URL gets its own entry in the browser's history. */
  #isNewStep = false;
  #timer = 0;
  #writtenAt = -WRITE_INTERVAL_MS;

  constructor() {
    const [drafts, current, hash] = stored() ?? [[usualDraft()], 0, ""];
    super(drafts, current);
    this.#hash = hash;
    // The next page may have taken the URL already. Against a later one, it would pass for a step back.
    addEventListener("beforeunload", () => clearTimeout(this.#timer));
    addEventListener("pagehide", () => this.#save());
  }

  /** @param {number} by */
  step(by) {
    if (!this.can(by)) return;
    super.step(by);
    this.#isNewStep = true;
    this.publish();
  }

  /** @type {(draft: Data, gesture?: unknown) => boolean} A draft that changes nothing is no step. */
  record(draft, gesture) {
    const isNewStep = JSON.stringify(draft) !== JSON.stringify(this.draft) && super.record(draft, gesture);
    this.#isNewStep ||= isNewStep;
    return isNewStep;
  }

  /** Ends the gesture. */
  settle() {
    this.endGesture();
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
    const isUntouched = !this.can(-1) && !this.can(1) && !this.#hash;
    // An anchor is no example. Nor is a bare URL, unless Back has led to the page as it first stood.
    const isNothingNew = hash ? hash === this.#hash || document.getElementById(hash.slice(1)) : isLoading;
    const draft = isNothingNew ? this.draft : this.#draftAt(hash);
    if (typeof draft === "string") return draft;
    // A reload can take the URL just before its last write, so the stored draft is the later of the two.
    const keepsDraft = isNothingNew || (isLoading && !isUntouched && wasReloaded());
    if (isUntouched && isLoading) this.replace(draft);
    else if (!keepsDraft) this.record(structuredClone(draft));
    this.endGesture();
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
    const known = [...this.past, ...this.future, this.draft].findLast((draft) => hashOf(draft) === hash);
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

  #save() {
    const drafts = this.trimmed(MAX_STORED_LENGTH, (draft) => JSON.stringify(draft).length);
    const text = JSON.stringify([...drafts, this.#hash]);
    try {
      sessionStorage.removeItem(STORAGE_KEY); // if the new text does not fit, the old must not outrank the URL
      sessionStorage.setItem(STORAGE_KEY, text);
    } catch {} // storage is blocked or full
  }
}
