"""Physical addresses name the same elements whatever becomes of the layout."""

import random

import pytest

from swizzle_docs import analyze
from swizzle_docs.analysis import load
from tests import generate, slow_model
from tests.helpers import faults, few, tile

_LAYOUT_KEYS = ("swizzle", "padding", "panel", "major", "start")


def twins(seed):
    """An example with logical offsets, and the same with the subscripts at which the slow model has them."""
    rng = random.Random(seed)
    example = {key: value for key, value in generate.example(seed, largest=32).items() if key != "accesses"}
    try:
        model = slow_model.Model(example)
    except slow_model.Invalid:
        return None
    if model.size < 1:
        return None
    column = rng.randrange(model.cols)
    elements = [((lane * rng.choice([1, 1, 3])) % model.rows, column) for lane in range(model.lanes)]
    logical = {"offsets": [y * model.cols + x for y, x in elements], "addresses": "logical"}
    subscripts = [int(model.offsets[element]) for element in elements]
    physical = {"offsets": subscripts, "addresses": "physical"}
    if model.lanes <= 32 and rng.random() < 0.7:
        physical = {"index": "".join(f"lane=={lane}?{at}:" for lane, at in enumerate(subscripts)) + "0"}
    return example | {"accesses": [logical]}, example | {"accesses": [physical]}


@pytest.mark.parametrize("first_seed", few(range(0, 400, 80)))
def test_every_variation_and_fix_keeps_the_elements(first_seed):
    checked = 0
    for logical, physical in filter(None, map(twins, range(first_seed, first_seed + 80))):
        analysis = load.from_variation(physical)
        plain = dict.fromkeys(_LAYOUT_KEYS)
        variations = [{}, plain, plain | {"padding": 3}, plain | {"major": "column"}]
        for keys in variations:
            varied = load.from_variation(analysis.keys_to_vary() | keys)
            stated = {key: value for key, value in (logical | keys).items() if value is not None}
            ((count, _),) = slow_model.all_costs(stated)[0]
            assert varied.total == count, (physical, keys)
        for fix in analysis.fixes:
            fixed = load.from_data(analysis.example.to_data() | analysis.keys_for_fix(fix))
            assert fixed.accesses[0].lanes.tolist() == analysis.accesses[0].lanes.tolist()
            assert (fixed.total, fixed.readings) == (fix.total, [])
            checked += 1
    assert checked > 10


def test_a_subscript_under_a_formula_gets_a_fix():
    # Rotating by 2 y leaves lanes 16 apart in one bank.
    example = tile("float", 32, 32, swizzle={"formula": "(x + 2 * y) % 32"})
    example["accesses"] = [{"index": "lane * 32 + 2 * lane % 32"}]
    record = analyze(example).to_dict()
    assert record["accesses"][0]["wavefronts"] == 2
    fixed = analyze(example | record["fixes"][0]["keys"])
    assert len({offset % 32 for offset in fixed.offsets[:, 0]}) == 32
    assert fixed.wavefronts == [1]


@pytest.mark.parametrize(
    ("access", "key", "code"),
    [
        ({"pattern": "row", "addresses": "physical"}, "addresses", "no-addresses"),
        ({"index": "lane", "addresses": "logical"}, "addresses", "logical-index"),
        ({"index": "lane", "addresses": "stored"}, "addresses", "choice"),
        ({"index": "lane", "addresses": {"shape": 8}}, "addresses.shape", "unknown-key"),
        ({"index": "lane", "addresses": {"swizzle": "Sw<5,0,2>"}}, "addresses.swizzle", "overlap"),
        ({"index": "lane", "addresses": {"panel": 5}}, "addresses.panel", "panel"),
        ({"index": "lane + 1", "addresses": {"padding": 1}}, "index", "index-padding"),
    ],
)
def test_errors_name_their_key(access, key, code):
    (fault,) = faults(tile("float", 32, 32, accesses=[access]))
    assert (fault.key, fault.code) == (f"accesses[0].{key}", code)


def test_one_layout_serves_many_accesses_and_too_many_are_refused():
    def example(paddings):
        accesses = [{"index": "lane", "addresses": {"padding": padding}} for padding in paddings]
        return tile("char", 1000, 1000, accesses=accesses)

    assert analyze(example([1] * 32)).wavefronts == [1] * 32
    assert [fault.code for fault in faults(example(range(1, 6)))] == ["too-many-layouts"]
