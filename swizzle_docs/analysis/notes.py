"""Remarks on a valid example.

To add one, write a function that yields it, and put that in `_NOTES` at the end of this file. Its sentence is
`note.WORDING` in each catalogue of `data/words`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..data.words import Text
from ..formats.swizzles.cute import CuteSwizzle
from ..formats.swizzles.tma import TmaMode
from ..model import IDLE, Hardware, Ints, Note, Op
from ..model.cost import reads_in_pairs
from .ambiguities.meaning import naming_accesses
from .merging import splits_run

if TYPE_CHECKING:
    from .tile import TileAnalysis

_SWIZZLE_KEY = ("swizzle",)


def notes(analysis: TileAnalysis) -> list[Note]:
    """Every note that applies, in the order in which they are shown."""
    return [note for find in _NOTES for note in find(analysis)]


# On how the layout was written.


def _from_pasted_text(analysis: TileAnalysis) -> Iterator[Note]:
    example = analysis.example
    if example.pasted:
        for note in example.pasted.notes:
            yield note._replace(path=(example.layout_key,))


def _needs_tma(analysis: TileAnalysis) -> Iterator[Note]:
    """An access goes through TMA, which cannot use this layout."""
    if analysis.tma_obstacle:
        yield Note("not-tma", "needs-tma", (analysis.example.layout_key,), {"reason": analysis.tma_obstacle})


# On what the swizzle does.


def _no_effect(analysis: TileAnalysis) -> Iterator[Note]:
    if analysis.stated_swizzle and not analysis.layout.moved_count:
        yield Note("no-effect", "no-effect", _SWIZZLE_KEY, {})


def _unused_bits(analysis: TileAnalysis) -> Iterator[Note]:
    """A triple with fewer bits would give the same layout."""
    cute = analysis.stated_swizzle
    if isinstance(cute, CuteSwizzle) and analysis.layout.moved_count:
        used = cute.used_bits(analysis.layout)
        if used < cute.triple.bits:
            yield Note("unused-bits", "unused-bits", _SWIZZLE_KEY, {"used": used, "bits": cute.triple.bits})


def _crosses_rows(analysis: TileAnalysis) -> Iterator[Note]:
    """Some elements leave their stored row."""
    tile = analysis.tile
    layout = analysis.layout
    # Strides, or a formula that resizes the storage, have redrawn the rows, so there is none to leave.
    has_stored_rows = layout.storage == tile.storage and not tile.strides
    if has_stored_rows and layout.row_crossers.size:
        params = {
            "count": len(layout.row_crossers),
            "all": tile.count,
            "major": tile.major,
            "element": tile.element_name(layout.row_crossers[0]),
        }
        yield Note("crosses-rows", "crosses-rows", _SWIZZLE_KEY, params)


def _unaligned_start(analysis: TileAnalysis) -> Iterator[Note]:
    """The tile begins partway through the pattern of a swizzle on byte addresses."""
    cute = analysis.stated_swizzle
    if isinstance(cute, CuteSwizzle) and cute.on_bytes and cute.triple.bits:
        start = analysis.tile.start
        period = 1 << cute.triple.span_bits
        if start % period:
            params: dict[str, object] = {
                "start": start,
                "period": period,
                "offset": int(analysis.layout.offsets[0]),
            }
            yield Note("unaligned-start", "unaligned-start", ("start",), params)


def _mode_without_tma(analysis: TileAnalysis) -> Iterator[Note]:
    """The swizzle is a TMA mode, but TMA itself could not write this tile."""
    swizzle = analysis.stated_swizzle
    if not isinstance(swizzle, TmaMode):
        return
    tile = analysis.tile
    obstacle = swizzle.obstacle(tile, analysis.gpu)
    if obstacle:
        span = tile.dtype.elements_in(swizzle.span)
        params: dict[str, object] = {
            "mode": swizzle.name,
            "gpu": analysis.gpu.label,
            "panel": tile.panel,
            "span": span,
        }
        yield Note("not-tma", f"tma-{obstacle}", _SWIZZLE_KEY, params)


# On the GPU and the accesses.


def _toy_gpu(analysis: TileAnalysis) -> Iterator[Note]:
    if analysis.gpu.is_toy:
        yield Note("assumed-rule", "toy", ("gpu",), {})


def _assumed_rule(analysis: TileAnalysis) -> Iterator[Note]:
    """An access's count rests on a rule that is assumed or disputed."""
    for number, result in enumerate(analysis.accesses):
        claim = applicable_caveat(analysis.gpu, result.access.op, result.access.rule.width, result.lanes)
        if claim:
            yield Note("assumed-rule", "doubt", ("accesses", number), {"number": number + 1, "claim": claim})


def _may_merge(analysis: TileAnalysis) -> Iterator[Note]:
    """A compiler may merge some accesses into vectors, which the layout keeps whole or splits."""
    for run in analysis.mergeable_runs:
        params = naming_accesses(run.access_numbers) | {"vector": run.vector}
        wording = "merge-split" if splits_run(analysis.layout, run, analysis.accesses) else "merge-whole"
        yield Note("may-merge", wording, ("accesses", run.access_numbers[0]), params)


def applicable_caveat(gpu: Hardware, op: Op, width: int, lanes: Ints) -> Text | None:
    """The text of the first of the GPU's caveats that applies to these instructions, if any does."""
    for caveat in gpu.caveats_about(op.kind, width):
        fits_op = "lanes" not in caveat or caveat["lanes"] == op.address_lanes
        fits_lanes = "when" not in caveat or any(_CAVEAT_CONDITIONS[name](lanes) for name in caveat["when"])
        if fits_op and fits_lanes:
            return dict(caveat["text"])
    return None


def _some_lanes_share_an_address(lanes: Ints) -> bool:
    ordered = np.sort(lanes)
    return bool(((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != IDLE)).any())


def _some_instruction_reads_in_pairs(lanes: Ints) -> bool:
    has_several_lanes = (lanes != IDLE).sum(axis=1) > 1
    return bool((reads_in_pairs(lanes) & has_several_lanes).any())


# By the names that a caveat's `when` uses, in data/gpus.
_CAVEAT_CONDITIONS = {"repeats": _some_lanes_share_an_address, "pairs": _some_instruction_reads_in_pairs}


_NOTES: list[Callable[[TileAnalysis], Iterator[Note]]] = [
    _from_pasted_text,
    _needs_tma,
    _no_effect,
    _unused_bits,
    _crosses_rows,
    _unaligned_start,
    _mode_without_tma,
    _toy_gpu,
    _assumed_rule,
    _may_merge,
]
