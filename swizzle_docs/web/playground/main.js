// The playground. Every action records a new draft, and all that is shown follows from the present one.
// The verdict needs only this module's imports. The notes, cures and pictures come straight after it, and the rest on demand.
/** @import {Analysis, Data, Example, Message} from "../engine/types.js" */
/** @import {Outcome} from "./examine.js" */
/** @import {Placed} from "./messages.js" */
/** @import {Way} from "./verdict.js" */
import { focus } from "../engine/analysis.js";
import { later, say } from "../engine/basics.js";
import { control, one, part, setProperties } from "./dom.js";
import { accessFields, dataOf } from "./draft.js";
import { editAccess, editOwn, lanesOf } from "./edits.js";
import { examine } from "./examine.js";
import { accessNumber, cardsOf, showForm } from "./form.js";
import { Journal } from "./journal.js";
import { loadModel, loadPaste, loadWithFigures, seemsPasted } from "./load.js";
import { fill, reveal, showMessages } from "./messages.js";
import { failure, ifSmall, Runner } from "./runner.js";
import { showVerdict } from "./verdict.js";

/**
 * @typedef {object} Status
 * @property {"fresh" | "busy" | "stale"} state
 * @property {Data} draft
 * @property {Example} [example] The draft's, if it can be read.
 * @property {Analysis} [analysis] The last good one, which is the draft's only while the state is fresh.
 * @property {Message[]} problems
 * @property {boolean} locked The YAML has a mistake that the form cannot show, so the form is out of date.
 * @property {number} chosen The access that is open and drawn; -1 until there is a result to choose from.
 * @property {string} progress
 */

/** @type {(root: HTMLElement) => Promise<void>} */
export async function start(root) {
  await loadModel(root);
  if (seemsPasted(location.hash)) await loadPaste(root).catch(() => {}); // the bench says so, if it needs it
  const bench = new Bench(root);
  const menu = control(root, "form");
  menu.disabled = true; // it restates a swizzle by the spellings, which come with the views
  // The form works without them, and must keep its draft.
  const rest = await import("./views.js")
    .then((views) => loadWithFigures(root).then(() => views))
    .catch(() => null);
  if (rest) bench.attach(new rest.Views(root, bench));
  else fill(part(root, "link"), [{ kind: "error", code: "failed", message: say("play.failed") }]);
  menu.disabled = false;
}

export class Bench {
  journal = new Journal();
  /** @type {Status} */
  status = { state: "busy", draft: {}, problems: [], locked: false, chosen: -1, progress: "" };
  /** @type {import("./views.js").Views | undefined} */
  #views;
  /** @type {typeof import("./typed.js") | undefined} */
  #reader;
  #runner = new Runner();
  #root;
  #form;

