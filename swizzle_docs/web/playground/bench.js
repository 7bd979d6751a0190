// The playground's state. Every action records a new draft, and all that is shown follows from the present one.
//
// A draft is answered twice. The fast path gives its counts at once if it can. Python then gives the counts or
// the errors, with the notes, and has the last word. A preset brings Python's answer with it.
//
// Read the top of draft.js first: it explains a draft's `typed`, `link`, `unfinished`, `file` and `offered`.
/** @import {Data} from "../common/site.js" */
/** @import {Analysis} from "../fast/types.js" */
/** @import {Examination, Result} from "../python/answers.js" */
/** @import {Listener} from "../python/answers.js" */
/** @import {Python} from "../python/bridge.js" */
/** @import {Gesture, Status} from "./status.js" */
/** @import {Views} from "./views.js" */
import { control, one, part, setProperties } from "../common/dom.js";
import { translate } from "../common/site.js";
import { mainAccess } from "../fast/analysis.js";
import { makeTile } from "../fast/tile.js";
import { mayBeAmbiguous } from "./ambiguities.js";
import { dataOf, fieldsFromText } from "./draft.js";
import { showForm } from "./form.js";
import { Journal } from "./journal.js";
import { withEdits } from "./load-edits.js";
import { quickAnalysis, remember } from "./lowering.js";
import { fillMessages } from "./message-slots.js";
import { Presets } from "./presets.js";
import { showVerdict } from "./verdict.js";
import { PATIENCE, showPython } from "./waiting.js";

const DRAG_PAUSE = 40; // ms. A drag's frames belong to the fast path, so Python is asked once the slider rests

/** @type {Record<string, Gesture>} By a field's type. */
const GESTURES = { text: "typing", textarea: "typing", range: "drag" };

export class Bench {
  journal = new Journal();
  presets = new Presets();
  /** @type {Status} */
  status = {
    state: "busy",
    draft: {},
    round: 0,
    errors: [],
    notes: [],
    readings: [],
    isBriefWait: false,
    locked: false,
    chosen: -1,
    progress: "",
    gesture: null,
  };
  /** @type {Views | undefined} */
  #views;
  #patienceTimer = 0;
  #root;

