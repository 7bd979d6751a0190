title: {en: Four ways to read an array, zh: 读数组的四种方式}
group: {en: Conflicts and padding, zh: 冲突与 padding}
order: 21
dtype: float
shape: 1024
accesses:
  - {offset: lane, name: "a[lane]", expect: 1}
  - {offset: lane * 4, name: "a[lane * 4]", expect: 4}
  - {offset: lane * 3, name: "a[lane * 3]", expect: 1}
  - {offset: "5", name: "a[5]", expect: 1}
