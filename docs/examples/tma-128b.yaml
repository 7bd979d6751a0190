title: {en: "TMA, 128-byte mode", zh: TMA 的 128 字节模式}
description:
  en: The mode's span is 128 bytes, so TMA stores this tile as two panels of 64 columns, and a stored row is half a row. Align the buffer to 1024 bytes, the period of the pattern.
  zh: 这个模式的跨度是 128 字节，所以 TMA 把 tile 存成两个 64 列宽的 panel，一个存储行只是半行。缓冲区要按 1024 字节对齐，也就是排布规律重复一次的长度。
group: TMA
order: 53
dtype: half
shape: [64, 128]
swizzle: tma-128b
accesses:
  - {pattern: row, op: store, vector: 8, expect: 4}
  - {op: ldmatrix.x4, expect: 4}
