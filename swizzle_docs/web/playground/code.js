// The fourth view: the layout in each notation, and as source code.
/** @import {Code as CodeAnswer} from "../python/answers.js" */
/** @import {Bench} from "./bench.js" */
/** @import {Status} from "./status.js" */
import { control, html, one } from "../common/dom.js";
import { translate } from "../common/site.js";
import { dataOf } from "./draft.js";
import { DraftRequest } from "./requests.js";
import { copyOn } from "./takeaway.js";
import { showWait } from "./waiting.js";

export class Code {
  #box;
  #bench;
  /** @type {DraftRequest<CodeAnswer>} */
  #request;

  /**
   * @param {HTMLElement} box
   * @param {Bench} bench
   */
  constructor(box, bench) {
    const redraw = () => this.show(bench.status);
    this.#box = box;
    this.#bench = bench;
    this.#request = new DraftRequest(bench, "code", redraw);
    control(box, "target").addEventListener("input", redraw);
    copyOn(control(box, "copy-code"), () => one(box, "pre").textContent ?? "");
  }

  /**
   * Old code is taken away, so that it cannot be copied by hand either.
   * @param {Status} status
   */
  show({ state, draft }) {
    const box = this.#box;
    const input = () => ("typed" in draft ? { text: draft.typed } : { example: dataOf(draft) });
    const answer = state === "fresh" ? this.#request.answer(input) : undefined;
    const code = answer?.exports[control(box, "target").value];
    const rows = (answer?.notations ?? []).flatMap(({ name, text, exists }) => [
      html("dt", {}, name),
      html("dd", {}, exists ? html("code", {}, text) : text),
    ]);
    one(box, "dl").replaceChildren(...rows);
    one(box, "pre").textContent = state === "stale" ? translate("stage.unready") : (code?.text ?? "");
    control(box, "copy-code").disabled = !code?.exists;
    showWait(box, this.#bench.python, answer || state === "stale" ? null : translate("play.working"));
  }
}
