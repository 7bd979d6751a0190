// Errors as a code, a key and a message.
/** @import {Data, Message, Path} from "./types.js" */
import { later, say } from "./basics.js";

/** Every fault that was found in one example. */
class Refusal extends Error {
  /** @param {Message[]} problems */
  constructor(problems) {
    super(problems[0].message);
    this.problems = problems;
  }
}

export class Problem extends Refusal {
  /** @param {string} code @param {Data} facts @param {Path} path */
  constructor(code, facts = {}, ...path) {
    super([{ code, path, message: say(`error.${code}`, facts), facts }]);
  }
}

/** The reader of pasted text. Whoever meets this refusal loads it, and tries again. */
export function pasting() {
  if (!later.paste) throw new Refusal([{ code: "unloaded", path: [], message: "" }]);
  return later.paste;
}

/** @type {(error: unknown) => Message[]} Rethrows what is not the example's fault. */
export function problemsOf(error) {
  if (error instanceof Refusal) return error.problems;
  throw error;
}

/** @type {<T>(key: string | number, work: () => T) => T} Puts the work's faults under a key. */
export function under(key, work) {
  try {
    return work();
  } catch (error) {
    throw new Refusal(problemsOf(error).map((problem) => ({ ...problem, path: [key, ...problem.path] })));
  }
}

/** @type {<T>(jobs: (() => T)[]) => T[]} Does every job, so that one fault does not hide the next. */
export function all(jobs) {
  /** @type {Message[]} */
  const problems = [];
  const results = jobs.flatMap((job) => {
    try {
      return [job()];
    } catch (error) {
      problems.push(...problemsOf(error));
      return [];
    }
  });
  if (problems.length) throw new Refusal(problems);
  return results;
}

/** @type {<T>(work: () => T) => T | null} */
export function unlessRefused(work) {
  try {
    return work();
  } catch (error) {
    problemsOf(error);
    return null;
  }
}
