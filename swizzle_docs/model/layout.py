"""A tile under a swizzle: the physical offset of every element, checked.

Every notation lowers to an Xor or, where it is not linear, a Remap. The dense array of offsets is the common form
from there on. For int[2][4], both Triple(1, 0, 2).xor() and Remap("x", x ^ y) give [0, 1, 2, 3, 5, 4, 7, 6].
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..data import LIMITS
from .basics import IDLE, Bools, Ints, first_true, histogram, int64
from .diagnostics import InputError
from .expression import Expr, evaluate
from .tile import Tile
from .xor import Xor

_WIDEST_VECTOR_BYTES = 16


class Remap(NamedTuple):
    """A new value for one of an element's row `y`, its column `x` and its stored offset `i`."""

    target: str
    expr: Expr
    on_bytes: bool = False  # the new `i` is given in bytes

    @property
    def gives_offset(self) -> bool:
        return self.target == "i"


Swizzle = Xor | Remap | None


class VectorFaults(NamedTuple):
    """For each index, what is wrong with a vector that begins there."""

    torn: Bools  # its elements are apart or out of order
    illegal: Bools  # it is torn or misaligned


@dataclass(frozen=True, eq=False)
class Layout:
    tile: Tile
    swizzle: Swizzle
    stored: Ints  # the offset of each index before the swizzle
    offsets: Ints  # and after it
    storage: int  # in elements, gaps included
    _faults_by_length: dict[int, VectorFaults] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def moved_count(self) -> int:
        """How many elements the swizzle moves."""
        return int(np.count_nonzero(self.offsets != self.stored))

    @cached_property
    def row_crossers(self) -> Ints:
        """The indices of the elements that leave their stored row."""
        return int64(np.flatnonzero(self.offsets // self.tile.pitch != self.stored // self.tile.pitch))

    @cached_property
    def index_at(self) -> Ints:
        """The index of the element at each offset, or IDLE."""
        indices = np.full(self.storage, IDLE, np.int64)
        indices[self.offsets] = np.arange(self.tile.count)
        return indices

    def vector_faults(self, vector: int) -> VectorFaults:
        """For vectors of that many elements."""
        if vector not in self._faults_by_length:
            starts = self.tile.count - vector + 1
            torn = self._jumps_before[vector - 1 :] != self._jumps_before[:starts]
            misaligned = self.tile.misalignment(self.offsets[:starts], vector) != 0
            self._faults_by_length[vector] = VectorFaults(torn, torn | misaligned)
        return self._faults_by_length[vector]

    @cached_property
    def _jumps_before(self) -> Ints:
        """Up to each index, how many elements do not directly follow the one before them in storage."""
        jumps = np.diff(self.offsets) != 1
        counts: Ints = np.concatenate([[0], np.cumsum(jumps, dtype=np.int32)], dtype=np.int32)
        return counts

    @property
    def bytes(self) -> int:
        return self.tile.dtype.bytes(self.storage)

    @property
    def has_gaps(self) -> bool:
        return self.storage != self.tile.count

    @property
    def grid(self) -> Ints:
        """The offsets by logical row and column."""
        lines = self.offsets.reshape(self.tile.outer, self.tile.inner)
        return lines if self.tile.is_row_major else lines.T

    def addresses(self, lanes: Ints) -> Ints:
        """The byte address of each lane, given its index. An idle lane stays IDLE."""
        return lane_addresses(self.tile, lanes, self.offsets[lanes])


def lane_addresses(tile: Tile, lanes: Ints, offsets: Ints) -> Ints:
    """The byte address of each lane's offset, or IDLE where the lane is."""
    return np.where(lanes == IDLE, IDLE, tile.address(offsets))


def place(tile: Tile, swizzle: Swizzle = None) -> Layout:
    """Lays the tile out, or raises the InputError that names an element which cannot be placed."""
    stored = tile.stored.dense()
    offsets = offsets_under(tile, swizzle, stored)
    # A formula for the offset may add padding of its own, so it decides how much storage there is.
    sets_storage = isinstance(swizzle, Remap) and swizzle.gives_offset
    _check_inside(tile, swizzle, offsets, LIMITS["elements"] if sets_storage else tile.storage)
    if _may_collide(tile, swizzle):
        _check_one_to_one(tile, swizzle, offsets)
    storage = int(offsets.max()) + 1 if sets_storage else tile.storage
    return Layout(tile, swizzle, stored, offsets, storage)


def _check_inside(tile: Tile, swizzle: Swizzle, offsets: Ints, storage: int) -> None:
    index = first_true((offsets < 0) | (offsets >= storage))
    if index is not None:
        raise InputError(
            "outside",
            element=tile.element_name(index),
            offset=int(offsets[index]),
            last=storage - 1,
            formula=isinstance(swizzle, Remap),
            xor=isinstance(swizzle, Xor),
        )


def _may_collide(tile: Tile, swizzle: Swizzle) -> bool:
    if tile.strides:
        return True
    if isinstance(swizzle, Xor):  # one that reads none of the bits that it changes is its own inverse
        return bool(swizzle.read_mask & swizzle.changed_mask)
    return swizzle is not None


def _check_one_to_one(tile: Tile, swizzle: Swizzle, offsets: Ints) -> None:
    index = first_true(histogram(offsets)[offsets] > 1)
    if index is None:
        return
    other_index = int(np.flatnonzero(offsets == offsets[index])[1])
    raise InputError(
        "collision",
        rest=_missing_term(tile, swizzle, offsets) if isinstance(swizzle, Remap) else False,
        element=tile.element_name(index),
        other=tile.element_name(other_index),
        offset=int(offsets[index]),
    )


def _missing_term(tile: Tile, remap: Remap, offsets: Ints) -> str:
    """The term to add, such as `x % 4`, if the formula was written for the first element of each vector alone."""
    if remap.on_bytes and tile.dtype.is_sub_byte:
        return ""
    _, position_axis = tile.axes
    element_bytes = tile.dtype.bytes(1)
    scale = f" * {element_bytes}" if remap.on_bytes and element_bytes > 1 else ""
    for vector in (2, 4, 8, 16, 32):
        splits_a_line_evenly = tile.inner % vector == 0 and vector < tile.inner
        if not splits_a_line_evenly or tile.dtype.bytes(vector) > _WIDEST_VECTOR_BYTES:
            break
        smallest_gap = np.diff(np.sort(offsets[::vector])).min()
        if smallest_gap >= vector:
            return f"{position_axis} % {vector}{scale}"
    return ""


def offsets_under(tile: Tile, swizzle: Swizzle, stored: Ints) -> Ints:
    """Where the swizzle sends these stored offsets, unchecked. A Remap needs those of the whole tile."""
    if swizzle is None:
        return stored
    if isinstance(swizzle, Remap):
        return _remapped(tile, swizzle, stored)
    if swizzle.on_bytes:
        addresses = tile.address(stored)
        return stored + tile.dtype.elements_in(swizzle(addresses) - addresses)
    return swizzle(stored)


def _remapped(tile: Tile, remap: Remap, stored: Ints) -> Ints:
    rows, columns = tile.coordinates(np.arange(tile.count, dtype=np.int64))
    coordinates = {"y": rows, "x": columns}
    if remap.gives_offset:
        results = evaluate(remap.expr, {"i": stored, **coordinates})
        return _offsets_from_bytes(tile, results, stored) if remap.on_bytes else results

    moved = evaluate(remap.expr, coordinates)
    line_axis, position_axis = tile.axes
    if remap.target == line_axis:
        length = tile.outer
    elif tile.has_panels:
        length = tile.inner
    else:
        length = tile.pitch  # the padding is part of the line, and may be used
    index = first_true((moved < 0) | (moved >= length))
    if index is not None:
        raise InputError(
            "outside-row", element=tile.element_name(index), column=int(moved[index]), last=length - 1
        )
    coordinates[remap.target] = moved
    return tile.across(coordinates[line_axis]) + tile.along(coordinates[position_axis])


def _offsets_from_bytes(tile: Tile, byte_offsets: Ints, stored: Ints) -> Ints:
    size = tile.dtype.bytes(1)
    index = first_true(byte_offsets % size != 0)
    if index is not None:
        raise InputError(
            "byte-unaligned", element=tile.element_name(index), byte=int(byte_offsets[index]), size=size
        )
    offsets = tile.dtype.elements_in(byte_offsets)
    if tile.dtype.is_sub_byte:
        return offsets + (stored & 1)  # the two halves of a byte keep their order
    return offsets
