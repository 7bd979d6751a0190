title: {en: A float4 tile, zh: float4 tile}
description:
  en: Wide elements fill the banks sooner, so `bits` is smaller. A warp asks for more bytes than one wavefront can carry, so the ideal is above one.
  zh: 元素越宽，铺满 bank 需要的元素越少，`bits` 也就越小。一个 warp 要的字节数超过了一个 wavefront 的容量，所以理想值大于一。
group: Worked examples
order: 13
dtype: float4
shape: [32, 64]
swizzle: {bits: 3, base: 0, shift: 6}
accesses:
  - {pattern: row, op: store, expect: 4}
  - {pattern: column, expect: 4}
