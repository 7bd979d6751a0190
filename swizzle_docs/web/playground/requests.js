// A view's own question to Python, which is asked once for each draft.
/** @import {Data} from "../common/site.js" */
/** @import {Bench} from "./bench.js" */

/** @template Answer */
export class DraftRequest {
  #round = 0;
  /** @type {Answer | undefined} */
  #answer;
  #hasAsked = false;
  #bench;
  #task;
  #onAnswer;

  /**
   * @param {Bench} bench
   * @param {string} task
   * @param {() => void} onAnswer
   */
  constructor(bench, task, onAnswer) {
    this.#bench = bench;
    this.#task = task;
    this.#onAnswer = onAnswer;
  }

  /**
   * The answer for the present draft, if it has come. Otherwise it is asked for, once the draft has been examined.
   * @param {() => Data} input
   */
  answer(input) {
    const { round, examination } = this.#bench.status;
    if (round !== this.#round) {
      this.#round = round;
      this.#answer = undefined;
      this.#hasAsked = false;
    }
    if (examination && !this.#hasAsked) {
      this.#hasAsked = true;
      const onAnswer = (/** @type {Answer} */ answer) => {
        this.#answer = answer;
        this.#onAnswer();
      };
      this.#bench.python.ask(this.#task, input(), { onAnswer, onCrash: () => this.#bench.crash() });
    }
    return this.#answer;
  }
}
