title: {en: "AMD: an MFMA operand", zh: AMD：MFMA 的操作数}
description:
  en: |
    Each lane loads 16 bytes of one row, enough for two MFMA instructions. Neighbouring lanes take the same columns of neighbouring rows. A row is 128 bytes, so those are the same banks.

    On gfx942 the lanes that are served together are not consecutive: lanes 0–3 go with lanes 20–23, which already read the next 16 bytes. So both cures move rows by twice the step that would do on NVIDIA.
  zh: |
    每个 lane 读取某一行的 16 字节，够两条 MFMA 指令使用。相邻的 lane 读的是相邻几行的同几列，而一行正好 128 字节，所以落在同一组 bank。

    在 gfx942 上，一起处理的 lane 并不连续：lane 0–3 和 lane 20–23 同属一个阶段，而后者读的已经是下一个 16 字节。所以两种方案把各行错开的距离，都是 NVIDIA 上的两倍。
group: Kernel atlas
order: 90
gpu: gfx942
kernel: mfma.hip
block: 64
expect: {14: 8, 17: 32}
