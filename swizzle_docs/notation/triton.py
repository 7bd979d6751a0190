"""Triton's swizzled shared layout. It lowers to a Remap, since odd phases and padding make it no linear XOR."""

from typing import NamedTuple

from ..engine import Layout, Remap, Tile, Triple, log2
from ..engine.basics import is_power_of_two
from .cute import Cute, recover, why_no_triple
from .formula import parse
from .spelling import Spelling, Stated, gives


class Triton(NamedTuple):
    vec: int
    per_phase: int
    max_phase: int

    def lower(self, tile: Tile) -> Remap:
        line, along = "yx" if tile.major == "row" else "xy"
        phase = f"{line} / {self.per_phase} % {self.max_phase}"
        moved = f"{along} ^ {self.vec % tile.inner} * ({phase}) % {tile.inner}"  # cannot overflow
        return Remap(along, parse(moved, {"y": "y", "x": "x"}))

    def as_triple(self, layout: Layout) -> Triple | None:
        """The triple with these very numbers where there is one, or else the least."""
        if self.vec * self.max_phase <= layout.tile.inner:
            shift = log2(layout.tile.inner * self.per_phase // self.vec)
            if gives(Cute(triple := Triple(log2(self.max_phase), log2(self.vec), shift)), layout):
                return triple
        return recover(layout)

    def __str__(self) -> str:
        return f"vec = {self.vec}, perPhase = {self.per_phase}, maxPhase = {self.max_phase}"


def spell(layout: Layout, stated: Stated | None) -> Spelling[Triton]:
    tile = layout.tile
    if tile.dtype.bits < 8:
        return Spelling(why_not="triton-packed")
    if layout.has_gaps:
        return Spelling(why_not="padding")
    if tile.panel != tile.inner:
        return Spelling(why_not="panels")
    if isinstance(stated, Triton):
        return Spelling(stated)
    if not is_power_of_two(tile.count):
        return Spelling(why_not="triton-shape")
    if (least := recover(layout)) is None:
        return Spelling(why_not=why_no_triple(stated))
    triton = Triton(1 << least.base, max((1 << least.y_low) // tile.inner, 1), 1 << least.bits)
    return Spelling(triton) if gives(triton, layout) else Spelling(why_not="triton-pattern")
