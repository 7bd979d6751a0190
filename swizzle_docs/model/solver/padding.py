"""Padding, alone or after an XOR inside each line."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..basics import IDLE, Ints, log2
from ..cost import count
from ..tile import Tile
from .pricing import BUDGET, AccessPattern, sample_patterns


def paddings(tile: Tile, patterns: Sequence[AccessPattern]) -> list[int]:
    """Those that keep every vector whole. Once a word separates the rows, a whole line more changes nothing."""
    enough = tile.dtype.fitting(max(each.rule.bank_row_bytes + each.rule.bank_bytes for each in patterns))
    widest = max(each.vector for each in patterns)
    # Alignment repeats with the widest vector, and any padding at all splits a vector that crosses a row.
    kept = [all(each.is_whole(tile, tile.padded(n).stored_at) for each in patterns) for n in range(widest + 1)]
    return [padding for padding in range(enough + 1) if kept[padding and (padding - 1) % widest + 1]]


def ranked(tile: Tile, patterns: Sequence[AccessPattern], among: Iterable[int]) -> list[int]:
    """Cheapest first, by a sample; among equals, in the order given."""
    tiles = [tile.padded(padding) for padding in among]
    if not tiles:
        return []
    totals = _totals(
        tile, sample_patterns(patterns), lambda lanes: np.stack([each.stored_at(lanes) for each in tiles])
    )
    return [tiles[at].padding for at in np.argsort(totals, kind="stable")]


def _totals(tile: Tile, patterns: Sequence[AccessPattern], offsets_of: Callable[[Ints], Ints]) -> Ints:
    """For many layouts at once, which `offsets_of` stacks along a first axis."""
    totals = []
    for each in patterns:
        addresses = np.where(each.lanes == IDLE, IDLE, tile.address(offsets_of(each.lanes)))
        costs = count(addresses.reshape(-1, addresses.shape[2]), each.rule).instruction_wavefronts
        totals.append(costs.reshape(addresses.shape[:2]) @ each.weights)
    summed: Ints = np.sum(totals, axis=0)
    return summed


def least_padding(tile: Tile, patterns: Sequence[AccessPattern], among: Iterable[int]) -> int | None:
    """That alone frees every access. The instructions that defeat one padding are tried first on the rest."""
    trials = sample_patterns(patterns)
    for padding in among:
        padded = tile.padded(padding)
        if not any(len(_conflicting(tile, each, padded.stored(each.lanes))) for each in trials):
            stored = padded.stored.dense()
            for each in patterns:
                if len(rows := _conflicting(tile, each, stored[each.lanes])):
                    trials.append(each._replace(lanes=each.lanes[rows]).thinned(BUDGET["glance"]))
                    break
            else:
                return padding
    return None


def _conflicting(tile: Tile, each: AccessPattern, offsets: Ints) -> Ints:
    cost = count(np.where(each.lanes == IDLE, IDLE, tile.address(offsets)), each.rule)
    return np.flatnonzero(cost.instruction_wavefronts > cost.instruction_ideals)


class LineXor(NamedTuple):
    """A field of the line's number, or of the place along the line, XORed into the place along it."""

    of_line: bool
    shift: int  # to the right
    mask: int  # after the shift

    def stored(self, tile: Tile, index: Ints) -> Ints:
        return _twisted(tile, index, *np.array(self))


def _twisted(tile: Tile, index: Ints, *twist: Ints) -> Ints:
    (of_line, shift, mask), (line, along) = twist, np.divmod(index, tile.inner)
    return tile.stored_at(index - along + (along ^ np.where(of_line, line, along) << 32 >> 32 + shift & mask))


def best_line_xor(tile: Tile, patterns: Sequence[AccessPattern]) -> LineXor | None:
    """For a padded tile, by a small sample. None where the padding alone does as well."""
    twists = [LineXor(False, 0, 0), *_twists(tile, patterns)]
    sample, stacked = [each.thinned(BUDGET["peek"]) for each in patterns], np.array(twists).T[:, :, None, None]
    totals = _totals(tile, sample, lambda lanes: _twisted(tile, lanes, *stacked))
    return twists[best] if (best := int(totals.argmin())) else None


def _twists(tile: Tile, patterns: Sequence[AccessPattern]) -> Iterator[LineXor]:
    """Narrowest first. They change only bits that pick a bank, and that a whole panel has."""
    low = log2(tile.dtype.fitting(max(each.rule.unit_bytes for each in patterns)))
    high = log2(
        min(tile.dtype.fitting(max(each.rule.bank_row_bytes for each in patterns)), tile.panel & -tile.panel)
    )
    for bits in range(1, high - low + 1):
        for target in range(low, high - bits + 1):
            for of_line, first, size in ((False, target + bits, tile.inner), (True, 0, tile.outer)):
                for source in range(first, (size - 1).bit_length() - bits + 1):
                    yield LineXor(of_line, source - target, (1 << bits) - 1 << target)
