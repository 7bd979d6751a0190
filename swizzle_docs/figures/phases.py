"""Which lanes a GPU serves together, and how one such phase queues on the banks."""

from dataclasses import replace

from ..data.words import Translator
from ..model import TileSchedule
from ..report.text import gpu_and_caveats, layout_name, ranges_text
from .palette import Role, stripe
from .queue import caption_lead, queue_panel, representative_schedule, verdict_colour
from .scene import GUTTER, PANEL_WIDTH, USUAL_ZOOM, Box, Figure, FigureOptions, Label, Panel, Scene

_LANES_PER_ROW = 16
_ROW_HEIGHT = 42
_CELL_HEIGHT = 22
_LANE_BASELINE = 15
_PHASE_BASELINE = 34


def phases_figure(options: FigureOptions) -> Figure:
    """Draw every lane's phase, and the queues of the costliest phase alone."""
    analysis = options.analysis
    translate = options.translate
    schedule = representative_schedule(analysis, options.access_result)
    costliest = schedule.costliest
    params = {
        "phase": costliest[0].phase + 1,
        "lanes": ranges_text([access.lane for access in costliest]),
        "count": len({access.wavefront for access in costliest}),
        "name": layout_name(schedule.layout, translate),
    }
    heading = translate("figure.phases-heading", **params)
    queues = queue_panel(replace(schedule, lane_accesses=costliest), translate)
    panels = [
        Panel(heading, _phases_scene(schedule, translate), alt=heading),
        queues._replace(heading=translate("figure.phase-heading", **params)),
    ]
    counts = translate("figure.phases", phases=schedule.ideal, total=schedule.wavefronts)
    return Figure(
        panels,
        translate.join(
            [caption_lead(options), counts, gpu_and_caveats(analysis, translate, options.access_number)]
        ),
    )


def _phases_scene(schedule: TileSchedule, translate: Translator) -> Scene:
    """Draw every lane by its number, above the number of its phase. The costliest phase is lit."""
    lane_count = len(schedule.rule.phase_of_lane)
    columns = min(lane_count, _LANES_PER_ROW)
    pitch = (PANEL_WIDTH - GUTTER) // columns
    phase_of_active_lane = {access.lane: access.phase for access in schedule.lane_accesses}
    lit_phase = schedule.costliest[0].phase
    lit_colour = verdict_colour(schedule)

    scene = Scene(PANEL_WIDTH, lane_count // columns * _ROW_HEIGHT, zoom=USUAL_ZOOM)
    for lane in range(lane_count):
        row, column = divmod(lane, columns)
        left = GUTTER + column * pitch
        top = row * _ROW_HEIGHT
        if column == 0:
            scene.name_row(top + _LANE_BASELINE, translate("axis.lane"))
            scene.name_row(top + _PHASE_BASELINE, translate("axis.phase"))
        phase = phase_of_active_lane.get(lane)
        is_lit = phase == lit_phase
        fill, ink = (lit_colour, Role.PAPER) if is_lit else (stripe(phase or 0), Role.INK)
        scene.cell(Box(left, top, pitch - 1, _CELL_HEIGHT, fill), lane, ink)
        phase_text = "–" if phase is None else str(phase + 1)
        phase_ink = lit_colour if is_lit else Role.MUTED
        scene.labels.append(Label(left + (pitch - 1) / 2, top + _PHASE_BASELINE, phase_text, phase_ink))
    return scene
