"""The model against NVIDIA's code, published measurements and the slow model."""

import itertools
import random

import pytest

from swizzle_docs import analyze
from swizzle_docs.data import published_cases
from tests import generate, slow_model
from tests.helpers import attempt, cutlass_package, few, tile


def test_every_small_triple_matches_pycute():
    cutlass_package("pycute")
    from pycute import Swizzle

    for bits, base, shift in itertools.product(range(4), range(4), range(-4, 5)):
        if shift and abs(shift) >= bits:  # pycute never returns at shift 0
            offsets = analyze(tile("char", 32, 32, (bits, base, shift))).offsets.ravel().tolist()
            assert offsets == list(map(Swizzle(bits, base, shift), range(1024))), (bits, base, shift)


def test_no_published_case_is_lost():
    assert len({case["id"] for case in published_cases()}) == 49


@pytest.mark.parametrize("case", published_cases(), ids=lambda case: case["id"])
def test_published_case(case):
    access = {"op": case["op"], "vector": case["bytes"], "offsets": case["addresses"]}
    result = analyze(tile("char", 1, 8192, accesses=[access]))
    assert result.wavefronts == [case["wavefronts"]], case["source"]["url"]
    assert slow_model.serve(case["addresses"], case["op"], case["bytes"])[0] == case["wavefronts"]


@pytest.mark.parametrize("batch", few(range(4)))
def test_random_tiles_match_the_slow_model(batch):
    valid = 0
    for seed in range(batch * 300, batch * 300 + 300):
        data = generate.example(seed)
        result = attempt(data)
        costs = slow_model.all_costs(data)  # for each access, the wavefronts and the ideal of each instruction
        assert (result is None) == (costs is None), data
        if not result:
            continue
        valid += 1
        model = slow_model.Model(data)
        assert result.offsets.ravel().tolist() == list(model.offsets.values()), data
        record = result.to_dict()
        is_free = all(count == ideal for access in costs for count, ideal in access)
        others = [access for reading in record.get("readings", ())[1:] for access in reading["accesses"]]
        assert result.conflict_free == (is_free and not any(access["conflicts"] for access in others)), data
        bare = data | {"swizzle": None, "padding": 0, "panel": model.panel}
        for row, instructions, access in zip(record["accesses"], costs, data["accesses"], strict=True):
            plain = slow_model.all_costs(bare | {"accesses": [access]})
            assert row == {
                "wavefronts": max(instructions)[0],
                "ideal": max(instructions)[1],
                "plain": max(plain[0])[0] if plain else None,
                "instructions": len(instructions),
                "total": sum(count for count, _ in instructions),
                "conflicts": sum(count - ideal for count, ideal in instructions),
            }, data
    assert 75 < valid < 250


@pytest.mark.parametrize("gpu", ["gfx942", "gfx950"])
def test_random_amd_instructions_match_the_slow_model(gpu):
    rng = random.Random(gpu)
    for op, width, _ in itertools.product(("load", "store"), (1, 2, 4, 8, 16), range(20)):
        stride = width << rng.randint(0, 3)
        room = rng.choice([4, 32, 128])
        offsets = [rng.randrange(room) * stride if rng.random() < 0.9 else None for _ in range(64)]
        example = tile("char", 1, 16384, gpu=gpu, accesses=[{"op": op, "vector": width, "offsets": offsets}])
        assert analyze(example).wavefronts == [slow_model.serve(offsets, op, width, gpu)[0]], example


def test_a_4_bit_tile_behaves_as_its_packed_bytes():
    for mode, width in itertools.product(("none", "tma-32b", "tma-128b", "auto"), (1, 4, 16)):
        halves = analyze(tile("fp4", 64, 256, swizzle=mode, accesses=[{"pattern": "column", "vector": 2 * width}]))
        whole = analyze(tile("uint8", 64, 128, swizzle=mode, accesses=[{"pattern": "column", "vector": width}]))
        assert halves.to_dict()["accesses"] == whole.to_dict()["accesses"]
        assert (halves.offsets[:, ::2] == 2 * whole.offsets).all()
        assert (halves.offsets[:, 1::2] == 2 * whole.offsets + 1).all()
