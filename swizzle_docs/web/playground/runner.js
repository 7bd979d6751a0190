// Small work runs at once, so that a slider answers within its frame. The rest goes to a worker.
/** @import {Analysis, Example, Message, Progress, Suggestion} from "../engine/types.js" */
import { instructionCount } from "../engine/analysis.js";
import { analyse } from "../engine/annotated.js";
import { model, say } from "../engine/basics.js";
import { problemsOf } from "../engine/problems.js";

/** @typedef {"analyse" | "solve"} Job */
/** @typedef {{analysis?: Analysis, suggestion?: Suggestion, problems?: Message[]}} Outcome */

const SMALL = 1 << 17; // elements and lane addresses

/** @type {(example: Example) => Outcome | null} Null for work that is not small. */
function atOnce(example) {
  const { swizzle, accesses } = example.keys;
  const work = example.tile.storage + example.gpu.lanes * instructionCount(example);
  if (swizzle === "auto" || work * Math.ceil(JSON.stringify([swizzle, accesses]).length / 1000) > SMALL)
    return null;
  try {
    return { analysis: analyse(example) };
  } catch (error) {
    return { problems: problemsOf(error) };
  }
}

export class Runner {
  /** @type {Worker | null} */
  #worker = null;
  #busy = false;

  /** Drops the job in hand, whose answer is no longer wanted. */
  cancel() {
    if (!this.#busy) return;
    this.#worker?.terminate();
    [this.#worker, this.#busy] = [null, false];
  }

  /** @param {Job} job @param {Example} example @param {(outcome: Outcome) => void} done @param {Progress} progress */
  run(job, example, done, progress) {
    this.cancel();
    const outcome = job === "analyse" && atOnce(example);
    if (outcome) return done(outcome);
    this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => {
      if (data.progress) return progress(data.progress[0], data.progress[1]);
      this.#busy = false;
      done(data);
    };
    this.#worker.onerror = () => {
      this.cancel();
      done({ problems: [{ code: "failed", path: [], message: say("play.failed") }] });
    };
    this.#busy = true;
    this.#worker.postMessage({ job, example, model });
    progress(0, 0);
  }
}
