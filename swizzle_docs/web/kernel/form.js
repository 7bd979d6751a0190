// The fields for what the source does not say: which kernel, the block's size, the GPU, and values by name.
/** @import {Problem} from "./answers.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Workbench} from "./workbench.js" */
import { control, html, one, part, setProperties, setText } from "../common/dom.js";
import { translate } from "../common/site.js";
import { valuesOf } from "./draft.js";

/** @type {(field: HTMLElement, problem: Problem | undefined, isWanted?: boolean) => void} */
function flag(field, problem, isWanted = false) {
  field.toggleAttribute("data-asked", problem ? problem.isQuestion : isWanted);
  setProperties(field, { ariaInvalid: problem && !problem.isQuestion ? "true" : null });
}

/** @type {(menu: HTMLElement, value: string) => void} A link may name what the menu lacks, such as the GPU A100. */
function selectOrAdd(menu, value) {
  if (!(menu instanceof HTMLSelectElement)) return;
  if (![...menu.options].some((option) => option.value === value)) menu.append(new Option(value, value));
  setProperties(menu, { value });
}

export class Form {
  /** @type {Map<string, HTMLInputElement>} By the name of the value. */
  #valueFields = new Map();
  /** What the menu of kernels was last filled from. */
  #kernels = "";
  #root;
  #bench;

  /**
   * @param {HTMLElement} root
   * @param {Workbench} bench
   */
  constructor(root, bench) {
    this.#root = root;
    this.#bench = bench;
    for (const name of ["entry", "block", "gpu"]) {
      const field = control(root, name);
      field.oninput = () => this.#set({ [name]: field.value }, name === "block" ? field : undefined);
    }
    control(root, "define").onchange = () => this.#define();
    const form = one(root, "form");
    form.onsubmit = (event) => event.preventDefault();
    form.addEventListener("focusout", () => bench.drafts.endGesture());
  }

  /** @type {(change: Partial<Draft>, gesture?: unknown) => void} */
  #set(change, gesture) {
    this.#bench.edit({ ...change, hasOwnKeys: true }, gesture);
  }

  /** Takes NAME=VALUE as a compiler's -D does, and gives it a field of its own. */
  #define() {
    const field = control(this.#root, "define");
    const [name, ...value] = field.value.trim().replace(/^-D/, "").split(/[=＝]/);
    if (!name.trim()) return;
    field.value = "";
    const text = value.length ? value.join("=").trim() : "1";
    this.#set({ let: { ...valuesOf(this.#bench.draft), [name.trim()]: text } });
  }

  show() {
    const { draft, checker, result } = this.#bench;
    const problems = checker.counts?.problems ?? [];
    this.#showKernels();
    const block = control(this.#root, "block");
    const isFromSource = result && !draft.block.trim() && checker.hasFreshCounts;
    const size = result?.block.join(", ").replace(/(, 1)+$/, "");
    setProperties(block, { value: draft.block });
    if (checker.hasFreshCounts || !checker.counts)
      setProperties(block, {
        placeholder: translate(isFromSource ? "editor.launched" : "editor.block-hint", { size }),
      });
    const gpu = control(this.#root, "gpu");
    selectOrAdd(gpu, draft.gpu);
    setText(one(gpu, "option"), translate("editor.automatic", { gpu: !draft.gpu && result?.gpu }));
    for (const name of ["entry", "block", "gpu"]) {
      const problem = problems.find(({ field }) => field === name);
      flag(control(this.#root, name), problem);
    }
    this.#showValues(problems);
  }

  /** The menu is there only while there is a choice. */
  #showKernels() {
    const { draft, checker } = this.#bench;
    const menu = control(this.#root, "entry");
    // While another of the file's kernels is being counted, the menu keeps its place and the focus.
    if (!checker.counts && menu === document.activeElement) return;
    const kernels = checker.counts?.form.kernels ?? [];
    if (JSON.stringify(kernels) !== this.#kernels) {
      this.#kernels = JSON.stringify(kernels);
      const options = kernels.map(({ entry, name }) => new Option(name, entry));
      menu.replaceChildren(new Option(translate("editor.choose"), ""), ...options);
    }
    part(this.#root, "kernels").hidden = kernels.length < 2;
    const isListed = kernels.some(({ entry }) => entry === draft.entry);
    const named = kernels.find(({ name }) => name === draft.entry); // as a listing's example has it
    selectOrAdd(menu, isListed ? draft.entry : (named?.entry ?? draft.entry));
  }

  /** @param {Problem[]} problems A field stays while its value is given, is missing, or is being typed. */
  #showValues(problems) {
    const values = new Map(Object.entries(valuesOf(this.#bench.draft)));
    const missing = this.#bench.checker.counts?.form.missing ?? [];
    const isGiven = (/** @type {string} */ name) => Boolean(values.get(name)?.trim());
    for (const name of [...[...values.keys()].filter(isGiven), ...missing]) {
      if (!this.#valueFields.has(name)) this.#addValueField(name);
    }
    for (const [name, field] of this.#valueFields) {
      if (!isGiven(name) && !missing.includes(name) && field !== document.activeElement) {
        field.closest("label")?.remove();
        this.#valueFields.delete(name);
        continue;
      }
      setProperties(field, { value: values.get(name) ?? "" });
      const problem = problems.find((each) => each.field === "let" && each.name === name);
      flag(field, problem, !isGiven(name) && missing.includes(name));
    }
  }

  /** @param {string} name */
  #addValueField(name) {
    const attributes = { type: "text", spellcheck: "false", autocapitalize: "off", "data-value": name };
    const field = /** @type {HTMLInputElement} */ (html("input", attributes));
    field.oninput = () => this.#set({ let: { ...valuesOf(this.#bench.draft), [name]: field.value } }, field);
    const label = html("span", {}, translate("editor.value", { name }));
    part(this.#root, "define").before(html("label", { class: "sw-field" }, label, field));
    this.#valueFields.set(name, field);
  }
}
