"""Where an example may mean something other than the manual takes it to.

Each function here looks for one sign of that. It returns the meanings that the file may have, the manual's first,
or none. Every meaning brings the keys that would state it, and with those in the file the function must find
nothing more. analysis/readings.py counts each meaning, so no function here decides which is right.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from . import addresses, instructions, layouts
from .meaning import Meaning

if TYPE_CHECKING:
    from ..tile import TileAnalysis

__all__ = ["Meaning", "first_ambiguity"]

# From the tile to its layout and then its accesses, since each takes its meaning from those before it.
_FINDERS: list[Callable[[TileAnalysis], list[Meaning]]] = [
    layouts.which_pasted_layout,
    layouts.which_stage,
    layouts.vector_or_four_bits,
    layouts.which_major,
    layouts.order_of_triple,
    layouts.unit_of_triple,
    layouts.unit_of_formula,
    layouts.atom_or_whole_rows,
    addresses.logical_or_physical,
    addresses.index_with_or_without_swizzle,
    instructions.axes_of_operand_b,
    instructions.width_of_copy,
    instructions.apart_or_merged,
]


def first_ambiguity(analysis: TileAnalysis) -> list[Meaning]:
    """The meanings of the first thing that the example leaves open. Empty if it leaves nothing open."""
    return next(filter(None, (find(analysis) for find in _FINDERS)), [])
