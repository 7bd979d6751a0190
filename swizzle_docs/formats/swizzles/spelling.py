"""What every notation of a swizzle has in common."""

from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from ...model import InputError, Layout, Remap, Swizzle, Tile, Xor
from ...model.layout import offsets_under

_Value = TypeVar("_Value")


class StatedSwizzle(Protocol):
    """A swizzle in an author's notation."""

    def lower(self, tile: Tile) -> Swizzle:
        """Raises InputError where the notation's own preconditions fail."""


class Formula(NamedTuple):
    remap: Remap

    def lower(self, tile: Tile) -> Swizzle:
        return self.remap


class Bases(NamedTuple):
    bases: tuple[int, ...]

    def lower(self, tile: Tile) -> Swizzle:
        return Xor(self.bases)


@dataclass(frozen=True)
class Spelling(Generic[_Value]):
    """A layout in one notation, or the code of the reason why that has none."""

    value: _Value | None = None
    why_not: str = ""


def gives(stated: StatedSwizzle, layout: Layout) -> bool:
    """Every spelling is checked against the layout's own offsets before it is offered."""
    try:
        offsets = offsets_under(layout.tile, stated.lower(layout.tile), layout.stored)
    except InputError:
        return False
    return layout.storage == layout.tile.storage and np.array_equal(offsets, layout.offsets)
