// An exercise of plugin/directives/exercises.py: reads the reader's attempt, and shows the judgement of it.
/** @import {Judgement} from "./judge.js" */
/** @import {Panel} from "./scene.js" */
import { one } from "../common/dom.js";
import { judge } from "./judge.js";
import { showStatus } from "./status.js";
import { Board } from "./svg.js";

export class Exercise {
  #root;
  #board;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#board = new Board(one(root, ".sw-panels"));
  }

  /** @param {Event} event */
  handle(event) {
    const { dataset } = this.#root;
    if (event instanceof SubmitEvent) {
      const { isRight, text, panel } = this.#judge(event.submitter);
      dataset.result = isRight ? "right" : "wrong";
      this.#show(text, isRight ? "good" : "bad", panel, event.submitter);
    } else if (event.type === "input") {
      // An edit takes away the verdict on the last attempt.
      if (dataset.result) dataset.result = "edited";
      this.#show("", "");
    }
  }

  /** @type {(submitter: HTMLElement | null) => Judgement} */
  #judge(submitter) {
    const spec = JSON.parse(this.#root.dataset.spec ?? "");
    const fields = [...this.#root.querySelectorAll("input")].map((field) => [field.name, field.valueAsNumber]);
    const attempt = { ...Object.fromEntries(fields), bank: Number(submitter?.getAttribute("value")) };
    return judge(spec, attempt);
  }

  /** @type {(text: string, mood: string, panel?: Panel, pressed?: HTMLElement | null) => void} */
  #show(text, mood, panel, pressed) {
    for (const button of this.#root.querySelectorAll(".sw-banks button"))
      button.toggleAttribute("data-picked", button === pressed);
    showStatus(this.#root, text, mood);
    this.#board.show(panel ? [panel] : []);
  }
}
