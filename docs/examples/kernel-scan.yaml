title: {en: Prefix sum, zh: 前缀和}
description:
  en: |
    A work-efficient scan walks up a tree and down again, and each level doubles or halves the distance between lanes. Unlike a reduction it cannot simply be folded, since each partial sum must stay in its place.

    The swizzle XORs the high bits of an index into its low bits, so that indices a power of two apart land in different banks. One XOR does not suit every level, and the listing after the cure shows what is left.
  zh: |
    work-efficient 的前缀和（scan）沿着一棵树先上后下，每换一层，lane 之间的间隔就翻倍或减半。它不能像归约那样直接对折，因为每个部分和都必须留在自己的位置上。

    swizzle 把下标的高位异或到低位，使相隔 2 的幂的下标落进不同的 bank。一个异或照顾不到所有层，剩下多少冲突，见改进之后的代码。
group: Kernel atlas
order: 84
kernel: scan.cu
block: 256
expect: {13: 16, 19: 16}
