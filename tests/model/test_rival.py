"""The solver beside the swizzle that Triton chooses for the same two accesses."""

import random
import re
from collections import Counter
from typing import NamedTuple

import pytest

from swizzle_docs import analyze
from tests import slow_model
from tests.helpers import ROOT, oracle, tile

WARP_SIZES = {"nvidia": 32, "gfx942": 64, "gfx950": 64}
WARP_BITS = 4  # a block has 16 warps


class ThreadLayout(NamedTuple):
    """The offset that each bit of a register's, a lane's and a warp's number adds. Registers are one vector."""

    registers: list[int]
    lanes: list[int]
    warps: list[int]


class Case(NamedTuple):
    gpu: str
    element_bits: int
    elements: int
    store: ThreadLayout
    load: ThreadLayout

    @property
    def vector(self):
        return 1 << len(self.store.registers)


def random_case(seed):
    """A store and a load of one width, which share the offset's bits among lanes and warps in different ways."""
    rng = random.Random(seed)
    gpu = list(WARP_SIZES)[seed % 3]
    element_bits = rng.choice([8, 16, 32])
    vector = rng.choice([width * 8 // element_bits for width in (1, 2, 4, 8, 16) if width * 8 >= element_bits])
    vector_bits = vector.bit_length() - 1
    lane_bits = WARP_SIZES[gpu].bit_length() - 1
    thread_bits = lane_bits + WARP_BITS

    def random_layout():
        bases = [1 << bit for bit in rng.sample(range(vector_bits, vector_bits + thread_bits), thread_bits)]
        return ThreadLayout([1 << bit for bit in range(vector_bits)], bases[:lane_bits], bases[lane_bits:])

    return Case(gpu, element_bits, vector << thread_bits, store=random_layout(), load=random_layout())


def triton_costs(case, triton_accesses):
    """The predicted wavefronts of the addresses that Triton chose, and the ideal."""
    warp_size = WARP_SIZES[case.gpu]
    costs = [
        slow_model.serve(addresses[start : start + warp_size], op, width, case.gpu)
        for op, width, addresses in triton_accesses
        for start in range(0, len(addresses), warp_size)
    ]
    return sum(count for count, _ in costs), sum(ideal for _, ideal in costs)


def solver_total(case, swizzle):
    """The predicted wavefronts under `swizzle: auto` or `swizzle: best`."""
    threads = WARP_SIZES[case.gpu] << WARP_BITS
    accesses = []
    for op, layout in (("store", case.store), ("load", case.load)):
        offset = " + ".join(f"(tid >> {bit} & 1) * {base}" for bit, base in enumerate(layout.lanes + layout.warps))
        accesses.append({"op": op, "vector": case.vector, "threads": threads, "offset": offset})
    data = tile(f"int{case.element_bits}_t", 1, case.elements, gpu=case.gpu, accesses=accesses)
    return sum(access["total"] for access in analyze(data | {"swizzle": swizzle}).to_dict()["accesses"])


@pytest.mark.heavy
def test_never_worse_than_triton_and_as_the_manual_says(tmp_path):
    cases = [random_case(seed) for seed in range(270)]
    table = {gpu: Counter() for gpu in WARP_SIZES}
    for case, triton_accesses in zip(cases, oracle("triton_choice.py", cases, tmp_path), strict=True):
        width = case.element_bits * case.vector // 8
        if [access[:2] for access in triton_accesses] != [["store", width], ["load", width]]:
            continue  # Triton chose a shuffle or ldmatrix
        triton, ideal = triton_costs(case, triton_accesses)
        triple = solver_total(case, "auto")
        best = solver_total(case, "best")
        assert best <= triton, case
        table[case.gpu].update(pairs=1, triple=triple == ideal, triton=triton == ideal, best=best == ideal)
    assert sum(row["pairs"] for row in table.values()) >= 200

    for language in ("en", "zh"):
        manual = (ROOT / f"docs/{language}/manual/benchmarks.md").read_text("utf-8")
        for gpu, row in table.items():
            printed_row = re.search(rf"^\| `{gpu}`.*", manual, re.MULTILINE)[0]
            assert [int(number) for number in re.findall(r"\| (\d+)", printed_row)] == list(row.values())
