"""Figure directives."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from ...engine import under
from ...figures import FIGURES, accesses, banks, svg, tiles
from ...figures.scene import PANEL, Figure
from .. import html
from .request import Request

CONTROLS = ("stride", "padding", "xor", "bits", "base", "shift")
Links = Sequence[tuple[str, str]]


def _figure(figure: Figure, links: Links = (), control: dict[str, object] | None = None) -> str:
    items = [(panel, Markup(svg.inline(panel.scene, panel.alt))) for panel in figure.panels]
    return html.part("figure", items, PANEL, figure.caption, links, control)


def _open(request: Request) -> Links:
    return [(html.playground_link(request.analysis), request.say("page.open"))]


def _registered(request: Request) -> str:
    name, ask = request.thing.removeprefix("figure:"), request.ask
    with under(request.thing):
        return _figure(FIGURES[name](ask), () if name in ("bits", "chart", "heatmap") else _open(request))


def _try(request: Request) -> str:
    """The static figure; the script puts a control and a live one in its place."""
    name, ask = request.thing.removeprefix("try:"), request.ask
    example = html.example_json(request.analysis)
    control = {"name": name, "language": request.say.language, "access": ask.number, "example": example}
    # The stride's control changes the access, so the caption must not name it.
    return _figure(
        accesses.access_figure(ask, bare=name == "xor", named=name != "stride"), _open(request), control
    )


def _window(request: Request) -> str:
    links = list(_open(request))
    if request.entry and not request.changes:
        labelled = tiles.Memory(request.analysis, request.say).can_label
        whole = request.entry.asset(f"tile.{request.say.language}.svg")
        links.insert(0, (html.link(whole), request.say("page.full" if labelled else "page.whole")))
    return _figure(tiles.window_figure(request.ask), links)


PICTURES: dict[str, Callable[[Request], str]] = {
    **{f"figure:{name}": _registered for name in FIGURES},
    # The whole labelled tile is too large for a page, which shows a corner and links to the rest.
    "figure:tile": lambda r: _figure(tiles.overview_figure(r.ask, outline=True)) + _window(r),
    "figure:window": _window,
    "figure:banks": lambda r: _figure(banks.banks_figure(r.gpu, r.say)),
    "figure:bytes": lambda r: _figure(banks.bytes_figure(r.gpu, r.say)),
    **{f"try:{name}": _try for name in CONTROLS},
}
