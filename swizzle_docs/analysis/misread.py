"""Signs that a valid formula means something other than its author thinks."""

import numpy as np

from ..model import IDLE, Instructions, Layout, Remap, Tile
from ..model.expression import fold


def holds_padding(tile: Tile, each: Instructions) -> bool:
    """Logical offsets that step by the padded row, and that as places in storage would all miss the padding."""
    if not tile.padding or not each.access.index.keys() & {"offset", "offsets"}:
        return False
    y, x = tile.coordinates(each.lanes[each.lanes != IDLE])
    offsets = y * tile.cols + x
    # Code takes a row from some bits of the thread or the step, so one of these is in the first one's column.
    strides = offsets[1 << np.arange((len(offsets) - 1).bit_length())] - offsets[0]
    by_pitch = (strides % tile.pitch == 0) & (strides % tile.panel != 0)
    return bool(by_pitch.any() and (offsets % tile.pitch < tile.panel).all())


def holds_xor(each: Instructions) -> bool:
    exprs = [expr for key, expr in each.access.index.items() if key != "index"]
    return any(fold(expr, lambda _: False, lambda sign, parts: sign == "^" or any(parts)) for expr in exprs)


def gives_bytes(layout: Layout) -> bool:
    """An offset formula whose every result is a multiple of the element's size."""
    swizzle, size = layout.swizzle, layout.tile.dtype.bytes(1)
    if not isinstance(swizzle, Remap) or swizzle.target != "i" or swizzle.on_bytes:
        return False
    return size > 1 and layout.moved_count > 0 and not (layout.offsets % size).any()
