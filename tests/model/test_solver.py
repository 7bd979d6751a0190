"""The suggested triple and padding, against brute force through the slow model."""

import itertools

import pytest

from swizzle_docs import analyze
from swizzle_docs.model.solver.pricing import XorPricer
from tests import generate, slow_model
from tests.helpers import EXAMPLES, attempt, few, tile


def total(costs):
    """Of the slow model's costs, which are None for an illegal layout."""
    return sum(count for access in costs for count, _ in access) if costs else float("inf")


def is_free(costs):
    return bool(costs) and all(count == ideal for access in costs for count, ideal in access)


def brute_force(data):
    """Every triple and padding through the slow model, including those that the solver never tries."""
    bare = data | {"swizzle": None, "padding": 0, "panel": slow_model.Model(data).panel}
    best_triple = None
    best_costs = slow_model.all_costs(bare)
    reach = (data["shape"][0] * data["shape"][1]).bit_length() + 1
    for bits, sign, base, distance in itertools.product(range(1, 6), (1, -1), range(reach), range(1, reach)):
        if bits <= distance <= reach - base:
            triple = {"bits": bits, "base": base, "shift": sign * distance}
            costs = slow_model.all_costs(bare | {"swizzle": triple})
            if total(costs) < total(best_costs):
                best_triple = triple
                best_costs = costs
    _, banks, word = slow_model.sizes_of(data.get("gpu", "nvidia"))
    paddings = range(2 * banks * word // slow_model.SIZES[data["dtype"]] + 3)
    padding = next((n for n in paddings if is_free(slow_model.all_costs(bare | {"padding": n}))), None)
    return {"swizzle": best_triple, "conflict_free": is_free(best_costs), "padding": padding}


@pytest.mark.parametrize("batch", few(range(4)))
def test_solver_matches_brute_force(batch):
    suggestions = []
    for seed in range(batch * 25, batch * 25 + 25):
        data = generate.example(seed, largest=16)
        result = attempt(data)
        if result:
            suggestions.append(result.to_dict()["suggestion"])
            assert suggestions[-1] == brute_force(data), data
    assert any(suggestion["swizzle"] for suggestion in suggestions)


@pytest.mark.parametrize(
    "data",
    few(
        [
            tile("float", 32, 24, accesses=[{"pattern": "column"}]),
            tile("char", 1, 600, start=3, accesses=[{"offset": "lane * 16 + step", "steps": 5}]),
            tile("char", 1, 512, accesses=[{"offset": "lane % 4 * 128 + lane / 4 % 2"}, {"offset": "lane * 8"}]),
            tile(
                "half", 16, 64, gpu="gfx942", accesses=[{"vector": 8, "row": "lane % 16", "col": "lane / 16 * 8"}]
            ),
            tile(
                "float",
                8,
                32,
                gpu="gfx950",
                accesses=[{"pattern": "column", "op": "store"}, {"pattern": "column"}],
            ),
            tile("fp4", 8, 32, gpu={"banks": 4, "lanes": 8}, start=1, accesses=[{"pattern": "column"}]),
            tile("float", 8, 32, accesses=[{"pattern": "row", "vector": 4}, {"pattern": "column"}]),
        ],
        quick=3,
    ),
)
def test_awkward_cases_match_brute_force(data):
    assert analyze(data).to_dict()["suggestion"] == brute_force(data)


def test_no_swizzle_is_needed():
    assert analyze(tile("float", 32, 31)).to_dict()["suggestion"] == {
        "swizzle": None,
        "conflict_free": True,
        "padding": 0,
    }


def test_only_those_who_ask_pay_for_the_search(monkeypatch):
    monkeypatch.setattr(XorPricer, "__init__", None)
    result = analyze(EXAMPLES / "int-32x128.yaml")
    assert result.wavefronts == [1, 1]
    assert result.offsets.size == 4096
    assert all(result.export(target) for target in ("python", "cuda", "cute", "triton", "bench"))
    with pytest.raises(TypeError):
        result.to_dict()
