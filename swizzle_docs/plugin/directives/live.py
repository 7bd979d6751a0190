"""Figures that the reader handles.

Each is an example, some knobs, and the keys that the knobs change. The still figure is drawn from that description
here, and web/figures/live.js draws from the same one whenever a knob moves.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...analysis import load
from ...analysis.tile import TileAnalysis
from ...figures import bits, lab, lines, queue
from ...figures.scene import Figure, FigureOptions
from ...formats.swizzles.cute import Cute
from ...model import InputError
from ...model.xor import IDENTITY
from ...report import text
from .. import html
from .pictures import opening, still
from .request import Request

NUMBERS = ("bits", "base", "shift")
_MOST = {"bits": 6, "base": 5, "shift": 9}


class Knob(NamedTuple):
    name: str
    label: str
    value: int
    most: int
    least: int = 0


def browser_example(analysis: TileAnalysis) -> dict[str, object]:
    """With no search left to make, and a panel that outlasts a change of swizzle."""
    return analysis.spelled_out() | {"title": None, "panel": analysis.tile.panel}


def _varied(request: Request, change: Mapping[str, object], knobs: Sequence[Knob]) -> FigureOptions:
    """`{name}` in the change stands for that knob's value."""
    filled = json.dumps(change)
    for knob in knobs:
        filled = filled.replace(f"{{{knob.name}}}", str(knob.value))
    analysis = load.from_data(browser_example(request.analysis) | json.loads(filled))
    return request.ask._replace(analysis=analysis, access=0 if "accesses" in change else request.ask.number)


def _live(ask: FigureOptions, figure: Figure, view: str, change: object = None, knobs: Sequence[Knob] = ()) -> str:
    translate, analysis = ask.translate, ask.analysis
    spec = {"example": browser_example(analysis), "change": change or {}, "access": ask.number, "side": ask.side}
    status = text.status(analysis, translate) if view in ("padding", "lab") else ""
    status = figure.panels[1].alt if view == "element" else status
    return html.part(
        "figures.live", figure, opening(analysis, translate), view, html.compact(spec), knobs, status, translate
    )


def _access(request: Request) -> str:
    ask = request.ask
    if all(
        each.wavefronts == 1 for each in queue.sides(ask.analysis, ask.analysis.accesses[ask.number], ask.side)
    ):
        return still(request)  # there is nothing to play
    return _live(ask, queue.access_figure(ask), "access")


def _knobbed(request: Request, knob: Knob, change: Mapping[str, object]) -> str:
    ask = _varied(request, change, [knob])._replace(side="after")
    (served,) = queue.sides(ask.analysis, ask.analysis.accesses[ask.number], "after")
    name = text.access_name(ask.analysis.accesses[0].access, ask.translate) if knob.name == "stride" else None
    # The stride's knob changes the access, so the caption must not name it.
    lead = ask.translate("figure.array", dtype=ask.analysis.tile.dtype.name) if name else queue.lead(ask)
    caption = [lead, queue.queue_key(served, ask.translate), text.grounds(ask.analysis, ask.translate, ask.number)]
    return _live(
        ask,
        Figure([queue.queue_panel(served, ask.translate, name)], ask.translate.join(caption)),
        knob.name,
        change,
        [knob],
    )


def _stride(request: Request) -> str:
    analysis = request.analysis
    first, second = analysis.accesses[request.ask.number].lanes[0, :2].tolist()
    most, pair = analysis.gpu.banks + 1, " * 2" if analysis.tile.dtype.bits < 8 else ""
    offset = f"lane * {{stride}}{pair}"
    change: dict[str, object] = dict.fromkeys(("major", "panel", "padding", "swizzle", "layout"))
    change |= {"shape": analysis.gpu.lanes * most * 2, "accesses": [{"offset": offset, "name": f"a[{offset}]"}]}
    return _knobbed(
        request, Knob("stride", request.translate("form.stride"), min(abs(second - first), most), most), change
    )


def _padding(request: Request) -> str:
    padding = request.analysis.tile.padding
    return _knobbed(
        request,
        Knob("padding", request.translate("form.padding"), padding, max(padding, 8)),
        {"padding": "{padding}"},
    )


def _lab(request: Request) -> str:
    """`try:swizzle` has a knob for each number, `try:element` for none, and the others for their own."""
    name, tile = request.thing.removeprefix("try:"), request.analysis.tile
    swizzle = bits.drawn_rule(request.analysis)
    if swizzle is None and name == "element":
        raise InputError("no-bits", request.thing)
    if (
        swizzle is None and request.analysis.layout.moved_count
    ):  # no three numbers give it, so there are none to move
        return _access(replace(request, thing="figure:access"))
    if swizzle is None:  # one slider alone could move nothing, so the others stand at the solver's numbers
        solved = request.analysis.suggestion.triple if name in NUMBERS else None
        swizzle = Cute(request.analysis.stated_triple or solved or IDENTITY)
    numbers = swizzle.triple._asdict()
    labels = {"base": request.translate("live.base-bytes")} if swizzle.on_bytes else {}
    knobs = [
        Knob(key, labels.get(key, key), value, max(_MOST[key], value), min(value, 0))
        for key, value in numbers.items()
        if name in (key, "swizzle")
    ]
    unit = "bytes" if swizzle.on_bytes else None
    change = {"swizzle": numbers | {knob.name: f"{{{knob.name}}}" for knob in knobs} | {"unit": unit}}
    ask = _varied(request, change, knobs)
    y, x = tile.coordinates(bits.picked(ask))
    knobs += [
        Knob("y", request.translate("live.y"), y, tile.rows - 1),
        Knob("x", request.translate("live.x"), x, tile.cols - 1),
    ]
    whole = name != "element"
    return _live(ask, lab.lab_figure(ask, swizzle, whole), "lab" if whole else "element", change, knobs)


def _switch(request: Request) -> str:
    """Both states are on the page, so the switch needs no engine."""
    ask, translate = request.ask, request.translate
    both = queue.sides(ask.analysis, ask.analysis.accesses[ask.number])
    states = [[queue.queue_panel(each, translate), lines.lines_panel(each, translate)] for each in both]
    caption = translate.join(
        [queue.lead(ask), translate("figure.switch"), text.grounds(ask.analysis, translate, ask.number)]
    )
    label = (
        translate("form.xor")
        if ask.analysis.layout.moved_count
        else text.layout_name(ask.analysis.layout, translate)
    )
    return html.part("figures.switch", states, caption, opening(ask.analysis, translate), label)


LIVE: dict[str, Callable[[Request], str]] = {
    "figure:access": _access,
    "try:stride": _stride,
    "try:padding": _padding,
    "try:xor": _switch,
    **{f"try:{name}": _lab for name in (*NUMBERS, "swizzle", "element")},
}
