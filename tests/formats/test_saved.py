"""Files with pasted C, and kernels, as Windows editors save them and Chinese engineers comment them."""

import pytest

from swizzle_docs import analyze
from tests.helpers import build
from tests.plugin.sites import own_site, page

LET = """title: 转置  # 标题：随便写
group: {en: Ours, zh: 我们的}
let: |
  #define\tTILE\t32\t// 边长（元素数），别改
  /* 行号，列号；
  \t“转置”之后互换 */
  \tconst int x = threadIdx.x,\ty = threadIdx.y + j;  // 注意：x < 32
dtype: float
shape: [TILE, TILE]
padding: 2
accesses:
  # 读一列
  - threads: [TILE, 8]
    for: {j: [0, TILE, 8]}  # 四轮
    index: x * (TILE + 2) + y  # 下标
"""
LAYOUT = """dtype: half
layout: |
  // 共享内存布局：8 × 64 的 atom
  using Atom = decltype(composition(Swizzle<2,3,3>{},\t/* 少了一位 */
  \t\tLayout<Shape<_8,_64>, Stride<_64,_1>>{}));
  using L = decltype(tile_to_shape(Atom{}, Shape<_128,_64>{}));\t// 铺满；就用这个
accesses:
  - op: ldmatrix.x4  # 读 A
"""
KERNEL = """// 转置：每行多两个元素
#define\tPITCH \\
\t34\t/* 行距（字） */
__global__ void k() {
\t__shared__ float s[32][PITCH];\t// “共享”内存，表示
\ts[threadIdx.x][0] = 0;\t/* 写一列；
\t\t会冲突 */
}
"""
FILES = {"let.yaml": LET, "layout.yaml": LAYOUT, "k.yaml": "kernel: k.cu  # 源码\nblock: 32\nexpect: {6: 2}\n"}


def save(folder, encoding, newline, source_encoding=None):
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding, newline=newline)
    (folder / "k.cu").write_text(KERNEL, source_encoding or encoding, newline=newline)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("encoding", "source"), [("utf-8", None), ("utf-8-sig", None), ("utf-8", "gbk")])
def test_they_give_the_clean_counts(tmp_path, encoding, source, newline):
    """A pitch of 34 words reaches every other bank, and two bits leave two rows on each group of banks."""
    save(tmp_path, encoding, newline, source)
    assert [analyze(tmp_path / name).wavefronts for name in FILES] == [[2], [8], [2]]


def test_their_pages_keep_the_comments_and_the_lines(tmp_path):
    save(own_site(tmp_path) / "docs/examples", "utf-8-sig", "\r\n")
    build(tmp_path)
    kernel = page(tmp_path, "examples/k")
    assert "// “共享”内存，表示" in kernel.text
    assert "s[threadIdx.x][0] = 0;" in kernel.select_one(".sw-site-bad").text
    assert "边长（元素数），别改" in page(tmp_path, "examples/let").text
    assert "\ufeff" not in kernel.text + page(tmp_path, "examples/layout").text
