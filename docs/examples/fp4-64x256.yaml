title: {en: A 4-bit operand tile, zh: 4 位的操作数 tile}
description:
  en: Two elements share a byte, so 16 bytes hold 32 of them. The bytes move as those of a `half` tile do, and only `base` grows.
  zh: 两个元素共用一个字节，16 字节能装 32 个。字节的搬法与 `half` 的 tile 完全相同，只是 `base` 变大了。
group: Tensor cores
order: 44
dtype: fp4
shape: [64, 256]
swizzle: Swizzle<3,5,3>
accesses:
  - {op: cp.async.cg, pattern: row, expect: 4}
  - {op: ldmatrix.x4, expect: 4}
