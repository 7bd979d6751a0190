// The fast path words no error. It declines, and Python says what is wrong.

/**
 * A chapter has no Python, so it has a short sentence for each of these: `live.illegal-REASON` in data/words.
 * @typedef {"overlap" | "too-wide" | "too-large" | "outside" | "splits-element" | "splits-vector" | "misaligned"
 *   | "other"} Reason
 */

export class Declined extends Error {
  /** @param {Reason} reason */
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

/**
 * The work's result, or null if the fast path declines it.
 * @template Result
 * @param {() => Result} work
 */
export function unlessDeclined(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Declined) return null;
    throw error;
  }
}
