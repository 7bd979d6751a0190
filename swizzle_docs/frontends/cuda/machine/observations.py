"""What a run learns of how a shared array is used, beyond the addresses. Patches rest on it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..source.syntax import Node
from .types import Type


class Stride(NamedTuple):
    text: str  # as it is written
    value: int


@dataclass
class Observations:
    # For each subscript or addition that moves a pointer into it, the types that one step of it passes.
    steps: dict[Node, set[Type]] = field(default_factory=dict)
    # The types as which casts make it appear.
    cast_types: set[Type] = field(default_factory=set)
    # Where a pointer is made from an element, or from a part of one.
    addresses_taken: set[Node] = field(default_factory=set)
    # `p - s`, or a mask on an address, would see a new layout.
    address_used_as_value: bool = False
    # The first subscript or addition that may move a pointer out of its row.
    leaves_row_at: Node | None = None
    highest_column: int = 0
    # The first subscript that may run past the end of an array inside an element, and so into the next element.
    leaves_member_at: Node | None = None
    # For an array that is sized at launch, the end of the farthest access that is sure to happen.
    certain_extent: int = 0
    # For each subscript or addition, the constants by which the terms of its index are multiplied.
    strides: dict[Node, list[Stride]] = field(default_factory=dict)
