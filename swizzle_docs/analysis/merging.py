"""Narrow loads or stores that a compiler may merge into one vector.

A thread that loads a[4 * tid + k] for k from 0 to 3, in one access's steps or in four accesses, has a run of 4.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..formats.lanes import is_addressed
from ..model import IDLE, Hardware, Instructions, Layout, Tile


class MergeableRun(NamedTuple):
    vector: int
    numbers: list[int]  # of the accesses that make it


def runs(tile: Tile, gpu: Hardware, accesses: Sequence[Instructions]) -> list[MergeableRun]:
    """An instruction that is named has been chosen already, and a pattern is no one's code."""
    alike = defaultdict(list)
    for number, each in enumerate(accesses):
        if is_addressed(each.access.keys) and not each.access.op.isa:
            alike[each.access.op.kind, each.access.vector, each.access.threads].append(number)
    found = []
    for (kind, narrow, _), numbers in alike.items():
        vector, widest = 2 * narrow, dict[int, int]()
        while numbers and (kind, width := tile.dtype.bytes(vector)) in gpu.rules:
            if tile.panel % vector or tile.start % width:
                break
            numbers = _whole({number: accesses[number] for number in numbers}, vector, vector // narrow)
            widest |= dict.fromkeys(numbers, vector)
            vector *= 2
        found += [
            MergeableRun(size, [n for n in widest if widest[n] == size]) for size in dict.fromkeys(widest.values())
        ]
    return found


def _whole(accesses: dict[int, Instructions], vector: int, parts: int) -> list[int]:
    """Those whose every instruction is one part of a vector, of which the same warp takes all the parts."""
    taken: dict[tuple[int, bytes], set[int]] = defaultdict(set)
    uses = {}
    for number, each in accesses.items():
        place = each.lanes.max(axis=1, keepdims=True) % vector
        active = each.lanes != IDLE
        if each.slots is not None and not (active & (each.lanes % vector != place)).any():
            firsts = map(bytes, each.lanes - active * place)
            uses[number] = list(zip((each.slots % each.access.warps).tolist(), firsts, strict=True))
            for key, part in zip(uses[number], place.ravel().tolist(), strict=True):
                taken[key].add(part)
    return [number for number, keys in uses.items() if all(len(taken[key]) == parts for key in keys)]


def splits(layout: Layout, run: MergeableRun, accesses: Sequence[Instructions]) -> bool:
    """Whether some vector of the run would be in pieces, out of order or misaligned."""
    for number in run.numbers:
        indices = accesses[number].lanes[accesses[number].lanes != IDLE]
        first = layout.offsets[indices - indices % run.vector]
        if (layout.offsets[indices] != first + indices % run.vector).any():
            return True
        if layout.tile.misalignment(first, run.vector).any():
            return True
    return False
