"""Figures: each is laid out once as a Scene, then written as SVG or handed to matplotlib."""

from collections.abc import Callable

from . import accesses, bits, charts, phases, svg, tiles
from .scene import Ask, Figure

FIGURES: dict[str, Callable[[Ask], Figure]] = {
    "tile": tiles.tile_figure,
    "overview": tiles.overview_figure,
    "window": tiles.window_figure,
    "bank-map": tiles.bank_map_figure,
    "access": accesses.access_figure,
    "lanes": accesses.lanes_figure,
    "phases": phases.phases_figure,
    "bits": bits.bits_figure,
    "chart": charts.cost_figure,
    "heatmap": charts.heat_figure,
}
KINDS = ("svg", "png", "pdf")


def render(name: str, ask: Ask, kind: str, title: str) -> bytes:
    """A figure as a file that stands alone. Raises Problem where the example has no such figure."""
    figure = FIGURES[name](ask)
    sheet = figure.sheet(f"{title} · {ask.say.translated(ask.analysis.gpu.label)}")
    if kind == "svg":
        return svg.standalone(sheet, figure.panels[-1].alt).encode()
    from .raster import draw

    return draw(sheet, kind)
