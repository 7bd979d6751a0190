title: {en: "TMA, 64-byte mode", zh: TMA 的 64 字节模式}
group: TMA
order: 52
dtype: half
shape: [64, 32]
swizzle: tma-64b
accesses:
  - {pattern: row, op: store, vector: 8, expect: 4}
  - {op: ldmatrix.x4, expect: 4}
