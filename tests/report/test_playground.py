"""What Python answers the playground's form: its wording, an access's counterpart, and a restated swizzle."""

import re

import pytest

from swizzle_docs.analysis import load
from swizzle_docs.data import table
from swizzle_docs.data.words import LANGUAGES, translator
from swizzle_docs.report.playground import TASKS
from tests.helpers import tile

ENGLISH = translator("en")
# Advice that only a file can follow: a key with its value, or a key by its bare name.
FILE_ADVICE = re.compile(
    r"YAML|\bkeys?\b|\b(unit|op|panel|vector|pattern): "
    r"|\b([Rr]emove|[Ss]et|[Cc]hange|[Cc]heck|Give) (shape|vector|unit|steps|gpu|dtype|op|panel|start|major)\b"
    r"|\b(under|that) let\b|with when\b|as index\b"
)
# The form cannot make these: it has no free keys, and shows only the fields that go together.
ONLY_IN_FILES = [
    "empty",
    "file-size",
    "yaml",
    "tab",
    "tag",
    "no-examples",
    "front-matter",
    "duplicate-key",
    "unknown-key",
    "key-space",
    "not-mapping",
    "not-list",
    "bare-formula",
    "mixed-swizzle",
    "tma-keys",
    "mixed-access",
    "formula-only",
    "index-only",
    "matrix-vector",
    "op-vector",
    "bench-gpu",
    "no-count",
    "directive-syntax",
    "no-own-example",
    "unknown-group",
    "documents",
]


def ask(task, language="en", **given):
    return TASKS[task](given, translator(language), None)


def fields_of(sentence):
    return set(re.findall(r"\{(\w+)[|?}]", sentence))


def test_no_advice_in_the_form_is_for_a_file():
    shown = {}
    for section, topic in (("error", "errors"), ("note", "tiles")):
        for code, sentence in table(f"words/en/{topic}")[section].items():
            if code not in ONLY_IN_FILES:
                shown[code] = ENGLISH.entries.get(f"form-{section}.{code}", sentence)
    assert [code for code, sentence in shown.items() if FILE_ADVICE.search(re.sub(r"\{key\}", "", sentence))] == []


def test_the_forms_sentences_use_only_their_errors_facts_and_real_labels():
    labels = {f"{key[5:].replace('-', '_')}_field" for key in ENGLISH.entries if key.startswith("form.")}
    for key, sentence in ENGLISH.entries.items():
        if key.startswith(("form-error.", "form-note.")):
            facts = fields_of(ENGLISH.entries[key.removeprefix("form-")])
            assert fields_of(sentence) <= facts | labels | {"loops_field"}, key


@pytest.mark.parametrize("language", LANGUAGES)
def test_one_word_names_a_turn_of_the_banks(language):
    sections = ("form", "help", "play", "offer", "stage", "axis", "figure", "cause", "live")
    for key, sentence in translator(language).entries.items():
        if key.startswith(sections):
            assert not re.search(r"\b(pass|passes|cures?)\b|趟", sentence, re.IGNORECASE), key


@pytest.mark.parametrize(
    ("keys", "in_form", "in_file"),
    [
        ({"layout": "(8,64):(64,1)"}, "Set “Rows” and “Columns”", "Remove shape"),
        ({"layout": "S<3,4,3> o 0 o (64,64):(64,1)"}, "Choose “bytes”", "Add unit: bytes"),
        ({"layout": "(64,64):(64,1)", "padding": 8}, "has 8 for “Padding”", "Remove this key"),
        ({"accesses": [{"row": "j"}]}, "range in “Loops”", "range under for"),
        ({"swizzle": {"formula": "x ^ j"}}, "col. If it is a constant", "define it under let."),
    ],
)
def test_an_error_speaks_of_the_form_or_of_the_file(keys, in_form, in_file):
    example = tile("half", 64, 64, **keys)
    text = ask("yaml", example=example)["text"]
    assert in_form in ask("examine", example=example)["errors"][0]["message"]
    assert in_file in ask("examine", text=text)["errors"][0]["message"]