  /**
   * @param {HTMLElement} root
   * @param {Python} python
   */
  constructor(root, python) {
    this.#root = root;
    this.python = python;
    showPython(root, python);
    python.addEventListener("change", () => {
      const isNewState = root.dataset.python !== python.state;
      showPython(root, python);
      if (isNewState) this.#show();
    });
    addEventListener("hashchange", () => this.#followUrl(false));
    this.#followUrl(true);
  }

  /** Fetches the presets. One of them may be the present draft, and so bring its answer. */
  async loadPresets() {
    await this.presets.load(this.#root);
    const { examination, draft } = this.status;
    if (!examination && this.presets.matching(draft)) this.#answerDraft();
    else this.#show();
  }

  /** @param {Views} views */
  attach(views) {
    this.#views = views;
    this.#show();
  }

  /**
   * Records an edit of the fields. Any YAML or link that the draft came from is dropped, as it is now out of date.
   * @param {(draft: Data) => void} edit
   * @param {HTMLInputElement} [input]
   */
  change(edit, input) {
    const { typed: _, link: __, ...draft } = structuredClone(this.journal.draft);
    if (this.presets.numberOf(this.journal.draft) !== undefined) draft.title = ""; // it spoke of the preset
    edit(draft);
    this.record(draft, input);
  }

  /**
   * @param {Data} draft
   * @param {HTMLInputElement | HTMLTextAreaElement} [input] Its edits in a row are one step to undo.
   */
  record(draft, input) {
    this.journal.record(draft, input);
    const gesture = GESTURES[input?.type ?? ""] ?? null;
    this.#update(gesture);
    // Writing the URL is slow, so typing puts it off, and a drag leaves it until the slider is let go.
    if (gesture === "typing") this.journal.publishAfter();
    else if (gesture !== "drag") this.journal.publish();
  }

  /**
   * @param {Data} draft Another tile altogether.
   * @param {HTMLInputElement} menu The one that chose it.
   */
  open(draft, menu) {
    this.status.chosen = -1;
    this.record(draft, menu);
  }

  /** @param {number} by -1 for undo, and 1 for redo. */
  step(by) {
    this.journal.step(by);
    this.#update();
  }

  /** @param {number} number Of the access to open and draw. */
  choose(number) {
    this.#show({ chosen: number });
  }

  /** @param {boolean} isLoading */
  #followUrl(isLoading) {
    const before = this.journal.draft;
    const message = this.journal.follow(isLoading);
    if (this.journal.draft !== before) this.status.chosen = -1;
    this.#update();
    if (message) fillMessages(part(this.#root, "link"), [{ kind: "error", code: "bad-link", message }]);
  }

  /**
   * The reader has made another draft the present one.
   * @param {Gesture} gesture
   */
  #update(gesture = null) {
    fillMessages(part(this.#root, "link"), []);
    this.status.gesture = gesture;
    this.#answerDraft();
  }

  #answerDraft() {
    this.python.withdrawAll();
    this.status.round++;
    this.#settleLink();
    const { draft } = this.journal;
    const fieldsAreComplete = !("typed" in draft || "link" in draft || "unfinished" in draft);
    const preset = this.presets.matching(draft);
    // Only Python finds a second reading, so where there may be one, the verdict waits for it.
    const hadReadings = this.status.readings.length > 0 && this.python.state === "ready";
    const mustWait = !fieldsAreComplete || (!preset && (hadReadings || mayBeAmbiguous(dataOf(draft))));
    const analysis = mustWait ? null : quickAnalysis(dataOf(draft));
    Object.assign(this.status, { draft, examination: undefined, progress: "", locked: "typed" in draft });
    if (analysis && preset) return this.#conclude(preset.examination, analysis);

    this.#beginWait();
    if ("unfinished" in draft && !("typed" in draft)) this.#askToFinish(draft);
    else this.#askToExamine(draft, analysis && this.status.gesture === "drag" ? DRAG_PAUSE : 0);
    this.#show(analysis ? this.#withAnalysis(analysis) : { state: "busy" });
  }

  /** A link needs no reading by Python if it is a preset's, or has only values that the fast path knows. */
  #settleLink() {
    const { link, ...fields } = this.journal.draft;
    if (link === undefined) return;
    const preset = this.presets.matching(this.journal.draft);
    if (preset) this.journal.replace(structuredClone(preset.draft));
    else if (!("typed" in fields) && quickAnalysis(dataOf(fields))) this.journal.replace(fields);
  }

  /** Keeps the last notes and errors for a moment, unless Python is known to be far from an answer. */
  #beginWait() {
    const longWait = { isBriefWait: false, errors: [], notes: [], readings: [] };
    if (this.python.state !== "ready") Object.assign(this.status, longWait);
    else if (!this.status.isBriefWait) {
      this.status.isBriefWait = true;
      this.#patienceTimer = setTimeout(() => this.#show(longWait), PATIENCE);
    }
  }

  /**
   * Has Python fill in the fields for the draft's first unfinished edit, and then answers the draft afresh.
   * @param {Data} draft
   */
  #askToFinish(draft) {
    withEdits(({ finished, requestToFinish }) => {
      if (draft !== this.journal.draft) return;
      const { task, input } = requestToFinish(draft);
      const onAnswer = (/** @type {Data} */ values) => {
        this.journal.replace(finished(draft, values, this.status.analysis));
        this.journal.publish();
        this.#answerDraft();
      };
      this.python.ask(task, input, { onAnswer, onCrash: () => this.crash() });
    });
  }

