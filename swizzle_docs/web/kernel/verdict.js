// The sentence above the editor, or the question or the error that stands in its place.
/** @import {Workbench} from "./workbench.js" */
import { part, setProperties, setText } from "../common/dom.js";
import { joinSentences, translate } from "../common/site.js";
import { PATIENCE, showPython, showWait } from "../playground/waiting.js";

export class Verdict {
  /** Running while a wait is still too short to mention. */
  #patienceTimer = 0;
  #isLate = false;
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
    const root = this.#root;
    const { checker, python, notice, result } = this.#bench;
    const [problem, ...others] = checker.counts?.problems ?? [];
    this.#timeWait(!checker.hasFreshCounts);
    const state = checker.hasFreshCounts ? "fresh" : this.#isLate ? "late" : "busy";
    setProperties(root.dataset, { state, total: `${result?.total ?? ""}`, problem: problem?.code ?? "" });

    const tone = problem ? (problem.isQuestion ? "question" : "error") : (result?.tone ?? "unknown");
    setProperties(part(root, "verdict").dataset, { tone });
    setText(part(root, "lead"), problem?.message ?? result?.verdict ?? "");
    setText(part(root, "details"), result?.details ?? joinSentences(others.map(({ message }) => message)));
    setText(part(root, "notice"), notice);
    showPython(root, python);
    showWait(part(root, "wait"), python, this.#isLate ? translate("editor.counting") : null);
  }

  /** @param {boolean} isWaiting An answer that comes at once replaces the last one with no word of the wait. */
  #timeWait(isWaiting) {
    if (isWaiting) {
      this.#patienceTimer ||= setTimeout(() => {
        this.#isLate = true;
        this.show();
      }, PATIENCE);
    } else {
      clearTimeout(this.#patienceTimer);
      this.#patienceTimer = 0;
      this.#isLate = false;
    }
  }
}
