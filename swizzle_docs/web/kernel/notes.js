// What was assumed or left uncounted.
/** @import {Note, Result} from "./answers.js" */
/** @import {Workbench} from "./workbench.js" */
import { html, one, part, setText } from "../common/dom.js";
import { translate } from "../common/site.js";

/** @type {(notes: Note[]) => HTMLElement[]} */
const items = (notes) => notes.map(({ code, text }) => html("li", { "data-code": code }, text));

export class Notes {
  /** @type {Result | undefined} */
  #result;
  #root;
  #bench;

  /**
   * @param {HTMLElement} root
   * @param {Workbench} bench
   */
  constructor(root, bench) {
    this.#root = root;
    this.#bench = bench;
  }

  show() {
    const { result } = this.#bench;
    if (result === this.#result) return;
    this.#result = result;
    const { notes = [], minorNotes = [] } = result ?? {};
    const fold = part(this.#root, "minor-notes");
    part(this.#root, "notes").hidden = !notes.length && !minorNotes.length;
    part(this.#root, "major-notes").replaceChildren(...items(notes));
    fold.hidden = !minorNotes.length;
    setText(one(fold, "summary"), translate("editor.minor-notes", { count: minorNotes.length }));
    one(fold, "ul").replaceChildren(...items(minorNotes));
  }
}
