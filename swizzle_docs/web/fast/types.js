// The fast path prices an example within a frame, with no Python. It takes numbers, and parses no text.
// It either gives Python's own answer, or declines: tests/conformance holds the two equal.
//
// An `Example` comes from report/playground/lowering.py, or from the playground's form by playground/lowering.js.
// As in model/tile.py, an element is named by its *index*: its rank along the contiguous axis, line after line.

/** @typedef {{bits: number, base: number, shift: number}} Triple CuTe's Swizzle<bits, base, shift>. */

/** @typedef {(number | string | [sign: string, arity: number])[]} Formula In postfix: ["lane", 2, ["*", 2]]. */

/** @typedef {{kind: "triple", triple: Triple, onBytes: boolean}} TripleSwizzle */
/** @typedef {{kind: "bases", bases: number[], onBytes?: boolean}} BasesSwizzle Where offsets 1, 2, 4 and so on go. */
/**
 * @typedef {object} FormulaSwizzle
 * @property {"formula"} kind
 * @property {"y" | "x" | "i"} target What the formula replaces: the row, the column or the stored offset.
 * @property {Formula} formula
 * @property {boolean} onBytes
 */
/** @typedef {TripleSwizzle | BasesSwizzle | FormulaSwizzle | null} Swizzle */

/**
 * @typedef {object} Gpu
 * @property {string} label
 * @property {string} isa
 * @property {number} lanes
 * @property {number} banks
 * @property {number} bankBytes
 * @property {number} bankRowBytes The bytes after which the banks start again.
 */

/**
 * How a GPU serves one kind and width of instruction.
 * @typedef {object} BankRule
 * @property {number} width The bytes that a lane moves.
 * @property {number} banks
 * @property {number} bankBytes
 * @property {number} bankRowBytes
 * @property {number} unitBytes The bytes that two lanes share whole or not at all.
 * @property {number[]} phaseOfLane
 * @property {boolean} mergesPhases Whether two phases become one when the lanes read in pairs.
 */

/** @typedef {number[][]} Modes Sizes with their strides, fastest first. */

/**
 * @typedef {object} TileKeys
 * @property {string} dtype
 * @property {number} elementBytes 0.5 for 4 bits.
 * @property {number} rows
 * @property {number} cols
 * @property {string} major
 * @property {number} panel
 * @property {number} padding
 * @property {number} start
 * @property {Modes[] | null} strides Along a line and across the lines, where no panel gives them.
 */

/**
 * A tile has `outer` lines of `inner` elements, `count` in all, and takes `storage` elements with its padding.
 * @typedef {TileKeys & {name: string} & Record<"outer" | "inner" | "count" | "pitch" | "storage", number>} Tile
 */

/** @typedef {{pattern: string, high: number, wide: number}} Sweep One instruction covers `high` by `wide` vectors. */

/**
 * @typedef {object} Access
 * @property {string} name
 * @property {boolean} isCounted False for TMA, which has no lanes.
 * @property {BankRule} rule
 * @property {number} vector Elements for each lane.
 * @property {number} addressLanes How many lanes of a warp give an address.
 * @property {number} threads
 * @property {number} warps
 * @property {number} steps
 * @property {{name: string, start: number, step: number, count: number}[]} loops Outermost first.
 * @property {Record<string, Formula>} formulas `row` and `col`, or `offset`; and perhaps `when`.
 * @property {{tile: TileKeys, swizzle: Swizzle, onBytes: boolean} | null} writtenFor
 *   The layout in which the formulas count, if they are physical.
 * @property {Sweep} [sweep] In place of the formulas.
 */

/**
 * @typedef {object} Example
 * @property {string} title
 * @property {Gpu} gpu
 * @property {TileKeys} tile
 * @property {Swizzle} swizzle
 * @property {number} plainPadding That of the plain layout: 0, unless a pasted layout brought its own.
 * @property {Access[]} accesses
 */

/**
 * @typedef {object} Layout
 * @property {Tile} tile
 * @property {Int32Array} stored Each element's offset before the swizzle, by its index.
 * @property {Int32Array} offsets And after it.
 * @property {number} storage
 * @property {number} movedCount
 */

/**
 * @typedef {object} Instructions
 * @property {Access} access
 * @property {Int32Array} lanes Each lane's first element, or IDLE, one instruction after another.
 * @property {Int32Array} slots Each instruction's step * warps + warp.
 */

/**
 * Of all an access's instructions.
 * @typedef {object} Cost
 * @property {number} worst The number of the instruction that takes the most wavefronts.
 * @property {number} wavefronts That instruction's.
 * @property {number} ideal That instruction's.
 * @property {number} way The deepest conflict.
 * @property {number} total
 * @property {number} conflicts
 * @property {number} representative The one to draw: the worst, unless that is conflict-free and another is not.
 */

/** @typedef {Instructions & {cost: Cost, plain: Cost | null, representative: number}} AccessResult */

/** @typedef {{example: Example, layout: Layout, accesses: AccessResult[]}} Analysis */

/**
 * One active lane: its element, where that is, and when it is served.
 * @typedef {Record<"lane" | "element" | "address" | "bank" | "phase" | "wavefront", number>
 *   & {collides: boolean}} LaneAccess
 */

/**
 * How the banks serve one instruction.
 * @typedef {object} Schedule
 * @property {Layout} layout
 * @property {BankRule} rule
 * @property {LaneAccess[]} laneAccesses By phase, then lane.
 * @property {LaneAccess[]} costliest Those of the first phase that takes the most wavefronts.
 * @property {number} wavefronts
 * @property {number} ideal
 */

export {};
