"""Damaged kernels get an answer or an error with a place, and never a traceback."""

import random
import re
from contextlib import suppress

import pytest

from swizzle_docs import ExampleError
from swizzle_docs.data import table
from swizzle_docs.data.words import translator
from swizzle_docs.report.kernel.terminal import terminal_lines
from swizzle_docs.report.record import to_json
from tests.frontends import generate
from tests.frontends.host import read
from tests.helpers import EXAMPLES

_WORDS = """( ) [ ] { } < > ; , * & # :: -> . ? : = - ~ ... 0 -1 1e99 0.5f 99999999999999999999 1<<31 auto void
sizeof struct union enum template typedef return break while goto this operator __shared__ float4 double "" ' \\
asm( [] {} () /* alignas( nullptr [&]{} dim3 static extern 汉"""
ODD = [*_WORDS.split(), "\n#if", "\n#endif", "\n#define", "\n#include"]


def damaged(seed):
    rng = random.Random(seed)
    whole = [path.read_text() for path in sorted(EXAMPLES.glob("*.cu")) + sorted(EXAMPLES.glob("*.hip"))]
    source = rng.choice([rng.choice(whole), generate.SHARED + generate.Kernel(seed % 7, True).source])
    parts = re.findall(r"\w+|\s+|.", source)
    for _ in range(rng.choice([1, 1, 2, 5, 12])):
        at, alike = rng.randrange(len(parts)), [part for part in parts if part.isidentifier()]
        at = rng.choice([at, parts.index(rng.choice(alike), 0)]) if parts[at].isspace() else at
        parts[at] = rng.choice(
            ["", rng.choice(parts), rng.choice(alike), rng.choice(ODD), f"{parts[at]} {rng.choice(ODD)}"]
        )
    return "".join(parts), re.findall(r"__global__ void (\w+)", source)[0]


def survives(folder, seed):
    source, entry = damaged(seed)
    with suppress(ExampleError):
        analysis = read(folder, source, entry=entry, block=64)
        assert to_json(analysis)["block"] == [64, 1, 1]
        assert all(list(terminal_lines(analysis, translator(language), verbose=True)) for language in ("en", "zh"))
        return True
    return False


@pytest.mark.parametrize("first", [0, 100])
@pytest.mark.heavy
def test_damaged_kernels(tmp_path, monkeypatch, first):
    monkeypatch.setitem(table("kernel")["limits"], "work", 30_000)  # so that an endless loop costs little
    assert 50 < sum(survives(tmp_path, seed) for seed in range(first, first + 100)) < 100
