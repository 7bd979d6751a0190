"""The ranked list, against brute force on toy hardware and against the slow model."""

import functools
import itertools
import random

import numpy as np
import pytest

from swizzle_docs import analyze
from swizzle_docs.analysis import load
from swizzle_docs.data.words import translator
from swizzle_docs.report.story import advice
from tests import generate, slow_model
from tests.helpers import attempt, few, tile

SIZES = {"char": 1, "half": 2, "float": 4}


def fixes(data):
    return analyze(data).to_dict()["fixes"]


def said(data):
    return " ".join(advice(load.from_data(data), translator("en")))


def least(data, kinds=("triple", "xor", "tma")):
    """Over the layout as it is and the fixes of those kinds."""
    found = analyze(data).to_dict()
    own = sum(each["total"] for each in found["accesses"])
    return min([own, *(fix["total"] for fix in found["fixes"] if fix["kind"] in kinds)])


def tables(images, bits):
    """For every choice of images of 1, 2, 4..., where each offset goes."""
    found = np.zeros((1, 1), np.int8)
    for _ in range(bits):
        more = found[:, None, :] ^ np.arange(images, dtype=np.int8)[None, :, None]
        found = np.concatenate([np.broadcast_to(found[:, None, :], more.shape), more], axis=2).reshape(
            -1, 2 * more.shape[2]
        )
    return found


@functools.cache
def every_xor_of_four_bits():
    found = tables(16, 4)
    return found[(np.sort(found) == np.arange(16)).all(axis=1)]


def passes(banks, words):
    """For each layout, the most different words in one bank."""
    first = [~(words[:, :n] == words[:, n, None]).any(axis=1) for n in range(words.shape[1])]
    return np.max([((banks == bank) & np.stack(first, 1)).sum(axis=1) for bank in range(banks.max() + 1)], axis=0)


