"""The fewest wavefronts that any layout at all can give.

A vector stays whole and aligned, so an element keeps its place in it. If 16-byte vectors write a float tile, the
floats of one column all have the same place, and 128 bytes of banks have that place 8 times. A warp that reads 32
of them takes 4 wavefronts at least.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..basics import IDLE
from ..cost import CHUNK, Requests, phases
from ..hardware import BankRule
from ..tile import Tile
from .pricing import AccessPattern


class Floor(NamedTuple):
    excess: int  # wavefronts above the ideal
    narrow: int  # the access that must conflict most
    wide: int  # and the first of those whose vectors are why
    lanes: int  # how many of a phase can want one place
    banks: int  # and how many of them can be served at once


def floor(tile: Tile, patterns: Sequence[AccessPattern]) -> Floor | None:
    """None where this argument proves nothing."""
    wide = max(range(len(patterns)), key=lambda number: patterns[number].vector)
    vector, width = patterns[wide].vector, patterns[wide].rule.width
    pinned = np.zeros(tile.count // vector + 1, np.bool_)  # IDLE lands on the spare last entry
    for each in patterns:
        pinned[each.starts[(each.starts % vector == 0) & (each.vector == vector)] // vector] = True
    found = []
    for number, each in enumerate(patterns):
        rule, excess, most = each.rule, 0, 0
        places = BankRule(
            rule.width, width // rule.bank_bytes, rule.bank_bytes, rule.phase_of_lane, rule.merges_phases
        )
        for at in range(0, len(each.lanes) if rule.unit_bytes < width < 2 * rule.bank_row_bytes else 0, CHUNK):
            lanes = each.lanes[at : at + CHUNK]
            addresses = lanes * tile.dtype.bits // 8
            phase = np.where(pinned[lanes // vector], phases(lanes, rule), IDLE)
            requests = Requests(phase, addresses // rule.bank_bytes, places)
            depths = requests.depths(addresses.ravel()[requests.positions])
            beyond = np.maximum(depths - 1, 0) // (rule.bank_row_bytes // width)
            excess += int(beyond.sum(axis=1) @ each.weights[at : at + CHUNK])
            most = max(most, int(depths.max()))
        found.append(Floor(excess, number, wide, most, rule.bank_row_bytes // width))
    total = sum(each.excess for each in found)
    return max(found, key=lambda each: each.excess)._replace(excess=total) if total else None
