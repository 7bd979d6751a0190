"""Files as people really write them."""

import json

import jsonschema
import pytest
from ruamel.yaml import YAML

from swizzle_docs.analysis import load
from swizzle_docs.spec import files
from swizzle_docs.spec.schema import json_schema
from tests.helpers import EXAMPLES, faults

CLEAN = """\
title: 转置：第一步，写入
dtype: half
shape: [32, 128]
swizzle: {bits: 3, base: 3, shift: 3}
accesses:
  - {pattern: row, op: store, vector: 8}
  - {row: lane ^ 1, col: step * 2, steps: 4}
"""
EXPECTED = {
    "title": "转置：第一步，写入",
    "dtype": "half",
    "shape": [32, 128],
    "swizzle": {"bits": 3, "base": 3, "shift": 3},
    "accesses": [
        {"op": "store", "vector": 8, "pattern": "row"},
        {"row": "lane ^ 1", "col": "step * 2", "steps": 4},
    ],
}


def read(data):
    return load.from_bytes(data, "a.yaml").example.to_data()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings(encoding, newline):
    text = "\ufeff" * (encoding == "utf-16-be") + CLEAN.replace("\n", newline)
    assert read(text.encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("dtype: half", "DType: HALF"),
        ("half", "cutlass::half_t"),
        ("half", "__half"),
        ("pattern: row, op: store", "Pattern: Row, OP: STORE"),
        ("[32, 128]", '["32", "128"]'),
        ("[32, 128]", "32 × 128"),
        ("[32, 128]", "32X128"),
        ("[32, 128]", "[0x20, 128.0]"),
        ("shape: [32, 128]", "shape：【３２，１２８】"),
        ("{bits: 3, base: 3, shift: 3}", "｛bits：3，base：3，shift：3｝"),
        ("{bits: 3, base: 3, shift: 3}", "cute::Swizzle<3, 3, 3>{}"),
        ("{bits: 3, base: 3, shift: 3}", "Sw《3，3，3》"),
        ("{bits: 3, base: 3, shift: 3}", "Swizzle(3,3,3)"),
        ("lane ^ 1", "“lane …… 1”"),
        ("title: ", "title："),
        ("title: ", "title:\u00a0"),
        (CLEAN, f"```yaml\n{CLEAN}```\n"),
        ("accesses:", "padding:\npanel: ~\ndescription: ''\naccesses:"),
        ("title:", "---\n# 注释\ntitle:"),
    ],
)
def test_spellings(old, new):
    assert read(CLEAN.replace(old, new).encode()) == EXPECTED


def test_an_instruction_pasted_from_ptx():
    text = "dtype: half\nshape: 16x16\naccesses:\n- op: ldmatrix.sync.aligned.m8n8.x4.trans.shared::cta.b16"
    assert read(text.encode())["accesses"] == [{"op": "ldmatrix.x4.trans"}]


def test_aliases_and_merges():
    text = "dtype: int\nshape: 32x32\naccesses:\n- &a {pattern: row}\n- {<<: *a, op: store}\n"
    assert read(text.encode())["accesses"] == [{"pattern": "row"}, {"pattern": "row", "op": "store"}]


@pytest.mark.parametrize(
    ("old", "new", "line", "key", "words"),
    [
        ("dtype: half", "dtype: half\nDTYPE: int", 3, "DTYPE", "twice"),
        ("swizzle:", "swizle:", 4, "swizle", "Did you mean swizzle?"),
        ("half", "flaot", 2, "dtype", "Did you mean float?"),
        ("half", "half.", 2, "dtype", "Did you mean half?"),
        ("  - {row", "\t- {row", 7, "file", "indented with a tab"),
        ("[32, 128]", "1,024", 3, "shape", "not a whole number"),
        ("bits: 3", "bits:3", 4, "swizzle.bits:3", "needs a space"),
        ("{bits: 3, base: 3, shift: 3}", "x ^ y", 4, "swizzle", "{formula: x ^ y}"),
        ("{bits: 3, base: 3, shift: 3}", "Sw<3,4,3> o smem_ptr[16b]", 4, "swizzle", "unit: bytes"),
        ("转置：第一步，写入", "{en: Load, then store}", 1, "title.then store", "in quotes"),
        ("half", "e2m3", 2, "dtype", "not modelled"),
        ("vector: 8", "vector: yes", 6, "accesses[0].vector", "boolean"),
        ("steps: 4", "step: 4", 7, "accesses[1].step", "Did you mean steps?"),
        ("{bits: 3, base: 3, shift: 3}", "[0, 5, 7]", 4, "swizzle", "CuTe puts bits first"),
        ("bits: 3, ", "", 4, "swizzle.bits", "required"),
        ("bits: 3", "bits: 4", 4, "swizzle", "overlap"),
        ("half", "!!python/object/apply:os.system [ls]", 2, "dtype", "tag"),
        ("128]", "128", 4, "file", "not valid YAML"),
        (CLEAN, "# nothing\n", 1, "file", "empty"),
        (CLEAN, CLEAN + "---\n" + CLEAN, 8, "file", "second YAML document"),
    ],
)
def test_ambiguity_is_named(tmp_path, old, new, line, key, words):
    (path := tmp_path / "a.yaml").write_text(CLEAN.replace(old, new), "utf-8")
    (fault,) = faults(path)
    assert str(fault).startswith(f"{path}:{line}: {key}: ")
    assert words in fault.message


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"#" * (256 * 1024 + 1), "file-size"),
        (b"title: " + b"[" * 100_000, "nesting"),
        (
            b"a0: &a0 [1, 1]\n" + b"".join(b"a%d: &a%d [*a%d, *a%d]\n" % (n + 1, n + 1, n, n) for n in range(60)),
            "too-many-values",
        ),
        (b"title: &a [*a]", "alias"),
        (b"dtype: int\nshape: " + b"9" * 100_000, "not-number"),
        (b"dtype: int\nshape: 8\nswizzle: {offset: 1 << 999999999}", "formula-shift"),
        (b"dtype: int\nshape: 8\naccesses: [" + b"{pattern: row}," * 33 + b"]", "too-many-accesses"),
        ("title: 中文".encode("gbk"), "encoding"),
        (b"\0\1\2", "encoding"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(tmp_path, data, code):
    (path := tmp_path / "a.yaml").write_bytes(data)
    assert [fault.code for fault in faults(path)] == [code]


def test_schema_accepts_the_examples_and_refuses_mistakes():
    validator = jsonschema.Draft202012Validator(json.loads(json.dumps(json_schema())))
    validator.check_schema(validator.schema)
    for path in files.find(EXAMPLES):
        validator.validate(YAML(typ="safe").load(path))
    for mistake in (
        {"swizle": "none"},
        {"padding": -1},
        {"accesses": [{"pattern": "rwo"}]},
        {"swizzle": [0, 5, 7]},
    ):
        assert not validator.is_valid(EXPECTED | mistake), mistake
