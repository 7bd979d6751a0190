title: {en: "By hand: halves in pairs", zh: 手写公式：成对的 half}
group: XOR by hand
order: 35
dtype: half
shape: [32, 64]
swizzle: {formula: "((x / 2) ^ y) * 2 + x % 2"}
accesses:
  - {pattern: row, op: store, vector: 2, expect: 1}
  - {pattern: column, vector: 2, expect: 1}
