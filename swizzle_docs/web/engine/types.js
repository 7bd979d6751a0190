// The Python engine's types, as plain data, so that a worker can hand its results to the page.
// Each module here has the name of the Python module that explains it.

/** @typedef {Record<string, any>} Data An example, or a part of one, as a person wrote it. */
/** @typedef {(string | number)[]} Path */
/** @typedef {string | Record<string, string>} Text Alone, or by language. */
/** @typedef {{code: string, path: Path, message: string, facts?: Data}} Message An error or a note. */
/** @typedef {(done: number, all: number) => void} Progress */

/** @typedef {{name: string, kind: string, widths: number[], lanes?: number, isa?: string}} Op */
/**
 * `groups` has the lanes of each phase, and `merged` the same for lanes that read in pairs.
 * @typedef {Record<"width" | "banks" | "word" | "line" | "unit" | "lanes", number>
 *   & {kind: string, groups: number[][], merged: number[][] | null}} Rule
 */
/**
 * @typedef {Record<"lanes" | "word" | "banks" | "line", number>
 *   & {key: string | Data, label: Text, isa: string, rules: Rule[], caveats: Data[]}} Hardware
 */

/** @typedef {string | number | {sign: string, operands: Expr[]}} Expr */
/** @typedef {{expr: Expr, kind: number, size: number, compares?: boolean}} Term */
/** @typedef {Map<string, {term: Term, tokens: string[], isMacro: boolean}>} Let */
/** @typedef {Record<string, Expr>} Variables */
/** @typedef {{name: string, start: number, stride: number, count: number}} Loop */
/** @typedef {{vector: number, numbers: number[]}} Run */
/** @typedef {{bits: number, base: number, shift: number}} Triple */
/** @typedef {{bases: number[], terms: number[][], read: number, changed: number, onBytes: boolean}} Xor */
/** @typedef {{target: string, expr: Expr, onBytes?: boolean}} Remap */
/** @typedef {Xor | Remap | null} Swizzle */

/** @typedef {{kind: "cute", triple: Triple, onBytes: boolean, mode?: string}} Cute */
/** @typedef {{kind: "triton", vec: number, per_phase: number, max_phase: number}} Triton */
/** @typedef {Cute | Triton | {kind: "bases", bases: number[]} | {kind: "formula", remap: Remap} | null} Stated */
/** @typedef {number | NestedList} Nested @typedef {Nested[]} NestedList */
/** @typedef {number[][]} Modes Sizes with their strides, fastest first. */
/**
 * Each note is a code, its facts, and a wording where it has several.
 * @typedef {{keys: Data, swizzle?: Stated, strides?: Modes[], notes?: [string, Data, string?][], keepsPadding?: boolean}} Pasted
 */

/**
 * `size` is an element's bytes, and 0.5 for 4 bits.
 * @typedef {Record<"rows" | "cols" | "panel" | "padding" | "start" | "size" | "count" | "inner" | "outer" | "pitch"
 *   | "storage" | "box", number> & Record<"dtype" | "name" | "major", string> & {strides?: Modes[] | null}} Tile
 */
/** @typedef {{tile: Tile, swizzle: Swizzle, stored: Int32Array, offsets: Int32Array, storage: number, moved: number}} Layout */

/**
 * @typedef {Record<"vector" | "threads" | "steps" | "warps", number>
 *   & {op: Op, rule: Rule, guard: Expr | null, index: Record<string, Expr>, stated: Data, loops: Loop[]}} Access
 */
/** @typedef {{access: Access, lanes: Int32Array, slots: Int32Array}} Instructions A slot is step * warps + warp. */
/**
 * `each` and `eachIdeal` go by instruction.
 * @typedef {Record<"worst" | "telling" | "wavefronts" | "ideal" | "way" | "total" | "conflicts", number>
 *   & Record<"each" | "eachIdeal", Uint8Array>} Cost
 */
/** @typedef {Record<"lane" | "element" | "address" | "bank" | "phase" | "wavefront", number> & {collides: boolean}} Turn */
/** @typedef {{layout: Layout, rule: Rule, turns: Turn[], costliest: Turn[], wavefronts: number, ideal: number}} Schedule */

/** @typedef {{keys: Data, gpu: Hardware, tile: Tile, swizzle: Stated, defined: Let, pasted?: Pasted, said: string[]}} Example */
/** @typedef {Instructions & {cost: Cost, plain: Cost | null, shown: number}} AccessResult */
/** @template T @typedef {{value?: T, whyNot?: string}} Spelling */
/** @typedef {{elements: Spelling<Triple>, bytes: Spelling<Triple>, tma: Spelling<string>, triton: Spelling<Shared>}} Spellings */
/** @typedef {{gluon: string, ir: string, brief?: string, rule?: Triton}} Shared */
/**
 * `swizzle` is as the key states it.
 * @typedef {{kind: string, swizzle: Data | string | null, stated: Stated, layout: Layout, costs: Cost[], total: number, bytes: number}} Fix
 */
/** @typedef {{example: Example, stated: Stated, layout: Layout, plain: Layout, accesses: AccessResult[]}} Priced */
/** @typedef {Priced & {notes?: Message[], spellings?: Spellings}} Analysis The views add both. */

export {};
