"""CuTe's three numbers, on element offsets or on byte addresses."""

from dataclasses import dataclass

import numpy as np

from ...data import LIMITS
from ...model import InputError, Layout, Tile, Triple, Xor, log2
from ...model.basics import first
from ...model.tile import Nested, Strided
from ...model.xor import IDENTITY
from .spelling import Spelling, StatedSwizzle, gives


@dataclass(frozen=True)
class Cute:
    triple: Triple
    on_bytes: bool = False

    def lower(self, tile: Tile) -> Xor:
        triple, size = self.triple, tile.dtype.bytes(1)
        if abs(triple.shift) < triple.bits:
            shared = max(triple.y_low, triple.z_low)
            raise InputError("overlap", bits=triple.bits, shift=triple.shift, bit=shared, offset=1 << shared)
        if triple.reach > LIMITS["offset_bits"]:
            raise InputError("too-wide", reach=triple.reach, limit=LIMITS["offset_bits"])
        xor = triple.xor(self.on_bytes)
        if self.on_bytes and triple.bits and 1 << triple.base < size:
            begins = tile.address(tile.stored.dense())
            at = first((xor(begins) % size != 0) | (xor(begins + size - 1) - xor(begins) != size - 1))
            params = {"piece": 1 << triple.base, "size": size, "least": log2(size)}
            raise InputError("cuts-element", element=tile.element_name(at or 0), **params)
        return xor

    def on_elements(self, tile: Tile) -> Triple:
        return self.triple.rebased(-tile.dtype.scale) if self.on_bytes else self.triple

    def used_bits(self, layout: Layout) -> int:
        """The width of Y without the top bits that no element sets."""
        values = layout.tile.address(layout.stored) if self.on_bytes else layout.stored
        return (int(np.bitwise_or.reduce(values)) >> self.triple.y_low & self.triple.mask).bit_length()


def recover(layout: Layout) -> Triple | None:
    """The triple with the fewest bits that gives these offsets."""
    changes = layout.offsets ^ layout.stored
    if (at := first(changes != 0)) is None:
        return IDENTITY if layout.storage == layout.tile.storage else None
    z_mask = int(np.bitwise_or.reduce(changes))
    z_low = log2(z_mask & -z_mask)
    for y_low in range(layout.storage.bit_length()):
        triple = Triple(z_mask.bit_length() - z_low, min(y_low, z_low), y_low - z_low)
        if triple.xor()(int(layout.stored[at])) == layout.offsets[at] and gives(Cute(triple), layout):
            return triple
    return None


def axes(tile: Tile) -> Strided:
    """The tile before any swizzle, from (row, column)."""
    rows, cols = (tile.across, tile.along) if tile.major == "row" else (tile.along, tile.across)
    return Strided((rows.shape, cols.shape), (rows.stride, cols.stride))


def printed(nested: Nested) -> str:
    return str(nested) if isinstance(nested, int) else f"({','.join(map(printed, nested))})"


def printed_layout(tile: Tile) -> str:
    return ":".join(map(printed, axes(tile)))


def why_no_triple(stated: StatedSwizzle | None) -> str:
    return "start" if isinstance(stated, Cute) else "not-xor"


def spell_elements(layout: Layout, stated: StatedSwizzle | None, claimed: Triple | None) -> Spelling[Triple]:
    """`claimed` is the author's own triple, which is kept even where fewer bits would do."""
    triple = claimed if claimed and gives(Cute(claimed), layout) else recover(layout)
    return Spelling(triple) if triple else Spelling(why_not=why_no_triple(stated))


def spell_bytes(layout: Layout, stated: StatedSwizzle | None, elements: Spelling[Triple]) -> Spelling[Triple]:
    if isinstance(stated, Cute) and stated.on_bytes:
        return Spelling(stated.triple)
    if not elements.value:
        return elements
    scale = layout.tile.dtype.scale
    triple = elements.value.rebased(scale) if elements.value.bits else IDENTITY
    if triple.reach > LIMITS["offset_bits"]:
        return Spelling(why_not="too-wide")
    if gives(Cute(triple, on_bytes=True), layout):
        return Spelling(triple)
    return Spelling(why_not="half-bytes" if elements.value.base + scale < 0 else "start")
