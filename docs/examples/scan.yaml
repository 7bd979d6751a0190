title: {en: A padded scan, zh: 带 padding 的前缀和}
description:
  en: The up-sweep of a work-efficient scan, with one unused element after every 32.
  zh: work-efficient 前缀和的 up-sweep（上扫）过程，每 32 个元素之后空出一个。
group: Other kernels
order: 63
dtype: float
shape: 512
swizzle: {offset: "i + (i >> 5)"}
accesses:
  - {offset: "((2 * tid + 1) << step) - 1", when: "tid < (256 >> step)", threads: 256, steps: 9, name: {en: left-node load, zh: 读左节点}, expect: 1}
  - {op: store, offset: "((2 * tid + 2) << step) - 1", when: "tid < (256 >> step)", threads: 256, steps: 9, name: {en: right-node store, zh: 写右节点}, expect: 1}
