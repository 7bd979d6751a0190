"""The TMA modes: fixed triples on byte addresses, each made for one width of row."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...data import FORMAT
from ...model import Hardware, InputError, Layout, Tile, Triple, Xor
from .cute import Cute
from .spelling import Spelling, StatedSwizzle, gives

_ALIGNMENT = FORMAT["tma"]["alignment"]


@dataclass(frozen=True, kw_only=True)
class Tma(Cute):
    mode: str
    span: int

    def lower(self, tile: Tile) -> Xor:
        if tile.pitch < tile.dtype.fitting(self.span):
            raise InputError(
                "tma-narrow", mode=self.mode, span=self.span, width=tile.address(tile.pitch) - tile.start
            )
        if tile.start % _ALIGNMENT:
            raise InputError("tma-start", start=tile.start, alignment=_ALIGNMENT)
        return super().lower(tile)

    def obstacle(self, tile: Tile, gpu: Hardware) -> str | None:
        """Why TMA could not write this tile, though the same XOR written by hand could."""
        if gpu.isa != "nvidia":
            return "gpu"
        return "padding" if tile.padding else "panel" if tile.box_width != tile.dtype.fitting(self.span) else None


MODES = {
    mode: Tma(Triple(*row["triple"]), on_bytes=True, mode=mode, span=row["span"])
    for mode, row in FORMAT["tma"]["modes"].items()
}


def is_hardware(triple: Triple) -> bool:
    """Whether these are some mode's numbers, which the hardware applies to bytes."""
    return any(triple == mode.triple for mode in MODES.values())


def triples(tile: Tile, gpu: Hardware) -> list[Triple]:
    """The modes that fit the tile as it is stored, as triples on elements."""
    fits = (mode for mode in MODES.values() if not mode.obstacle(tile, gpu))
    return [mode.on_elements(tile) for mode in fits if tile.start % (1 << mode.triple.reach) == 0]


def boxes(tile: Tile, gpu: Hardware) -> Iterator[tuple[Tile, str | None]]:
    """Each way in which TMA can write the tile: as it is, in a mode, in narrower boxes, or in a Blackwell mode."""
    if gpu.isa != "nvidia" or gpu.is_toy or tile.start % _ALIGNMENT:
        return
    modes = sorted(MODES.values(), key=lambda mode: (mode.triple.base, -mode.span))
    swizzled = [(tile.dtype.fitting(mode.span), mode.mode) for mode in modes]
    narrower = [(panel, None) for panel in range(256, 0, -1) if _is_box(panel, tile)]
    own = [(panel, None) for panel in (tile.panel, tile.inner) if _is_box(panel, tile)]
    for panel, mode in dict.fromkeys([*own, *swizzled[:3], *narrower, *swizzled[3:]]):
        # Each panel is a box of its own, and so must begin where TMA can.
        if tile.inner % panel == 0 and (
            panel == tile.inner or tile.dtype.bytes(panel * tile.outer) % _ALIGNMENT == 0
        ):
            yield tile.panelled(panel), mode


def _is_box(panel: int, tile: Tile) -> bool:
    """A box is at most 256 elements a side, and its rows are whole 16-byte pieces."""
    return 0 < panel <= 256 and panel % tile.dtype.fitting(16) == 0


def spell(layout: Layout, stated: StatedSwizzle | None, gpu: Hardware) -> Spelling[str]:
    """As the constant of CUDA's driver API."""
    tile = layout.tile
    if gpu.isa != "nvidia":
        return Spelling(why_not="tma-gpu")
    if layout.has_gaps:
        return Spelling(why_not="padding")
    if tile.start % _ALIGNMENT:
        return Spelling(why_not="tma-start")
    fits = [mode for mode in MODES.values() if not mode.obstacle(tile, gpu)]
    if stated not in fits and not layout.moved_count:
        boxed = _is_box(tile.box_width, tile)
        return Spelling("CU_TENSOR_MAP_SWIZZLE_NONE") if boxed else Spelling(why_not="tma-box")
    for mode in sorted(fits, key=lambda mode: mode != stated):
        if gives(mode, layout):
            return Spelling("CU_TENSOR_MAP_SWIZZLE" + mode.mode.removeprefix("tma").upper().replace("-", "_"))
    return Spelling(why_not="tma-pattern" if fits else "tma-span")
