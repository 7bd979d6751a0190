"""Figures: each is laid out once as a Scene, then written as SVG or handed to matplotlib."""

from collections.abc import Callable

from . import bank_rows, bits, cells, charts, moves, phases, queue, svg, tiles, wires
from .scene import Figure, FigureOptions

FIGURES: dict[str, Callable[[FigureOptions], Figure]] = {
    "tile": tiles.tile_figure,
    "overview": tiles.overview_figure,
    "window": tiles.window_figure,
    "bank-map": tiles.bank_map_figure,
    "access": queue.access_figure,
    "lanes": wires.lanes_figure,
    "asks": cells.lane_elements_figure,
    "lines": bank_rows.bank_rows_figure,
    "moves": moves.moves_figure,
    "phases": phases.phases_figure,
    "bits": bits.bits_figure,
    "chart": charts.cost_figure,
    "heatmap": charts.heat_figure,
}
FILE_FORMATS = ("svg", "png", "pdf")


def render(name: str, options: FigureOptions, file_format: str, title: str) -> bytes:
    """Draw a figure as a file that stands alone. Raises InputError where the example has no such figure."""
    figure = FIGURES[name](options)
    gpu_name = options.translate.select(options.analysis.gpu.label)
    sheet = figure.sheet(f"{title} · {gpu_name}")
    if file_format == "svg":
        return svg.standalone(sheet, figure.panels[-1].alt).encode()
    from .raster import draw  # matplotlib is slow to import

    return draw(sheet, file_format)
