title: {en: "TMA, 128-byte mode", zh: TMA 的 128 字节模式}
group: TMA
order: 53
dtype: half
shape: [64, 128]
swizzle: tma-128b
accesses:
  - {pattern: row, op: store, vector: 8, expect: 4}
  - {op: ldmatrix.x4, expect: 4}
