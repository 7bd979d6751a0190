"""The search for a cure: the best CuTe triple, and the least padding."""

from collections.abc import Sequence
from typing import NamedTuple

from ..access import Instructions
from ..cost import cost_if_legal
from ..layout import place
from ..tile import Tile
from ..xor import Triple
from .padding import least_padding


class Suggestion(NamedTuple):
    triple: Triple | None
    total: int | None  # None where no unpadded layout keeps the vectors whole
    obstacle: int | None  # the access that wastes most under the best triple
    padding: int | None
    padding_bytes: int | None

    @property
    def conflict_free(self) -> bool:
        return self.obstacle is None


def suggest(bare: Tile, accesses: Sequence[Instructions], best: Triple | None) -> Suggestion:
    """What the best triple achieves on the unpadded tile, and what padding alone would."""
    layout = place(bare, best and best.xor())
    costs = [cost_if_legal(layout, instructions) for instructions in accesses]
    waste = [each.conflicts if each else float("inf") for each in costs]
    padding = least_padding(bare, accesses)
    return Suggestion(
        triple=best,
        total=sum(each.total for each in costs if each) if all(costs) else None,
        obstacle=waste.index(max(waste)) if any(waste) else None,
        padding=padding,
        padding_bytes=padding and bare.dtype.bytes(bare.padded(padding).storage) - layout.bytes,
    )