  /** @param {HTMLElement} root */
  constructor(root) {
    const form = one(root, "form");
    this.#root = root;
    this.#form = form;
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", ({ target }) => this.#edit(/** @type {HTMLInputElement} */ (target)));
    form.addEventListener("click", ({ target }) => this.#press(/** @type {Element} */ (target).closest("button")));
    root.addEventListener("change", () => this.journal.settle());
    root.addEventListener("keydown", (event) => this.#key(event));
    addEventListener("hashchange", () => this.#follow(false));
    one(root, ".sw-bench").hidden = false;
    this.#follow(true);
  }

  /** @param {import("./views.js").Views} views */
  attach(views) {
    this.#views = views;
    this.#show();
  }

  /** Changes a copy of the draft, which the fields then rule. @param {(draft: Data) => void} edit @param {HTMLInputElement} [input] */
  change(edit, input) {
    const draft = structuredClone(this.journal.draft);
    delete draft.typed;
    // A preset's title speaks of the preset.
    if (this.#views?.presets.current) draft.title = "";
    edit(draft);
    this.record(draft, input);
  }

  /** @param {Data} draft @param {HTMLInputElement | HTMLTextAreaElement} [input] Its edits in a row are one step. */
  record(draft, input) {
    this.journal.record(draft, input);
    if (input?.type !== "range") this.journal.publish(); // a drag has no time for it until it ends
    this.#update();
  }

  /** @param {Data} draft Another tile altogether. */
  open(draft) {
    this.status.chosen = -1;
    this.record(draft);
  }

  /** @param {number} by -1 for undo, and 1 for redo. */
  step(by) {
    this.journal.step(by);
    this.#update();
  }

  /** @param {boolean} loading */
  #follow(loading) {
    const [before, message] = [this.journal.draft, this.journal.follow(loading)];
    if (this.journal.draft !== before) this.status.chosen = -1;
    this.#update();
    if (message) fill(part(this.#root, "link"), [{ kind: "error", code: "bad-link", message }]);
  }

  /** @param {HTMLInputElement} input */
  #edit(input) {
    const [{ name, value }, { analysis }] = [input, this.status];
    const number = accessNumber(this.#form, input);
    if (number >= 0) {
      this.status.chosen = number; // a card that an error has opened must not close as it is mended
      this.change((draft) => editAccess(draft.accesses[number], name, value, lanesOf(draft)), input);
    } else if (input.closest("[data-own]")) this.change((draft) => editOwn(draft, name, value, analysis), input);
    // The other fields follow a pasted layout, once it can be read.
    if (name === "layout" && !later.paste)
      loadPaste(this.#root).then(
        () => input.value === value && this.#edit(input),
        () => {},
      );
  }

  /** @param {HTMLButtonElement | null} button */
  #press(button) {
    const [name, cards] = [button?.name, cardsOf(this.#form)];
    const number = accessNumber(this.#form, button);
    if (name === "undo" || name === "redo") this.step(name === "undo" ? -1 : 1);
    else if (name === "choose") this.#show({ chosen: number });
    else if (name === "add") {
      this.status.chosen = cards.length;
      this.change(({ accesses }) => accesses.push(accessFields({ pattern: "column" })));
      control(cardsOf(this.#form)[cards.length], "op").focus();
    } else if (name === "remove") {
      this.change(({ accesses }) => accesses.splice(number, 1));
      control(this.#form, "add").focus();
    }
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    // Material takes single keys, such as n for the next page, even from a picture or a button.
    event.stopPropagation();
    const [input, key] = [/** @type {HTMLInputElement} */ (event.target), event.key.toLowerCase()];
    const by = { arrowup: 1, arrowdown: -1 }[key];
    if (by && input.inputMode && /^\d*$/.test(input.value)) {
      input.value = `${Math.max(Number(input.value || input.placeholder || 0) + by, 0) || 0}`;
      this.#edit(input);
    } else if ((event.ctrlKey || event.metaKey) && "zy".includes(key) && !/^text/.test(input.type)) {
      this.step(key === "y" || event.shiftKey ? 1 : -1);
    } else return;
    event.preventDefault();
  }

  #update() {
    const { draft } = this.journal;
    this.#runner.cancel();
    fill(part(this.#root, "link"), []);
    const busy = { draft, state: /** @type {const} */ ("busy"), example: undefined, problems: [], progress: "" };
    if ("typed" in draft && !this.#reader) {
      this.#show({ ...busy, locked: true });
      const read = (/** @type {typeof import("./typed.js")} */ reader) => {
        this.#reader = reader;
        this.#update();
      };
      return void import("./typed.js").then(read, () => this.#conclude(failure()));
    }
    const typed = "typed" in draft ? this.#reader?.readTyped(draft) : undefined;
    Object.assign(this.status, busy, { locked: typed?.locked ?? false });
    const data = typed ? typed.data : dataOf(draft);
    const outcome = typed?.problems.length ? typed : examine(data, ifSmall);
    if (outcome?.problems.some(({ code }) => code === "unloaded")) {
      this.#show();
      return void loadPaste(this.#root).then(
        () => this.#update(),
        () => this.#conclude(failure()),
      );
    }
    if (outcome) return this.#conclude(outcome);
    this.#show();
    this.#runner.run(
      "examine",
      data,
      (answer) => this.#conclude(answer),
      (done, all) => this.#show({ progress: say("play.searching", { done, all }) }),
    );
  }

  /** @param {Outcome} outcome */
  #conclude({ example, analysis, problems }) {
    const { chosen, draft } = this.status;
    const number = chosen < 0 && analysis ? focus(analysis) : Math.min(chosen, draft.accesses.length - 1);
    this.#show({
      example,
      problems,
      chosen: number,
      state: analysis ? "fresh" : "stale",
      ...(analysis && { analysis }),
    });
  }

  /** @param {Partial<Status>} [news] */
  #show(news) {
    const [root, form, status] = [this.#root, this.#form, Object.assign(this.status, news)];
    if (root.dataset.state !== status.state) root.dataset.state = status.state;
    showForm(form, status);
    setProperties(control(form, "undo"), { disabled: !this.journal.can(-1) });
    setProperties(control(form, "redo"), { disabled: !this.journal.can(1) });
    showVerdict(
      part(root, "verdict"),
      status,
      this.#waysTo(showMessages(form, status, this.#views?.notesOf(status) ?? [])),
    );
    this.#views?.show(status);
  }

  /** Each error leads to where it was typed. @param {Placed[]} errors @returns {Way[]} */
  #waysTo(errors) {
    const { status } = this;
    const failed = status.problems.find(({ code }) => code === "failed");
    if (failed) return [{ ...failed, name: say("play.reload"), go: () => location.reload() }];
    if ("typed" in status.draft && this.#reader)
      return this.#reader
        .faults(status)
        .map((fault) => ({ ...fault, go: () => this.#views?.goToLine(fault.line) }));
    return errors.map((error) => ({ ...error, go: () => reveal(error) }));
  }
}
