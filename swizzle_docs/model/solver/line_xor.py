"""An XOR inside each line of a padded tile, such as `x ^ ((y >> 1) & 4)`.

Padding makes the pitch no power of two, so the bits of a stored offset no longer tell the line from the position
in it. These XORs act on the coordinates instead.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..basics import Ints, bits_to_index, int64, log2, power_of_two_factor
from ..tile import Tile
from . import budget
from .pricing import AccessPattern, totals_under


class LineXor(NamedTuple):
    """position ^= (source >> shift) & mask, where the source is the line's number or the position itself."""

    reads_line: bool
    shift: int  # a negative one goes left
    mask: int

    def offsets(self, tile: Tile, indices: Ints) -> Ints:
        offsets: Ints = _offsets_under_each(tile, [self], indices)[0]
        return offsets


_NO_CHANGE = LineXor(reads_line=False, shift=0, mask=0)


def best_line_xor(tile: Tile, patterns: Sequence[AccessPattern]) -> LineXor | None:
    """The first of the cheapest, by a small sample. None where the padding alone does as well."""
    xors = [_NO_CHANGE, *_candidates(tile, patterns)]
    sample = [pattern.sample(budget.LINE_XOR_INSTRUCTIONS) for pattern in patterns]
    totals = totals_under(tile, sample, lambda indices: _offsets_under_each(tile, xors, indices))
    best = xors[totals.argmin()]
    return None if best is _NO_CHANGE else best


def _offsets_under_each(tile: Tile, xors: Sequence[LineXor], indices: Ints) -> Ints:
    """The offsets by XOR, instruction and lane, given the indices by instruction and lane."""
    reads_line, shift, mask = np.array(xors, np.int64).T[:, :, None, None]
    line, position = np.divmod(int64(indices), tile.inner)
    source = np.where(reads_line, line, position)
    shifted = (source << 32) >> (32 + shift)  # in 64 bits, this serves for shifts of both signs
    moved: Ints = indices - position + (position ^ (shifted & mask))
    return tile.stored(moved)


def _candidates(tile: Tile, patterns: Sequence[AccessPattern]) -> Iterator[LineXor]:
    """Narrowest first. They change only bits that pick a bank, and keep each element in its panel."""
    unit = tile.dtype.elements_in(max(pattern.rule.unit_bytes for pattern in patterns))
    bank_row = tile.dtype.elements_in(max(pattern.rule.bank_row_bytes for pattern in patterns))
    start_bit = log2(unit)
    stop_bit = log2(min(bank_row, power_of_two_factor(tile.panel)))
    for width in range(1, stop_bit - start_bit + 1):
        for target_bit in range(start_bit, stop_bit - width + 1):
            mask = ((1 << width) - 1) << target_bit
            # A field of the position must lie above the field that it changes.
            for source_bit in range(target_bit + width, bits_to_index(tile.inner) - width + 1):
                yield LineXor(reads_line=False, shift=source_bit - target_bit, mask=mask)
            for source_bit in range(bits_to_index(tile.outer) - width + 1):
                yield LineXor(reads_line=True, shift=source_bit - target_bit, mask=mask)
