title: {en: "TMA, 32-byte mode", zh: TMA 的 32 字节模式}
group: TMA
order: 51
dtype: half
shape: [64, 16]
swizzle: tma-32b
accesses:
  - {pattern: row, op: store, vector: 8, expect: 4}
  - {op: ldmatrix.x4, expect: 4}
