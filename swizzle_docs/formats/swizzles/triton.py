"""Triton's shared layouts: its three numbers as a swizzle, and any layout in the simplest class that has it."""

from typing import NamedTuple

import numpy as np

from ...model import Ints, Layout, Remap, Tile, Triple, Xor, log2
from ...model.basics import is_power_of_two
from ...model.layout import offsets_under
from ...model.xor import inverse
from ..formulas.parser import parse
from .cute import Cute, recover
from .spelling import Spelling, StatedSwizzle, gives
from .tma import MODES

BOX = 256  # the most elements along a side of a TMA box


class Triton(NamedTuple):
    """It lowers to a Remap, since odd phases and padding make it no linear XOR."""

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


class Shared(NamedTuple):
    gluon: str
    ir: str
    brief: str = ""

    def __str__(self) -> str:
        return self.brief or self.ir


def spell(layout: Layout, stated: StatedSwizzle | None) -> Spelling[Shared]:
    tile = layout.tile
    if tile.dtype.bits < 8:
        return Spelling(why_not="triton-packed")
    if not is_power_of_two(tile.count):
        return Spelling(why_not="triton-shape")
    # Triton's padding keeps the order, so each element's rank is its offset before that.
    packed = np.cumsum(layout.index_at >= 0)[layout.offsets] - 1
    powers = 1 << np.arange(log2(tile.count))
    if not np.array_equal(Xor(bases := tuple(packed[powers].tolist()))(np.arange(tile.count)), packed):
        return Spelling(why_not="triton-linear")
    places = [[*tile.coordinates(index)] for index in inverse(bases)]
    if (pairs := _pairs(np.flatnonzero(layout.index_at >= 0), powers)) is None:
        return Spelling(why_not="triton-padding")
    if pairs and not all(map(is_power_of_two, bases)):
        return Spelling(why_not="triton-mixed")
    if pairs:
        gaps = ", ".join(f"{interval}:+{padding}" for interval, padding in pairs)
        gluon = (
            f"interval_padding_pairs={pairs}, offset_bases={places}, cga_layout=[], shape={[tile.rows, tile.cols]}"
        )
        ir = f"#ttg.padded_shared<[{gaps}] {{offset = {places}, block = []}}>"
        return Spelling(Shared(f"PaddedSharedLayout({gluon})", ir))
    ir = f"#ttg.shared_linear<{{offset = {places}}}, alignment = 16>"
    return Spelling(
        _swizzled(layout, stated) or _nvmma(layout) or Shared(f"SharedLinearLayout(offset_bases={places})", ir)
    )


def _pairs(offsets: Ints, powers: Ints) -> list[list[int]] | None:
    """Each interval with the padding after it, from the offsets that are in use."""
    paddings = np.diff(offsets[powers] - offsets[powers - 1], prepend=1)
    pairs = [
        [interval, padding]
        for interval, padding in zip(powers.tolist(), paddings.tolist(), strict=True)
        if padding
    ]
    ranks = np.arange(len(offsets))
    wanted = ranks + sum(ranks // interval * padding for interval, padding in pairs)
    return pairs if np.array_equal(offsets, wanted) and all(is_power_of_two(pair[1]) for pair in pairs) else None


def _swizzled(layout: Layout, stated: StatedSwizzle | None) -> Shared | None:
    tile = layout.tile
    if tile.strides or tile.panel != tile.inner:
        return None
    if not (isinstance(rule := stated, Triton) and all(map(is_power_of_two, rule))):
        least = recover(layout) or Triple(0, 0, 0)
        rule = Triton(1 << least.base, max((1 << least.y_low) // tile.inner, 1), 1 << least.bits)
    if not np.array_equal(offsets_under(tile, rule.lower(tile), layout.stored), layout.offsets):
        return None
    order, brief = (
        [1, 0] if tile.major == "row" else [0, 1],
        "vec = {}, perPhase = {}, maxPhase = {}".format(*rule),
    )
    gluon = "SwizzledSharedLayout(vec={}, per_phase={}, max_phase={}, order={})".format(*rule, order)
    return Shared(gluon, f"#ttg.swizzled_shared<{{{brief}, order = {order}}}>", brief)


def _nvmma(layout: Layout) -> Shared | None:
    """Past one box, Triton orders the panels of a transposed tile in another way."""
    tile, bits, flipped = layout.tile, layout.tile.dtype.bits, layout.tile.major != "row"
    if tile.strides or tile.start % 1024 or tile.outer < 8 or bits > 64 or (flipped and tile.outer > BOX):
        return None
    for mode in MODES.values():
        if mode.triple.base == 4 and tile.panel == tile.dtype.fitting(mode.span) and gives(mode, layout):
            gluon = f"swizzle_byte_width={mode.span}, element_bitwidth={bits}, transposed={flipped}"
            ir = f"swizzlingByteWidth = {mode.span}, transposed = {str(flipped).lower()}, elementBitWidth = {bits}"
            return Shared(f"NVMMASharedLayout({gluon})", f"#ttg.nvmma_shared<{{{ir}}}>")
    return None
