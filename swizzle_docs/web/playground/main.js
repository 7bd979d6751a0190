// The playground: edits change a draft, the draft is analysed, and the views keep the last good result.
/** @import {Data, Example, Message} from "../engine/types.js" */
/** @import {Job, Outcome} from "./runner.js" */
/** @import {Shown} from "./messages.js" */
import { model, say } from "../engine/basics.js";
import { readExample, toData } from "../engine/example.js";
import { problemsOf } from "../engine/problems.js";
import { suggestionLines, title } from "../engine/text.js";
import { accessNumber, applyAccess, showAccesses } from "./accesses.js";
import { Editor, showControls, sliderHint } from "./controls.js";
import { control, html, one, setProperties } from "./dom.js";
import { Address, fromHash, holdsState, toHash } from "./link.js";
import { fetchJson, loadModel } from "./load.js";
import { fill, keyOf, showMessages } from "./messages.js";
import { Runner } from "./runner.js";
import { showTakeaway, wireTakeaway } from "./takeaway.js";
import { Views } from "./views.js";

const USUAL = { dtype: "float", shape: [32, 32] };

/** @type {(code: string, message: string) => Shown} */
const remark = (code, message) => ({ kind: "note", code, path: ["swizzle"], message });

/** @type {(root: HTMLElement) => Promise<void>} */
export async function start(root) {
  const [groups] = await Promise.all([fetchJson(`presets.${root.dataset.lang}.json`), loadModel(root)]);
  new Playground(root, groups);
}

class Playground {
  /** @type {Data} The example as the controls hold it, valid or not. */
  #draft = {};
  /** @type {HTMLElement | null} */
  #cause = null;
  /** @type {Shown[]} */
  #messages = [];
  #address = new Address();
  #editor = new Editor();
  #runner = new Runner();
  /** @type {string[]} */
  #presets = [];
  #root;
  #form;
  #views;

