title: {en: "By hand: a tall tile", zh: 手写公式：高 tile}
group: XOR by hand
order: 33
dtype: int
shape: [64, 32]
swizzle: {formula: "x ^ (y % 32)"}
accesses:
  - {pattern: row, op: store, expect: 1}
  - {pattern: column, expect: 1}
