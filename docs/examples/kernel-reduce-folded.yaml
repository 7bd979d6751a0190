title: {en: "Reduction: folded", zh: 归约：对折}
description:
  en: |
    The reduction rewritten by hand. At each step the upper half of what is left is added to the lower half, so the active threads are neighbours and touch neighbouring words. The layout is untouched: what changed is which numbers are added together.
  zh: |
    这是手工改写后的归约。每一步把剩余数据的后一半加到前一半上，于是活跃的线程彼此相邻，访问的也是相邻的字。布局完全没动，变的只是哪两个数相加。
group: Kernel atlas
order: 83
kernel: reduce.cu
entry: folded
block: 256
expect: {27: 1}
