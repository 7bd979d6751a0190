"""A tile, and where its elements are stored before any swizzle.

The engine names an element by its *index*: its rank along the contiguous axis, line after line. A line is a row
of a row-major tile and a column of a column-major one, so a vector is always a run of indices. There are `outer`
lines of `inner` elements.

Padding, panels, the major and a pasted layout are all cases of one Strided layout.
 For 2 rows of 4, in panels of 2 padded by 1:

    shape ((2, 2), 2)        index    0 1 2 3 | 4 5 6  7
    stride ((1, 6), 3)       stored   0 1 6 7 | 3 4 9 10
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..data import LIMITS
from .basics import Ints, Number, ceil_div, log2
from .diagnostics import InputError

Nested = int | tuple["Nested", ...]
Modes = tuple[tuple[int, int], ...]  # sizes with their strides, fastest first


class DType(NamedTuple):
    name: str
    bits: int

    @property
    def scale(self) -> int:
        """How many more low bits a byte address has than an offset: 2 for float, and -1 for 4 bits."""
        return log2(self.bits) - 3

    def bytes(self, count: int) -> int:
        return ceil_div(count * self.bits, 8)

    def fitting(self, size: Number) -> Number:
        """How many whole elements that many bytes hold."""
        return size * 8 >> log2(self.bits)


def flat(nested: Nested) -> list[int]:
    return [nested] if isinstance(nested, int) else [leaf for part in nested for leaf in flat(part)]


class Strided(NamedTuple):
    """As in CuTe: a coordinate is split over the shape, first mode fastest, and each part takes its stride."""

    shape: Nested
    stride: Nested

    @classmethod
    def of(cls, modes: Modes) -> "Strided":
        return cls(*zip(*modes, strict=True)) if len(modes) > 1 else cls(*(modes or ((1, 0),))[0])

    @property
    def size(self) -> int:
        return math.prod(flat(self.shape))

    @property
    def modes(self) -> Modes:
        """As few as give the same offsets."""
        modes: list[tuple[int, int]] = []
        for size, stride in zip(flat(self.shape), flat(self.stride), strict=True):
            if modes and math.prod(modes[-1]) == stride:
                modes[-1] = (modes[-1][0] * size, modes[-1][1])
            elif size > 1:
                modes.append((size, stride))
        return tuple(modes)

    def __call__(self, coordinate: Number) -> Number:
        """The last mode takes what the others leave, so a coordinate may run past the shape."""
        *modes, (_, last) = zip(flat(self.shape), flat(self.stride), strict=True)
        offset = coordinate * 0
        for size, stride in modes:
            offset, coordinate = offset + coordinate % size * stride, coordinate // size
        return offset + coordinate * last

    def dense(self) -> Ints:
        """The offset of every coordinate."""
        offsets = np.zeros(1, np.int64)
        for size, stride in zip(flat(self.shape), flat(self.stride), strict=True):
            offsets = (np.arange(size)[:, None] * stride + offsets).reshape(-1)
        return offsets


@dataclass
class Tile:
    dtype: DType
    rows: int
    cols: int
    panel: int
    padding: int = 0
    major: str = "row"
    start: int = 0
    strides: tuple[Modes, Modes] | None = None  # along a line and across the lines, where no panel gives them

    def __post_init__(self) -> None:
        self.name = self.dtype.name + (f"[{self.rows}][{self.cols}]" if self.rows > 1 else f"[{self.cols}]")
        self.outer, self.inner = (self.rows, self.cols) if self.major == "row" else (self.cols, self.rows)
        self.count, self.pitch = self.rows * self.cols, self.panel + self.padding
        self.storage = self.count // self.panel * self.pitch
        panels = Strided((self.panel, self.inner // self.panel), (1, self.outer * self.pitch))
        self.along = Strided(self.inner, 1) if self.panel == self.inner else panels  # from a place in a line
        self.across = Strided(self.outer, self.pitch)  # from the number of a line
        self.box_width = 0 if self.padding else self.panel  # the width of the rows that lie end to end, if any do
        if self.strides:
            self.along, self.across = map(Strided.of, self.strides)
            self.storage = 1 + sum((size - 1) * stride for modes in self.strides for size, stride in modes)
            (run, unit), (_, pitch) = ((modes or ((1, 1),))[0] for modes in self.strides)
            self.box_width = run if (unit, pitch) == (1, run) else 0
        self.stored = Strided(*zip(self.along, self.across, strict=True))  # from an index

    def padded(self, padding: int) -> "Tile":
        return replace(self, padding=padding, strides=None if padding else self.strides)

    def panelled(self, panel: int) -> "Tile":
        return replace(self, panel=panel, padding=0, strides=None)

    def stored_at(self, indices: Ints) -> Ints:
        return self.stored(indices)

    def check(self) -> None:
        if self.inner % self.panel:
            raise InputError("panel", "panel", panel=self.panel, length=self.inner)
        if self.storage > LIMITS["elements"]:
            key = "shape" if self.count > LIMITS["elements"] else "padding"
            raise InputError("too-many-elements", key, count=self.storage, limit=LIMITS["elements"])
        if self.start % self.dtype.bytes(1):
            raise InputError("start", "start", start=self.start, size=self.dtype.bytes(1))

    def index(self, y: Number, x: Number) -> Number:
        return y * self.cols + x if self.major == "row" else x * self.rows + y

    def coordinates(self, index: Number) -> tuple[Number, Number]:
        line, along = index // self.inner, index % self.inner
        return (line, along) if self.major == "row" else (along, line)

    def element_name(self, index: int) -> str:
        return "({}, {})".format(*self.coordinates(int(index)))

    def address(self, offset: Number) -> Number:
        """Of the byte in which the element begins."""
        scale = self.dtype.scale
        return self.start + (offset << scale if scale >= 0 else offset >> -scale)

    def misalignment(self, offset: Number, vector: int) -> Number:
        """Zero where a vector that begins there begins on a multiple of its own width."""
        return (self.dtype.fitting(self.start) + offset) & (vector - 1)
