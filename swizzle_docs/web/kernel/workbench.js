// The page's state: the drafts, the answers to the present one, and what the reader is looking at.
/** @import {Python} from "../python/bridge.js" */
/** @import {Fix, Recording, Site} from "./answers.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Linked} from "./link.js" */
import { translate } from "../common/site.js";
import { UndoStack } from "../common/undo.js";
import { Checker } from "./checker.js";
import { EMPTY, fromKeys, isSame, withNewSource } from "./draft.js";
import { holdsKernel } from "./link.js";
import * as storage from "./storage.js";

const SAVE_DELAY_MS = 400;

/** @type {(site: Site) => number} */
export const severity = ({ count }) => (count ? count.way * 1000 + count.wavefronts : 0);

/** Fires `change` whenever anything here does, and `reveal` when the editor should scroll to the chosen access. */
export class Workbench extends EventTarget {
  drafts = new UndoStack([EMPTY]);
  /** @type {string | null} The header that is in the editor, or null for the main file. */
  openHeader = null;
  /** What came of the reader's last move, if it was refused. */
  notice = "";
  /** The name of the fix that was the last edit. */
  applied = "";
  /** @type {number | undefined} The access that the reader chose. Until then the worst is on show. */
  #chosen;
  /** @type {number | undefined} A line whose access is to be chosen once the counts come. */
  #wantedLine;
  #isNewKernel = true;
  /** @type {string | undefined} That of the last result, which outlasts the errors of a half-typed edit. */
  #kernelName;
  #saveTimer = 0;

