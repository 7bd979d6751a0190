title: {en: A wide int tile, zh: 较宽的 int tile}
description:
  en: A row goes round the banks several times, so the row number starts higher up in the offset. Only `shift` has to follow it.
  zh: 一行要绕 bank 好几圈，行号在偏移里的位置因此更高。三个参数中只有 `shift` 需要跟着变。
group: {en: Worked examples, zh: 四个完整的例子}
order: 11
dtype: int
shape: [32, 128]
swizzle: {bits: 5, base: 0, shift: 7}
accesses:
  - {pattern: row, op: store, expect: 1}
  - {pattern: column, expect: 1}
