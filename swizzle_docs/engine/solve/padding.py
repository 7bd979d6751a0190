"""Padding, alone or after an XOR inside each line."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..basics import IDLE, Ints, log2
from ..cost import count
from ..tile import Tile
from .pricing import BUDGET, Demand, glance, total_under


def paddings(tile: Tile, demands: Sequence[Demand]) -> list[int]:
    """Those that keep every vector whole. Once a word separates the rows, a whole line more changes nothing."""
    enough = tile.dtype.fitting(max(each.rule.line + each.rule.word for each in demands))
    widest = max(each.vector for each in demands)
    # Alignment repeats with the widest vector, and any padding at all splits a vector that crosses a row.
    kept = [all(each.is_whole(tile, tile.padded(n).stored_at) for each in demands) for n in range(widest + 1)]
    return [padding for padding in range(enough + 1) if kept[padding and (padding - 1) % widest + 1]]


def ranked(tile: Tile, demands: Sequence[Demand], among: Iterable[int]) -> list[int]:
    """Cheapest first, by a sample; among equals, in the order given."""
    sample = glance(demands)
    return sorted(among, key=lambda padding: total_under(tile, sample, tile.padded(padding).stored_at))


def least_padding(tile: Tile, demands: Sequence[Demand], among: Iterable[int]) -> int | None:
    """That alone frees every access. The instructions that defeat one padding are tried first on the rest."""
    trials = glance(demands)
    for padding in among:
        padded = tile.padded(padding)
        if not any(len(_conflicting(tile, each, padded.stored(each.lanes))) for each in trials):
            stored = padded.stored.dense()
            for each in demands:
                if len(rows := _conflicting(tile, each, stored[each.lanes])):
                    trials.append(each._replace(lanes=each.lanes[rows]).thinned(BUDGET["glance"]))
                    break
            else:
                return padding
    return None


def _conflicting(tile: Tile, each: Demand, offsets: Ints) -> Ints:
    cost = count(np.where(each.lanes == IDLE, IDLE, tile.address(offsets)), each.rule)
    return np.flatnonzero(cost.each > cost.each_ideal)


class Twist(NamedTuple):
    """A field of the line's number, or of the place along the line, XORed into the place along it."""

    of_line: bool
    shift: int  # to the right
    mask: int  # after the shift

    def stored(self, tile: Tile, index: Ints) -> Ints:
        line, along = np.divmod(index, tile.inner)
        source = (line if self.of_line else along) << 32 >> 32 + self.shift
        return tile.stored_at(index - along + (along ^ source & self.mask))


def best_twist(tile: Tile, sample: Sequence[Demand]) -> Twist | None:
    """For a padded tile. None where the padding alone does as well."""
    winner, least = None, total_under(tile, sample, tile.stored_at)
    for twist in _twists(tile, sample):
        if (total := total_under(tile, sample, partial(twist.stored, tile), least)) < least:
            winner, least = twist, total
    return winner


def _twists(tile: Tile, demands: Sequence[Demand]) -> Iterator[Twist]:
    """Narrowest first. They change only bits that pick a bank, and that a whole panel has."""
    low = log2(tile.dtype.fitting(max(each.rule.unit for each in demands)))
    high = log2(min(tile.dtype.fitting(max(each.rule.line for each in demands)), tile.panel & -tile.panel))
    for bits in range(1, high - low + 1):
        for target in range(low, high - bits + 1):
            for of_line, first, size in ((False, target + bits, tile.inner), (True, 0, tile.outer)):
                for source in range(first, (size - 1).bit_length() - bits + 1):
                    yield Twist(of_line, source - target, (1 << bits) - 1 << target)
