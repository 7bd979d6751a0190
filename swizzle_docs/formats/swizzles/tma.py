"""The TMA modes: fixed triples on byte addresses, each made for one width of row, which is its span."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from ...data import FORMAT
from ...model import Hardware, InputError, Layout, Tile, Triple, Xor, log2
from .cute import CuteSwizzle
from .spelling import Spelling, StatedSwizzle, WhyNot, reproduces

MAX_BOX_SIDE = 256  # in elements
CHUNK_BYTES = 16  # a box's rows are whole chunks, and Hopper's modes move a chunk as a unit
_ALIGNMENT = FORMAT["tma"]["alignment"]


class TmaObstacle(StrEnum):
    """Each has a sentence `note.tma-VALUE` in the catalogues."""

    GPU = "gpu"
    PADDING = "padding"
    PANEL = "panel"


@dataclass(frozen=True, kw_only=True)
class TmaMode(CuteSwizzle):
    name: str
    span: int  # in bytes

    @property
    def is_hopper_mode(self) -> bool:
        """Blackwell's further modes move larger units."""
        return 1 << self.triple.base == CHUNK_BYTES

    def lower(self, tile: Tile) -> Xor:
        if tile.pitch < tile.dtype.elements_in(self.span):
            row_bytes = tile.address(tile.pitch) - tile.start
            raise InputError("tma-narrow", mode=self.name, span=self.span, width=row_bytes)
        if tile.start % _ALIGNMENT:
            raise InputError("tma-start", start=tile.start, alignment=_ALIGNMENT)
        return super().lower(tile)

    def obstacle(self, tile: Tile, gpu: Hardware) -> TmaObstacle | None:
        """Why TMA could not write this tile, though the same XOR written by hand could."""
        if gpu.isa != "nvidia":
            return TmaObstacle.GPU
        if tile.padding:
            return TmaObstacle.PADDING
        if tile.box_width != tile.dtype.elements_in(self.span):
            return TmaObstacle.PANEL
        return None


MODES = {
    name: TmaMode(Triple(*row["triple"]), on_bytes=True, name=name, span=row["span"])
    for name, row in FORMAT["tma"]["modes"].items()
}


def triple_for_span(span: int) -> Triple:
    """Hopper's swizzle of rows of that many bytes: the 128-byte line's number is XORed into the chunk's."""
    return Triple(log2(span // CHUNK_BYTES), log2(CHUNK_BYTES), 3)


def is_mode_triple(triple: Triple) -> bool:
    """Whether these are some mode's numbers, which the hardware applies to bytes."""
    return any(triple == mode.triple for mode in MODES.values())


def _fitting_modes(tile: Tile, gpu: Hardware) -> list[TmaMode]:
    return [mode for mode in MODES.values() if not mode.obstacle(tile, gpu)]


def fitting_triples(tile: Tile, gpu: Hardware) -> list[Triple]:
    """Lists the modes that fit the stored tile and start their pattern with it, as triples on elements."""
    in_phase = [mode for mode in _fitting_modes(tile, gpu) if tile.start % (1 << mode.triple.span_bits) == 0]
    return [mode.on_elements(tile) for mode in in_phase]


def boxes(tile: Tile, gpu: Hardware) -> Iterator[tuple[Tile, str | None]]:
    """Yields each way in which TMA can write the tile, with its mode, simplest first."""
    if gpu.isa != "nvidia" or gpu.is_toy or tile.start % _ALIGNMENT:
        return
    modes = sorted(MODES.values(), key=lambda mode: (mode.triple.base, -mode.span))
    as_it_is = [(panel, None) for panel in (tile.panel, tile.inner) if _is_box_width(panel, tile)]
    hopper = [(tile.dtype.elements_in(mode.span), mode.name) for mode in modes if mode.is_hopper_mode]
    narrower = [(panel, None) for panel in range(MAX_BOX_SIDE, 0, -1) if _is_box_width(panel, tile)]
    blackwell = [(tile.dtype.elements_in(mode.span), mode.name) for mode in modes if not mode.is_hopper_mode]
    for panel, mode in dict.fromkeys([*as_it_is, *hopper, *narrower, *blackwell]):
        # Each panel is a box of its own, and so must begin where TMA can.
        panels_are_aligned = panel == tile.inner or tile.dtype.bytes(panel * tile.outer) % _ALIGNMENT == 0
        if tile.inner % panel == 0 and panels_are_aligned:
            yield tile.panelled(panel), mode


def _is_box_width(elements: int, tile: Tile) -> bool:
    return 0 < elements <= MAX_BOX_SIDE and elements % tile.dtype.elements_in(CHUNK_BYTES) == 0


def spell(layout: Layout, stated: StatedSwizzle | None, gpu: Hardware) -> Spelling[str]:
    """Spells a layout as a constant of CUDA's driver API. Of several modes that do, the author's comes first."""
    tile = layout.tile
    if gpu.isa != "nvidia":
        return Spelling(why_not=WhyNot.TMA_GPU)
    if layout.has_gaps:
        return Spelling(why_not=WhyNot.PADDING)
    if tile.start % _ALIGNMENT:
        return Spelling(why_not=WhyNot.TMA_START)
    modes = _fitting_modes(tile, gpu)
    if stated not in modes and not layout.moved_count:
        if not _is_box_width(tile.box_width, tile):
            return Spelling(why_not=WhyNot.TMA_BOX)
        return Spelling("CU_TENSOR_MAP_SWIZZLE_NONE")
    for mode in sorted(modes, key=lambda mode: mode != stated):
        if reproduces(mode, layout):
            suffix = mode.name.removeprefix("tma-").upper().replace("-", "_")
            return Spelling(f"CU_TENSOR_MAP_SWIZZLE_{suffix}")
    return Spelling(why_not=WhyNot.TMA_PATTERN if modes else WhyNot.TMA_SPAN)
