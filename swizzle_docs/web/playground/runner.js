// Small work runs at once, so that a slider answers within its frame. The rest goes to a worker.
/** @import {Analysis, Example, Progress} from "../engine/types.js" */
import { price, workOf } from "../engine/analysis.js";
import { model, say } from "../engine/basics.js";

const SMALL = 1 << 17; // elements and lane addresses

export const failure = () => ({ problems: [{ code: "failed", path: [], message: say("play.failed") }] });

/** @type {(example: Example) => Analysis | null} Without its notes and spellings, which load with the views. */
export function ifSmall(example) {
  const { swizzle, accesses } = example.keys;
  const work = example.tile.storage + example.gpu.lanes * workOf(example).count;
  const names = [...example.defined.values()].reduce((sum, { term }) => sum + term.size, 0);
  const large = work * Math.ceil((JSON.stringify([swizzle, accesses]).length + 4 * names) / 1000) > SMALL;
  return large || ["auto", "best"].includes(swizzle) ? null : price(example);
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

  /** @param {"examine" | "cures"} job @param {unknown} data @param {(answer: any) => void} done @param {Progress} progress */
  run(job, data, done, progress) {
    this.cancel();
    this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => {
      if (data.progress) return progress(data.progress[0], data.progress[1]);
      this.#busy = false;
      done(data);
    };
    this.#worker.onerror = () => {
      this.cancel();
      done(failure());
    };
    this.#busy = true;
    this.#worker.postMessage({ job, data, model });
  }
}
