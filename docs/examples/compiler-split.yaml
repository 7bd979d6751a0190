title: {en: "A swizzle that splits vectors", zh: "拆开向量的 swizzle"}
description:
  en: "An XOR on the whole column removes the conflict, and the wide load too. The [chapter](../kernels/compiler.md#split) explains it."
  zh: "对整个列号做异或，冲突没了，宽读取也没了。讲解见[正文](../kernels/compiler.md#split)。"
group: What the compiler does
order: 106
kernel: compiler.sass
entry: split
block: 32
expect: {69: 1}
