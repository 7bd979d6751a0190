"""The model against the corpus's own answers."""

import json

import pytest

from swizzle_docs import ExampleError
from swizzle_docs.analysis import load
from swizzle_docs.data.words import translator
from swizzle_docs.model import InputError
from swizzle_docs.report import text
from swizzle_docs.report.code import LAYOUT_TARGETS, export
from tests.conformance.corpus import CORPUS
from tests.helpers import faults, tile

ENGLISH = translator("en")


def exported(analysis, target):
    try:
        return export(analysis, target)
    except InputError as error:
        return ENGLISH(f"error.{error.code}", **error.params)


def outcome(data):
    try:
        analysis = load.from_data(data)
    except ExampleError as failure:
        errors = [" ".join([*map(str, fault.error.path), fault.code]) for fault in failure.faults]
        return {"errors": errors, "messages": str(failure)}
    accesses, suggestion = analysis.accesses, analysis.suggestion
    counts = ("wavefronts", "ideal", "way", "total", "conflicts")
    return {
        "errors": [],
        "gpu": analysis.gpu.key,
        "label": ENGLISH.select(analysis.gpu.label),
        "link": analysis.example.to_data(),
        "offsets": analysis.layout.offsets.tolist(),
        "names": [text.access_name(result.access, ENGLISH) for result in accesses],
        "each": [result.cost.instruction_wavefronts.tolist() for result in accesses],
        "instructions": [len(result.lanes) for result in accesses],
        "plain": [result.plain_cost and result.plain_cost.wavefronts for result in accesses],
        **{key: [getattr(result.cost, key) for result in accesses] for key in counts},
        "notes": [note.code for note in analysis.notes],
        "readings": [
            [result.cost.wavefronts for result in reading.analysis.accesses] for reading in analysis.readings
        ],
        "messages": [text.note_text(note, ENGLISH) for note in analysis.notes],
        "spellings": {
            ENGLISH(f"spelling.{key}"): text.spelling_text(analysis, key, ENGLISH) for key in analysis.spellings
        },
        "suggestion": {"triple": suggestion.triple and suggestion.triple._asdict(), "padding": suggestion.padding},
        "fixes": [
            [fix.kind, analysis.example.keys_for(fix.layout.tile, fix.swizzle_key), fix.total]
            for fix in analysis.fixes
        ],
        "floor": analysis.solver.floor and analysis.solver.floor._asdict(),
        "exports": {target: exported(analysis, target) for target in LAYOUT_TARGETS},
        "status": text.status_line(analysis, ENGLISH),
    }


@pytest.mark.parametrize("case", CORPUS, ids=lambda case: json.dumps(case["example"])[:110])
def test_the_corpus(case):
    expected = {"errors": [], **case}
    said = json.dumps(outcome(expected.pop("example")), ensure_ascii=False)
    assert expected.pop("says", "") in said
    assert "never" not in expected or expected.pop("never") not in said
    assert {key: json.loads(said).get(key) for key in expected} == expected


def test_names_that_grow_without_bound_are_refused():
    doubling = {"a0": "lane"} | {f"a{n + 1}": f"a{n} + a{n}" for n in range(150)}
    macros = "".join(f"#define {name} {formula}\n" for name, formula in doubling.items())
    lets = [doubling, macros, {f"a{n}": 1 for n in range(201)}, "/* " * 9000]
    codes = [fault.code for let in lets for fault in faults(tile("int", 1, 8, let=let))]
    assert codes == ["formula-expansion", "formula-expansion", "too-many-names", "text-length"]
    constants = {"a0": 1} | {f"a{n + 1}": f"a{n} * a{n}" for n in range(150)}  # which do not grow
    assert outcome(tile("int", 1, 8, let=constants))["errors"] == []


@pytest.mark.parametrize(
    ("keys", "errors"),
    [
        # A misspelt swizzle stops the reading, and hid the lane that leaves the tile.
        ({"swizzle": "atuo", "accesses": [{"row": "lane + 1"}]}, ["swizzle", "accesses[0].row"]),
        ({"swizzle": "Sw<5,0,2>", "accesses": [{"row": "lane +"}]}, ["accesses[0].row", "swizzle"]),
        ({"dtype": "flaot", "swizzle": "Sw<5,0,2>"}, ["dtype", "swizzle"]),
        # These would be errors only without the swizzle or the padding, so they are not reported.
        ({"swizzle": "atuo", "accesses": [{"pattern": "column", "expect": 1}]}, ["swizzle"]),
        ({"padding": "x", "accesses": [{"index": "lane * 33 + 31"}]}, ["padding"]),
        ({"swizzle": "auto", "accesses": [{"row": "+"}, {"pattern": "column", "expect": 1}]}, ["accesses[0].row"]),
    ],
)
def test_one_error_does_not_hide_another_nor_invent_one(keys, errors):
    assert [fault.key for fault in faults(tile("float", 32, 32) | keys)] == errors
