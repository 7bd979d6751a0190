title: {en: A struct of arrays, zh: 数组结构体（SoA）}
description:
  en: |
    The array of structs, rewritten by hand with an array for each field. Neighbouring lanes now read neighbouring words, whichever field they want. Global memory keeps its structs; only the copy in shared memory is split.
  zh: |
    把结构体数组手工改成每个字段一个数组。这样不论读哪个字段，相邻的 lane 读到的都是相邻的字。全局内存里仍然是结构体，拆开的只是共享内存里的那份副本。
group: Kernel atlas
order: 86
kernel: structs.cu
entry: arrays
block: 256
expect: {27: 1, 28: 1}
