title: {en: When swizzling is not enough, zh: 光靠 swizzle 还不够}
description:
  en: The wide store needs its vectors whole, and that leaves the scalar load too few places to go.
  zh: 宽写入要求向量保持完整，逐个元素的按列读取因此只能用到四分之一的 bank。
group: Other kernels
order: 64
dtype: float
shape: [32, 32]
swizzle: auto
accesses:
  - {pattern: row, op: store, vector: 4, expect: 4}
  - {pattern: column, expect: 4}