  /** @param {HTMLElement} root @param {[string, Data[]][]} groups The presets, under their headings. */
  constructor(root, groups) {
    const form = one(root, "form");
    form.hidden = false;
    this.#root = root;
    this.#form = form;
    this.#views = new Views(form);
    const option = (/** @type {Example} */ example) =>
      html("option", { value: this.#presets.push(toHash(toData(example))) - 1 }, title(example));
    for (const [label, presets] of groups) {
      const options = presets.map(readExample).map(option);
      control(form, "preset").append(...(groups.length > 1 ? [html("optgroup", { label }, ...options)] : options));
    }

    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ target }) => this.#edit(/** @type {HTMLInputElement} */ (target)));
    form.addEventListener("change", () => this.#address.endGesture());
    form.addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && this.#press(target));
    form.addEventListener("toggle", () => this.#report(this.#messages), true);
    // Material takes single keys, such as n for the next page, even from a grid or a button.
    form.addEventListener("keydown", (event) => event.stopPropagation());
    addEventListener("hashchange", () => (holdsState(location.hash) || !location.hash) && this.#follow());
    const link = () => {
      this.#address.endGesture();
      return new URL(this.#address.hash, location.href).href;
    };
    wireTakeaway(form, () => (this.#views.stale ? null : this.#views.analysis), link);
    this.#follow();
  }

  /** The lanes in a warp of the draft's GPU. */
  get #lanes() {
    const { gpu } = this.#draft;
    return Number(gpu?.lanes) || (model.gpus[gpu] ?? model.gpus[model.usual_gpu]).lanes;
  }

  /** Takes the state from the address. */
  #follow() {
    this.#address.forget();
    /** @type {Message[]} */
    let faults = [];
    let data = toData(readExample(USUAL));
    try {
      if (holdsState(location.hash)) data = fromHash(location.hash);
    } catch (error) {
      const each = problemsOf(error).slice(0, 8);
      const keyed = each.map((fault) => ({
        ...fault,
        message: [keyOf(fault.path).slice(0, 60), fault.message].filter(Boolean).join(": "),
      }));
      faults = [{ code: "bad-link", path: [], message: say("play.bad-link") }, ...keyed];
    }
    this.#open(data);
    fill(
      one(this.#root, '[data-slot="link"]'),
      faults.map((fault) => ({ ...fault, kind: "error" })),
    );
  }

  /** @param {Data} data */
  #open(data) {
    [this.#draft, this.#cause, this.#editor] = [data, null, new Editor()];
    this.#views.stepper.choose(null);
    this.#update();
  }

  /** @param {HTMLInputElement} input */
  #edit(input) {
    if (!input.closest("[data-group]")) return; // a view's own control
    const [draft, number] = [this.#draft, accessNumber(input)];
    if (input.name === "preset") {
      if (input.value) this.#open(fromHash(this.#presets[Number(input.value)]));
      return this.#address.touch();
    }
    if (number < 0) this.#editor.apply(this.#form, draft, input, this.#views.analysis);
    else applyAccess(draft.accesses[number], input, this.#lanes);
    this.#changedBy(input);
  }

  /** @param {HTMLButtonElement} button */
  #press(button) {
    const { accesses } = this.#draft;
    if (button.name === "solve") return this.#solve(button);
    if (button.name === "add") accesses.push({ pattern: "column" });
    else if (button.name === "remove") accesses.splice(accessNumber(button), 1);
    else return;
    const add = control(this.#form, "add");
    this.#views.stepper.choose(null);
    this.#changedBy(add);
    this.#address.endGesture();
    (button === /** @type {HTMLElement} */ (add)
      ? control(one(this.#form, ".sw-access:last-child"), "op")
      : add
    ).focus();
  }

  /** @param {HTMLElement} button */
  #solve(button) {
    this.#cause = button;
    const trial = { ...this.#draft, padding: 0 };
    this.#editor.setSwizzle(trial, undefined);
    this.#run("solve", trial, ({ suggestion }, example) => {
      if (!suggestion) return;
      if (suggestion.total !== null) this.#draft = { ...trial, swizzle: suggestion.triple ?? undefined };
      this.#changedBy(button, [remark("solver", suggestionLines(example, suggestion).join(say("text.gap")))]);
      this.#address.endGesture();
    });
  }

  /** @param {HTMLElement} cause @param {Shown[]} [remarks] */
  #changedBy(cause, remarks) {
    this.#cause = cause;
    // A preset's title and description speak of the preset.
    if (control(this.#form, "preset").value && !cause.matches("[name=title]")) {
      Object.assign(this.#draft, { title: undefined, description: undefined });
    }
    this.#update(remarks);
    this.#address.touch();
  }

  /** @param {Shown[]} remarks */
  #update(remarks = []) {
    fill(one(this.#root, '[data-slot="link"]'), []);
    showAccesses(this.#root, this.#draft, this.#lanes, this.#cause);
    showControls(this.#form, this.#draft, this.#views.analysis, this.#cause);
    const example = this.#run("analyse", this.#draft, ({ analysis }) => {
      if (!analysis) return;
      this.#views.show(analysis);
      showControls(this.#form, this.#draft, analysis, this.#cause);
      showTakeaway(this.#form, analysis);
      const hint = !remarks.length && sliderHint(this.#draft);
      const notes = analysis.notes.map((note) => /** @type {Shown} */ ({ ...note, kind: "note" }));
      this.#report([...remarks, ...(hint ? [remark("hint", hint)] : []), ...notes]);
    });
    // An impossible layout still has a link, so that its error can be shared. An unreadable draft has none.
    if (example) this.#address.hash = toHash(toData(example));
    control(this.#form, "copy-link").disabled = !example;
    const preset = example ? this.#presets.indexOf(this.#address.hash) : -1;
    setProperties(control(this.#form, "preset"), { value: preset < 0 ? "" : String(preset) });
  }

  /** Returns the example, if the data could be read.
   * @param {Job} job @param {Data} data @param {(outcome: Outcome, example: Example) => void} done */
  #run(job, data, done) {
    const refuse = (/** @type {Message[]} */ problems) => {
      this.#views.setState("stale");
      showTakeaway(this.#form, null);
      this.#report(problems.map((problem) => ({ ...problem, kind: "error" })));
    };
    let example;
    try {
      example = readExample(data);
    } catch (error) {
      this.#runner.cancel();
      refuse(problemsOf(error));
      return null;
    }
    const read = example;
    this.#runner.run(
      job,
      example,
      (outcome) => (outcome.problems ? refuse(outcome.problems) : done(outcome, read)),
      (count, all) =>
        this.#views.setState("busy", say(all ? "play.solving" : "play.working", { done: count, all })),
    );
    return example;
  }

  /** @param {Shown[]} messages */
  #report(messages) {
    this.#messages = messages.filter(
      ({ path: [, number] }) => typeof number !== "number" || number < this.#draft.accesses.length,
    );
    showMessages(this.#form, this.#messages, this.#cause);
  }
}
