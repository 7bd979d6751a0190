"""Which fixes an ordinary kernel gets, in which order, and how they read."""

import re

import pytest

from swizzle_docs.report.record import to_json
from tests.frontends.answers import cures, patched, printed
from tests.frontends.host import read
from tests.helpers import write


def kernel(declared, *statements, before=""):
    """The array is declared on line 3."""
    lines = [before, "__global__ void k(float* g) {", f"  __shared__ {declared};", "  const int t = threadIdx.x;"]
    return "\n".join([*lines, *(f"  {statement}" for statement in statements), "}\n"])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (32, [("padding", 128), ("swizzle", 0)]),
        (4, [("padding", 128), ("swizzle", 0)]),  # a quarter more, exactly
        (2, [("swizzle", 0), ("padding", 128)]),  # half as much again
    ],
)
def test_among_equals_padding_comes_first_unless_it_costs_much_memory(tmp_path, columns, expected):
    analysis = read(tmp_path, kernel(f"float a[32][{columns}]", "g[t] = a[t][0];"), block=32)
    assert cures(analysis, "kind", "extra_bytes") == expected
    assert cures(analysis, "total") == [1, 1]


def test_fewer_wavefronts_come_before_a_smaller_change(tmp_path):
    """A column of 8-word rows needs an odd pitch, which wraps four whole rows round onto their first banks."""
    analysis = read(tmp_path, kernel("float a[32][8]", "a[t / 8][t % 8] = 0;", "g[t] = a[t][0];"), block=32)
    assert cures(analysis, "kind", "total") == [("swizzle", 2), ("padding", 3)]


def test_no_padding_multiplies_an_array(tmp_path):
    """These rows need a pitch of 16 modulo 32, which would be 48 in place of 20."""
    analysis = read(tmp_path, kernel("float a[20][20]", "g[t] = a[t / 16][t % 16];"), block=32)
    assert analysis.profile.conflicts == 1
    (array,) = to_json(analysis)["arrays"]
    assert [cure for cure in array["cures"] if cure["extra_bytes"] > 1600 / 2] == []
    assert "48" not in (array["advice"] or "")


@pytest.mark.parametrize(
    ("length", "padded"),
    [
        ("32", "33"),
        ("W", "W + 1"),
        ("W + 4", "W + 5"),
        ("2 * W", "2 * W + 1"),
        ("W << 1", "(W << 1) + 1"),
        ("LOOSE", "(LOOSE) + 1"),
    ],
)
def test_a_padding_is_folded_into_the_length_as_it_is_written(tmp_path, length, padded):
    source = kernel(f"float a[32][{length}]", "g[t] = a[t][0];", before="#define LOOSE 1 << 5\nconst int W = 32;")
    assert patched(read(tmp_path, source, block=32))["padding"] == source.replace(f"[{length}];", f"[{padded}];")


def test_a_swizzle_does_no_arithmetic_on_constants(tmp_path):
    source = kernel("float a[32][4 * 8]", "a[0][t] = a[4][t];", "g[t] = a[t][0];")
    swizzled = patched(read(tmp_path, source, block=32))["swizzle"]
    assert "a_at(0, t) = a_at(4, t);" in swizzled
    assert "a_swizzle(row * 32 + col)" in swizzled
    assert re.findall(r"\b\d+ (?:>>|<<|&|\^) \d+", swizzled) == []


def test_new_names_avoid_those_in_the_file(tmp_path):
    source = kernel("float a[32][32]", "int a_at = 0, a_swizzle = 0;", "g[t] = a[t][a_at + a_swizzle];")
    swizzled = patched(read(tmp_path, source, block=32))["swizzle"]
    assert re.findall(r"auto (\w+) =", swizzled) == ["a_swizzle2", "a_at2"]


@pytest.mark.parametrize(
    ("gpu", "rows", "fits"),
    [
        ("nvidia", 372, True),  # 372 rows of 33 floats are 49,104 of 49,152 bytes
        ("nvidia", 373, False),
        ("gfx942", 496, True),  # 65,472 of 65,536
        ("gfx942", 497, False),
        ("gfx950", 1241, True),  # 163,812 of 163,840
        ("gfx950", 1242, False),
    ],
)
def test_a_padding_must_fit_the_gpus_own_shared_memory(tmp_path, gpu, rows, fits):
    analysis = read(tmp_path, kernel(f"float a[{rows}][32]", "g[t] = a[t][0];"), block=32, gpu=gpu)
    assert ("padding" in cures(analysis)) == fits


def test_two_paddings_must_fit_together(tmp_path):
    """There are 1,024 bytes to spare, and either padding takes 752."""
    source = kernel("float a[188][32], b[188][32]", "g[t] = a[t][0] + b[t][0];")
    best = read(tmp_path, source, block=32).best_fixes
    assert sorted(fix.kind.value for fix in best) == ["padding", "swizzle"]


def test_a_swizzle_replaces_a_padding_that_does_not_work_on_gfx942(tmp_path):
    """An MFMA operand: lane l reads 16 bytes of row l % 16. Each of the 8 phases can be one wavefront."""
    source = kernel("__align__(16) half a[16][64 + 8]", "((float4*)g)[t] = *(float4*)&a[t % 16][t / 16 * 8];")
    analysis = read(tmp_path, source, block=64, gpu="gfx942")
    assert analysis.profile.total == 16
    assert ("swizzle", 8, -16 * 8 * 2) in cures(analysis, "kind", "total", "extra_bytes")
    assert "half a[16][64];" in patched(analysis)["swizzle"]


def test_a_padding_whose_columns_are_used_is_not_taken_away(tmp_path):
    load = "((float4*)g)[t] = *(float4*)&a[t % 16][t / 16 * 8];"
    source = kernel("__align__(16) half a[16][64 + 8]", load, "if (blockIdx.x) a[0][70] = g[0];")
    assert min(cures(read(tmp_path, source, block=64, gpu="gfx942"), "extra_bytes")) >= 0


@pytest.mark.parametrize(
    ("declared", "body", "swizzled"),
    [
        ("float cell[1024]", "cell[(r) * 32 + (c)]", "cell[cell_swizzle((r) * 32 + (c))]"),
        ("float cell[32][32]", "cell[r][c]", "cell_at(r, c)"),
    ],
)
def test_a_macro_that_is_named_as_its_array_is_patched(tmp_path, declared, body, swizzled):
    source = kernel(declared, "cell(0, t) = 0;", "g[t] = cell(t, 0);", before=f"#define cell(r, c) {body}")
    analysis = read(tmp_path, source, block=32)
    assert patched(analysis)["swizzle"].startswith(f"#define cell(r, c) {swizzled}\n")
    assert set(cures(analysis, "total")) == {2}


def test_the_terminal_shows_each_fixs_cost_in_memory(here):
    write(here, {"k.cu": kernel("float a[64][32]", "g[t] = a[t][0];")})
    lines = printed("k.cu", "--block", 32)
    assert [line for line in lines if line.startswith(("Pad", "Swizzle"))] == [
        "Pad a: line 3 · 32 → 1 wavefronts, conflict-free · 256 bytes more",
        "Swizzle a: line 5 · 32 → 1 wavefronts, conflict-free · no extra memory",
    ]
