title: {en: "By hand: x ^ y", zh: "手写公式：x ^ y"}
group: XOR by hand
order: 32
dtype: float
shape: [32, 32]
swizzle: {formula: "x ^ y"}
accesses:
  - {pattern: row, op: store, expect: 1}
  - {pattern: column, expect: 1}
