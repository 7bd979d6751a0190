"""Remarks on a valid example."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..data.words import Text
from ..formats.examples.example import Example
from ..formats.swizzles.cute import Cute
from ..formats.swizzles.spelling import StatedSwizzle
from ..formats.swizzles.tma import Tma, is_hardware
from ..model import IDLE, Hardware, InputError, Instructions, Ints, Layout, Note, Op, Triple, place
from ..model.cost import cost_if_legal, paired
from . import misread
from .merging import MergeableRun, splits

_SWIZZLE = ("swizzle",)


def notes(
    layout: Layout,
    stated: StatedSwizzle | None,
    gpu: Hardware,
    accesses: Sequence[Instructions],
    runs: Sequence[MergeableRun],
    harmed: Sequence[bool],
) -> Iterator[Note]:
    """`harmed` says of each access whether it costs more than in the plain layout."""
    tile, cute = layout.tile, stated if isinstance(stated, Cute) else None
    if stated and not layout.moved_count:
        other = cute and _other_order(layout, cute, accesses)
        yield Note(
            "no-effect", "no-effect-order" if other else "no-effect", _SWIZZLE, other._asdict() if other else {}
        )
    elif cute and (used := cute.used_bits(layout)) < cute.triple.bits:
        yield Note("unused-bits", "unused-bits", _SWIZZLE, {"used": used, "bits": cute.triple.bits})
    # A formula that resizes the storage has redrawn the rows, so there is none to leave.
    if layout.storage == tile.storage and not tile.strides and len(layout.row_crossers):
        params = {
            "count": len(layout.row_crossers),
            "all": tile.count,
            "element": tile.element_name(layout.row_crossers[0]),
        }
        yield Note("crosses-rows", "crosses-rows", _SWIZZLE, params)
    if cute and cute.on_bytes and cute.triple.bits and tile.start % (period := 1 << cute.triple.reach):
        params = {"start": tile.start, "period": period, "offset": int(layout.offsets[0])}
        yield Note("unaligned-start", "unaligned-start", ("start",), params)
    if isinstance(stated, Tma) and (obstacle := stated.obstacle(tile, gpu)):
        span = tile.dtype.fitting(stated.span)
        params = {"mode": stated.mode, "gpu": gpu.label, "panel": tile.panel, "span": span}
        yield Note("not-tma", f"tma-{obstacle}", _SWIZZLE, params)
    if misread.gives_bytes(layout):
        yield Note("looks-like-bytes", "looks-like-bytes", _SWIZZLE, {"size": tile.dtype.bytes(1)})
    if gpu.is_toy:
        yield Note("assumed-rule", "toy", ("gpu",), {})
    for number, each in enumerate(accesses):
        if claim := assumption(gpu, each.access.op, each.access.rule.width, each.lanes):
            yield Note("assumed-rule", "doubt", ("accesses", number), {"number": number + 1, "claim": claim})
        if misread.holds_padding(tile, each):
            yield Note(
                "counted-twice", "padded-twice", ("accesses", number), {"number": number + 1, "pitch": tile.pitch}
            )
        elif layout.moved_count and harmed[number] and misread.holds_xor(each):
            yield Note("counted-twice", "swizzled-twice", ("accesses", number), {"number": number + 1})
    for run in runs:
        params = {
            "numbers": ", ".join(str(n + 1) for n in run.numbers),
            "count": len(run.numbers),
            "vector": run.vector,
        }
        wording = "merge-split" if splits(layout, run, accesses) else "merge-whole"
        yield Note("may-merge", wording, ("accesses", run.numbers[0]), params)


def remarks(example: Example, layout: Layout, unusable: str) -> Iterator[Note]:
    """On how the layout was written. `unusable` is why TMA cannot use it, where it must."""
    tile, swizzle, path = layout.tile, example.keys.get("swizzle"), (example.layout_key,)
    yield from (note._replace(path=path) for note in (example.pasted.notes if example.pasted else ()))
    if unusable:
        yield Note("not-tma", "needs-tma", path, {"reason": unusable})
    if (
        not isinstance(cute := example.swizzle, Cute)
        or cute.on_bytes
        or (example.pasted and "shape" in example.pasted.keys)
    ):
        return
    # Three numbers alone, whose source may have had other units or other rows.
    triple, says_unit = cute.triple, example.pasted or (isinstance(swizzle, dict) and "unit" in swizzle)
    if is_hardware(triple) and tile.dtype.bits != 8 and not says_unit:
        yield Note("maybe-bytes", "maybe-bytes", path, {"triple": str(triple)})
    is_atoms = 0 < triple.bits <= triple.shift <= max(triple.bits, 3) and tile.outer > 1 and not tile.strides
    if is_atoms and tile.pitch > 1 << triple.y_low and tile.pitch % (1 << triple.y_low) == 0:
        params = {"triple": str(triple), "width": 1 << triple.base + triple.bits, "pitch": tile.pitch}
        yield Note("atom-width", "atom-width", path, params)


def _other_order(layout: Layout, cute: Cute, accesses: Sequence[Instructions]) -> Triple | None:
    """The triple with bits and base exchanged, where that is legal and moves something."""
    other = Triple(cute.triple.base, cute.triple.bits, cute.triple.shift)
    try:
        trial = place(layout.tile, Cute(other, cute.on_bytes).lower(layout.tile))
    except InputError:
        return None
    return other if trial.moved_count and all(cost_if_legal(trial, each) for each in accesses) else None


def assumption(gpu: Hardware, op: Op, width: int, lanes: Ints) -> Text | None:
    """What is assumed or disputed about the rule that these instructions meet."""
    for doubt in gpu.caveats_about(op.kind, width):
        when = "when" not in doubt or any(_CONDITIONS[name](lanes) for name in doubt["when"])
        if when and doubt.get("lanes", op.address_lanes) == op.address_lanes:
            return dict(doubt["text"])
    return None


def _repeats(lanes: Ints) -> bool:
    ordered = np.sort(lanes)
    return bool(((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] != IDLE)).any())


def _pairs(lanes: Ints) -> bool:
    return bool((paired(lanes) & ((lanes != IDLE).sum(axis=1) > 1)).any())


_CONDITIONS = {"repeats": _repeats, "pairs": _pairs}
