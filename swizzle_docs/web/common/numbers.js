// Small integer arithmetic.

/** @type {(value: number) => number} Rounded down, and -1 for 0. */
export const log2 = (value) => 31 - Math.clz32(value);

/** @type {(dividend: number, divisor: number) => number} Rounded down. */
export const div = (dividend, divisor) => Math.floor(dividend / divisor);

/** @type {(count: number, first?: number) => number[]} */
export const range = (count, first = 0) => Array.from({ length: count }, (_, n) => first + n);

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((total, value) => total + value, 0);
