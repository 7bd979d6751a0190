title: {en: An array of structs, zh: 结构体数组（AoS）}
description:
  en: |
    A `Particle` is four words long. When every lane reads the same field of its own particle, only every fourth bank is used. Moving whole particles about cannot help, since `x` stays in the first word of four.

    The cure is a different declaration, not a different subscript: the next page has it, as a struct of arrays.
  zh: |
    一个 `Particle` 占四个字。每个 lane 都去读各自粒子的同一个字段时，每四个 bank 里只有一个被用到。把粒子整个挪来挪去也没有用，因为 `x` 始终是四个字里的第一个。

    要改的是声明，而不是下标：见下一页的 SoA 写法。
group: Kernel atlas
order: 85
kernel: structs.cu
entry: structs
block: 256
expect: {10: 4, 11: 4}
