"""The fewest wavefronts that any layout at all can give.

A vector stays whole and aligned, so an element keeps its place in it. If 16-byte vectors write a float tile, the
floats of one column all have the same place, and 128 bytes of banks have that place 8 times. A warp that reads 32
of them takes 4 wavefronts at least.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..basics import IDLE, Bools
from ..cost import Requests, chunks, phases
from ..hardware import BankRule
from ..tile import Tile
from .pricing import AccessPattern


class Floor(NamedTuple):
    excess: int  # wavefronts above the ideal
    narrow: int  # the number of the access that must conflict most
    wide: int  # the number of the first access with the widest vectors, which are the cause
    lanes: int  # the most lanes of one phase that want the same place in different vectors
    banks: int  # how many of those can be served at once: the vectors in a row of the banks


class _ForcedConflicts(NamedTuple):
    """Of one access."""

    excess: int
    lanes: int  # as in Floor


def floor(tile: Tile, patterns: Sequence[AccessPattern]) -> Floor | None:
    """The conflicts that the widest vectors force on the narrower accesses. None if they force none."""
    numbers = range(len(patterns))
    wide_number = max(numbers, key=lambda number: patterns[number].vector)
    wide = patterns[wide_number]
    is_vector = _accessed_as_vectors(tile, patterns, wide.vector)
    forced = [_forced_conflicts(tile, pattern, wide, is_vector) for pattern in patterns]
    excess = sum(conflicts.excess for conflicts in forced)
    if not excess:
        return None
    narrow_number = max(numbers, key=lambda number: forced[number].excess)
    return Floor(
        excess=excess,
        narrow=narrow_number,
        wide=wide_number,
        lanes=forced[narrow_number].lanes,
        banks=patterns[narrow_number].rule.bank_row_bytes // wide.rule.width,
    )


def _accessed_as_vectors(tile: Tile, patterns: Sequence[AccessPattern], vector: int) -> Bools:
    """For each aligned run of that many indices, whether some lane moves it as one vector."""
    is_vector = np.zeros(tile.count // vector + 1, np.bool_)  # IDLE lands on the spare last entry
    for pattern in patterns:
        if pattern.vector == vector:
            starts = pattern.vector_starts
            is_vector[starts[starts % vector == 0] // vector] = True
    return is_vector


def _forced_conflicts(
    tile: Tile, pattern: AccessPattern, wide: AccessPattern, is_vector: Bools
) -> _ForcedConflicts:
    rule = pattern.rule
    vector_bytes = wide.rule.width
    if not rule.unit_bytes < vector_bytes <= rule.bank_row_bytes:
        return _ForcedConflicts(excess=0, lanes=0)

    # On a GPU whose banks are just one vector wide, a bank is a place in a vector, and its depth counts the lanes
    # that want that place. The real GPU serves as many of them at once as it has vectors in a row of its banks.
    one_vector_wide = BankRule(
        rule.width, vector_bytes // rule.bank_bytes, rule.bank_bytes, rule.phase_of_lane, rule.merges_phases
    )
    served_at_once = rule.bank_row_bytes // vector_bytes
    excess = 0
    most_lanes = 0
    for chunk in chunks(len(pattern.lanes)):
        lanes = pattern.lanes[chunk]
        addresses = (lanes * tile.dtype.bits) // 8
        # An element that is in no vector could go anywhere, so its lane proves nothing.
        phase = np.where(is_vector[lanes // wide.vector], phases(lanes, rule), IDLE)
        requests = Requests(phase, addresses // rule.bank_bytes, one_vector_wide)
        depths = requests.depths(requests.pick(addresses))
        extra_wavefronts = np.maximum(depths - 1, 0) // served_at_once
        excess += int(extra_wavefronts.sum(axis=1) @ pattern.weights[chunk])
        most_lanes = max(most_lanes, int(depths.max()))
    return _ForcedConflicts(excess, most_lanes)
