"""Signs that an access's addresses hold more of the layout, or less, than their key says."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...formats.examples.addresses import LOGICAL, PHYSICAL
from ...formats.examples.keys import Keys
from ...formats.lanes import AccessKeys, is_addressed
from ...model import IDLE, Access, Instructions, Ints, Layout, Tile, place
from ...model.basics import bits_to_index, ceil_div
from ...model.cost import cost_if_legal
from ...model.expression import uses_operator
from .meaning import Meaning, naming_accesses

if TYPE_CHECKING:
    from ..tile import TileAnalysis

_INSTRUCTIONS_TO_COMPARE = 64
_LANES_OF_A_PATTERN = 8  # fewer may lie at one stride by chance


def logical_or_physical(analysis: TileAnalysis) -> list[Meaning]:
    """Logical addresses seem to hold the padding or the swizzle already, which is then applied again."""
    doubtful = {
        number: result.access.keys
        for number, result in enumerate(analysis.accesses)
        if is_addressed(result.access.keys)
        and not result.access.keys.keys() & {"index", "addresses"}
        and _seems_physical(analysis.example.written_layout, result)
    }
    if not doubtful:
        return []
    params = naming_accesses(list(doubtful))
    wording = _what_addresses_would_hold(analysis.example.written_layout)
    as_logical = {number: {"addresses": LOGICAL} for number in doubtful}
    as_physical = {number: _as_physical(keys) for number, keys in doubtful.items()}
    return [
        Meaning(f"without-{wording}", params, access_keys=as_logical),
        Meaning(f"with-{wording}", params, access_keys=as_physical),
    ]


def _what_addresses_would_hold(layout: Layout) -> str:
    if layout.moved_count:
        return "swizzle"
    return "padding" if layout.has_gaps else "order"


def _as_physical(keys: AccessKeys) -> Keys:
    return {"index": keys["offset"], "offset": None} if "offset" in keys else {"addresses": PHYSICAL}


def _seems_physical(layout: Layout, instructions: Instructions) -> bool:
    tile = layout.tile
    is_in_logical_order = tile.is_row_major and not tile.has_panels and not tile.strides
    if is_in_logical_order and not layout.moved_count and not layout.has_gaps:
        return False
    access = instructions.access
    sample = instructions.lanes[:: ceil_div(len(instructions.lanes), _INSTRUCTIONS_TO_COMPARE)]
    logical = Instructions(access, sample)
    physical = _if_physical(layout, logical)
    if physical is None:
        return False

    # A layout scatters the lanes, so addresses that hold it are far more regular once it is undone.
    logical_strides = _count_strides(tile, logical)
    physical_strides = _count_strides(tile, physical)
    if 2 * physical_strides <= logical_strides:
        return True
    if layout.has_gaps and _steps_by_padded_row(tile, instructions):
        return True
    if not layout.moved_count:
        return False

    is_straight_line = physical_strides == 1
    # A list has no formula in which an XOR could show.
    is_long_list = "offsets" in access.formulas and (sample != IDLE).sum() >= _LANES_OF_A_PATTERN
    if is_long_list and is_straight_line:
        return True
    if not _has_xor(access):
        return False
    logical_cost = cost_if_legal(layout, logical)
    physical_cost = cost_if_legal(layout, physical)
    is_cheaper = (
        logical_cost is not None and physical_cost is not None and physical_cost.total < logical_cost.total
    )
    return is_cheaper or is_straight_line


def _if_physical(layout: Layout, logical: Instructions) -> Instructions | None:
    """What the same addresses name if they are physical."""
    indices = logical.lanes[logical.lanes != IDLE]
    has_coordinates = "row" in logical.access.formulas
    offsets = layout.stored[indices] if has_coordinates else _logical_offsets(layout.tile, indices)
    return _at_offsets(layout, logical, offsets)


def _at_offsets(layout: Layout, instructions: Instructions, offsets: Ints) -> Instructions | None:
    """The instructions with their active lanes at these physical offsets. None if some lane finds no element."""
    if (offsets >= layout.storage).any():
        return None
    held = layout.index_at[offsets]
    if ((held == IDLE) | (held + instructions.access.vector > layout.tile.count)).any():
        return None
    lanes = instructions.lanes.copy()
    lanes[lanes != IDLE] = held
    return Instructions(instructions.access, lanes)


def _count_strides(tile: Tile, instructions: Instructions) -> int:
    """How many different distances there are between the elements of neighbouring lanes. At least 1."""
    lanes = instructions.lanes
    both_are_active = (lanes[:, 1:] != IDLE) & (lanes[:, :-1] != IDLE)
    return len(set(np.diff(_logical_offsets(tile, lanes))[both_are_active].tolist())) or 1


def _logical_offsets(tile: Tile, indices: Ints) -> Ints:
    rows, columns = tile.coordinates(indices)
    return rows * tile.cols + columns


def _steps_by_padded_row(tile: Tile, instructions: Instructions) -> bool:
    """Whether some offsets are a whole number of padded rows apart, and no whole number of unpadded ones."""
    if "row" in instructions.access.formulas:
        return False
    pitch = tile.across.modes[0][1] if tile.across.modes else tile.pitch
    offsets = _logical_offsets(tile, instructions.lanes[instructions.lanes != IDLE])
    # Code takes a row from some bits of the thread or the step, so one of these is in the first one's column.
    powers_of_two = 1 << np.arange(bits_to_index(len(offsets)))
    strides = offsets[powers_of_two] - offsets[0]
    return bool(((strides % pitch == 0) & (strides % tile.panel != 0)).any())


def _has_xor(access: Access) -> bool:
    return any(uses_operator(expr, "^") for expr in access.formulas.values())


def index_with_or_without_swizzle(analysis: TileAnalysis) -> list[Meaning]:
    """An index shows no XOR, and conflicts less once the swizzle is applied to it: it may be older than that."""
    layout = analysis.example.written_layout
    tile = layout.tile
    if not layout.moved_count or tile.strides:
        return []
    doubtful = []
    for number, result in enumerate(analysis.accesses):
        keys = result.access.keys
        if "index" in keys and "addresses" not in keys and result.cost.conflicts and not _has_xor(result.access):
            unswizzled = _if_unswizzled(layout, result)
            swizzled_cost = cost_if_legal(layout, unswizzled) if unswizzled else None
            if swizzled_cost and swizzled_cost.total < result.cost.total:
                doubtful.append(number)
    if not doubtful:
        return []
    storage = {"major": tile.major.value, "panel": tile.panel, "padding": tile.padding}
    usual = {"major": "row", "panel": tile.inner, "padding": 0}
    earlier = {key: value for key, value in storage.items() if value != usual[key]} | {"swizzle": "none"}
    params = naming_accesses(doubtful)
    return [
        Meaning("with-swizzle", params, access_keys={number: {"addresses": PHYSICAL} for number in doubtful}),
        Meaning("before-swizzle", params, access_keys={number: {"addresses": earlier} for number in doubtful}),
    ]


def _if_unswizzled(layout: Layout, physical: Instructions) -> Instructions | None:
    """What the same addresses name in the tile's storage without its swizzle."""
    is_active = physical.lanes != IDLE
    return _at_offsets(place(layout.tile), physical, layout.offsets[physical.lanes[is_active]])
