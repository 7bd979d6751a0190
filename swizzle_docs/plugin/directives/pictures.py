"""Directives for still figures."""

from collections.abc import Callable, Sequence

from ...figures import FIGURES, banks, tiles
from ...figures.scene import Figure
from ...model import under_key
from .. import html
from .request import CaptionLink, Request

_FIGURES_WITHOUT_LINK = ("bits", "chart", "heatmap")


def still_figure(request: Request) -> str:
    """The figure that `figure:NAME` names."""
    name = request.name.removeprefix("figure:")
    options = request.figure_options
    with under_key(request.name):
        figure = FIGURES[name](options)
        links = [] if name in _FIGURES_WITHOUT_LINK else request.playground_links(request.analysis)
    return _figure_html(figure, links)


def _figure_html(figure: Figure, links: Sequence[CaptionLink] = ()) -> str:
    return html.part("figures.figure", figure, links)


def _window(request: Request) -> str:
    """A corner of the tile. If the tile is an example's own, it links to a picture of the whole."""
    translate = request.translate
    links = request.playground_links(request.analysis)
    if request.entry and not request.overrides:
        is_labelled = tiles.TileMemory(request.analysis, translate).can_label
        href = html.link(request.entry.asset(f"tile.{translate.language}.svg"))
        links.insert(0, CaptionLink(href, translate("page.full" if is_labelled else "page.whole")))
    return _figure_html(tiles.window_figure(request.figure_options), links)


def _tile(request: Request) -> str:
    """An overview and a corner, since the whole labelled tile is too large for a page."""
    overview = tiles.overview_figure(request.figure_options, outline=True)
    return _figure_html(overview) + _window(request)


PICTURES: dict[str, Callable[[Request], str]] = {
    **{f"figure:{name}": still_figure for name in FIGURES if name != "access"},  # that one is in live.py
    "figure:tile": _tile,
    "figure:window": _window,
    "figure:banks": lambda request: _figure_html(banks.banks_figure(request.gpu, request.translate)),
    "figure:bytes": lambda request: _figure_html(banks.bytes_figure(request.gpu, request.translate)),
}
