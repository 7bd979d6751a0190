title: {en: The classic conflict, zh: 最经典的冲突}
group: Conflicts and padding
order: 22
dtype: float
shape: [32, 32]
accesses:
  - {pattern: row, op: store, expect: 1}
  - {pattern: column, expect: 32}
