title: {en: When swizzling is not enough, zh: swizzle 也无能为力的情形}
description:
  en: The wide store needs its vectors whole, and that leaves the scalar load too few places to go.
  zh: 宽写入要求向量保持完整，留给标量读取的位置就不够了。
group: Other kernels
order: 64
dtype: float
shape: [32, 32]
swizzle: auto
accesses:
  - {pattern: row, op: store, vector: 4, expect: 4}
  - {pattern: column, expect: 4}
