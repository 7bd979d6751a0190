title: {en: "Reduction: neighbours first", zh: 归约：先加相邻的}
description:
  en: |
    Thread `t` works at `2 * step * t`, so the lanes move further apart at every step, and use ever fewer of the banks. The conflict deepens until so few threads are left that it eases again.

    A swizzle frees it and keeps the order of the additions. Where that order does not matter, the folded reduction on the next page needs no swizzle at all.
  zh: |
    线程 `t` 处理的位置是 `2 * step * t`，所以每走一步，lane 之间的间隔就翻一倍，用到的 bank 越来越少。冲突逐步加深，直到剩下的线程太少才又减轻。

    swizzle 能消除冲突，而且不改变加法的顺序。如果顺序无所谓，下一页的对折写法根本不需要 swizzle。
group: Kernel atlas
order: 82
kernel: reduce.cu
entry: interleaved
block: 256
expect: {13: 8}