  /**
   * @param {Data} draft
   * @param {number} delay
   */
  #askToExamine(draft, delay) {
    const text = draft.link ?? draft.typed;
    const input = text === undefined ? { example: dataOf(draft) } : { text };
    /** @type {Listener} */
    const listener = {
      onAnswer: (examination) => this.#receive(draft, examination),
      onSearching: (done, all) => this.#show({ progress: translate("play.searching", { done, all }) }),
      onCrash: () => this.crash(),
    };
    this.python.ask("examine", input, listener, delay);
  }

  /**
   * @param {Data} draft
   * @param {Examination} examination
   */
  #receive(draft, examination) {
    if ("link" in draft) return this.#adoptLink(draft, examination);
    if ("typed" in draft) this.#adoptText(draft, examination);
    const { result } = examination;
    if (result && !this.status.locked) remember(dataOf(this.status.draft), result);
    this.#conclude(examination, result ? analysisOf(result) : undefined);
  }

  /**
   * A link becomes fields. One that they cannot hold stays as text, in the YAML view.
   * @param {Data} draft
   * @param {Examination} examination
   */
  #adoptLink({ link, ...draft }, examination) {
    const fields = examination.keys ? fieldsFromText(examination) : null;
    // A link that Python could not read keeps its fields if they hold it exactly. Its errors then show beside them.
    const staysText = !fields && ("typed" in draft || Boolean(examination.keys));
    this.journal.replace(fields ?? (staysText ? { ...draft, typed: link } : draft));
    this.#answerDraft();
    if (staysText) this.#views?.open("yaml");
  }

  /**
   * Brings the fields up to date with the YAML, if they can hold it. Hidden fields keep their text.
   * @param {Data} draft
   * @param {Examination} examination
   */
  #adoptText(draft, examination) {
    const fields = fieldsFromText(examination);
    if (!fields) return;
    const accesses = fields.accesses.map((/** @type {Data} */ access, /** @type {number} */ number) => ({
      ...draft.accesses[number],
      ...access,
    }));
    const file = { text: draft.typed, example: dataOf(fields) };
    const { unfinished: _, ...earlier } = draft;
    const filled = this.journal.replace({ ...earlier, ...fields, accesses, file, offered: [] });
    Object.assign(this.status, { draft: filled, locked: false });
  }

  /**
   * @param {Examination} examination
   * @param {Analysis} [analysis]
   */
  #conclude(examination, analysis) {
    clearTimeout(this.#patienceTimer);
    const { errors, result } = examination;
    const outcome = analysis ? this.#withAnalysis(analysis) : { state: /** @type {const} */ ("stale"), errors };
    const readings = result?.readings ?? [];
    const notes = readings.length ? [] : (result?.notes ?? []); // they speak of the first reading alone
    this.#show({ ...outcome, examination, notes, readings, isBriefWait: false });
  }

  /** @param {Analysis} analysis @returns {Partial<Status>} */
  #withAnalysis(analysis) {
    const { chosen } = this.status;
    const number = chosen < 0 ? mainAccess(analysis) : Math.min(chosen, analysis.accesses.length - 1);
    return { state: "fresh", analysis, errors: [], chosen: number };
  }

  /** Says that Python met a bug of ours on the present draft. */
  crash() {
    const message = translate("play.crashed");
    const error = { code: "crashed", path: [], message, line: 1, key: "", blame: null, needsHigherBase: false };
    this.#conclude({
      keys: null,
      data: null,
      errors: [error],
      panel: null,
      hasPastedSwizzle: false,
      result: null,
    });
  }

  /** @param {Partial<Status>} [news] */
  #show(news) {
    const root = this.#root;
    const form = one(root, "form");
    const status = Object.assign(this.status, news);
    setProperties(root.dataset, { state: status.state });
    root.toggleAttribute("data-brief", status.isBriefWait);
    showForm(form, status);
    setProperties(control(form, "undo"), { disabled: !this.journal.can(-1) });
    setProperties(control(form, "redo"), { disabled: !this.journal.can(1) });
    if (!(status.isBriefWait && status.state === "busy")) {
      const errorLinks = this.#views?.showMessages(status) ?? [];
      showVerdict(part(root, "verdict"), status, errorLinks, this.python);
    }
    this.#views?.show(status);
  }
}

/** @type {(result: Result) => Analysis | undefined} Python's counts, in the form that the fast path gives. */
function analysisOf({ example, counts }) {
  if (!counts) return undefined;
  return {
    example,
    layout: { tile: makeTile(example.tile), ...counts.layout },
    accesses: counts.accesses.map((result, number) => ({ ...result, access: example.accesses[number] })),
  };
}
