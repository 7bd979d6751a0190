// What a pasted expression can stand for: a number, a list, a Piece, or the text of a name that means nothing yet.
/** @import {Let, Nested, Pasted, Triple} from "../types.js" */
/** @import {Strided} from "./algebra.js" */
import { model } from "../basics.js";
import { constant } from "../formula.js";
import { dtype } from "../names.js";
import { Problem, unlessRefused } from "../problems.js";

/** @typedef {{dtype?: string, shape?: number[], major: string, unit?: string, defined: Let}} Given */
/**
 * @typedef {{layout?: Strided, triple?: Triple, unit?: string, spelling?: string, bits?: number, dtype?: string,
 *   start?: number, isPointer?: boolean, isAtom?: boolean, sizes?: number[], build?: (rows: number, cols: number) => Pasted}} Piece
 */
/** @typedef {Record<string, (call: Call, ...values: any[]) => unknown>} Calls */

/** @type {(value: unknown) => value is Piece} */
export const isPiece = (value) => typeof value === "object" && !Array.isArray(value) && !(value instanceof Error);

/** The name that was written, and the means to check its arguments. */
export class Call {
  /** @param {string} name @param {Given} given */
  constructor(name, given) {
    this.name = name;
    this.given = given;
  }

  wrong() {
    return new Problem("layout-arguments", { name: this.name });
  }

  /** @param {unknown} value */
  number(value, least = 0, most = 1 << 30) {
    if (typeof value !== "number" && typeof value !== "string") throw this.wrong();
    return constant(value, {}, this.given.defined, least, most);
  }

  /** @param {unknown} value @returns {Nested} */
  nested(value) {
    if (!Array.isArray(value)) return this.number(value, -(1 << 30));
    if (!value.length) throw this.wrong();
    return value.map((part) => this.nested(part));
  }

  /** @param {unknown} value */
  numbers(value) {
    if (!Array.isArray(value)) throw this.wrong();
    return value.map((part) => this.number(part));
  }

  /** @param {unknown} value */
  piece(value) {
    if (typeof value === "string") throw new Problem("layout-name", { name: value });
    if (!isPiece(value)) throw this.wrong();
    return value;
  }

  /** A name that is no known type, such as T, is the file's. @param {unknown} value */
  element(value) {
    if (typeof value !== "string") throw this.wrong();
    const known = () => dtype(value.toLowerCase());
    const name = unlessRefused(known) ?? this.given.dtype ?? known();
    return { bits: Number(model.types.bits[name]), dtype: name };
  }
}
