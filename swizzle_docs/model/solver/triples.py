"""Trying every CuTe triple."""

import math
from collections.abc import Iterable, Iterator

from ..basics import ProgressCallback, bits_to_index
from ..tile import Tile
from ..xor import IDENTITY, Triple
from .pricing import XorPricer


def candidate_triples(storage: int) -> Iterator[Triple]:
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
    bank_row = tile.dtype.elements_in(bank_row_bytes)
    return [
        triple
        for triple in candidate_triples(tile.storage)
        if triple.shift > 0 and (1 << (triple.base + triple.bits)) <= bank_row
    ]


def best_triple(
    pricer: XorPricer, among: Iterable[Triple] | None = None, progress: ProgressCallback | None = None
) -> Triple | None:
    """The first of the cheapest legal triples, or None where nothing beats the tile as it is stored."""
    best = None
    best_total = pricer.total(IDENTITY.xor()) if pricer.allows(IDENTITY.xor()) else math.inf
    triples = list(candidate_triples(pricer.tile.storage) if among is None else among)
    for done, triple in enumerate(triples):
        if best_total == pricer.ideal:
            break
        if progress:
            progress(done, len(triples))
        xor = triple.xor()
        if pricer.beats(xor, best_total) and pricer.allows(xor):
            best = triple
            best_total = pricer.total(xor)
    return best
