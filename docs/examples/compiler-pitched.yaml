title: {en: "A pitch that is an argument", zh: "行距由参数传入"}
description:
  en: "The compiler cannot prove that the floats are aligned, so the loads stay apart. The third argument, `pitch`, is 4. No layout helps, but a constant pitch does. The [chapter](../kernels/compiler.md#pitch) explains it."
  zh: "编译器无法证明地址是对齐的，所以不合并。第三个参数 `pitch` 取 4。换布局没有用，把行距写成常量才有用。讲解见[正文](../kernels/compiler.md#pitch)。"
group: What the compiler does
order: 102
kernel: compiler.sass
entry: pitched
block: 32
let: {arg2: 4}
expect: {22: 4}
