"""The TMA modes: fixed triples on byte addresses, each made for one width of row."""

from dataclasses import dataclass

from ..data import FORMAT
from ..engine import Hardware, Layout, Problem, Tile, Triple, Xor
from .cute import Cute
from .spelling import Spelling, Stated, gives

_ALIGNMENT = FORMAT["tma"]["alignment"]


@dataclass(frozen=True, kw_only=True)
class Tma(Cute):
    mode: str
    span: int

    def lower(self, tile: Tile) -> Xor:
        if tile.pitch < tile.dtype.fitting(self.span):
            raise Problem(
                "tma-narrow", mode=self.mode, span=self.span, width=tile.address(tile.pitch) - tile.start
            )
        if tile.start % _ALIGNMENT:
            raise Problem("tma-start", start=tile.start, alignment=_ALIGNMENT)
        return super().lower(tile)

    def obstacle(self, tile: Tile, gpu: Hardware) -> str | None:
        """Why TMA could not write this tile, though the same XOR written by hand could."""
        if gpu.isa != "nvidia":
            return "gpu"
        return "padding" if tile.padding else "panel" if tile.panel != tile.dtype.fitting(self.span) else None


MODES = {
    mode: Tma(Triple(*row["triple"]), on_bytes=True, mode=mode, span=row["span"])
    for mode, row in FORMAT["tma"]["modes"].items()
}


def spell(layout: Layout, stated: Stated | None, gpu: Hardware) -> Spelling[str]:
    """As the constant of CUDA's driver API."""
    tile = layout.tile
    if gpu.isa != "nvidia":
        return Spelling(why_not="tma-gpu")
    if layout.has_gaps:
        return Spelling(why_not="padding")
    if tile.start % _ALIGNMENT:
        return Spelling(why_not="tma-start")
    fits = [mode for mode in MODES.values() if not mode.obstacle(tile, gpu)]
    if stated not in fits and not layout.moved:
        # A box is at most 256 elements a side, and its rows are whole 16-byte pieces.
        boxed = tile.panel % tile.dtype.fitting(16) == 0 and tile.panel <= 256
        return Spelling("CU_TENSOR_MAP_SWIZZLE_NONE") if boxed else Spelling(why_not="tma-box")
    for mode in sorted(fits, key=lambda mode: mode != stated):
        if gives(mode, layout):
            return Spelling("CU_TENSOR_MAP_SWIZZLE" + mode.mode.removeprefix("tma").upper().replace("-", "_"))
    return Spelling(why_not="tma-pattern" if fits else "tma-span")
