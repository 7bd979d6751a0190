"""Paddings of a tile's lines: which are legal, which are cheapest, and the least that frees every access."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..basics import Ints
from ..cost import cost_of_addresses
from ..layout import lane_addresses
from ..tile import Tile
from . import budget
from .pricing import AccessPattern, keeps_vectors_whole, sample_patterns, totals_under


def legal_paddings(tile: Tile, patterns: Sequence[AccessPattern]) -> list[int]:
    """The paddings worth trying that keep every vector whole, in elements, from 0 upwards."""
    # Once a word separates the lines, a whole row of the banks more changes nothing.
    most_bytes = max(pattern.rule.bank_row_bytes + pattern.rule.bank_bytes for pattern in patterns)
    # Alignment repeats with the widest vector, so paddings from 1 to that stand for all the larger ones.
    # 0 is a case of its own, since any padding at all splits a vector that crosses a line.
    period = max(pattern.vector for pattern in patterns)
    is_legal = [keeps_vectors_whole(tile.padded(padding), patterns) for padding in range(period + 1)]

    def equivalent(padding: int) -> int:
        return (padding - 1) % period + 1 if padding else 0

    return [padding for padding in range(tile.dtype.elements_in(most_bytes) + 1) if is_legal[equivalent(padding)]]


def ranked_paddings(tile: Tile, patterns: Sequence[AccessPattern], among: Iterable[int]) -> list[int]:
    """Those paddings, cheapest first by a sample of the instructions. Equals keep their order."""
    padded_tiles = [tile.padded(padding) for padding in among]
    if not padded_tiles:
        return []

    def offsets_in_every_tile(indices: Ints) -> Ints:
        return np.stack([padded.stored(indices) for padded in padded_tiles])

    totals = totals_under(tile, sample_patterns(patterns), offsets_in_every_tile)
    return [padded_tiles[number].padding for number in np.argsort(totals, kind="stable")]


def least_padding(tile: Tile, patterns: Sequence[AccessPattern], among: Iterable[int]) -> int | None:
    """The first of those paddings that leaves no conflict in any instruction, or None.

    Each must pass a quick test on a sample before it is counted in full. The instructions that defeat one padding
    in the full count are likely to defeat the next, so they join the quick test.
    """
    quick_test = sample_patterns(patterns)
    for padding in among:
        padded = tile.padded(padding)
        if any(_conflicting_rows(tile, sample, padded.stored(sample.lanes)).size for sample in quick_test):
            continue
        counterexample = _counterexample(padded, patterns)
        if counterexample is None:
            return padding
        quick_test.append(counterexample)
    return None


def _counterexample(tile: Tile, patterns: Sequence[AccessPattern]) -> AccessPattern | None:
    """Some instructions that conflict in the tile as it is stored, or None if none do."""
    stored = tile.stored.dense()
    for pattern in patterns:
        rows = _conflicting_rows(tile, pattern, stored[pattern.lanes])
        if rows.size:
            conflicting = pattern._replace(lanes=pattern.lanes[rows], weights=pattern.weights[rows])
            return conflicting.sample(budget.SAMPLE_INSTRUCTIONS)
    return None


def _conflicting_rows(tile: Tile, pattern: AccessPattern, offsets: Ints) -> Ints:
    """The numbers of the instructions that conflict when their lanes have these offsets."""
    cost = cost_of_addresses(lane_addresses(tile, pattern.lanes, offsets), pattern.rule)
    return np.flatnonzero(cost.instruction_wavefronts > cost.instruction_ideals)
