"""Signs that a valid formula means something other than its author thinks."""

import numpy as np

from ..model import IDLE, Access, Instructions, Layout, Remap, Tile
from ..model.basics import bits_to_index
from ..model.expression import uses_operator


def seems_to_hold_padding(tile: Tile, instructions: Instructions) -> bool:
    """Whether logical offsets look like stored ones: they step by the pitch, and would all miss the padding."""
    formulas = instructions.access.formulas
    if not tile.padding or not ("offset" in formulas or "offsets" in formulas):
        return False
    rows, columns = tile.coordinates(instructions.lanes[instructions.lanes != IDLE])
    offsets = rows * tile.cols + columns
    # Code takes a row from some bits of the thread or the step, so one of these is in the first one's column.
    powers_of_two = 1 << np.arange(bits_to_index(len(offsets)))
    strides = offsets[powers_of_two] - offsets[0]
    steps_by_pitch = ((strides % tile.pitch == 0) & (strides % tile.panel != 0)).any()
    return bool(steps_by_pitch and (offsets % tile.pitch < tile.panel).all())


def holds_xor(access: Access) -> bool:
    """Whether a formula for logical elements has an XOR. An `index` is in storage, so it should have one."""
    return any(uses_operator(expr, "^") for key, expr in access.formulas.items() if key != "index")


def seems_to_give_bytes(layout: Layout) -> bool:
    """Whether the swizzle is a formula for offsets whose every result is a multiple of the element's size."""
    swizzle = layout.swizzle
    if not isinstance(swizzle, Remap) or not swizzle.gives_offset or swizzle.on_bytes:
        return False
    element_bytes = layout.tile.dtype.bytes(1)
    return element_bytes > 1 and layout.moved_count > 0 and not (layout.offsets % element_bytes).any()
