title: {en: Transpose, zh: 转置}
description:
  en: |
    Shared memory lets a transpose read and write global memory along rows. The price is that a warp, which stored a row of the tile, must load a column of it. A row of `tile` is 32 floats, one for each bank, so the whole column lies in one bank.

    Either cure gives each row of a column a different bank. Padding changes one line and costs a little memory. The swizzle costs none, but must appear in every subscript.
  zh: |
    有了共享内存，转置就能按行读、按行写全局内存。代价是：warp 按行写入 tile 之后，必须按列读出来。`tile` 的一行正好铺满所有 bank，于是整列都落在同一个 bank 里。

    两种方案都是让同一列的各行落到不同的 bank。padding 只改一行代码，但要多占一点内存；swizzle 不多占内存，但每个下标都得跟着改。
group: {en: Kernel atlas, zh: kernel 图鉴}
order: 81
kernel: transpose.cu
expect: {9: 1, 12: 32}
