// What Python answers. report/playground/ makes each of these.
/** @import {Data} from "../common/site.js" */
/** @import {AccessResult, BankRule, Example, Layout, Swizzle, TileKeys, Triple} from "../fast/types.js" */

/** @typedef {{code: string, path: (string | number)[], message: string}} Note */

/**
 * @typedef {object} ErrorDetails
 * @property {number} line In the text, if the input was one.
 * @property {string} key The path, as `accesses[1].row`.
 * @property {string | null} blame The field to change, where that is not the one at the path.
 * @property {boolean} needsHigherBase
 * @property {{access: Data, label: string} | null} [counterpart] An access that does the same job, and is valid.
 */
/** @typedef {Note & ErrorDetails} InputError */

/**
 * @typedef {object} Reading
 * @property {string} name
 * @property {string} meaning
 * @property {string[]} counts A sentence for each access.
 * @property {boolean} isConflictFree
 * @property {{where: string, lines: string[]}[]} edits What a file would need, to have this reading alone.
 * @property {Data} keys What fills the form once it is chosen.
 */

/**
 * @typedef {object} Result
 * @property {Example} example
 * @property {Record<string, BankRule> | null} toyRules Only a toy's, since the site's tables have the others.
 * @property {Note[]} notes
 * @property {Reading[]} readings Empty, unless the example can be read in ways whose counts differ.
 * @property {Triple | null} triple The one on elements that gives this very layout.
 * @property {string} expression The layout, in C.
 * @property {{layout: Omit<Layout, "tile">, accesses: Omit<AccessResult, "access">[]}} [counts]
 *   A preset's recording leaves them to the fast path.
 */

/**
 * The answer to `examine`.
 * @typedef {object} Examination
 * @property {Data | null} keys What fills the form, if every key and value is valid.
 * @property {unknown} data Otherwise, whatever a text gave.
 * @property {InputError[]} errors
 * @property {number | null} panel
 * @property {boolean} hasPastedSwizzle
 * @property {Result | null} result
 */

/**
 * @typedef {object} Fix
 * @property {string} name
 * @property {string} formula Where it puts an element, in C.
 * @property {string | null} effects Null if it is not worth offering in place of the present layout.
 * @property {boolean} isConflictFree
 * @property {Data} keys The example once it is applied.
 * @property {TileKeys} tile
 * @property {Swizzle} swizzle
 */

/** @typedef {{fixes: Fix[], otherwise: string}} Offers The answer to `fixes`, with what to say if none is offered. */

/** @typedef {{text: string, errors: InputError[]}} Yaml The answer to `yaml`. */

/** @typedef {{text: string, exists: boolean}} Rendering If it does not exist, the text says why. */
/** @typedef {{notations: (Rendering & {name: string})[], exports: Record<string, Rendering>}} Code */

/**
 * @typedef {object} Listener Whoever asks for a task.
 * @property {(answer: any) => void} onAnswer
 * @property {() => void} onCrash The package raised an exception, which is a bug in it.
 * @property {() => void} [onTooDeep] The input is nested too deeply for this browser. By default that is a crash.
 * @property {(done: number, all: number) => void} [onSearching]
 */

export {};
