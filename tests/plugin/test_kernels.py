"""Kernels on a page."""

import json
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup

from swizzle_docs import analyze
from swizzle_docs.data.words import translator
from swizzle_docs.model import InputError
from swizzle_docs.plugin import directives, html
from swizzle_docs.plugin.directives.request import DirectiveContext, Request
from swizzle_docs.plugin.library import Library
from tests.helpers import ATLAS, EXAMPLES, few, write

SOURCE = """\
#include "in/stride.h"
__global__ void k(int* g) {
  __shared__ int s[1024];
  // [mine]
  s[threadIdx.x * W] = 0;  // <script>alert(1)</script> [[sw k total]]
  // [/mine]
  g[0] = s[g[1]];
}"""


@pytest.fixture
def show(tmp_path):
    write(tmp_path, {"k.cu": SOURCE, "in/stride.h": "#define W 2", "k.yaml": "kernel: k.cu\nblock: 64"})

    def show(text, docs=tmp_path):
        library = Library(docs, ".", tmp_path)
        assert library.check() == []
        found = directives.render(Request.parse(text, DirectiveContext(library, translator("en"), docs)))
        library.save()
        return BeautifulSoup(html.resolve_marks(found, str), "html.parser")

    return show


def test_a_listing_has_its_counts_its_queues_and_its_text_as_text(show):
    shown = show("k code:kernel")
    assert [each.text for each in shown.select(".sw-badge")] == [
        "s store · 2 wavefronts, ideal 1",
        "s load · not counted",
    ]
    counted, unknown = shown.select("details")
    assert (counted.has_attr("open"), bool(counted.svg), "depends on data" in unknown.text) == (True, True, True)
    assert ("<script>alert(1)</script> [[sw k total]]" in counted.text, shown.script) == (True, None)
    assert "partial" in shown.figcaption.text


def test_a_part_of_a_file_keeps_its_line_numbers_and_its_notes(show):
    shown = show("kernel:k.cu block=32 part=mine gpu=gfx942")
    assert [each.text for each in shown.select(".sw-number")] == ["5"]
    assert "AMD gfx942" in shown.figcaption.text
    assert "Line 7: The access to s is not counted" in shown.li.text


def test_an_edit_of_the_source_or_a_header_is_never_missed(show, tmp_path):
    assert [show(f"k {thing} line=5").text for thing in ("wavefronts", "ideal", "total", "conflicts")] == [*"2142"]
    write(tmp_path, {"in/stride.h": '#include "more.h"\n#ifndef W\n#define W 4\n#endif'})
    assert show("k wavefronts line=5").text == "4"
    write(tmp_path, {"in/more.h": "#define W 8"})
    assert show("k wavefronts line=5").text == "8"
    write(tmp_path, {"k.cu": SOURCE.replace("* W", "")})
    assert show("k wavefronts line=5").text == "1"


def test_nor_is_it_missed_in_a_file_that_has_no_example(show, tmp_path):
    for width in (2, 4, 8):
        write(tmp_path, {"in/stride.h": f"#define W {width}"})
        assert f"{width} wavefronts" in show("kernel:k.cu block=32").select_one(".sw-badge").text


@pytest.mark.parametrize(
    "rest", ["for (int i = 1; i < n; ++i) s[threadIdx.x * i] = 0;", "s[0] = 0; goto end; end:;"]
)
def test_a_partial_answer_has_no_total_and_is_not_called_cured(show, tmp_path, rest):
    write(tmp_path, {"k.cu": f"__global__ void k(int n) {{ __shared__ int s[999]; {rest} }}"})
    assert "partial" in show("k code:cures").text
    with pytest.raises(InputError) as caught:
        show("k total")
    assert caught.value.code == "kernel-uncounted"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("k total", "kernel-uncounted"),
        ("k total line=3", "kernel-line"),
        ("k figure:access", "kernel-not-tile"),
        ("k code:kernel block=32", "no-option"),
        ("code:cures dtype=int shape=8x8", "needs-example"),
        ("kernel:../k.cu", "no-listing"),
        ("kernel:k.cu block=32 part=other", "no-part"),
    ],
)
def test_a_bad_directive(show, text, code):
    with pytest.raises(InputError) as caught:
        show(text)
    assert caught.value.code == code


@pytest.mark.parametrize("name", few([path.stem for path in ATLAS], quick=2))
def test_after_the_fixes_each_line_has_the_counts_of_the_patched_source(show, name):
    """The fixes may add lines, and `line` still counts in the file as written."""
    result = analyze(EXAMPLES / f"{name}.yaml").to_dict()
    if not any(array["cures"] for array in result["arrays"]):
        with pytest.raises(InputError, match="kernel-unfixed"):
            show(f"{name} total side=after", EXAMPLES)
        return

    def total(options):
        return int(show(f"{name} total {options}", EXAMPLES).text)

    after = sum(array["cures"][0]["total"] if array["cures"] else array["total"] for array in result["arrays"])
    assert total("side=before") == total("") > total("side=after") == after
    assert sum(total(f"side=after line={line}") for line in {site["line"] for site in result["sites"]}) == after


def test_edit_this_kernel_holds_the_file_its_headers_and_its_keys(show):
    link = show("kernel:k.cu block=32 part=mine gpu=gfx942").find("a", string="Edit this kernel")
    keys = json.loads(unquote(link["href"].partition("#example=")[2]))
    headers = {"in/stride.h": "#define W 2"}
    assert keys == {"file": "k.cu", "source": SOURCE, "headers": headers, "block": [32], "gpu": "gfx942"}


@pytest.mark.parametrize("name", few([path.stem for path in ATLAS], quick=2))
def test_each_array_opens_in_the_playground_with_the_kernels_counts(show, name):
    result = analyze(EXAMPLES / f"{name}.yaml").to_dict()
    _, *links = show(f"{name} code:kernel", EXAMPLES).select("figcaption a")
    for array, link in zip(result["arrays"], links, strict=True):
        expected = [site["wavefronts"] for site in result["sites"] if site["array"] == array["name"]]
        assert analyze(data := json.loads(unquote(link["href"].partition("=")[2]))).wavefronts == expected
        if name == "kernel-scan":  # whose strides no one formula gives
            assert [each["name"] for each in data["accesses"][:2]] == [
                "line 7: store",
                "line 13: load (worst only)",
            ]
