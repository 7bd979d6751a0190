title: {en: One element of padding, zh: 每行补一个元素}
group: Conflicts and padding
order: 23
dtype: float
shape: [32, 32]
padding: 1
accesses:
  - {pattern: row, op: store, expect: 1}
  - {pattern: column, expect: 1}
