"""The playground, in a kernel's own words."""

import pytest
from playwright.sync_api import expect

from swizzle_docs import analyze
from tests.helpers import few, tile
from tests.web.playground import copied_example, counts, errors, field, fixes, link, part, press, put

PASTED = "#define N 32  // the tile\nconst int x = threadIdx.x, y = threadIdx.y + j;"
ACCESS = {"index": "x * (N + 1) + y", "for": {"j": [0, "N", "min(8, N)"], "k": 2}, "threads": ["N", 8]}
TRANSPOSE = {"let": PASTED, "dtype": "float", "shape": ["N", "N"], "padding": 1, "accesses": [ACCESS]}


def test_typed_names_survive_a_link_a_reload_undo_and_the_yaml(visit):
    page = visit(link(tile("float", 32, 32, accesses=[{"pattern": "column"}])))
    counts(page, 32)
    put(page, let=PASTED, rows="N", cols="N", padding=1)
    put(page, 0, placing="index", index=ACCESS["index"], threads="N, 8", **{"for": "j: [0, N, min(8, N)], k: 2"})
    counts(page, 1)
    assert copied_example(page) == TRANSPOSE
    put(page, 0, index="x * 32 * 4 / 32 * 33", unit="bytes", when="x < 4 || !k")
    page.reload()
    counts(page, 1)
    expect(field(page, "unit", 0)).to_have_value("bytes")
    press(page, "undo", "undo", "undo", "view-yaml")
    assert copied_example(page) == TRANSPOSE
    expect(field(page, "yaml")).not_to_have_value("")
    text = field(page, "yaml").input_value()
    assert "let: |\n  #define N 32  // the tile\n" in text
    put(page, yaml=text.replace("N 32", "N 64").replace("N, 8]", "N, 4]"))
    expect(part(page, "verdict")).to_contain_text("float[64][64]")
    put(page, let=PASTED.replace("32", "16"))
    expect(part(page, "verdict")).to_contain_text("float[16][16]")
    assert field(page, "yaml").input_value().count("#define") == 1


def test_a_mapping_is_shown_as_c_and_bytes_have_their_own_form(visit):
    swizzle = {"offset": "(i * 4) ^ ((y & 7) << 4)", "unit": "bytes"}
    data = tile("half2", 8, "n", let={"N": 64, "n": "N // 2"}, swizzle=swizzle, accesses=[{"pattern": "row"}])
    page = visit(link(data))
    counts(page, 1)
    assert copied_example(page) == data
    expect(field(page, "let")).to_have_value("N = 64;\nn = N / 2;")
    put(page, form="offset")
    counts(page, 4)
    expect(page.locator(".sw-reading")).to_have_count(2)


def test_errors_sit_at_their_fields(visit):
    page = visit(link(TRANSPOSE))
    counts(page, 1)
    for access, name, text, code in [
        (None, "let", PASTED + " int a = b, b = a;", "let-cycle"),
        (None, "cols", "M", "not-constant"),
        (None, "rows", "N - 32", "range"),
        (None, "padding", "x", "not-constant"),
        (0, "for", "j: 4, j: 2", "not-loops"),
        (0, "for", "j: [4, 0]", "empty-loop"),
        (0, "threads", "64, 64", "range"),
        (0, "index", "x + 1", "index-padding"),
        (0, "when", "X", "formula-name"),
    ]:
        put(page, access, **{name: text})
        assert errors(page) == [f"{name} {code}"]
        press(page, "undo")
        counts(page, 1)


@pytest.mark.parametrize(
    ("keys", "access"),
    few(
        [
            ({}, {"index": "lane * 128", "unit": "bytes"}),
            ({"padding": 16}, {"index": "lane * 48"}),
            ({"padding": 16, "panel": 16, "major": "column"}, {"index": "1024 + lane * 32 + 3"}),
        ]
    ),
)
def test_a_fix_keeps_the_elements_of_an_index(visit, keys, access):
    data = tile("float", 32, 32, **keys, accesses=[access])
    page = visit(link(data))
    fixes(page).first.locator("[name=apply]").click()
    counts(page, 1)
    expect(page.locator(".sw-note[data-code=pinned]")).to_be_visible()
    pinned = analyze(data | {"accesses": copied_example(page)["accesses"]}).to_dict()
    assert pinned["accesses"] == analyze(data).to_dict()["accesses"]


def test_fixes_say_what_they_cannot_do(visit):
    page = visit(link(tile("float", 32, 32, accesses=[{"row": "lane", "col": "k", "for": {"k": 4}}])))
    expect(fixes(page)).to_contain_text(["splits accesses that the compiler may merge"] * 2)
    put(page, 0, col=0, vector=4)
    counts(page, 32)
    expect(fixes(page).first).not_to_contain_text("splits")
