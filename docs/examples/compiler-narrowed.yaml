title: {en: "The compiler shrinks a vector load", zh: "编译器缩小了读取宽度"}
description:
  en: "Only one field of a vector is used, so only that field is loaded. The cure is an array for each field. The [chapter](../kernels/compiler.md#narrowed) explains it."
  zh: "向量里只用到一个字段，于是只读这一个字段。办法是给每个字段单独开一个数组。讲解见[正文](../kernels/compiler.md#narrowed)。"
group: What the compiler does
order: 104
kernel: compiler.sass
entry: narrowed
block: 32
expect: {42: 4}
