// The third view: the example as a file, to edit, paste into or take away.
/** @import {Bench, Status} from "./main.js" */
import { say } from "../engine/basics.js";
import { control, one, setProperties } from "./dom.js";
import { fill } from "./messages.js";
import { copyOn, save } from "./takeaway.js";
import { faults, textOf } from "./typed.js";

export class Source {
  #box;
  #area;

  /** @param {HTMLElement} box @param {Bench} bench */
  constructor(box, bench) {
    const area = /** @type {HTMLTextAreaElement} */ (one(box, "textarea"));
    this.#box = box;
    this.#area = area;
    area.disabled = false; // until now, nothing would have kept what was typed
    area.addEventListener("input", () => {
      bench.status.chosen = -1;
      bench.record({ ...structuredClone(bench.journal.draft), typed: area.value }, area);
    });
    // A paste is a step of its own, so that undo gives back what it replaced.
    area.addEventListener("paste", () => bench.journal.settle());
    control(box, "discard").onclick = () => {
      bench.change(() => {});
      area.focus();
    };
    copyOn(control(box, "copy-yaml"), () => area.value);
    control(box, "save-yaml").onclick = () =>
      bench.status.analysis && save(bench.status.analysis, "yaml", "application/yaml", area.value);
  }

  /** @param {Status} status */
  show(status) {
    const [box, errors] = [this.#box, faults(status)];
    setProperties(this.#area, { value: textOf(status.draft), ariaInvalid: `${errors.length > 0}` });
    for (const name of ["copy-yaml", "save-yaml"]) control(box, name).disabled = status.state !== "fresh";
    control(box, "discard").hidden = !status.locked;
    fill(
      one(box, ".sw-messages"),
      errors.map(({ code, name, message }) => ({
        kind: "error",
        code,
        message: say("play.at", { label: name, message }),
      })),
    );
  }

  /** Selects a line. @param {number} line */
  goTo(line) {
    const [area, lines] = [this.#area, this.#area.value.split("\n")];
    const from = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    area.setSelectionRange(from, from + (lines[line - 1]?.length ?? 0));
    area.focus();
    area.scrollTop = ((line - 3) / lines.length) * area.scrollHeight;
  }
}
