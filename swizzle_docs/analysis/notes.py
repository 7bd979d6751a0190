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
from ..formats.swizzles.tma import TmaMode, is_mode_triple
from ..model import IDLE, Hardware, InputError, Ints, Note, Op, Triple, place
from ..model.cost import cost_if_legal, reads_in_pairs
from . import misread
from .merging import splits_run

if TYPE_CHECKING:
    from .tile import TileAnalysis

_SWIZZLE_KEY = ("swizzle",)
_ATOM_ROW_BITS = 3  # CuTe's usual swizzle atoms have eight rows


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


def _maybe_bytes(analysis: TileAnalysis) -> Iterator[Note]:
    """A triple on elements has the numbers of a TMA mode, which acts on bytes."""
    example = analysis.example
    triple = _bare_triple(analysis)
    swizzle_key = example.keys.get("swizzle")
    states_unit = bool(example.pasted) or (isinstance(swizzle_key, dict) and "unit" in swizzle_key)
    if triple and is_mode_triple(triple) and analysis.tile.dtype.bits != 8 and not states_unit:
        yield Note("maybe-bytes", "maybe-bytes", (example.layout_key,), {"triple": str(triple)})


def _atom_width(analysis: TileAnalysis) -> Iterator[Note]:
    """A triple looks made for a CuTe atom whose rows are narrower than the tile's."""
    tile = analysis.tile
    triple = _bare_triple(analysis)
    if not triple or tile.outer == 1 or tile.strides:
        return
    is_shaped_for_an_atom = 0 < triple.bits <= triple.shift <= max(triple.bits, _ATOM_ROW_BITS)
    lowest_read = 1 << triple.y_low
    reads_bits_within_a_row = tile.pitch > lowest_read and tile.pitch % lowest_read == 0
    if is_shaped_for_an_atom and reads_bits_within_a_row:
        params = {"triple": str(triple), "width": 1 << (triple.base + triple.bits), "pitch": tile.pitch}
        yield Note("atom-width", "atom-width", (analysis.example.layout_key,), params)


def _bare_triple(analysis: TileAnalysis) -> Triple | None:
    """The author's triple on elements, if it came without a shape: its source may have had other units or rows."""
    swizzle = analysis.example.swizzle
    pasted = analysis.example.pasted
    came_with_shape = pasted is not None and "shape" in pasted.keys
    if isinstance(swizzle, CuteSwizzle) and not swizzle.on_bytes and not came_with_shape:
        return swizzle.triple
    return None


# On what the swizzle does.


def _no_effect(analysis: TileAnalysis) -> Iterator[Note]:
    """The swizzle moves nothing, perhaps because its first two numbers are in the wrong order."""
    if not analysis.stated_swizzle or analysis.layout.moved_count:
        return
    exchanged = _with_bits_and_base_exchanged(analysis)
    if exchanged:
        yield Note("no-effect", "no-effect-order", _SWIZZLE_KEY, exchanged._asdict())
    else:
        yield Note("no-effect", "no-effect", _SWIZZLE_KEY, {})


def _with_bits_and_base_exchanged(analysis: TileAnalysis) -> Triple | None:
    """That triple, where it is legal and moves something."""
    cute = analysis.stated_swizzle
    if not isinstance(cute, CuteSwizzle):
        return None
    exchanged = cute.triple._replace(bits=cute.triple.base, base=cute.triple.bits)
    try:
        layout = place(analysis.tile, CuteSwizzle(exchanged, cute.on_bytes).lower(analysis.tile))
    except InputError:
        return None
    if layout.moved_count and all(cost_if_legal(layout, access) for access in analysis.accesses):
        return exchanged
    return None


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


def _looks_like_bytes(analysis: TileAnalysis) -> Iterator[Note]:
    if misread.seems_to_give_bytes(analysis.layout):
        yield Note("looks-like-bytes", "looks-like-bytes", _SWIZZLE_KEY, {"size": analysis.tile.dtype.bytes(1)})


# On the GPU and the accesses.


def _toy_gpu(analysis: TileAnalysis) -> Iterator[Note]:
    if analysis.gpu.is_toy:
        yield Note("assumed-rule", "toy", ("gpu",), {})


def _assumed_rule(analysis: TileAnalysis, number: int) -> Iterator[Note]:
    """The access's count rests on a rule that is assumed or disputed."""
    result = analysis.accesses[number]
    claim = applicable_caveat(analysis.gpu, result.access.op, result.access.rule.width, result.lanes)
    if claim:
        yield Note("assumed-rule", "doubt", ("accesses", number), {"number": number + 1, "claim": claim})


def _counted_twice(analysis: TileAnalysis, number: int) -> Iterator[Note]:
    """The access's formula seems to hold the padding or the swizzle, which the layout then applies again."""
    result = analysis.accesses[number]
    path = ("accesses", number)
    costs_more_than_plain = result.plain_cost is not None and result.cost.total > result.plain_cost.total
    if misread.seems_to_hold_padding(analysis.tile, result):
        yield Note("counted-twice", "padded-twice", path, {"number": number + 1, "pitch": analysis.tile.pitch})
    elif analysis.layout.moved_count and costs_more_than_plain and misread.holds_xor(result.access):
        yield Note("counted-twice", "swizzled-twice", path, {"number": number + 1})


def _may_merge(analysis: TileAnalysis) -> Iterator[Note]:
    """A compiler may merge some accesses into vectors, which the layout keeps whole or splits."""
    for run in analysis.mergeable_runs:
        params = {
            "numbers": ", ".join(str(number + 1) for number in run.access_numbers),
            "count": len(run.access_numbers),
            "vector": run.vector,
        }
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


def _for_each_access(
    *finders: Callable[[TileAnalysis, int], Iterator[Note]],
) -> Callable[[TileAnalysis], Iterator[Note]]:
    """Calls these with the number of each access in turn, so that the notes on one access stay together."""

    def find_all(analysis: TileAnalysis) -> Iterator[Note]:
        for number in range(len(analysis.accesses)):
            for find in finders:
                yield from find(analysis, number)

    return find_all


_NOTES: list[Callable[[TileAnalysis], Iterator[Note]]] = [
    _from_pasted_text,
    _needs_tma,
    _maybe_bytes,
    _atom_width,
    _no_effect,
    _unused_bits,
    _crosses_rows,
    _unaligned_start,
    _mode_without_tma,
    _looks_like_bytes,
    _toy_gpu,
    _for_each_access(_assumed_rule, _counted_twice),
    _may_merge,
]