  /** @param {Python} python */
  constructor(python) {
    super();
    this.python = python;
    this.checker = new Checker(python, () => this.#onAnswer());
    python.addEventListener("change", () => this.#announce());
    document.addEventListener("visibilitychange", () => this.#saveIfDue());
    addEventListener("pagehide", () => this.#saveIfDue());
  }

  get draft() {
    return this.drafts.draft;
  }

  get result() {
    return this.checker.counts?.result ?? undefined;
  }

  /** The number of the access whose lanes are on show. */
  get siteNumber() {
    const { sites = [], worst = 0 } = this.result ?? {};
    return this.#chosen !== undefined && this.#chosen < sites.length ? this.#chosen : worst;
  }

  /** @returns {Site | undefined} */
  get site() {
    return this.result?.sites[this.siteNumber];
  }

  /** @returns {Linked} What a link should hold. */
  get linked() {
    const isInMainFile = this.#chosen !== undefined && this.site?.file === this.result?.file;
    return { draft: this.draft, line: isInMainFile ? this.site?.line : this.#wantedLine };
  }

  /** @type {(recording: Recording) => Draft} An example's draft, which from now on needs no Python. */
  learn({ keys, counts, offers }) {
    const draft = fromKeys(keys);
    this.checker.remember(draft, counts, offers);
    return draft;
  }

  /**
   * Begins with what the tab has stored, and then with what the address holds.
   * @param {Draft} opening For a first visit.
   * @param {Linked} [linked]
   */
  begin(opening, linked) {
    const stored = storage.load();
    this.drafts = stored?.drafts ?? new UndoStack([linked?.draft ?? opening]);
    if (linked && !isSame(linked.draft, this.draft)) this.drafts.record(linked.draft);
    this.#showAnotherKernel(linked ? linked.line : stored?.line);
  }

  /** @param {Linked} linked It can be undone, so that the reader's own kernel is not lost. */
  follow({ draft, line }) {
    if (!isSame(draft, this.draft)) this.drafts.record(draft);
    this.#showAnotherKernel(line);
  }

  /** @param {Draft} draft */
  open(draft) {
    leaveLink();
    this.follow({ draft });
  }

  /** @type {(source: string) => Draft} The draft that a whole new main file would give. */
  withSource(source) {
    return withNewSource(this.draft, source, this.#kernelName);
  }

  /**
   * @param {Partial<Draft>} change
   * @param {unknown} [gesture] Changes of one gesture are one step to undo.
   */
  edit(change, gesture) {
    leaveLink();
    this.drafts.record({ ...this.draft, ...change }, gesture);
    const isAnotherKernel = "entry" in change;
    if (isAnotherKernel) this.#showAnotherKernel();
    else this.#check();
  }

  /** @param {Fix} fix */
  apply(fix) {
    if (!this.checker.hasFreshOffers) return; // its text would undo what has been typed since
    this.#chosen = this.siteNumber; // so that the same lanes are seen to come apart
    this.openHeader = null;
    this.edit({ source: fix.source });
    this.applied = fix.name;
    this.#announce();
  }

  /** @param {number} by -1 for undo, and 1 for redo. */
  step(by) {
    if (!this.drafts.can(by)) return;
    leaveLink();
    const before = this.draft;
    this.drafts.step(by);
    if (before.file !== this.draft.file || before.entry !== this.draft.entry) return this.#showAnotherKernel();
    // The editor turns to the file that changes.
    const { source, headers } = this.draft;
    const changedHeader = Object.keys(headers).find((name) => headers[name] !== before.headers[name]);
    this.openHeader = source === before.source ? (changedHeader ?? this.openHeader) : null;
    this.#check();
  }

  /** @type {(number: number, reveals?: boolean) => void} Shows an access's lanes, and perhaps its line too. */
  choose(number, reveals = false) {
    this.#chosen = number;
    this.#saveSoon();
    if (reveals) this.#reveal();
    else this.#announce();
  }

  /** @param {string | null} name A header's, or null for the main file. */
  turnTo(name) {
    this.openHeader = name;
    this.#announce();
  }

  /** @param {string} notice */
  refuse(notice) {
    this.notice = notice;
    this.#announce();
  }

  /** @param {number} [line] Whose lanes to show. */
  #showAnotherKernel(line) {
    this.checker.forget();
    this.openHeader = null;
    this.#chosen = undefined;
    this.#wantedLine = line;
    this.#kernelName = undefined;
    this.#isNewKernel = true;
    this.#check();
  }

  #check() {
    if (this.openHeader !== null && !Object.hasOwn(this.draft.headers, this.openHeader)) this.openHeader = null;
    this.notice = "";
    this.applied = "";
    this.#saveSoon();
    this.checker.check(this.draft);
    this.#announce();
  }

  #onAnswer() {
    const { counts } = this.checker;
    const result = counts?.result;
    const hasReadValues = counts && !counts.problems.some(({ field }) => field === "let");
    if (typeof this.draft.let === "string" && hasReadValues && Object.keys(counts.form.given).length)
      this.drafts.replace({ ...this.draft, let: counts.form.given });
    if (!result) return this.#announce();
    this.#kernelName = result.name;
    if (!this.#isNewKernel) return this.#announce();

    this.#isNewKernel = false;
    const onLine = result.sites.filter(({ file, line }) => file === result.file && line === this.#wantedLine);
    const [worst] = onLine.sort((a, b) => severity(b) - severity(a));
    if (worst) this.#chosen = result.sites.indexOf(worst);
    this.#wantedLine = undefined;
    this.#reveal();
  }

  #reveal() {
    const file = this.site?.file;
    if (file !== undefined) this.openHeader = Object.hasOwn(this.draft.headers, file) ? file : null;
    this.#announce();
    this.dispatchEvent(new Event("reveal"));
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
  }

  #saveSoon() {
    this.#saveTimer ||= setTimeout(() => this.#saveIfDue(), SAVE_DELAY_MS);
  }

  #saveIfDue() {
    if (!this.#saveTimer) return;
    clearTimeout(this.#saveTimer);
    this.#saveTimer = 0;
    const isSaved = storage.save({ drafts: this.drafts, line: this.linked.line });
    if (!isSaved && !this.notice) this.refuse(translate("editor.not-stored"));
  }
}

/** Once the draft has changed, the address that it came from would pass for a link to it. */
function leaveLink() {
  if (holdsKernel(location.hash)) history.replaceState(null, "", location.pathname + location.search);
}
