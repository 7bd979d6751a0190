"""What every notation of a swizzle has in common."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from ...model import InputError, Layout, Remap, Swizzle, Tile, Xor
from ...model.layout import offsets_under

_Value = TypeVar("_Value")


class StatedSwizzle(Protocol):
    """A swizzle in an author's notation."""

    def lower(self, tile: Tile) -> Swizzle:
        """Turns it into the model's swizzle. Raises InputError where the notation's own preconditions fail."""


class Formula(NamedTuple):
    """A formula for the physical column or offset."""

    remap: Remap

    def lower(self, tile: Tile) -> Swizzle:
        return self.remap


class Bases(NamedTuple):
    """A linear layout: the physical offsets of stored offsets 1, 2, 4 and so on."""

    bases: tuple[int, ...]

    def lower(self, tile: Tile) -> Swizzle:
        return Xor(self.bases)


class WhyNot(StrEnum):
    """Why a notation cannot express a layout. Each has a sentence `reason.VALUE` in the catalogues."""

    START = "start"
    NOT_XOR = "not-xor"
    TOO_WIDE = "too-wide"
    HALF_BYTES = "half-bytes"
    PADDING = "padding"
    TMA_GPU = "tma-gpu"
    TMA_START = "tma-start"
    TMA_BOX = "tma-box"
    TMA_PATTERN = "tma-pattern"
    TMA_SPAN = "tma-span"
    TRITON_PACKED = "triton-packed"
    TRITON_SHAPE = "triton-shape"
    TRITON_LINEAR = "triton-linear"
    TRITON_PADDING = "triton-padding"
    TRITON_MIXED = "triton-mixed"


@dataclass(frozen=True)
class Spelling(Generic[_Value]):
    """A layout in one notation, or the reason why that has none."""

    value: _Value | None = None
    why_not: WhyNot | Literal[""] = ""


def reproduces(swizzle: StatedSwizzle, layout: Layout) -> bool:
    """Whether it gives the layout's own offsets. Every spelling is checked so before it is offered."""
    try:
        offsets = offsets_under(layout.tile, swizzle.lower(layout.tile), layout.stored)
    except InputError:
        return False
    return layout.storage == layout.tile.storage and np.array_equal(offsets, layout.offsets)
