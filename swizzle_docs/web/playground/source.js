// The third view: the example as a file, to edit, paste into or take away.
/** @import {Yaml} from "../python/answers.js" */
/** @import {Bench} from "./bench.js" */
/** @import {Status} from "./status.js" */
import { control, one, setProperties, setValue } from "../common/dom.js";
import { translate } from "../common/site.js";
import { dataOf, isSame } from "./draft.js";
import { fillMessages } from "./message-slots.js";
import { lineMessages } from "./messages.js";
import { DraftRequest } from "./requests.js";
import { copyOn, save } from "./takeaway.js";
import { showWait } from "./waiting.js";

export class Source {
  #box;
  #bench;
  #area;
  /** @type {DraftRequest<Yaml>} */
  #request;

  /**
   * @param {HTMLElement} box
   * @param {Bench} bench
   */
  constructor(box, bench) {
    const area = /** @type {HTMLTextAreaElement} */ (one(box, "textarea"));
    this.#box = box;
    this.#bench = bench;
    this.#area = area;
    this.#request = new DraftRequest(bench, "yaml", () => this.show(bench.status));
    area.disabled = false; // until now, nothing would have kept what was typed
    area.addEventListener("input", () => {
      const { link: _, ...draft } = structuredClone(bench.journal.draft);
      bench.status.chosen = -1;
      bench.record({ ...draft, typed: area.value }, area);
    });
    // A paste is a step of its own, so that undo gives back what it replaced.
    area.addEventListener("paste", () => bench.journal.settle());
    control(box, "discard").onclick = () => {
      this.#restoreReadableText();
      area.focus();
    };
    copyOn(control(box, "copy-yaml"), () => area.value);
    control(box, "save-yaml").onclick = () => {
      const { analysis } = bench.status;
      if (analysis) save(analysis, "yaml", "application/yaml", area.value);
    };
  }

  /** Drops the unreadable YAML. The fields still hold what came before it. */
  #restoreReadableText() {
    this.#bench.change((draft) => {
      // A text that is written from the fields has no `expect`, so the reader's own is used if it still fits them.
      const fileIsCurrent = isSame(dataOf(draft), draft.file?.example);
      if (fileIsCurrent) draft.typed = draft.file.text;
    });
  }

  /** @param {Status} status */
  show({ draft, state, errors, examination, locked, isBriefWait }) {
    const box = this.#box;
    const { python } = this.#bench;
    const isTyped = "typed" in draft;
    const yaml = isTyped
      ? { text: draft.typed, errors }
      : this.#request.answer(() => ({ example: dataOf(draft), file: draft.file }));
    const isWaiting = !yaml || (isTyped && !examination);
    if (yaml) setValue(this.#area, yaml.text);
    else if (python.state !== "ready") setValue(this.#area, ""); // a file can be pasted meanwhile
    // The last text stays until the form's comes. If that is soon, an edit of it would only undo the form's change.
    const comesSoon = python.state === "ready" && (isBriefWait || Boolean(examination));
    setProperties(this.#area, { readOnly: !yaml && comesSoon });
    for (const name of ["copy-yaml", "save-yaml"]) control(box, name).disabled = state !== "fresh" || !yaml;
    showWait(box, python, isWaiting && !isBriefWait ? translate("play.working") : null);
    if (isBriefWait && isTyped) return;

    const messages = lineMessages(yaml?.errors ?? []).map(({ code, name, message }) => ({
      kind: /** @type {const} */ ("error"),
      code,
      message: translate("play.at", { label: name, message }),
    }));
    fillMessages(one(box, ".sw-messages"), messages);
    setProperties(this.#area, { ariaInvalid: `${messages.length > 0}` });
    control(box, "discard").hidden = !(locked && examination);
  }

  /**
   * Selects a line.
   * @param {number} line Counted from 1.
   */
  goTo(line) {
    const area = this.#area;
    const lines = area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    area.focus();
    area.scrollTop = ((line - 3) / lines.length) * area.scrollHeight;
  }
}
