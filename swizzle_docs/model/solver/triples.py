"""Trying every CuTe triple."""

import math
from collections.abc import Callable, Iterable, Iterator

from ..basics import bits_to_index
from ..tile import Tile
from ..xor import IDENTITY, Triple
from .pricing import Search

Progress = Callable[[int, int], None]  # candidates done, candidates in all


def candidates(storage: int) -> Iterator[Triple]:
    """Every triple worth trying, simplest first.

    One that reaches past the highest offset bit either equals one with fewer bits or leaves the tile.
    """
    reach = bits_to_index(storage)
    for bits in range(1, reach // 2 + 1):
        for sign in (1, -1):
            for base in range(reach - 2 * bits + 1):
                for distance in range(bits, reach - bits - base + 1):
                    yield Triple(bits, base, sign * distance)


def triples_into_banks(tile: Tile, bank_row_bytes: int) -> list[Triple]:
    """The candidates that move an element only within its row of the banks. Few others ever help."""
    bank_row = tile.dtype.fitting(bank_row_bytes)
    return [
        triple
        for triple in candidates(tile.storage)
        if triple.shift > 0 and (1 << (triple.base + triple.bits)) <= bank_row
    ]


def best_triple(
    search: Search, among: Iterable[Triple] | None = None, progress: Progress | None = None
) -> Triple | None:
    """The first of the cheapest legal triples, or None where nothing beats the tile as it is stored."""
    best = None
    best_total = search.total(IDENTITY.xor()) if search.allows(IDENTITY.xor()) else math.inf
    triples = list(candidates(search.tile.storage) if among is None else among)
    for done, triple in enumerate(triples):
        if best_total == search.ideal:
            break
        if progress:
            progress(done, len(triples))
        xor = triple.xor()
        if search.beats(xor, best_total) and search.allows(xor):
            best = triple
            best_total = search.total(xor)
    return best