@pytest.mark.parametrize(
    ("gpu", "dtype", "access", "expected"),
    [
        ("gfx942", "half", {"op": "ldmatrix.x4"}, {"op": "ds_read_b128", "pattern": "mfma.m16n16k32.a"}),
        ("gfx950", "int8", {"op": "LDSM.16.M88.4"}, {"op": "ds_read_b128", "pattern": "mfma.m16n16k64.a"}),
        ("gfx942", "half", {"op": "ldmatrix.x4.trans"}, {"op": "load", "pattern": "mfma.m16n16k32.a.trans"}),
        ("gfx942", "half", {"op": "stmatrix.x4"}, {"op": "store", "pattern": "mfma.m16n16k32.c"}),
        (
            "gfx942",
            "float",
            {"op": "LDS.64", "row": "lane", "col": 2},
            {"op": "ds_read_b64", "row": "lane", "col": 2},
        ),
        ("gfx942", "half", {"op": "cp.async.cg", "pattern": "row"}, {"op": "ds_write_b128", "pattern": "row"}),
        ("gfx942", "half", {"op": "tma"}, {"op": "ds_write_b128", "pattern": "row"}),
        ("gfx942", "float", {"lanes": [8, 4]}, {"op": "load", "lanes": [16, 4]}),
        ("gfx942", "half", {"pattern": "mma.m16n8k16.b"}, {"op": "load", "pattern": "mfma.m16n16k32.b"}),
        (
            "gfx942",
            "half",
            {"op": "ds_read_b128", "pattern": "mfma.m16n16k16.a"},
            {"op": "ds_read_b128", "pattern": "mfma.m16n16k32.a"},
        ),
        (
            "nvidia",
            "half",
            {"op": "ds_read_b128", "pattern": "mfma.m16n16k32.a"},
            {"op": "ldmatrix.x4", "pattern": "mma.m16n8k16.a"},
        ),
        ("nvidia", "float", {"op": "ds_write_b32", "pattern": "row"}, {"op": "st.shared.b32", "pattern": "row"}),
    ],
)
def test_a_refused_access_has_a_counterpart(gpu, dtype, access, expected):
    example = tile(dtype, 64, 64, gpu=gpu, accesses=[{"pattern": "row"}, access])
    (error,) = ask("examine", example=example)["errors"]
    assert error["counterpart"]["access"] == expected


def test_a_counterpart_that_would_be_refused_is_not_offered():
    example = tile("float", 32, 32, gpu="gfx942", accesses=[{"op": "LDS", "row": "lane"}])  # 64 lanes, 32 rows
    (error,) = ask("examine", example=example)["errors"]
    assert (error["code"], error["counterpart"]) == ("foreign-op", None)


FIELDS = {
    "elements": ("bits", "base", "shift"),
    "triton": ("vec", "per_phase", "max_phase"),
    "formula": ("formula",),
    "offset": ("offset",),
    "offset-bytes": ("offset",),
    "bases": ("bases",),
}


@pytest.mark.parametrize(
    ("keys", "lost"),
    [
        ({"swizzle": {"formula": "(x + y) % 32"}}, "elements triton bases"),
        ({"swizzle": {"formula": "x ^ y"}}, ""),
        ({"swizzle": {"formula": "x ^ y"}, "major": "column"}, "triton"),
        ({"swizzle": {"offset": "i ^ (y >> 1) ^ (y & 1) << 4"}}, "elements triton"),
        ({"swizzle": {"offset": "x * 32 + y"}}, "elements triton formula"),
        ({"swizzle": {"bases": [1, 2, 4, 8, 16, 48, 65, 130, 260, 520]}}, "elements triton"),
        ({"swizzle": {"bits": 3, "base": 2, "shift": 3}, "major": "column"}, "formula"),
        ({"swizzle": {"vec": 2, "per_phase": 2, "max_phase": 8}, "major": "column"}, "formula"),
        ({"swizzle": {"bits": 2, "base": 4, "shift": 3, "unit": "bytes"}}, ""),
    ],
)
def test_a_restated_swizzle_is_the_same_layout_or_is_said_to_be_lost(keys, lost):
    example = tile("float", 32, 32, **keys)
    answers = {form: ask("restate", example=example, form=form) for form in FIELDS}
    assert [form for form, answer in answers.items() if answer.get("isLost")] == lost.split()
    for form in FIELDS.keys() - lost.split():
        swizzle = {name: answers[form][name] for name in FIELDS[form]}
        if form == "bases":
            swizzle["bases"] = [int(base) for base in swizzle["bases"].split(",")]
        if form == "offset-bytes":
            swizzle["unit"] = "bytes"
        restated = load.from_data(example | {"swizzle": swizzle})
        assert restated.layout.offsets.tolist() == load.from_data(example).layout.offsets.tolist(), form


@pytest.mark.parametrize(
    ("access", "words"),
    [
        ({"index": "tile[lane][0]"}, "Row and column formulas"),
        ({"row": "lane", "threads": "dim3(32,8)"}, "like 256 or 32, 8"),
        ({"op": "load", "copy": ""}, "fill in the field beneath it"),
    ],
)
def test_what_people_type_into_an_access_gets_advice_that_fits(access, words):
    (error,) = ask("examine", example=tile("float", 32, 32, accesses=[access]))["errors"]
    assert words in error["message"]
