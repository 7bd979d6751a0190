"""Code as people post it: a kernel's body alone, with whatever a web page has left in it."""

import pytest

from swizzle_docs import ExampleError
from swizzle_docs.report.record import to_json
from tests.frontends.answers import counts, cures, patched
from tests.frontends.host import read

FRAGMENT = """\
__shared__ float block[16][16];
int i = blockIdx.x * 16 + threadIdx.x;
block[threadIdx.y][threadIdx.x] = input[i + width * threadIdx.y];
__syncthreads();
output[i] = block[threadIdx.x][threadIdx.y];
"""
# A warp is two rows of 16 threads. It loads two columns, and each lies on two banks.
SITES = [(3, 1), (5, 8)]


def sites(folder, source, **keys):
    result = to_json(read(folder, source, block=[16, 16], **keys))
    assert not result["partial"], result["notes"]
    return counts(result, "line", "wavefronts")


@pytest.mark.parametrize(
    "source",
    [
        FRAGMENT,
        FRAGMENT + "}\n",
        FRAGMENT.replace("output[i]", "if (threadIdx.x < 16) { output[i]"),
        FRAGMENT.replace("__syncthreads();", "..."),
        FRAGMENT.replace("__shared__", "```cuda __shared__") + "```\n",
        FRAGMENT.replace("output[i] =", "sum +="),
    ],
    ids=["plain", "a-brace-too-many", "a-brace-too-few", "ellipsis", "markdown", "undeclared-variable"],
)
def test_a_fragment_is_a_kernels_body_with_its_own_line_numbers(tmp_path, source):
    assert sites(tmp_path, source) == SITES


def test_a_fragment_may_have_macros_and_given_values(tmp_path):
    source = FRAGMENT.replace("[16][16]", "[DIM][DIM]")
    assert sites(tmp_path, source, let={"DIM": 16}) == SITES
    assert sites(tmp_path, f"#define DIM 16\n{source}") == [(4, 1), (6, 8)]


def test_an_undeclared_name_in_a_fragments_subscript_is_asked_for(tmp_path):
    result = to_json(read(tmp_path, "__shared__ float a[1024];\na[threadIdx.x * stride] = 0;", block=32))
    assert (counts(result), result["partial"]) == ([None], True)
    assert "-D stride=" in result["sites"][0]["reason"]


def test_a_fragment_gets_its_fixes(tmp_path):
    """With a pitch of 18 a column takes the even banks, and the next the odd. But two rows then overlap."""
    analysis = read(tmp_path, FRAGMENT, block=[16, 16])
    assert cures(analysis, "kind", "total") == [("swizzle", 16), ("padding", 24)]
    assert patched(analysis)["padding"] == FRAGMENT.replace("[16];", "[18];")
    assert "output[i] = block_at(threadIdx.x, threadIdx.y);" in patched(analysis)["swizzle"]


@pytest.mark.parametrize("source", ["", "int main() { return 0; }", "Why is my kernel slow?", "out[i] = in[i];"])
def test_text_with_no_kernel_and_no_shared_array_is_refused(tmp_path, source):
    with pytest.raises(ExampleError, match="no __global__ function"):
        read(tmp_path, source, block=32)


@pytest.mark.parametrize("space", ["\u00a0", "\u3000", "\u2003", "\u202f", " \u200b"], ids=ascii)
def test_any_space_is_a_space_and_a_patch_keeps_it(tmp_path, space):
    source = " # define N 32\n__global__ void k() {\n  __shared__ float a[N][N];\n  a[threadIdx.x][0] = 0;\n}\n"
    source = source.replace(" ", space)
    analysis = read(tmp_path, source, block=32)
    result = to_json(analysis)
    assert (counts(result, "line", "wavefronts"), result["notes"]) == ([(4, 32)], [])
    assert patched(analysis)["padding"] == source.replace("[N][N]", "[N][N + 1]")


@pytest.mark.parametrize("ending", ["\r", "\r\n"], ids=["cr", "crlf"])
def test_any_line_end_ends_a_line_a_comment_and_a_directive(tmp_path, ending):
    source = "#define DIM \\\n 16 // a side\n" + FRAGMENT.replace("[16][16];", "[DIM][DIM]; // the tile")
    assert sites(tmp_path, source.replace("\n", ending)) == [(5, 1), (7, 8)]
