"""A tile, and where its elements are stored before any swizzle.

The model names an element by its *index*: its rank along the contiguous axis, line after line. A line is a row
of a row-major tile and a column of a column-major one, so a vector is always a run of indices. There are `outer`
lines of `inner` elements.

Padding, panels, the major and a pasted layout are all cases of one Strided layout.
For 2 rows of 4, in panels of 2 padded by 1:

    shape ((2, 2), 2)        index    0 1 2 3 | 4 5 6  7
    stride ((1, 6), 3)       stored   0 1 6 7 | 3 4 9 10
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ..data import LIMITS
from .basics import Ints, Number, ceil_div, floor_div, log2, shift_right
from .diagnostics import InputError

Nested = int | tuple["Nested", ...]
Modes = tuple[tuple[int, int], ...]  # sizes with their strides, fastest first


class Major(StrEnum):
    """Which of a tile's lines are contiguous. The values are those of an example's `major`."""

    ROW = "row"
    COLUMN = "column"


class DType(NamedTuple):
    name: str
    bits: int

    @property
    def log2_bytes(self) -> int:
        """How many more low bits a byte address has than an offset: 2 for float, and -1 for 4 bits."""
        return log2(self.bits) - 3

    @property
    def is_sub_byte(self) -> bool:
        return self.bits < 8

    def bytes(self, count: int) -> int:
        """The bytes that so many elements take, rounded up."""
        return ceil_div(count * self.bits, 8)

    def elements_in(self, size: Number) -> Number:
        """How many whole elements that many bytes hold."""
        return (size * 8) >> log2(self.bits)


def flatten(nested: Nested) -> list[int]:
    """The numbers of a nested tuple, from left to right."""
    if isinstance(nested, int):
        return [nested]
    return [leaf for part in nested for leaf in flatten(part)]


class Strided(NamedTuple):
    """As in CuTe: a coordinate is split over the shape, first mode fastest, and each part takes its stride."""

    shape: Nested
    stride: Nested

    @classmethod
    def of(cls, modes: Modes) -> "Strided":
        """The layout with these modes. With none, it has one element."""
        if not modes:
            return cls(1, 0)
        if len(modes) == 1:
            return cls(*modes[0])
        sizes, strides = zip(*modes, strict=True)
        return cls(sizes, strides)

    @property
    def size(self) -> int:
        return math.prod(flatten(self.shape))

    @property
    def modes(self) -> Modes:
        """The fewest modes that give the same offsets: CuTe's `coalesce`."""
        modes: list[tuple[int, int]] = []
        for size, stride in self._leaves():
            if modes:
                last_size, last_stride = modes[-1]
                if stride == last_size * last_stride:  # it goes on where the last mode ends
                    modes[-1] = (last_size * size, last_stride)
                    continue
            if size > 1:
                modes.append((size, stride))
        return tuple(modes)

    def __call__(self, coordinate: Number) -> Number:
        """Its offset. The last mode takes what the others leave, so a coordinate may run past the shape."""
        *modes, (_, last_stride) = self._leaves()
        offset = coordinate * 0
        for size, stride in modes:
            offset = offset + (coordinate % size) * stride
            coordinate = floor_div(coordinate, size)
        return offset + coordinate * last_stride

    def dense(self) -> Ints:
        """The offset of every coordinate."""
        offsets = np.zeros(1, np.int64)
        for size, stride in self._leaves():
            offsets = (np.arange(size, dtype=np.int64)[:, None] * stride + offsets).reshape(-1)
        return offsets

    def _leaves(self) -> Iterator[tuple[int, int]]:
        """Each size with its stride, fastest first."""
        return zip(flatten(self.shape), flatten(self.stride), strict=True)


@dataclass
class Tile:
    dtype: DType
    rows: int
    cols: int
    panel: int  # the elements of a line that are stored together; the whole line where there are no panels
    padding: int = 0  # elements after each line of a panel
    major: Major = Major.ROW
    start: int = 0  # the byte address of its storage
    strides: tuple[Modes, Modes] | None = None  # along a line and across the lines, where no panel gives them

    def __post_init__(self) -> None:
        self.name = self.dtype.name + (f"[{self.rows}][{self.cols}]" if self.rows > 1 else f"[{self.cols}]")
        self.is_row_major = self.major == Major.ROW
        self.outer = self.rows if self.is_row_major else self.cols
        self.inner = self.cols if self.is_row_major else self.rows
        self.has_panels = self.panel != self.inner
        self.count = self.rows * self.cols
        self.pitch = self.panel + self.padding

        # An element's stored offset is along(its position in its line) + across(the number of its line).
        self.along: Strided
        self.across: Strided
        self.storage: int  # in elements, gaps included
        self.box_width: int  # the width of the rows that lie end to end, as in a TMA box; 0 if none do
        if self.strides:
            self._store_by_strides(*self.strides)
        else:
            self._store_in_panels()
        # From an index to its stored offset.
        self.stored = Strided((self.along.shape, self.across.shape), (self.along.stride, self.across.stride))

    def _store_in_panels(self) -> None:
        if self.has_panels:
            self.along = Strided((self.panel, self.inner // self.panel), (1, self.outer * self.pitch))
        else:
            self.along = Strided(self.inner, 1)
        self.across = Strided(self.outer, self.pitch)
        self.storage = (self.count // self.panel) * self.pitch
        self.box_width = 0 if self.padding else self.panel

    def _store_by_strides(self, along: Modes, across: Modes) -> None:
        self.along = Strided.of(along)
        self.across = Strided.of(across)
        self.storage = 1 + sum((size - 1) * stride for size, stride in (*along, *across))
        width, element_stride = along[0] if along else (1, 1)
        _, line_stride = across[0] if across else (1, 1)
        self.box_width = width if element_stride == 1 and line_stride == width else 0

    @property
    def axes(self) -> tuple[str, str]:
        """The variable that numbers the lines, and the one that runs along a line."""
        return ("y", "x") if self.is_row_major else ("x", "y")

    def padded(self, padding: int) -> "Tile":
        """The same tile with that padding. Any but 0 replaces its strides."""
        return replace(self, padding=padding, strides=None if padding else self.strides)

    def panelled(self, panel: int) -> "Tile":
        """The same tile in unpadded panels of that width."""
        return replace(self, panel=panel, padding=0, strides=None)

    def check(self) -> None:
        """Raises InputError if the tile cannot be stored."""
        if self.inner % self.panel:
            raise InputError("panel", "panel", panel=self.panel, length=self.inner)
        if self.storage > LIMITS["elements"]:
            key = "shape" if self.count > LIMITS["elements"] else "padding"
            raise InputError("too-many-elements", key, count=self.storage, limit=LIMITS["elements"])
        if self.start % self.dtype.bytes(1):
            raise InputError("start", "start", start=self.start, size=self.dtype.bytes(1))

    def index(self, y: Number, x: Number) -> Number:
        return y * self.cols + x if self.is_row_major else x * self.rows + y

    def coordinates(self, index: Number) -> tuple[Number, Number]:
        """The row and the column."""
        line = floor_div(index, self.inner)
        position = index % self.inner
        return (line, position) if self.is_row_major else (position, line)

    def element_name(self, index: int) -> str:
        row, column = self.coordinates(int(index))
        return f"({row}, {column})"

    def address(self, offset: Number) -> Number:
        """Of the byte in which the element begins."""
        return self.start + shift_right(offset, -self.dtype.log2_bytes)

    def misalignment(self, offset: Number, vector: int) -> Number:
        """Zero where a vector that begins there begins on a multiple of its own width."""
        return (self.dtype.elements_in(self.start) + offset) & (vector - 1)
