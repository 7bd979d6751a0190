"""Files as people really write them."""

import json

import jsonschema
import pytest
from ruamel.yaml import YAML

from swizzle_docs.analysis import load
from swizzle_docs.formats.examples import files
from swizzle_docs.formats.examples.schema import json_schema
from tests.files import AMBIGUITIES, CLEAN, EXCESSES, EXPECTED, SPELLINGS
from tests.helpers import EXAMPLES, faults


def read(data):
    return load.from_bytes(data, "a.yaml").example.to_data()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings(encoding, newline):
    byte_order_mark = "\ufeff" if encoding == "utf-16-be" else ""  # that codec writes none itself
    text = byte_order_mark + CLEAN.replace("\n", newline)
    assert read(text.encode(encoding)) == EXPECTED


@pytest.mark.parametrize(("old", "new"), SPELLINGS)
def test_spellings(old, new):
    assert read(CLEAN.replace(old, new).encode()) == EXPECTED


def test_an_instruction_pasted_from_ptx():
    text = "dtype: half\nshape: 16x16\naccesses:\n- op: ldmatrix.sync.aligned.m8n8.x4.trans.shared::cta.b16"
    assert read(text.encode())["accesses"] == [{"op": "ldmatrix.x4.trans"}]


def test_aliases_and_merges():
    text = "dtype: int\nshape: 32x32\naccesses:\n- &a {pattern: row}\n- {<<: *a, op: store}\n"
    assert read(text.encode())["accesses"] == [{"pattern": "row"}, {"pattern": "row", "op": "store"}]


@pytest.mark.parametrize(("old", "new", "line", "key", "words"), AMBIGUITIES)
def test_ambiguity_is_named(tmp_path, old, new, line, key, words):
    path = tmp_path / "a.yaml"
    path.write_text(CLEAN.replace(old, new), "utf-8")
    (fault,) = faults(path)
    assert str(fault).startswith(f"{path}:{line}: {key}: ")
    assert words in fault.message


@pytest.mark.parametrize(
    ("data", "code"),
    EXCESSES,
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(tmp_path, data, code):
    path = tmp_path / "a.yaml"
    path.write_bytes(data)
    assert [fault.code for fault in faults(path)] == [code]


def test_schema_accepts_the_examples_and_refuses_mistakes():
    validator = jsonschema.Draft202012Validator(json.loads(json.dumps(json_schema())))
    validator.check_schema(validator.schema)
    for path in files.find(EXAMPLES):
        validator.validate(YAML(typ="safe").load(path))
    for mistake in (
        {"swizle": "none"},
        {"padding": -1},
        {"kernel": "a.cu"},
        {"block": 32},
        {"accesses": [{"pattern": "rwo"}]},
        {"swizzle": [0, 5, 7]},
    ):
        assert not validator.is_valid(EXPECTED | mistake), mistake
