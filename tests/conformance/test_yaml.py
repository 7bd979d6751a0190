"""The playground's YAML view: a text means what it does on the command line, and an edit disturbs nothing else."""

import io
import random
import re

import pytest
from ruamel.yaml import YAML

from swizzle_docs import ExampleError
from swizzle_docs.analysis import load
from swizzle_docs.data.words import translator
from swizzle_docs.report.playground import TASKS
from tests import generate
from tests.files import AMBIGUITIES, CLEAN, EXCESSES, EXPECTED, SPELLINGS
from tests.helpers import TILES, attempt

FILE = """\
# my kernel
title: 转置：第一步
dtype：half
shape: 64 × 64   # from BM and BK

padding: 2  # one word
# what the warps do
accesses:
  # the copy from global memory
  - {pattern: row, op: store}
  # the transposed read
  - pattern: column  # the slow one
    expect: 1
# the end
"""


def ask(task, **given):
    return TASKS[task](given, translator("en"), None)


def rewritten(text, **changes):
    before = ask("examine", text=text)["keys"]
    after = {key: value for key, value in (before | changes).items() if value is not None}
    return ask("yaml", example=after, file={"text": text, "example": before})["text"]


def test_forgiven_spellings():
    texts = [CLEAN.replace(old, new) for old, new in SPELLINGS] + ["\ufeff" + CLEAN.replace("\n", "\r\n")]
    assert [ask("examine", text=text)["keys"] for text in texts] == [EXPECTED] * len(texts)


def test_mistakes_are_found_on_their_lines():
    for old, new, line, *_ in AMBIGUITIES:
        assert [error["line"] for error in ask("examine", text=CLEAN.replace(old, new))["errors"]] == [line]


def test_limits():
    for data, code in EXCESSES:
        if code != "encoding":
            assert [error["code"] for error in ask("examine", text=data.decode())["errors"]] == [code]


def test_a_kernel_is_refused_without_reading_any_file():
    assert [error["code"] for error in ask("examine", text="kernel: a.cu")["errors"]] == ["kernel-here"]


def test_names_keep_their_case_and_c_may_be_pasted():
    head = "let:\n  n: 2\n  N: 4\n  n_: 8\ndtype: int\n"
    good = [
        head + "shape: [N][n_ + 1]\naccesses:\n- for: {k: 2, K: n}\n  index: k + K\n",
        "{let: {N: 4}, dtype: int, shape: [N] [9]}",
        "let: |\n  #define N \\\n    4 // 行数，不含 padding\n  int n = 9;\ndtype: int\nshape: N x n\n",
    ]
    assert [load.from_bytes(text.encode(), "a").tile.name for text in good] == ["int[4][9]"] * 3
    for text, error in {
        head.replace("N: 4", "N: 4 +") + "shape: 8": (3, "formula-unfinished"),
        head.replace("n_", "N") + "shape: 8": (4, "duplicate-key"),
        head + "shape: [2][3][4]": (6, "not-pair"),
        head + "shape: 8\naccesses:\n- for: {k: 2}\n  index: k\n  Index: k\n": (10, "duplicate-key"),
        head + "shape: 8\naccesses:\n- index: 0\n  when: ! lane\n": (9, "tag"),
        head + "shape: 8\naccesses:\n- {index: 0, when: 1, name: a, for: {k: min(1, 2)}}\n": (8, "comma"),
    }.items():
        with pytest.raises(ExampleError) as caught:
            load.from_bytes(text.encode(), "a")
        assert [(fault.line, fault.code) for fault in caught.value.faults] == [error]


def test_a_fresh_text_reads_back_as_the_example():
    nasty = {"title": "no: 'a' \"b\" # 标题，\\", "let": "#define N 8 // rows\n\nint n = N;", "shape": ["N", 8]}
    examples = [*map(generate.example, range(150)), *map(generate.pasted, range(60)), {"dtype": "int", **nasty}]
    for data in filter(attempt, examples):
        text = ask("yaml", example=data)["text"]
        assert load.from_bytes(text.encode(), "a").example.to_data() == load.from_data(data).example.to_data(), (
            text
        )


ROW = {"op": "store", "pattern": "row"}
COLUMN = {"pattern": "column"}


@pytest.mark.parametrize(
    ("changes", "old", "new"),
    [
        ({}, "", ""),
        ({"shape": [32, 64]}, "64 × 64 ", "[32, 64] "),
        ({"padding": None}, "padding: 2  # one word", "# one word"),
        ({"swizzle": "auto"}, "# one word\n", "# one word\nswizzle: auto\n"),
        ({"accesses": [COLUMN]}, "  - {pattern: row, op: store}\n", ""),
        ({"accesses": [ROW]}, "  - pattern: column  # the slow one\n", ""),
        ({"accesses": [ROW, COLUMN, COLUMN]}, "# the end", "  - {pattern: column}\n# the end"),
        ({"accesses": [ROW, COLUMN | {"vector": 2}]}, "# the end", "    vector: 2\n# the end"),
        (
            {"accesses": [ROW | {"vector": 2}, COLUMN]},
            "pattern: row, op: store",
            "op: store, vector: 2, pattern: row",
        ),
    ],
)
def test_an_edit_changes_only_its_own_place_and_removes_expect(changes, old, new):
    assert rewritten(FILE, **changes) == FILE.replace("    expect: 1\n", "").replace(old, new)


def test_a_mistake_in_the_form_is_written_and_found_on_its_line():
    before = ask("examine", text=FILE)["keys"]
    answer = ask("yaml", example=before | {"shape": ["3x", 64]}, file={"text": FILE, "example": before})
    assert 'shape: ["3x", 64]   # from BM' in answer["text"]
    assert [(error["line"], error["code"]) for error in answer["errors"]] == [(4, "not-number")]


def test_a_text_that_cannot_be_edited_is_written_afresh():
    assert rewritten("{dtype: int, shape: 8x8}", padding=1).startswith("dtype: int\nshape: [8, 8]\npadding: 1\n")
    aliased = "dtype: int\nshape: 32x32\naccesses:\n- &a {pattern: row}\n- {<<: *a, op: store}\n"
    text = rewritten(aliased, accesses=[COLUMN, ROW])
    assert ask("examine", text=text)["keys"]["accesses"] == [COLUMN, ROW]


def test_seeded_edits_keep_every_comment_of_its_own_line():
    texts = [path.read_text("utf-8") for path in TILES]
    for data in filter(attempt, map(generate.example, range(120))):
        writer, stream = YAML(typ="safe", pure=True), io.StringIO()
        writer.default_flow_style, writer.width = None if len(texts) % 2 else False, 1000
        writer.dump(data, stream)
        texts.append(re.sub(r"(?m)^(?=[a-z])", lambda key: f"# above {key.start()}\n", stream.getvalue()))
    rng = random.Random(0)
    for text in texts:
        keys = ask("examine", text=text)["keys"]
        accesses = keys["accesses"]
        changes = rng.choice(
            [
                {"title": "mine", "start": 1024},
                {"swizzle": None, "panel": None, "padding": None},
                {"accesses": [*accesses[1:], {"offset": "0"}]},
                {"accesses": [access | {"name": "n"} for access in accesses]},
            ]
        )
        edited = rewritten(text, **changes)
        assert re.findall("(?m)^#.*", edited) == re.findall("(?m)^#.*", text), edited
        wanted = {key: value for key, value in (keys | changes).items() if value is not None}
        assert ask("examine", text=edited)["keys"] == ask("examine", example=wanted)["keys"], edited
