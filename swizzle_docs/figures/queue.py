"""One instruction's lanes, queued on their banks. web/figures/queue.js draws the same in the browser."""

from collections import defaultdict
from itertools import pairwise

from ..analysis.tile import AccessResult, TileAnalysis
from ..data.words import Translator
from ..model import Schedule, TileSchedule
from ..model.cost import LaneAccess, schedule
from ..report.cause import banks_text, cause, fullest_bank
from ..report.text import access_name, grounds, layout_name
from .scene import GUTTER, LEADING, PANEL, WIDE, Box, Chip, Figure, FigureOptions, Label, Line, Panel, Scene, wrap

_ROW = 24
_MOST_ROWS = 10  # shared between the bands that hold a queue


def colour_of(served: Schedule) -> str:
    return "bad" if served.wavefronts > served.ideal else "good"


def lane_colour(turn: LaneAccess) -> str:
    return "bad" if turn.collides else "good"


def sides(analysis: TileAnalysis, each: AccessResult, side: str | None = None) -> list[TileSchedule]:
    """The telling instruction in the plain layout and in the example's; once, where there is no other."""
    after = schedule(analysis.layout, each, each.representative)
    if not (analysis.differs_from_plain and each.plain) or side == "after":
        return [after]
    before = schedule(analysis.plain, each, each.plain.representative)
    return [before] if side == "before" else [before, after]


def heading(served: Schedule, translate: Translator, name: str | None = None) -> str:
    if not name and isinstance(served, TileSchedule):
        name = layout_name(served.layout, translate)
    return translate(f"figure.heading-{colour_of(served)}", name=name, count=served.wavefronts, ideal=served.ideal)


def queue_panel(
    served: Schedule, translate: Translator, name: str | None = None, picked: int | None = None
) -> Panel:
    """`picked` is a lane to outline."""
    why, title, columns = (
        cause(served, translate),
        heading(served, translate, name),
        served.rule.bank_row_bytes // served.rule.unit_bytes,
    )
    wide = _scene(served, why, WIDE, translate, picked) if columns > 8 else None
    alt = translate("figure.queue-alt", heading=title, cause=why)
    return Panel(title, _scene(served, why, PANEL, translate, picked), alt, colour_of(served), wide)


def queue_key(served: Schedule, translate: Translator) -> str:
    shared = len({(turn.wavefront, turn.bank) for turn in served.lane_accesses}) < len(served.lane_accesses)
    return translate("figure.queue", phases=served.ideal > 1, shared=shared)


def lead(ask: FigureOptions) -> str:
    access = ask.analysis.accesses[ask.number].access
    return ask.translate(
        "figure.access-lead", tile=ask.analysis.tile.name, name=access_name(access, ask.translate)
    )


def access_figure(ask: FigureOptions) -> Figure:
    analysis, translate = ask.analysis, ask.translate
    both = sides(analysis, analysis.accesses[ask.number], ask.side)
    caption = [lead(ask), queue_key(both[0], translate), grounds(analysis, translate, ask.number)]
    return Figure([queue_panel(each, translate) for each in both], translate.join(caption))


def _rows(passes: list[int], most: int, begins: int, wanted: int | None) -> list[int | None]:
    """A long queue keeps a run from `begins`, and its end. None stands for the rest, unless one is wanted."""
    if len(passes) <= most:
        return [*passes]
    first = begins if wanted is None else min(begins, wanted)
    start = min(sum(each < first for each in passes), len(passes) - most)
    hidden = wanted in passes[start + most - 2 : -1]
    return [*passes[start : start + most - 2], wanted if hidden else None, passes[-1]]


def _scene(served: Schedule, why: str, width: int, translate: Translator, picked: int | None) -> Scene:
    """Banks that do not fit side by side go on in a band below."""
    rule, colour, fullest = served.rule, colour_of(served), fullest_bank(served)
    span = rule.unit_bytes // rule.bank_bytes
    across = min(rule.banks // span, 8 if width == PANEL else 32)
    pitch, scene, written = min((width - GUTTER) // across, 72), Scene(width, zoom=1.1), False
    bands: dict[int, list[LaneAccess]] = defaultdict(list)
    for turn in served.lane_accesses:
        bands[turn.bank // span // across].append(turn)
    most, busy = max(_MOST_ROWS // len(bands), 4), {turn.bank for turn in served.lane_accesses}
    for band in range(rule.banks // span // across):
        lane_accesses, top = bands.get(band, []), scene.height
        scene.labels.append(Label(GUTTER - 6, top + 15, translate("axis.bank"), anchor="end"))
        for column in range(across):
            bank = (band * across + column) * span
            box = Box(GUTTER + column * pitch, top, pitch - 1, _ROW - 2, "ink" if bank in busy else "cell")
            scene.cell(box, banks_text(bank, span), "paper" if bank in busy else "muted")
        wanted = next((turn.wavefront for turn in lane_accesses if turn.lane == picked), None)
        phases = dict(sorted((turn.wavefront, turn.phase) for turn in lane_accesses))
        ends = {own for own, following in pairwise(phases) if phases[own] != phases[following]}
        rows = _rows([*phases], most, served.costliest[0].wavefront, wanted)
        right = GUTTER + max((turn.bank // span % across + 1 for turn in lane_accesses), default=0) * pitch
        for row, wavefront in enumerate(rows):
            y, cells = top + (row + 1) * _ROW + 2, defaultdict(list)
            for turn in lane_accesses:
                if turn.wavefront == wavefront:
                    cells[GUTTER + turn.bank // span % across * pitch].append(turn)
            name = "⋮" if wavefront is None else translate("axis.pass", number=wavefront + 1)
            scene.labels.append(Label(GUTTER - 6, y + 15, name, anchor="end"))
            for x, sharing in cells.items():
                first, more = sharing[0], "+" * (len(sharing) > 1)
                text = f"{'' if more and pitch < 30 else 'L'}{first.lane}{more}"
                scene.chips.append(Chip(x, y, pitch - 1, _ROW - 3, lane_colour(first), text, str(first.lane)))
                if any(turn.lane == picked for turn in sharing):
                    scene.outline(x - 1, y - 1, pitch + 1, _ROW - 1, "accent", 2.5)
            if wavefront in ends:
                scene.lines.append(Line(((0, y + 22.5), (right, y + 22.5))))
        scene.height = top + (len(rows) + 1) * _ROW + 6
        room = width - right - 14
        if band == fullest // span // across and room >= 150:
            written = len(wrap(why, room)) * LEADING <= len(rows) * _ROW - 12
            if written:
                scene.write(right + 14, top + _ROW + 10, why, colour)
    if not written:
        scene.write(0, scene.height, why, colour)
    return scene
