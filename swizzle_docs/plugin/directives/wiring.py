"""The grid in which the reader wires row bits into bank bits. web/figures/wiring.js redraws it."""

from collections.abc import Callable

from ...analysis import Analysis
from ...data.words import Words
from ...engine import IDLE, Problem, Schedule, log2
from ...engine.basics import is_power_of_two
from ...engine.cost import schedule
from ...figures.queue import queue_panel
from ...figures.scene import Figure
from ...report import text
from .. import html
from .live import browser_example
from .pictures import opening
from .request import Request


def _suits(analysis: Analysis) -> bool:
    tile, gpu = analysis.tile, analysis.gpu
    is_plain = not analysis.changed and not tile.padding and tile.box == tile.cols and tile.major == "row"
    words = all(each.access.rule.width == gpu.word and (each.lanes != IDLE).all() for each in analysis.accesses)
    is_small = is_power_of_two(tile.count) and tile.cols < tile.count <= 1024 and not tile.start
    return is_plain and words and is_small and tile.cols == gpu.banks == tile.dtype.fitting(gpu.line)


def _blind(served: Schedule, name: str, names: list[str], say: Words) -> str:
    """The first two lanes that meet, if any do."""
    for second in served.turns:
        for first in served.turns:
            if (first.bank, first.phase) == (second.bank, second.phase) and first.wavefront < second.wavefront:
                difference = first.element ^ second.element
                bits = [each for bit, each in enumerate(reversed(names)) if difference >> bit & 1]
                return say(
                    "wires.blind", name=name, first=first.lane, second=second.lane, bits=", ".join(bits[::-1])
                )
    return ""


def _wires(request: Request) -> str:
    analysis, say = request.analysis, request.say
    if not _suits(analysis):
        raise Problem("no-wires", request.thing)
    tile, banks = analysis.tile, log2(analysis.tile.cols)
    names = [
        f"{axis}{bit}"
        for axis, size in (("y", tile.rows), ("x", tile.cols))
        for bit in reversed(range(log2(size)))
    ]
    panels, rows, blind = [], [], []
    for each in analysis.accesses:
        name, served, lanes = text.access_name(each.access, say), schedule(analysis.layout, each, 0), each.lanes[0]
        differences = [int(lanes[0] ^ lanes[1 << bit]) for bit in range(log2(len(lanes)))]
        changed = [
            ", ".join(str(bit) for bit in reversed(range(banks)) if each >> bit & 1) for each in differences
        ]
        panels.append(queue_panel(served, say, name))
        rows.append((name, [*zip(differences, changed, strict=True)]))
        blind.append(_blind(served, name, names, say))
    status = (say.join(blind), "bad") if any(blind) else (say("wires.free"), "good")
    figure = Figure(panels, say.join([say("wires.caption", tile=tile.name), text.predicted_for(analysis, say)]))
    spec = html.compact({"example": browser_example(analysis), "names": names})
    return html.part("figures.wiring", figure, opening(analysis, say), spec, names, banks, rows, status, say)


WIRING: dict[str, Callable[[Request], str]] = {"try:wires": _wires}
