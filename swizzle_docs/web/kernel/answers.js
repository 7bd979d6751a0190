// What Python answers. report/kernel_page/ makes each of these.
/** @import {BankRule} from "../fast/types.js" */

/** @typedef {"bad" | "good" | "unknown"} Tone */
/** @typedef {{code: string, text: string}} Note */

/**
 * An access's cost, and each distinct instruction that it issues.
 * @typedef {object} Count
 * @property {number} wavefronts Of the worst instruction.
 * @property {number} ideal Of the same.
 * @property {number} way The deepest conflict.
 * @property {string} rule A key of the result's `rules`.
 * @property {number | null} rowBytes The array's row pitch, if it has rows.
 * @property {number} endByte Just past the last that is accessed.
 * @property {ArrayLike<number>} addresses Each lane's, or IDLE, one instruction after another.
 * @property {ArrayLike<number>} slots Each instruction's pattern * warps + warp.
 * @property {number} warps
 * @property {number} patterns How many different sets of addresses the block gives it, as a loop goes round.
 * @property {number} representative The instruction to draw first.
 */

/**
 * One access to shared memory. One in a function stands on the kernel's line that calls it.
 * @typedef {object} Site
 * @property {string} file
 * @property {number} line
 * @property {string} name Such as "tile load".
 * @property {string} label With its line and its count.
 * @property {Tone} tone
 * @property {string} account Its totals, or why it has no count.
 * @property {Count | null} count
 */

/**
 * @typedef {object} Result
 * @property {string} name The kernel's.
 * @property {string} file The one that a line with no file's name is in. For a listing, its source, if that is here.
 * @property {number[]} block
 * @property {string} gpu
 * @property {Record<string, BankRule>} rules
 * @property {Tone | "question"} tone
 * @property {number} total The block's wavefronts.
 * @property {string} verdict
 * @property {string} details
 * @property {Site[]} sites
 * @property {number} worst Its number among the sites.
 * @property {{example: Record<string, unknown>, label: string}[]} tiles Each array, for the tile playground.
 * @property {Note[]} notes
 * @property {Note[]} minorNotes Those that cannot change the verdict.
 * @property {string} command
 * @property {string} commandHelp
 */

/**
 * Why there is no result.
 * @typedef {object} Problem
 * @property {string} code
 * @property {boolean} isQuestion Nothing is wrong, but a field has yet to be filled in.
 * @property {string} message
 * @property {"entry" | "block" | "gpu" | "let" | null} [field]
 * @property {string | null} [name] Which of the values.
 * @property {string} [file]
 * @property {number | null} [line]
 */

/**
 * The answer to `kernel`.
 * @typedef {object} Counts
 * @property {string} file The main file's name, which suits its text.
 * @property {boolean} isListing
 * @property {{kernels: {entry: string, name: string}[], given: Record<string, string>, missing: string[]}} form
 * @property {Problem[]} problems
 * @property {Result | null} result
 */

/**
 * @typedef {object} Fix
 * @property {string} name
 * @property {string} gain
 * @property {string} cost
 * @property {number} blockTotal The block's wavefronts once it is applied.
 * @property {[sign: string, line: number | null, text: string][]} changes
 * @property {string} source The main file once it is applied.
 * @property {string} patch
 */

/** @typedef {{fixes: Fix[], advice: string[]}} Offers The answer to `kernel-fixes`. */

/** @typedef {{keys: unknown, counts: Counts, offers: Offers}} Recording An example, answered by the build. */

export {};
