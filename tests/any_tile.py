"""Seeded valid tiles that nobody planned a page for: odd sizes, one row, both majors, TMA and every GPU."""

import random
from contextlib import suppress

from swizzle_docs import ExampleError
from swizzle_docs.analysis.load import from_data
from tests import generate

_LANES = {"nvidia": 32, "gfx942": 64, "gfx950": 64}


def _odd_tile(rng):
    gpu = rng.choice(["nvidia", *_LANES])
    rows, cols = rng.choice([1, 1, 5, 17, 33, 48, 70]), rng.choice([1, 3, 17, 24, 33, 40, 96, 256])
    stride = rng.choice([1, 2, 3, 17, 32, 40])
    accesses = [
        {"pattern": "row", "vector": rng.choice([1, 1, 2, 4])},
        {"pattern": "column"},
        {"offset": f"(tid * {stride} + {rng.randrange(900)}) % {rows * cols}", "threads": 3 * _LANES[gpu]},
        {"offset": f"lane * lane % {rows * cols}", "when": "lane % 5 > 1"},
        {"op": "ldmatrix.x4"},
    ]
    return {
        "gpu": gpu,
        "dtype": rng.choice(["char", "half", "float", "double", "float4"]),
        "shape": [rows, cols],
        "major": rng.choice(["row", "column"]),
        "padding": rng.choice([0, 0, 1, 8]),
        "accesses": rng.sample(accesses, rng.randint(1, 2)),
    }


def _keys(seed):
    rng = random.Random(f"any tile {seed}")
    keys = rng.choice([_odd_tile(rng), _odd_tile(rng), generate.example(seed), generate.example(seed)])
    if seed % 8 == 0:
        keys = generate.pasted(seed)
    accesses = keys.get("accesses", [{"pattern": "column"}])
    accesses = accesses if isinstance(accesses, list) else [accesses]
    tma = {"op": "tma"}
    return keys | {"accesses": rng.choice([*[accesses] * 5, [tma], [tma, *accesses], [*accesses, tma]])}


def any_tiles(seeds):
    """The keys and the analysis of each seed that gives a valid tile."""
    for seed in seeds:
        keys = _keys(seed)
        with suppress(ExampleError):
            yield keys, from_data(keys)
