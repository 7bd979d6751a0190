title: {en: GEMM with cp.async and ldmatrix, zh: 用 cp.async 和 ldmatrix 的 GEMM}
description:
  en: |
    `cp.async` fills the tiles along their rows, which is conflict-free. `ldmatrix` then asks for the same 16 bytes of eight rows at once. A row of either tile is 128 bytes, just once across the banks, so those eight fall in the same four banks.

    The swizzle XORs the row into the number of the 16-byte piece. It is the layout that CuTe calls `Swizzle<3, 3, 3>`, written out in the subscripts. The macros in capitals, at the top of the file, each wrap one PTX instruction.
  zh: |
    `cp.async` 按行填充 tile，没有冲突。接着 `ldmatrix` 一次要取八行里位置相同的 16 字节；两个 tile 的每一行都正好铺满所有 bank，于是这八行撞在一起。

    swizzle 把行号异或到 16 字节单元的编号上。这正是 CuTe 里的 `Swizzle<3, 3, 3>`，只不过直接写在了下标里。几个大写的宏定义在文件开头，各封装一条 PTX 指令。
group: Kernel atlas
order: 88
kernel: hgemm.cu
block: 128
let: {K: 128}
expect: {25: 4, 32: 32, 34: 32}
