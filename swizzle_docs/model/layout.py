"""A tile under a swizzle: the physical offset of every element, checked.

Every notation lowers to an Xor or, where it is not linear, a Remap. The dense array of offsets is the common form
from there on. For int[2][4], both Triple(1, 0, 2).xor() and Remap("x", x ^ y) give [0, 1, 2, 3, 5, 4, 7, 6].
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ..data import LIMITS
from .basics import IDLE, Bools, Ints, first
from .diagnostics import InputError
from .expression import Expr, evaluate
from .tile import Tile
from .xor import Xor


class Remap(NamedTuple):
    """A new value for one of an element's row `y`, its column `x` and its stored offset `i`."""

    target: str
    expr: Expr
    on_bytes: bool = False  # the new `i` is given in bytes


Swizzle = Xor | Remap | None


@dataclass(frozen=True, eq=False)
class Layout:
    tile: Tile
    swizzle: Swizzle
    stored: Ints  # by index, before the swizzle
    offsets: Ints  # and after
    storage: int

    @cached_property
    def moved_count(self) -> int:
        return int(np.count_nonzero(self.offsets != self.stored))

    @cached_property
    def row_crossers(self) -> Ints:
        """The indices of the elements that leave their stored row."""
        return np.flatnonzero(self.offsets // self.tile.pitch != self.stored // self.tile.pitch)

    @cached_property
    def index_at(self) -> Ints:
        """The index of the element at each offset, or IDLE."""
        indices = np.full(self.storage, IDLE, np.int64)
        indices[self.offsets] = np.arange(self.tile.count)
        return indices

    @cached_property
    def vector_faults(self) -> Callable[[int], tuple[Bools, Bools]]:
        """For a vector of some length at each index: whether it is in pieces, and whether that or misaligned."""
        tile, offsets = self.tile, self.offsets
        breaks = np.concatenate([[0], np.cumsum(np.diff(offsets) != 1, dtype=np.int32)], dtype=np.int32)

        @cache
        def at_length(vector: int) -> tuple[Bools, Bools]:
            starts = tile.count - vector + 1
            torn = breaks[vector - 1 :] != breaks[:starts]
            return torn, torn | (tile.misalignment(offsets[:starts], vector) != 0)

        return at_length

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
        return lines if self.tile.major == "row" else lines.T

    def addresses(self, lanes: Ints) -> Ints:
        """In bytes, for lanes that hold indices."""
        return np.where(lanes == IDLE, IDLE, self.tile.address(self.offsets[lanes]))


def place(tile: Tile, swizzle: Swizzle = None) -> Layout:
    """Lays the tile out, or raises the InputError that names an element which cannot be placed."""
    stored = tile.stored.dense()
    offsets = offsets_under(tile, swizzle, stored)
    grows = isinstance(swizzle, Remap) and swizzle.target == "i"
    room = LIMITS["elements"] if grows else tile.storage
    if (at := first((offsets < 0) | (offsets >= room))) is not None:
        kind = {"formula": isinstance(swizzle, Remap), "xor": isinstance(swizzle, Xor)}
        raise InputError("outside", element=tile.element_name(at), offset=int(offsets[at]), last=room - 1, **kind)
    # An XOR of separate fields is always one-to-one.
    separate = swizzle is None or (isinstance(swizzle, Xor) and not swizzle.read_mask & swizzle.changed_mask)
    if (tile.strides or not separate) and (at := first(np.bincount(offsets)[offsets] > 1)) is not None:
        other = int(np.flatnonzero(offsets == offsets[at])[1])
        params = {"element": tile.element_name(at), "other": tile.element_name(other), "offset": int(offsets[at])}
        raise InputError(
            "collision", rest=isinstance(swizzle, Remap) and _missing(tile, swizzle, offsets), **params
        )
    return Layout(tile, swizzle, stored, offsets, int(offsets.max()) + 1 if grows else tile.storage)


def _missing(tile: Tile, remap: Remap, offsets: Ints) -> str:
    """What a formula lacks, if it is one-to-one on the first elements of vectors: the place within a vector."""
    if remap.on_bytes and tile.dtype.scale < 0:
        return ""
    for vector in (2, 4, 8, 16, 32):
        if tile.inner % vector or vector == tile.inner or tile.dtype.bytes(vector) > 16:
            break
        if np.diff(np.sort(offsets[::vector])).min() >= vector:
            scale = f" * {tile.dtype.bytes(1)}" if remap.on_bytes and tile.dtype.scale > 0 else ""
            return f"{'x' if tile.major == 'row' else 'y'} % {vector}{scale}"
    return ""


def _from_bytes(tile: Tile, places: Ints, stored: Ints) -> Ints:
    size = tile.dtype.bytes(1)
    if (at := first(places % size != 0)) is not None:
        raise InputError("byte-unaligned", element=tile.element_name(at), byte=int(places[at]), size=size)
    return tile.dtype.fitting(places) + (stored & 1 if tile.dtype.scale < 0 else 0)  # halves keep their order


def offsets_under(tile: Tile, swizzle: Swizzle, stored: Ints) -> Ints:
    if swizzle is None:
        return stored
    if isinstance(swizzle, Xor):
        if not swizzle.on_bytes:
            return swizzle(stored)
        addresses = tile.address(stored)
        return stored + tile.dtype.fitting(swizzle(addresses) - addresses)
    at = dict(zip("yx", tile.coordinates(np.arange(tile.count, dtype=np.int64)), strict=True))
    if swizzle.target == "i":
        places = evaluate(swizzle.expr, {"i": stored, **at})
        return _from_bytes(tile, places, stored) if swizzle.on_bytes else places
    moved = at[swizzle.target] = evaluate(swizzle.expr, at)
    line, along = "yx" if tile.major == "row" else "xy"
    # Without panels the padding is part of the line, and may be used.
    length = tile.outer if swizzle.target == line else tile.pitch if tile.panel == tile.inner else tile.inner
    if (bad := first((moved < 0) | (moved >= length))) is not None:
        raise InputError("outside-row", element=tile.element_name(bad), column=int(moved[bad]), last=length - 1)
    return tile.across(at[line]) + tile.along(at[along])
