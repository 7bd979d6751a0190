title: {en: A toy with eight banks, zh: 八个 bank 的简化模型}
description:
  en: Eight `float4` elements fill the real banks exactly, so this tile behaves as a machine with eight wide banks and eight lanes.
  zh: 八个 `float4` 正好铺满真实的 bank，所以这个 tile 相当于一台只有八个宽 bank、八个 lane 的机器。
dtype: float4
shape: [8, 8]
swizzle: {formula: "x ^ y"}
accesses:
  - {op: store, row: step, col: lane, steps: 8, when: lane < 8, name: {en: row store, zh: 按行写入}, expect: 1}
  - {row: lane, col: step, steps: 8, when: lane < 8, name: {en: column load, zh: 按列读取}, expect: 1}
