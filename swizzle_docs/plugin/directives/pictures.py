"""Directives for still figures."""

from collections.abc import Callable, Sequence

from ...analysis.tile import TileAnalysis
from ...data.words import Translator
from ...figures import FIGURES, banks, tiles
from ...figures.scene import Figure
from ...model import under_key
from .. import html
from .request import Request

Links = Sequence[tuple[str, str]]


def _figure(figure: Figure, links: Links = ()) -> str:
    return html.part("figures.figure", figure, links)


def opening(analysis: TileAnalysis, translate: Translator) -> Links:
    return [(html.playground_link(analysis), translate("page.open"))]


def still(request: Request) -> str:
    name, ask = request.thing.removeprefix("figure:"), request.ask
    with under_key(request.thing):
        return _figure(
            FIGURES[name](ask),
            () if name in ("bits", "chart", "heatmap") else opening(request.analysis, request.translate),
        )


def _window(request: Request) -> str:
    links = list(opening(request.analysis, request.translate))
    if request.entry and not request.changes:
        labelled = tiles.Memory(request.analysis, request.translate).can_label
        whole = request.entry.asset(f"tile.{request.translate.language}.svg")
        links.insert(0, (html.link(whole), request.translate("page.full" if labelled else "page.whole")))
    return _figure(tiles.window_figure(request.ask), links)


PICTURES: dict[str, Callable[[Request], str]] = {
    **{f"figure:{name}": still for name in FIGURES if name != "access"},
    # The whole labelled tile is too large for a page, which shows a corner and links to the rest.
    "figure:tile": lambda r: _figure(tiles.overview_figure(r.ask, outline=True)) + _window(r),
    "figure:window": _window,
    "figure:banks": lambda r: _figure(banks.banks_figure(r.gpu, r.translate)),
    "figure:bytes": lambda r: _figure(banks.bytes_figure(r.gpu, r.translate)),
}
