title: {en: "By hand: a wide tile", zh: 手写公式：宽 tile}
group: XOR by hand
order: 34
dtype: int
shape: [32, 64]
swizzle: {formula: "x / 32 * 32 + ((x % 32) ^ y)"}
accesses:
  - {pattern: row, op: store, expect: 1}
  - {pattern: column, expect: 1}
