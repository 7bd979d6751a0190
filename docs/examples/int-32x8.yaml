title: {en: A narrow int tile, zh: 较窄的 int tile}
description:
  en: A row is narrower than the banks, so several rows are treated as one. The tile is too short to use every bit of the rule.
  zh: 一行填不满所有 bank，于是把几行当成一行。tile 的行数不多，规则里有几位用不上。
group: Worked examples
order: 14
dtype: int
shape: [32, 8]
swizzle: {bits: 5, base: 0, shift: 5}
accesses:
  - {pattern: row, op: store, expect: 1}
  - {pattern: column, expect: 1}
