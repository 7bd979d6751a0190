"""Which lanes a GPU serves together, and how one such group queues on the banks."""

from dataclasses import replace

from ..data.words import Translator
from ..model import TileSchedule
from ..report.text import grounds, layout_name, runs
from .queue import colour_of, lead, queue_panel, sides
from .scene import GUTTER, PANEL, Box, Figure, FigureOptions, Label, Panel, Scene

_COLUMNS = 16


def phases_figure(ask: FigureOptions) -> Figure:
    analysis, translate = ask.analysis, ask.translate
    (served,) = sides(analysis, analysis.accesses[ask.number], "after")
    lit = served.costliest
    params = {"phase": lit[0].phase + 1, "lanes": runs([turn.lane for turn in lit])}
    params |= {"count": len({turn.wavefront for turn in lit}), "name": layout_name(served.layout, translate)}
    groups, queue = (
        translate("figure.phases-heading", **params),
        queue_panel(replace(served, lane_accesses=lit), translate),
    )
    panels = [
        Panel(groups, _groups(served, translate), groups),
        queue._replace(heading=translate("figure.phase-heading", **params)),
    ]
    counts = translate("figure.phases", phases=served.ideal, total=served.wavefronts)
    return Figure(panels, translate.join([lead(ask), counts, grounds(analysis, translate, ask.number)]))


def _groups(served: TileSchedule, translate: Translator) -> Scene:
    """Every lane by its number, above the number of its phase."""
    count, colour, lit = len(served.rule.phase_of_lane), colour_of(served), served.costliest[0].phase
    columns, phases = min(count, _COLUMNS), {turn.lane: turn.phase for turn in served.lane_accesses}
    scene, cell = Scene(PANEL, count // columns * 42, zoom=1.1), (PANEL - GUTTER) // columns
    for lane in range(count):
        x, y, phase = GUTTER + lane % columns * cell, lane // columns * 42, phases.get(lane)
        if lane % columns == 0:
            scene.labels += [
                Label(GUTTER - 6, y + dy, translate(f"axis.{key}"), anchor="end")
                for key, dy in (("lane", 15), ("phase", 34))
            ]
        fill, ink = (colour, "paper") if phase == lit else ("shade" if (phase or 0) % 2 else "cell", "ink")
        scene.cell(Box(x, y, cell - 1, 22, fill), lane, ink)
        number = "–" if phase is None else str(phase + 1)
        scene.labels.append(Label(x + (cell - 1) / 2, y + 34, number, colour if phase == lit else "muted"))
    return scene
