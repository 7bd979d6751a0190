"""Directives for still figures."""

from collections.abc import Sequence
from dataclasses import replace

from ...figures import FIGURES, banks, tiles
from ...figures.scene import Figure, FigureOptions, Side
from ...model import under_key
from .. import html
from .directive import OF_ACCESS, OF_LAYOUT, OF_TILE, Directive, Subject
from .request import CaptionLink, Request
from .variation import OVERRIDE_KEYS

_FIGURES_WITHOUT_LINK = ("bits", "chart", "heatmap")


def still_figure(request: Request, options: FigureOptions) -> str:
    """The figure that `figure:NAME` names."""
    name = request.name.removeprefix("figure:")
    with under_key(request.name):
        figure = FIGURES[name](options)
        links = [] if name in _FIGURES_WITHOUT_LINK else request.playground_links(options.analysis)
    return _figure_html(figure, links)


def _figure(request: Request) -> str:
    return still_figure(request, request.figure_options)


def _lanes(request: Request) -> str:
    """With no access named, it draws them all."""
    return still_figure(request, request.figure_options._replace(access=request.named_access))


def _memory_options(request: Request) -> FigureOptions:
    """A picture of the tile has the plain layout beside the example's, which `side=after` leaves out."""
    options = request.figure_options
    if request.side is Side.AFTER:
        return options._replace(analysis=replace(options.analysis, plain_layout=options.analysis.layout))
    return options


def _figure_html(figure: Figure, links: Sequence[CaptionLink] = ()) -> str:
    return html.part("figures.figure", figure, links)


def _window(request: Request) -> str:
    """A corner of the tile. If the tile is an example's own, it links to a picture of the whole."""
    translate = request.translate
    links = request.playground_links(request.analysis)
    if request.shows_example_as_written:
        is_labelled = tiles.TileMemory(request.analysis, translate).can_label
        href = html.link(request.required_entry.asset(f"tile.{translate.language}.svg"))
        links.insert(0, CaptionLink(href, translate("page.full" if is_labelled else "page.whole")))
    return _figure_html(tiles.window_figure(_memory_options(request)), links)


def _tile(request: Request) -> str:
    """An overview and a corner, since the whole labelled tile is too large for a page."""
    overview = tiles.overview_figure(_memory_options(request), outline=True)
    return _figure_html(overview) + _window(request)


def _banks(request: Request) -> str:
    return _figure_html(banks.banks_figure(request.gpu, request.translate))


def _bytes(request: Request) -> str:
    return _figure_html(banks.bytes_figure(request.gpu, request.translate))


PICTURES: dict[str, Directive] = {  # figure:access is in live.py
    "figure:asks": Directive(_figure, OF_ACCESS),
    "figure:lines": Directive(lambda request: still_figure(request, request.comparing_options), OF_ACCESS),
    "figure:lanes": Directive(_lanes, OF_ACCESS),
    "figure:phases": Directive(_figure, OF_ACCESS),
    "figure:moves": Directive(_figure, ("at", *OVERRIDE_KEYS)),
    "figure:bits": Directive(_figure, ("access", "at", *OVERRIDE_KEYS)),
    "figure:overview": Directive(lambda request: still_figure(request, _memory_options(request)), OF_TILE),
    "figure:window": Directive(_window, ("at", "light", *OF_TILE)),
    "figure:tile": Directive(_tile, OF_TILE),
    "figure:bank-map": Directive(_figure, (*OF_LAYOUT, "gpu")),
    "figure:chart": Directive(_figure, OVERRIDE_KEYS),
    "figure:heatmap": Directive(_figure, OVERRIDE_KEYS),
    "figure:banks": Directive(_banks, ("gpu",), Subject.GPU),
    "figure:bytes": Directive(_bytes, ("gpu",), Subject.GPU),
}