def linear(rng, lanes, bits, vector=1):
    """Offsets that are linear in the bits of the lane."""
    images = [rng.randrange(1 << bits) // vector * vector for _ in range(lanes.bit_length() - 1)]
    start = rng.randrange(1 << bits) // vector * vector * rng.randrange(2)
    chosen = ([image for bit, image in enumerate(images) if lane >> bit & 1] for lane in range(lanes))
    return [functools.reduce(int.__xor__, each, start) for each in chosen]


@pytest.mark.parametrize("count", [1, 2])
def test_linear_lanes_get_the_best_of_all_20160_xors(count):
    layouts, needs_more = every_xor_of_four_bits(), 0
    assert len(layouts) == 20160
    for seed in range(150):
        rng = random.Random(seed)
        dtype, banks = rng.choice(
            [("float", 4), ("float", 4), ("float", 2), ("half", 2), ("half", 4), ("char", 2)]
        )
        size, accesses, totals = SIZES[dtype], [], np.zeros(len(layouts))
        for _ in range(count):
            vector = rng.choice([n for n in (1, 1, 2, 4) if n * size <= banks * 4])
            offsets = linear(rng, 4, 4, vector)
            accesses.append({"op": "store", "vector": vector, "offsets": offsets})
            firsts, together = layouts[:, offsets], banks * 4 // max(vector * size, 4)
            for n in range(vector):
                totals[
                    ((layouts[:, np.array(offsets) + n] != firsts + n) | (firsts % vector != 0)).any(axis=1)
                ] = np.inf
            for phase in range(0, 4, together):
                words = firsts[:, phase : phase + together] * size // 4
                totals += passes(words % banks, words)
        data = tile(dtype, 4, 4, gpu={"lanes": 4, "banks": banks}, accesses=accesses)
        assert least(data) == totals.min(), data
        needs_more += least(data, ["triple"]) > totals.min()
    assert needs_more or count == 1


@pytest.mark.heavy
def test_three_accesses_get_the_best_of_all_maps_from_six_bits_to_eight_banks():
    banks = tables(8, 6)
    banks = banks[(banks[:, :, None] == np.arange(8)).any(axis=1).all(axis=1)]
    stuck = 0
    for seed in range(25):
        rng = random.Random(seed)
        lists = [linear(rng, 8, 6) for _ in range(3 + seed % 3)]
        best = sum(passes(banks[:, each], np.broadcast_to(each, (len(banks), 8))) for each in lists).min()
        data = tile("float", 8, 8, gpu={"lanes": 8, "banks": 8}, accesses=[{"offsets": each} for each in lists])
        assert least(data) == best, data
        stuck += least(data, ["triple"]) > best
    assert stuck > 5


def scattered_bits(rng, bits, lanes, vector=1, **keys):
    places = rng.sample(range(vector.bit_length() - 1, bits), lanes.bit_length() - 1)
    return {
        "vector": vector,
        "offset": " + ".join(f"(lane >> {n} & 1) * {1 << to}" for n, to in enumerate(places)),
        **keys,
    }


@pytest.mark.parametrize("gpu", ["nvidia", "gfx942", "gfx950"])
def test_two_linear_accesses_of_one_width_are_always_freed(gpu):
    for seed in range(40):
        rng, lanes = random.Random(seed), 32 if gpu == "nvidia" else 64
        dtype = rng.choice([*SIZES])
        vector = rng.choice([1, 4 // SIZES[dtype], 8 // SIZES[dtype], 16 // SIZES[dtype]])
        accesses = [scattered_bits(rng, 12, lanes, vector, op=op) for op in ("store", "load")]
        data = tile(dtype, 64, 64, gpu=gpu, accesses=accesses)
        costs = slow_model.all_costs(data | {"swizzle": None})
        assert least(data) == sum(ideal for each in costs for _, ideal in each), data


def test_three_random_accesses_of_a_float_tile_are_freed():
    for seed in range(60):
        rng = random.Random(seed)
        assert least(tile("float", 32, 32, accesses=[scattered_bits(rng, 10, 32) for _ in range(3)])) == 3, seed


@pytest.mark.parametrize("batch", few(range(3)))
def test_writing_a_fixs_keys_gives_its_layout(batch):
    kinds = set()
    for seed in range(batch * 250, batch * 250 + 250):
        if not (result := attempt(data := generate.example(seed))):
            continue
        found = result.to_dict()
        order = [(fix["total"], fix["extra_bytes"]) for fix in found["fixes"]]
        assert order == sorted(order)
        assert all(total <= sum(each["total"] for each in found["accesses"]) for total, _ in order)
        for fix in found["fixes"]:
            cured = {key: value for key, value in (data | fix["keys"]).items() if value is not None}
            costs = slow_model.all_costs(cured | ({"swizzle": None} if cured["swizzle"] == "none" else {}))
            assert sum(count for each in costs for count, _ in each) == fix["total"], (data, fix)
            assert all(count == ideal for each in costs for count, ideal in each) == fix["conflict_free"]
            kinds.add(fix["kind"])
    assert kinds >= {"triple", "xor", "padding"}


def test_a_triple_wins_a_tie_and_less_memory_wins_too():
    assert fixes(tile("float", 32, 32)) == [
        {"kind": "triple", "keys": {"swizzle": {"bits": 5, "base": 0, "shift": 5}}}
        | {"conflict_free": True, "total": 64, "extra_bytes": 0},
        {"kind": "padding", "keys": {"padding": 1, "swizzle": "none"}}
        | {"conflict_free": True, "total": 64, "extra_bytes": 128},
    ]
    assert [fix["kind"] for fix in fixes(tile("float", 32, 32, padding=1))] == ["triple"]
    assert fixes(tile("float", 32, 32, (5, 0, 5))) == []


def test_an_xor_inside_padded_rows():
    store = {
        "op": "store",
        "steps": 32,
        "row": "step / 2 * 8 + warp",
        "col": "lane / 4 * 8 + lane % 4 + 4 * (step % 2)",
    }
    load = {"op": "ldmatrix.x4", "steps": 8, "row": "warp * 16 + lane % 16", "col": "step * 8 + lane / 16 * 4"}
    data = tile("int", 128, 64, padding=12, accesses=[each | {"threads": 256} for each in (store, load)])
    first, second, *_ = fixes(data)
    assert (first["kind"], first["total"], first["extra_bytes"]) == ("xor", 256 + 64 * 4, 0)
    assert second["keys"] == {"padding": 12, "swizzle": {"formula": "x ^ ((x >> 3) & 4)"}}
    assert second["conflict_free"]
    best = analyze(data | {"swizzle": "best"})
    assert best.conflict_free
    assert (best.offsets == analyze(data | first["keys"]).offsets).all()
    assert best.to_dict()["fixes"] == []
    assert not analyze(data | {"swizzle": "auto"}).conflict_free


def test_tma_rules_out_other_layouts():
    pairs = {"op": "store", "vector": 2, "row": "lane / 4", "col": "lane % 4 * 2"}
    data = tile("float", 128, 128, accesses=[pairs, {"op": "tma"}])
    found = analyze(data).to_dict()
    assert [(fix["kind"], fix["keys"]["swizzle"], fix["total"]) for fix in found["fixes"]] == [
        ("tma", "tma-32b", 2)
    ]
    assert found["accesses"][1] == dict.fromkeys(found["accesses"][0])
    assert found["suggestion"] == {"swizzle": None, "conflict_free": False, "padding": None}
    # A free layout that TMA cannot read is no cure.
    free = analyze(data | {"swizzle": "Swizzle<2,3,4>"})
    assert free.wavefronts == [2, None]
    assert "not-tma" in [note["code"] for note in free.to_dict()["notes"]]
    assert [fix["kind"] for fix in free.to_dict()["fixes"]] == ["tma"]
    assert "No TMA mode or box" in said(
        tile("float", 32, 32, accesses=[{"offsets": [*range(0, 32 * 9, 32)] + [None] * 23}, {"op": "tma"}])
    )


def test_an_index_is_rewritten_for_its_fix():
    data = tile(
        "float", 32, 32, padding=2, accesses=[{"index": "lane * 34"}, {"index": "lane * 4", "unit": "bytes"}]
    )
    assert [analyze(data | fix["keys"]).wavefronts for fix in fixes(data)] == [[1, 1], [1, 1]]


def test_none_exists_is_said_only_where_it_is_proved():
    # 16-byte stores leave a column 8 of the 32 banks, so each of 32 loads takes 4; the stores take 32 in all.
    mixed = said(
        tile("float", 32, 32, accesses=[{"op": "store", "vector": 4, "pattern": "row"}, {"pattern": "column"}])
    )
    assert "No layout at all can free access 2" in mixed
    assert "So 160 wavefronts is the least possible" in mixed
    # On two banks, three pairs of three elements cannot all be apart, but the solver has no proof of that.
    triangle = [{"offsets": [*pair]} for pair in itertools.combinations(range(3), 2)]
    odd = said(tile("float", 2, 2, gpu={"lanes": 2, "banks": 2}, accesses=triangle))
    assert "No conflict-free layout was found" in odd
    assert "at all" not in odd


@pytest.mark.heavy
def test_the_floor_is_never_above_a_layout_that_exists():
    proved = 0
    for seed in range(600):
        if attempt(data := generate.example(seed)):
            analysis = load.from_data(data)
            excess = analysis.solver.floor.excess if analysis.solver.floor else 0
            for costs in (
                [each.cost for each in analysis.accesses],
                *(fix.costs for fix in analysis.solver.fixes),
            ):
                assert sum(each.conflicts for each in costs) >= excess, data
            proved += excess > 0
    assert proved > 3


def test_past_the_budget_the_answer_is_repeatable_and_says_that_it_is_sampled():
    scattered = {"threads": 1024, "steps": 300, "offset": "(tid * (tid + step * 2) * 5 + step * 977) % 16381"}
    data = tile("float", 128, 128, accesses=[scattered])
    assert fixes(data) == fixes(data)
    assert "a sample of the instructions" in said(data)
    assert "No CuTe swizzle" not in said(data)
