title: {en: A wide GEMM tile in panels, zh: 分成 panel 的宽 GEMM tile}
description:
  en: Stored as panels, a wide tile can keep the swizzle of a narrow one. FlashAttention-2 builds its tiles this way.
  zh: 按 panel 存放后，宽 tile 可以沿用窄 tile 的 swizzle。FlashAttention-2 就是这样构造 tile 的。
group: Tensor cores
order: 43
dtype: half
shape: [64, 128]
panel: 64
swizzle: Swizzle<3,3,3>
accesses:
  - {pattern: row, op: store, vector: 8, expect: 4}
  - {op: ldmatrix.x4, expect: 4}
