"""Whether the hardware can move each lane's vector: its elements must be adjacent, in order and aligned."""

import numpy as np

from .access import Instructions
from .basics import IDLE, Ints, first_true, log2
from .diagnostics import InputError
from .layout import Layout
from .tile import Tile
from .xor import Xor


def check_vectors(layout: Layout, instructions: Instructions) -> None:
    """Raises InputError for the first lane whose vector is split, reordered or misaligned."""
    vector = instructions.access.vector
    if vector == 1:
        return
    lanes = instructions.lanes
    position = first_true(layout.vector_faults(vector).illegal[lanes] & (lanes != IDLE))
    if position is not None:
        number, lane = divmod(position, lanes.shape[1])
        raise _vector_error(layout, instructions, number, lane)


def _vector_error(layout: Layout, instructions: Instructions, number: int, lane: int) -> InputError:
    """Says what is wrong with that lane's vector in that instruction, and which key is to blame."""
    tile = layout.tile
    swizzle = layout.swizzle
    vector = instructions.access.vector
    width = instructions.access.rule.width
    index = int(instructions.lanes[number, lane])
    stored = layout.stored[index : index + vector]
    offsets = layout.offsets[index : index + vector].tolist()
    is_torn = layout.vector_faults(vector).torn[index]
    crosses_rows = not _is_contiguous(stored)

    base_needed = 0  # of a triple that would keep the vector whole; 0 where the base is not the trouble
    was_misaligned = False
    if is_torn and isinstance(swizzle, Xor) and not crosses_rows:
        run_length = width if swizzle.on_bytes else vector
        if swizzle.moves_whole_runs(run_length):  # then it can only tear a vector that was out of place already
            was_misaligned = bool(tile.misalignment(stored[0], vector))
        else:
            base_needed = log2(run_length)

    params = {
        "lane": lane,
        "instruction": number,
        "element": tile.element_name(index),
        "vector": vector,
        "blame": "swizzle" if base_needed else _key_to_blame(tile, index, stored, width),
    }
    if is_torn and not was_misaligned:
        stays_together = max(offsets) - min(offsets) == vector - 1
        params |= {"offsets": ", ".join(map(str, offsets)), "least": base_needed, "crosses": crosses_rows}
        return InputError("vector-reordered" if stays_together else "vector-split", **params)
    address = _exact_address(tile, int(stored[0]) if was_misaligned else offsets[0])
    return InputError("vector-misaligned", address=address, width=width, before=was_misaligned, **params)


def _is_contiguous(offsets: Ints) -> bool:
    return bool((np.diff(offsets) == 1).all())


def _exact_address(tile: Tile, offset: int) -> float:
    """A 4-bit element may begin halfway through a byte."""
    begins_inside_a_byte = (offset * tile.dtype.bits) % 8 != 0
    return tile.address(offset) + (0.5 if begins_inside_a_byte else 0)


def _key_to_blame(tile: Tile, index: int, stored: Ints, width: int) -> str:
    """Which key of the layout spoils the vector with these stored offsets. Empty if the access itself does."""
    vector = len(stored)
    if _is_contiguous(stored) and not tile.misalignment(stored[0], vector):
        return "swizzle"
    if index % vector:
        return ""
    if tile.padding % vector:
        return "padding"
    return "start" if tile.start % width else ""
