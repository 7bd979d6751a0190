// What bench.js tells the views. These are only types, so no page downloads this.
/** @import {Data} from "../common/site.js" */
/** @import {Analysis} from "../fast/types.js" */
/** @import {Examination, InputError, Note, Reading} from "../python/answers.js" */

/** @typedef {"typing" | "drag" | null} Gesture How a draft was made, if in a way that another will soon follow. */

/**
 * @typedef {object} Status
 * @property {"fresh" | "busy" | "stale"} state Whether the draft has counts, waits for Python, or has errors.
 * @property {Data} draft
 * @property {number} round Rises whenever Python's requests are withdrawn, so that a view knows to ask again.
 * @property {Analysis} [analysis] The last good one, which is the draft's only while the state is fresh.
 * @property {Examination} [examination] Python's answer for this very draft, once it has come.
 * @property {InputError[]} errors
 * @property {Note[]} notes
 * @property {Reading[]} readings If the draft has several, there is no verdict until one is chosen.
 * @property {boolean} isBriefWait Python should answer in a moment, so the old messages stay and nothing flickers.
 * @property {boolean} locked The YAML has not filled the form, so the form is out of date.
 * @property {number} chosen The access that is open and drawn; -1 until there is a result to choose from.
 * @property {string} progress How far a search has come.
 * @property {Gesture} gesture
 */

export {};
