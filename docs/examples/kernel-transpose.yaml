title: {en: Transpose, zh: 转置}
group: {en: Kernel atlas, zh: kernel 图鉴}
order: 81
kernel: transpose.cu
expect: {9: 1, 12: 32}
