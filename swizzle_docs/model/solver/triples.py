"""Trying every CuTe triple."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from ..tile import Tile
from ..xor import IDENTITY, Triple
from .pricing import Search

Progress = Callable[[int, int], None]  # candidates done, candidates in all


def candidates(storage: int) -> Iterator[Triple]:
    """Every triple worth trying, simplest first.

    One that reaches past the highest offset bit either equals one with fewer bits or leaves the tile.
    """
    reach = (storage - 1).bit_length()
    for bits in range(1, reach // 2 + 1):
        for sign in (1, -1):
            for base in range(reach - 2 * bits + 1):
                for distance in range(bits, reach - bits - base + 1):
                    yield Triple(bits, base, sign * distance)


def into_banks(tile: Tile, line: int) -> list[Triple]:
    """Those that change only an element's place in a line of the banks. Few others ever help."""
    width = tile.dtype.fitting(line)
    return [each for each in candidates(tile.storage) if each.shift > 0 and 1 << each.base + each.bits <= width]


def best_triple(
    search: Search, among: Iterable[Triple] | None = None, progress: Progress | None = None
) -> Triple | None:
    """The first of the cheapest, or None where nothing beats the tile as it is stored."""
    winner = None
    least = search.total(IDENTITY.xor()) if search.allows(IDENTITY.xor()) else np.inf
    triples = list(candidates(search.tile.storage) if among is None else among)
    for done, triple in enumerate(triples):
        if least == search.ideal:
            break
        if progress:
            progress(done, len(triples))
        if search.beats(xor := triple.xor(), least) and search.allows(xor):
            winner, least = triple, search.total(xor)
    return winner
