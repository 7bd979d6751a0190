"""CuTe's Swizzle<bits, base, shift>, on element offsets or on byte addresses, and its printed layouts."""

from dataclasses import dataclass

import numpy as np

from ...data import LIMITS
from ...model import InputError, Layout, Tile, Triple, Xor, log2
from ...model.basics import first_true
from ...model.tile import Nested, Strided
from ...model.xor import IDENTITY
from .spelling import Spelling, StatedSwizzle, WhyNot, reproduces


@dataclass(frozen=True)
class CuteSwizzle:
    triple: Triple
    on_bytes: bool = False

    def lower(self, tile: Tile) -> Xor:
        triple = self.triple
        fields_overlap = abs(triple.shift) < triple.bits
        if fields_overlap:
            bit = max(triple.y_low, triple.z_low)
            raise InputError("overlap", bits=triple.bits, shift=triple.shift, bit=bit, offset=1 << bit)
        if triple.span_bits > LIMITS["offset_bits"]:
            raise InputError("too-wide", reach=triple.span_bits, limit=LIMITS["offset_bits"])
        xor = triple.xor(self.on_bytes)
        moved_bytes = 1 << triple.base
        element_bytes = tile.dtype.bytes(1)
        if self.on_bytes and triple.bits and moved_bytes < element_bytes:
            element = tile.element_name(_first_cut_element(tile, xor))
            raise InputError(
                "cuts-element", element=element, piece=moved_bytes, size=element_bytes, least=log2(element_bytes)
            )
        return xor

    def on_elements(self, tile: Tile) -> Triple:
        """The triple that does the same to element offsets."""
        return self.triple.rebased(-tile.dtype.log2_bytes) if self.on_bytes else self.triple

    def used_bits(self, layout: Layout) -> int:
        """The width of the field Y, without the top bits that no element sets."""
        inputs = layout.tile.address(layout.stored) if self.on_bytes else layout.stored
        ever_set = int(np.bitwise_or.reduce(inputs))
        return ((ever_set >> self.triple.y_low) & self.triple.mask).bit_length()


def _first_cut_element(tile: Tile, xor: Xor) -> int:
    """The index of the first element whose bytes this XOR misaligns or separates, or else 0."""
    size = tile.dtype.bytes(1)
    addresses = tile.address(tile.stored.dense())
    first_bytes = xor(addresses)
    last_bytes = xor(addresses + size - 1)
    return first_true((first_bytes % size != 0) | (last_bytes - first_bytes != size - 1)) or 0


def recover_triple(layout: Layout) -> Triple | None:
    """Finds the triple with the fewest bits that gives these offsets.

    The field Z is the span of the bits that ever change. Each place for the field Y is then tried.
    """
    changes = layout.offsets ^ layout.stored
    moved = first_true(changes != 0)
    if moved is None:
        return IDENTITY if layout.storage == layout.tile.storage else None
    changed_bits = int(np.bitwise_or.reduce(changes))
    z_low = log2(changed_bits & -changed_bits)  # the lowest set bit
    bits = changed_bits.bit_length() - z_low
    for y_low in range(layout.storage.bit_length()):
        triple = Triple(bits, min(y_low, z_low), y_low - z_low)
        suits_one_element = triple.xor()(int(layout.stored[moved])) == layout.offsets[moved]  # a cheap filter
        if suits_one_element and reproduces(CuteSwizzle(triple), layout):
            return triple
    return None


def tile_layout(tile: Tile) -> Strided:
    """The tile before any swizzle, as a layout of (row, column)."""
    rows, cols = (tile.across, tile.along) if tile.is_row_major else (tile.along, tile.across)
    return Strided((rows.shape, cols.shape), (rows.stride, cols.stride))


def as_formula(triple: Triple, offset: str) -> str:
    """Writes the triple as a formula of `offset`, which is a name or stands in brackets."""
    return f"{offset} ^ (({offset} >> {triple.y_low} & {triple.mask}) << {triple.z_low})"


def printed(nested: Nested) -> str:
    """Writes a shape or a stride as CuTe prints it."""
    return str(nested) if isinstance(nested, int) else f"({','.join(map(printed, nested))})"


def printed_layout(tile: Tile) -> str:
    layout = tile_layout(tile)
    return f"{printed(layout.shape)}:{printed(layout.stride)}"


def spell_elements(layout: Layout, stated: StatedSwizzle | None, claimed: Triple | None) -> Spelling[Triple]:
    """Spells a layout as a triple on elements. The author's `claimed` one is kept even where fewer bits do."""
    if claimed and reproduces(CuteSwizzle(claimed), layout):
        return Spelling(claimed)
    if triple := recover_triple(layout):
        return Spelling(triple)
    return Spelling(why_not=WhyNot.START if isinstance(stated, CuteSwizzle) else WhyNot.NOT_XOR)


def spell_bytes(layout: Layout, stated: StatedSwizzle | None, elements: Spelling[Triple]) -> Spelling[Triple]:
    """Spells a layout as a triple on byte addresses, from its spelling on elements."""
    if isinstance(stated, CuteSwizzle) and stated.on_bytes:
        return Spelling(stated.triple)
    if not elements.value:
        return elements
    scale = layout.tile.dtype.log2_bytes
    triple = elements.value.rebased(scale) if elements.value.bits else IDENTITY
    if triple.span_bits > LIMITS["offset_bits"]:
        return Spelling(why_not=WhyNot.TOO_WIDE)
    if reproduces(CuteSwizzle(triple, on_bytes=True), layout):
        return Spelling(triple)
    moves_half_bytes = elements.value.base + scale < 0
    return Spelling(why_not=WhyNot.HALF_BYTES if moves_half_bytes else WhyNot.START)
