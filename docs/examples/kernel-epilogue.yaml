title: {en: An stmatrix epilogue, zh: 用 stmatrix 的 epilogue}
description:
  en: |
    A GEMM's result lies scattered over the lanes as fragments. To write it to global memory in whole rows, the block passes it through a tile. This is a GEMM's main loop in reverse: here the store, `stmatrix`, goes down a column and conflicts, and the load runs along a row.

    The swizzle that cures `ldmatrix` cures this too. `stmatrix` needs `sm_90` or later.
  zh: |
    GEMM 的结果以 fragment 的形式分散在各个 lane 里。为了整行整行地写回全局内存，线程块先让它在 tile 里中转一次。这和 GEMM 的主循环正好相反：写入（`stmatrix`）按列进行，有冲突；读取按行进行，没有冲突。

    用 `ldmatrix` 的那个 swizzle 就能解决。`stmatrix` 需要 `sm_90` 或更新的架构。
group: Kernel atlas
order: 89
kernel: epilogue.cu
block: 128
expect: {15: 32, 19: 4}
