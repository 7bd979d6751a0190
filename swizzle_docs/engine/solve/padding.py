"""The least padding that alone frees every access."""

from collections.abc import Sequence

import numpy as np

from ..access import Instructions
from ..basics import IDLE
from ..cost import cost_if_legal, count
from ..layout import place
from ..tile import Tile


def least_padding(tile: Tile, accesses: Sequence[Instructions]) -> int | None:
    # Once a word separates the rows, a whole line more changes nothing.
    enough = max(each.access.rule.line + each.access.rule.word for each in accesses)
    for padding in range(tile.dtype.fitting(enough) + 1):
        padded = tile.padded(padding)
        if all(_looks_free(padded, each) for each in accesses):
            layout = place(padded)
            if all((cost := cost_if_legal(layout, each)) and cost.conflict_free for each in accesses):
                return padding
    return None


def _looks_free(tile: Tile, instructions: Instructions) -> bool:
    """A quick trial on a spread of the instructions."""
    lanes, access = instructions.lanes[:: len(instructions.lanes) // 61 + 1], instructions.access
    offsets = tile.stored(lanes)
    if tile.misalignment(offsets[lanes != IDLE], access.vector).any():
        return False
    return count(np.where(lanes == IDLE, IDLE, tile.address(offsets)), access.rule).conflict_free
