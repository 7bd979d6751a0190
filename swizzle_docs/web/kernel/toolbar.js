// The menu of examples, undo and redo.
/** @import {Recording} from "./answers.js" */
/** @import {Draft} from "./draft.js" */
/** @import {Workbench} from "./workbench.js" */
import { control, one, setProperties } from "../common/dom.js";
import { fetchJson, site, translate } from "../common/site.js";
import { EMPTY, isSame } from "./draft.js";

export class Toolbar {
  /** @type {Map<string, Draft>} The examples that have been fetched, by name. */
  #examples = new Map();
  /** The one that is being fetched. */
  #awaited = "";
  #root;
  #bench;

  /**
   * @param {HTMLElement} root
   * @param {Workbench} bench
   */
  constructor(root, bench) {
    this.#root = root;
    this.#bench = bench;
    const menu = control(root, "example");
    for (const { title, examples } of site.kernelExamples) {
      const group = Object.assign(document.createElement("optgroup"), { label: title });
      for (const example of examples) group.append(new Option(example.title, example.name));
      menu.append(group);
    }
    menu.hidden = !site.kernelExamples.length;
    menu.oninput = () => this.#openExample(menu.value);
    control(root, "undo").onclick = () => bench.step(-1);
    control(root, "redo").onclick = () => bench.step(1);
    control(root, "clear").onclick = () => {
      bench.open(EMPTY);
      one(root, "[contenteditable]").focus();
    };
    root.addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      const hasOwnUndo = event.target instanceof HTMLInputElement;
      if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key) || hasOwnUndo) return;
      event.preventDefault();
      bench.step(key === "z" && !event.shiftKey ? -1 : 1);
    });
  }

  /** @type {(name: string) => Promise<Draft>} Fetches an example with its answers. */
  async example(name) {
    let draft = this.#examples.get(name);
    if (!draft) {
      /** @type {Recording} */
      const recording = await fetchJson(`examples/${encodeURIComponent(name)}/kernel`, this.#root);
      draft = this.#bench.learn(recording);
      this.#examples.set(name, draft);
    }
    return draft;
  }

  /** @param {string} name */
  async #openExample(name) {
    this.#awaited = name;
    const draftBefore = this.#bench.draft;
    const draft = await this.example(name).catch(() => undefined);
    if (name !== this.#awaited) return;
    this.#awaited = "";
    if (!draft) this.#bench.refuse(translate("editor.no-example"));
    else if (this.#bench.draft === draftBefore) this.#bench.open(draft);
  }

  show() {
    const { drafts, draft } = this.#bench;
    const [shown = ""] = [...this.#examples].find(([, example]) => isSame(example, draft)) ?? [];
    setProperties(control(this.#root, "example"), { value: this.#awaited || shown });
    // Not `disabled`, which would drop the focus at the last step.
    setProperties(control(this.#root, "undo"), { ariaDisabled: `${!drafts.can(-1)}` });
    setProperties(control(this.#root, "redo"), { ariaDisabled: `${!drafts.can(1)}` });
  }
}
