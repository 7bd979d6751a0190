title: {en: A toy tile that no CuTe swizzle fixes, zh: 三个参数解决不了的简化 tile}
description:
  en: Rows, columns and small blocks on eight banks. The row bits must reach the bank bits in another order than CuTe's.
  zh: 八个 bank 上的按行、按列和按块访问。行号的各位必须换一种顺序接到 bank 位上，CuTe 的顺序不行。
group: XOR by hand
order: 36
gpu: {lanes: 8, banks: 8}
dtype: float
shape: [8, 8]
accesses:
  - {pattern: column, expect: 8}
  - {pattern: block, lanes: [2, 4], expect: 2}
