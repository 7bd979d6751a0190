"""Markdown in, HTML out."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from markdown import Markdown

from swizzle_docs.data.words import words
from swizzle_docs.engine.problems import Problem
from swizzle_docs.plugin import directives, html, pages
from swizzle_docs.plugin.directives.request import Context
from swizzle_docs.plugin.library import Library
from tests import generate
from tests.helpers import EXAMPLES, attempt, tile, write


@pytest.fixture
def convert(tmp_path):
    write(tmp_path, {"a.py": "skip\n    # [mine]\n    keep < 1\n    # [/mine]\n"})

    def convert(text):
        context = Context(Library(EXAMPLES.parent, "examples", tmp_path), words("en"), tmp_path)
        extension = directives.Directives()
        extension.page = directives.OpenPage(
            (), lambda _, inside, alone: html.resolve_links(directives.expand(inside, context, alone), str)
        )
        return BeautifulSoup(Markdown(extensions=["fenced_code", extension]).convert(text), "html.parser")

    return convert


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[sw int-32x128 plain]] to [[sw int-32x128 wavefronts]]", "32 to 1"),
        ("[[sw formula-32x64 stored at=10,33]] [[sw formula-32x64 offset at=10,33]]", "673 683"),
        ("[[sw formula-32x64 position at=10,33]] [[sw formula-32x64 bank at=10,33]]", "(10, 43) 11"),
        ("[[sw float-32x32 extra-bytes padding=1]] [[sw float-32x32 excess]]", "128 992"),
        ("[[sw int-32x8 crossing shape=128x8]]", "768"),
        ("[[sw tma-128b cute-bytes]]", "Swizzle<3, 4, 3>"),
        ("[[sw best dtype=double shape=32x16]]", "bits = 4, base = 0, shift = 4"),
        ("[[sw gemm-64x64 best-padding-bytes]]", "1024"),
        ("[[sw float-32x32 conflicts]] [[sw gemm-64x64 mean]] [[sw gemm-64x64 way]]", "992 4 1"),
        (
            "[[sw mfma-padded gpu]] [[sw mfma-padded wavefronts]] [[sw mfma-padded wavefronts gpu=A100]]",
            "AMD gfx942 16 4",
        ),
        ("[[sw bank gpu=gfx950 dtype=float shape=128 at=0,100]] [[sw toy-8x8 bank at=4,1]]", "36 5"),
        ("[[sw bytes dtype=fp4 shape=3x6]] [[sw address dtype=fp4 shape=8x8 at=1,3]]", "9 5"),
        ("[[sw listing:a.py part=mine]]", "keep < 1"),
        ("`[[sw nothing]]`\n\n```\n[[sw nothing]]\n```", "[[sw nothing]]\n[[sw nothing]]"),
    ],
)
def test_values(convert, text, expected):
    assert convert(text).text.strip() == expected


@pytest.mark.parametrize(("option", "unit", "sizes"), [("", 16, (1, 2, 4)), ("vector=1", 4, (1, 2, 4, 8))])
def test_the_cheat_sheet_is_the_recipe_with_no_spare_bits(convert, option, unit, sizes):
    def by_hand(width, size):
        moved = max(unit, size)
        ratios = (min(width, 128) // moved, moved // size, max(width, 128) // moved)
        return "<{}, {}, {}>".format(*(ratio.bit_length() - 1 for ratio in ratios))

    cells = [cell.text for cell in convert(f"[[sw table:cheatsheet {option}]]").select("td code")]
    assert cells == [by_hand(width, size) for width in (32, 64, 128, 256, 512) for size in sizes]


def test_the_table_of_rules(convert):
    rows = [
        [cell.get_text(" | ") for cell in row.select("td")]
        for row in convert("[[sw table:rules gpu=gfx950]]").select("tbody tr")
    ]
    assert rows[2:5] == [
        ["16-byte load", "64", "4", "0–3, 12–15, 20–27 | 4–11, 16–19, 28–31"],
        ["4-byte store*", "32", "2", "0–31 | 32–63"],
        ["8-byte store", "32", "4", "0–15 | 16–31"],
    ]


@pytest.mark.parametrize(
    "thing",
    [
        "text:verdict",
        "table:accesses",
        *(f"figure:{name}" for name in ("access", "lanes", "phases", "chart", "heatmap")),
    ],
)
def test_a_count_comes_with_its_gpu_and_its_doubts(convert, thing):
    shown = convert(f"[[sw {thing} gpu=gfx950 dtype=float shape=64x64]]").text
    assert ("Predicted for AMD gfx950." in shown, "Access 2 follows a disputed rule" in shown) == (True, True)


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("ask:bank dtype=half shape=256 at=0,70", "half[256]. Which bank holds a[70]?", "Bank 3."),
        ("ask:bank dtype=int shape=8x32 padding=1 start=8 at=2,3", "padded by 1, from byte 8.", "Bank 7."),
        ("formula-32x32 ask:bank at=5,3", "swizzled by x ^ y.", "Bank 6."),
        (
            "mfma-padded ask:wavefronts",
            "on AMD gfx942. Access: operand load (vector: 8; row: lane % 16;",
            "16, and the ideal",
        ),
        ("ask:conflicts dtype=float shape=32x16", "Access: column load.", "240: its 16 instructions take 256"),
        ("ask:padding dtype=half shape=32x64", "least padding", "Padding each stored row by 2"),
        ("int-32x128 ask:swizzle", "Tile: int[32][128]. Acc", "bits = 5, base = 0, shift = 7"),
        ("mixed-widths ask:swizzle", "the fewest wavefronts", "bits = 3, base = 2, shift = 3"),
    ],
)
def test_an_exercise_states_all_that_its_answer_depends_on(convert, text, question, answer):
    exercise = convert(f"[[sw {text}]]")
    assert question in exercise.select_one(".sw-question").text
    assert answer in exercise.details.text


def test_a_block_is_not_left_inside_a_paragraph(convert):
    assert convert("[[sw int-32x128 figure:access]]").find().name == "figure"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("[[sw int-32x182 plain]]", "unknown-example"),
        ("[[sw int-32x128 figure:acess]]", "unknown-thing"),
        ("[[sw int-32x128 plain acess=1]]", "unknown-key"),
        ("[[sw int-32x128 plain access=3]]", "range"),
        ("[[sw int-32x128 offset]]", "needs-at"),
        ("[[sw int-32x128 plain", "directive-syntax"),
        ("See [[sw int-32x128 figure:bits]]", "not-alone"),
        ("[[sw int-32x128 plain shape=33x8x]]", "not-number"),
        ("[[sw int-32x128 error]]", "no-error"),
        ("[[sw table:rules gpu=gfx90a]]", "unknown-gpu"),
        ("[[sw int-32x128 figure:access side=left]]", "choice"),
        ("[[sw float-32x32 figure:moves]]", "no-moves"),
        ("[[sw float-32x32 try:element]]", "no-bits"),
        ("[[sw ask:swizzle dtype=float shape=32x33]]", "no-exercise"),
        ("[[sw gemm-64x32 ask:padding]]", "no-exercise"),
        ("[[sw page:gallery group=Worked]]", "unknown-group"),
        ("[[sw listing:../a.py]]", "no-listing"),
        ("[[sw listing:a.py part=yours]]", "no-part"),
    ],
)
def test_bad_directives(convert, text, code):
    with pytest.raises(Problem, match=code):
        convert(text)


UNPLANNED = [
    tile("char", 1, 1),
    tile("float4", 1000, 1),
    tile("float", 1024, 1024, (5, 0, 10)),
    tile("float", 7, 6, padding=2, accesses=[{"row": "lane % 7", "vector": 4}]),
    *(data for data in map(generate.example, range(50)) if attempt(data)),
]


@pytest.mark.parametrize("data", UNPLANNED, ids=lambda data: "{dtype}{shape}".format(**data))
def test_any_tile_gets_a_whole_page_of_modest_size(tmp_path, data):
    library = Library(write(tmp_path, {"x/a.yaml": json.dumps(data)}), "x", tmp_path)
    for say in (words("en"), words("zh")):
        context = Context(library, say, tmp_path, "a")
        page = "".join(
            directives.expand(f". {thing}", context)
            for thing in pages.example_page(library.entries["a"], say).things
        )
        drawings = BeautifulSoup(page, "html.parser").select("svg")
        assert len(drawings) >= 4
        assert all(drawing["aria-label"] for drawing in drawings)
        assert "None" not in page
        assert not re.search(r"\b1 (element|byte|bank|lane|wavefront|unit|instruction)s\b", page)
        assert len(page.encode()) < 300_000
