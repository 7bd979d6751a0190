// The fourth view: the layout in each notation, and as source code.
/** @import {Bench, Status} from "./main.js" */
import { spellingRows } from "../engine/annotated.js";
import { say } from "../engine/basics.js";
import { cExpression, exportCode } from "../engine/export.js";
import { problemsOf } from "../engine/problems.js";
import { control, html, one } from "./dom.js";
import { copyOn } from "./takeaway.js";

export class Code {
  #box;

  /** @param {HTMLElement} box @param {Bench} bench */
  constructor(box, bench) {
    this.#box = box;
    control(box, "target").addEventListener("input", () => this.show(bench.status));
    copyOn(control(box, "copy-code"), () => one(box, "pre").textContent ?? "");
  }

  /** Old code is taken away, so that it cannot be copied by hand either. @param {Status} status */
  show({ state, analysis }) {
    const [list, code, copy] = [one(this.#box, "dl"), one(this.#box, "pre"), control(this.#box, "copy-code")];
    copy.disabled = true;
    list.replaceChildren();
    code.textContent = say(state === "busy" ? "play.working" : "play.unready");
    if (state !== "fresh" || !analysis) return;
    const rows = [...spellingRows(analysis), [say("spelling.c"), cExpression(analysis.layout), true]];
    for (const [notation, text, exists] of /** @type {[string, string, boolean][]} */ (rows))
      list.append(html("dt", {}, notation), html("dd", {}, exists ? html("code", {}, text) : text));
    try {
      [code.textContent, copy.disabled] = [exportCode(analysis, control(this.#box, "target").value), false];
    } catch (error) {
      code.textContent = problemsOf(error)[0].message;
    }
  }
}
