"""Lanes wired to their banks, with the depth of each queue: several accesses at a glance."""

from collections.abc import Iterator

from ..data.words import Translator
from ..model import TileSchedule
from ..report.cause import cause
from ..report.text import access_name, grounds
from .queue import colour_of, heading, sides
from .scene import GUTTER, PANEL, Box, Figure, FigureOptions, Label, Line, Panel, Scene

_ACROSS = PANEL - GUTTER


def lanes_figure(ask: FigureOptions) -> Figure:
    analysis, translate, panels = ask.analysis, ask.translate, []
    for each in analysis.accesses if ask.access is None else [analysis.accesses[ask.access]]:
        (served,) = sides(analysis, each, "after")
        title, why = heading(served, translate, access_name(each.access, translate)), cause(served, translate)
        scene = _scene(served, translate)
        scene.write(0, scene.height, why, colour_of(served))
        panels.append(
            Panel(title, scene, translate("figure.queue-alt", heading=title, cause=why), colour_of(served))
        )
    return Figure(panels, translate.join([translate("figure.lanes"), grounds(analysis, translate, ask.access)]))


def _scene(served: TileSchedule, translate: Translator) -> Scene:
    lanes, banks, colour = len(served.rule.phase_of_lane), served.rule.banks, colour_of(served)
    scene, step = Scene(PANEL, zoom=1.1), 9 if served.wavefronts <= 16 else 5
    scene.labels += [*_ticks(lanes, 11, translate("axis.lane")), *_ticks(banks, 91, translate("axis.bank"))]
    active = {turn.lane for turn in served.lane_accesses}
    for lane in range(lanes):
        fill = "ink" if lane in active else "cell"
        scene.boxes.append(Box(GUTTER + lane * _ACROSS / lanes, 16, _ACROSS / lanes - 1, 8, fill))
    scene.lines.append(Line(((GUTTER, 96), (PANEL - 1, 96))))
    for turn in served.lane_accesses:
        scene.lines.append(Line(((_middle(turn.lane, lanes), 25), (_middle(turn.bank, banks), 78)), colour, 0.8))
    wide = _ACROSS / banks * (served.rule.unit_bytes // served.rule.bank_bytes)
    for y, bank in sorted(
        {(99 + turn.wavefront * step + turn.phase * 5, turn.bank) for turn in served.lane_accesses}
    ):
        scene.boxes.append(Box(GUTTER + bank * _ACROSS / banks, y, wide - 1, step - 1, colour))
        scene.height = y + step + 4
    scene.labels.append(Label(GUTTER - 4, scene.height - 4, f"× {served.wavefronts}", colour, "end"))
    return scene


def _ticks(count: int, y: int, name: str) -> Iterator[Label]:
    yield Label(GUTTER - 6, y, name, anchor="end")
    for n in range(0, count, max(count // 8, 1)):
        yield Label(_middle(n, count), y, str(n))


def _middle(n: int, count: int) -> float:
    return GUTTER + (n + 0.5) * _ACROSS / count - 0.5
