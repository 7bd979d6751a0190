"""The solver beside the swizzle that Triton chooses for the same two accesses."""

import random
import re
from collections import Counter

import pytest

from swizzle_docs import analyze
from tests import slow_model
from tests.helpers import ROOT, oracle, tile

GPUS = {"nvidia": 32, "gfx942": 64, "gfx950": 64}


def pair(seed):
    """Each layout gives every offset bit to a register, a lane or a warp. The registers are one vector."""
    rng, gpu = random.Random(seed), [*GPUS][seed % 3]
    bits = rng.choice([8, 16, 32])
    vector = rng.choice([width * 8 // bits for width in (1, 2, 4, 8, 16) if width * 8 >= bits])
    low, lanes = vector.bit_length() - 1, GPUS[gpu].bit_length() - 1
    layouts = []
    for _ in range(2):
        rest = [1 << bit for bit in rng.sample(range(low, low + lanes + 4), lanes + 4)]
        layouts.append([[1 << bit for bit in range(low)], rest[:lanes], rest[lanes:]])
    return gpu, bits, vector << lanes + 4, *layouts


def totals(gpu, bits, size, layouts, theirs):
    """Predicted wavefronts: Triton's, those of the best triple, the solver's, and the ideal."""
    lanes, vector = GPUS[gpu], 1 << len(layouts[0][0])
    served = [
        slow_model.serve(addresses[at : at + lanes], op, width, gpu)
        for op, width, addresses in theirs
        for at in range(0, len(addresses), lanes)
    ]
    offsets = (" + ".join(f"(tid >> {n} & 1) * {to}" for n, to in enumerate(a + b)) for _, a, b in layouts)
    accesses = [
        {"op": op, "vector": vector, "threads": lanes * 16, "offset": offset}
        for op, offset in zip(("store", "load"), offsets, strict=True)
    ]
    data = tile(f"int{bits}_t", 1, size, gpu=gpu, accesses=accesses)
    ours = (analyze(data | {"swizzle": name}).to_dict()["accesses"] for name in ("auto", "best"))
    return (
        sum(count for count, _ in served),
        *(sum(each["total"] for each in found) for found in ours),
        sum(ideal for _, ideal in served),
    )


@pytest.mark.heavy
def test_never_worse_than_triton_and_as_the_manual_says(tmp_path):
    pairs, table = [*map(pair, range(270))], {gpu: Counter() for gpu in GPUS}
    for (gpu, bits, size, *layouts), theirs in zip(
        pairs, oracle("triton_choice.py", pairs, tmp_path), strict=True
    ):
        width = (bits << len(layouts[0][0])) // 8
        if [each[:2] for each in theirs] == [["store", width], ["load", width]]:  # no shuffle, nor ldmatrix
            triton, triple, best, ideal = totals(gpu, bits, size, layouts, theirs)
            assert best <= triton, (gpu, bits, layouts)
            table[gpu].update(pairs=1, triple=triple == ideal, triton=triton == ideal, best=best == ideal)
    assert sum(row["pairs"] for row in table.values()) >= 200
    for language in ("en", "zh"):
        text = (ROOT / f"docs/{language}/manual/benchmarks.md").read_text("utf-8")
        for gpu, row in table.items():
            assert [*map(int, re.findall(r"\| (\d+)", re.search(rf"^\| `{gpu}`.*", text, re.MULTILINE)[0]))] == [
                *row.values()
            ]
