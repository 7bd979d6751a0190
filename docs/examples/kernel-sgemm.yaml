title: {en: SGEMM with a transposed A, zh: A 转置存放的 SGEMM}
description:
  en: |
    `As` is kept transposed, so that a thread can load four rows of one column of A as a `float4`. The stores pay for that. Two neighbouring threads hold the two halves of one row of A, and write them to the same column of `As`, four rows apart, which is the same bank.

    Both cures move whole groups of four floats, so the wide loads survive. The gain in the total is small, because the inner loop's loads far outnumber the stores: count before you optimise.
  zh: |
    `As` 转置存放，这样线程可以用一个 `float4` 读出 A 同一列上连续的四个元素。代价落在写入上：相邻的两个线程各拿着 A 某一行的一半，它们写的是 `As` 的同一列、相隔四行，也就是同一个 bank。

    两种方案都以四个 float 为单位整体移动，所以宽读取不受影响。总数降得不多，因为内层循环的读取远多于写入：动手优化之前，先数一数。
group: Kernel atlas
order: 87
kernel: sgemm.cu
block: 256
let: {K: 128}
expect: {15: 2, 20: 2, 21: 4}
