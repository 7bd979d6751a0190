// The linear algebra of engine/xor.py, which the first result does without.
import { log2 } from "./basics.js";

/** @type {(value: number, basis: number[]) => number} What is left once a basis, kept by highest bit, is XORed out. */
export function reduced(value, basis) {
  let rest = value;
  for (let bit = basis.length; bit--; ) rest = Math.min(rest, rest ^ basis[bit]);
  return rest;
}

/** @type {(bases: number[]) => number[]} Of the map that undoes these. Empty where they are not one-to-one. */
export function inverse(bases) {
  /** @type {number[][]} Each vector, and the offset that goes to it. */
  const rows = [];
  const traced = (/** @type {number[]} */ row) =>
    rows.reduceRight(([a, b], [c, d]) => ((a ^ c) < a ? [a ^ c, b ^ d] : [a, b]), row);
  for (const [bit, base] of bases.entries()) {
    const row = traced([base, 1 << bit]);
    if (!row[0] || log2(row[0]) >= bases.length) return [];
    rows[log2(row[0])] = row;
  }
  return bases.map((_, bit) => traced([1 << bit, 0])[1]);
}
