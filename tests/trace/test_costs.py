"""Costs from a trace that is built by hand: no source, and no front end."""

import sys

import numpy as np
import pytest

from swizzle_docs.formats import gpus
from swizzle_docs.formats.names import op_named
from swizzle_docs.trace import (
    INACTIVE,
    AccessSite,
    Buffer,
    Cause,
    DiagnosticKind,
    KernelTrace,
    Location,
    SourceText,
    UnknownReason,
    cost,
)
from swizzle_docs.trace.layouts import ByteLayout, outcome_of, paddings, swizzles
from tests.helpers import run

FILE = "listing"
TILE = Buffer("tile", 0, 4096, Location(FILE, 1))
LANES = np.arange(32)


def site(*patterns, line=2, counts=None, width=4, buffer=TILE, called_from=(), **fields):
    """A load. Each pattern has a byte address for each thread."""
    counts = np.array(counts or [1] * len(patterns))
    location = Location(FILE, line, called_from)
    return AccessSite(location, op_named("load"), width, buffer, np.array(patterns), counts, **fields)


def profile(*sites, gpu="nvidia"):
    buffers = [*dict.fromkeys(each.buffer for each in sites)]
    block = (sites[0].addresses.shape[1], 1, 1)
    return cost(
        KernelTrace("k", block, gpus.hardware(gpu), sites, buffers, [], SourceText(FILE, lambda _: [], []))
    )


def kinds(result):
    return [diagnostic.kind for diagnostic in result.diagnostics]


@pytest.mark.parametrize(("stride", "wavefronts"), [(0, 1), (1, 1), (2, 2), (3, 1), (12, 4), (32, 32)])
def test_a_stride_of_words_takes_its_common_factor_with_the_banks(stride, wavefronts):
    result = profile(site(LANES * stride * 4))
    assert (result.total, result.conflicts, result.conflict_free) == (wavefronts, wavefronts - 1, wavefronts == 1)


def test_each_pattern_counts_as_often_as_it_ran():
    (loaded,) = profile(site(LANES * 4, LANES * 32, counts=[10, 3])).sites
    assert (loaded.warps.instructions, loaded.warps.total, loaded.conflicts) == (13, 10 + 3 * 8, 3 * 7)


def test_a_warp_with_no_active_thread_issues_nothing_and_the_last_may_be_short():
    addresses = np.concatenate([LANES * 4, np.full(32, INACTIVE), np.arange(5) * 128])
    (loaded,) = profile(site(addresses)).sites
    assert (loaded.warps.instructions, loaded.warps.total, loaded.warps.representative_warp) == (2, 1 + 5, 2)


@pytest.mark.parametrize(("gpu", "instructions"), [("nvidia", 2), ("gfx942", 1)])
def test_the_gpu_says_how_threads_form_instructions(gpu, instructions):
    (loaded,) = profile(site(np.arange(64) * 8), gpu=gpu).sites
    assert (loaded.warps.instructions, loaded.warps.total) == (instructions, 4)


@pytest.mark.parametrize(
    ("doubtful", "cause"),
    [
        (site(LANES, unknown=UnknownReason(Cause.DATA)), Cause.DATA),
        (site(LANES * 4 + 2), Cause.MISALIGNED),
        (site(LANES * 12, width=12), Cause.UNMODELLED_INSTRUCTION),
    ],
)
def test_a_site_with_no_count_makes_the_answer_partial(doubtful, cause):
    result = profile(site(LANES * 4, line=1), doubtful)
    assert (result.total, result.partial, result.conflict_free) == (1, True, False)
    assert [(each.location.line, each.reason.cause) for each in result.diagnostics] == [(2, cause)]


def test_buffers_have_their_own_totals_and_bounds():
    second = Buffer("second", 4096, 128, Location(FILE, 1))
    result = profile(site(LANES * 8), site(4096 + LANES * 16, buffer=second))
    assert [(each.buffer.name, each.total) for each in result.buffers] == [("tile", 2), ("second", 4)]
    assert kinds(result) == [DiagnosticKind.OUT_OF_BOUNDS]
    assert result.diagnostics[0].params == {"array": "second", "byte": 31 * 16 + 3, "bytes": 128}


def test_sites_are_ordered_and_found_by_their_callers():
    late = site(LANES * 8, called_from=(Location(FILE, 9),))
    early = site(LANES * 4, called_from=(Location(FILE, 7),))
    result = profile(late, early)
    assert [each.site for each in result.sites] == [early, late]
    assert [[each.site for each in result.on_line(line)] for line in (2, 8, 9)] == [[early, late], [], [late]]


def test_a_site_with_two_readings_has_neither_count():
    """Each lane loads four adjacent words: one by one, or as a vector."""
    apart, merged = site(*(LANES * 16 + 4 * word for word in range(4))), site(LANES * 16, width=16)
    result = profile(
        site(LANES * 16, unknown=UnknownReason(Cause.COMPILER_CHOICE), readings=((apart,), (merged,)))
    )
    assert (result.total, result.partial, kinds(result)) == (0, True, [DiagnosticKind.SEVERAL_READINGS])
    assert [cost.warps.total for (cost,) in result.sites[0].readings] == [16, 4]


def test_a_line_with_no_instruction_is_found_by_the_one_that_serves_it():
    result = profile(site(LANES * 8, width=8, also_serves=(Location(FILE, 3),)))
    assert result.on_line(3) == result.on_line(2) == result.sites


def test_the_solver_needs_only_addresses():
    result = profile(site(LANES * 4), site(LANES * 128))
    (buffer,), gpu = result.buffers, result.trace.gpu
    padded = next(paddings(buffer, gpu, 128, 4, lambda extra: True)).layout
    swizzled = next(swizzles(buffer, gpu, 4, 4096, ByteLayout())).layout
    assert padded(LANES * 128).tolist() == (LANES * 132).tolist()
    assert len({*(swizzled(LANES * 128) // 4 % 32)}) == 32
    assert [outcome_of(buffer, layout).total for layout in (ByteLayout(), padded, swizzled)] == [33, 2, 2]


def test_the_trace_loads_no_parser():
    loaded = run(
        sys.executable, "-c", "import sys, swizzle_docs.trace.layouts; print(*sys.modules)"
    ).stdout.split()
    assert "swizzle_docs.trace.profile" in loaded
    assert {"tree_sitter", "swizzle_docs.frontends"}.isdisjoint(loaded)
