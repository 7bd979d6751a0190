"""The grid in which the reader wires row bits into bank bits. web/figures/wiring.js redraws it."""

from collections.abc import Callable

import numpy as np

from ...analysis import Analysis
from ...data.words import Words
from ...engine import IDLE, Problem, TileSchedule, Xor, log2
from ...engine.basics import is_power_of_two
from ...engine.cost import schedule
from ...figures.queue import queue_panel
from ...figures.scene import Figure
from ...report import text
from .. import html
from .live import browser_example
from .pictures import opening
from .request import Request


def _bases(analysis: Analysis) -> list[int]:
    """Raises Problem unless the grid can show the example."""
    tile, gpu, offsets = analysis.tile, analysis.gpu, analysis.layout.offsets
    bases, indices = [int(offsets[1 << bit]) for bit in range(log2(tile.count))], np.arange(tile.count)
    fits = tile.cols < tile.count <= 1024 and tile.cols == gpu.banks == tile.dtype.fitting(gpu.line)
    words = all(each.access.rule.width == gpu.word and (each.lanes != IDLE).all() for each in analysis.accesses)
    if fits and words and is_power_of_two(tile.count) and tile.major == "row" and not tile.start:
        xor = Xor(tuple(bases))
        if not xor.read % tile.cols and xor.changed < tile.cols and (xor(indices) == offsets).all():
            return bases
    raise Problem("no-wires", "try:wires")


def _named(names: list[str], mask: int) -> list[str]:
    """Highest first, as the names are."""
    return [name for at, name in enumerate(names, 1) if mask >> len(names) - at & 1]


def _blind(served: TileSchedule, name: str, names: list[str], say: Words) -> str:
    """The first two lanes that meet, if any do."""
    for second in served.turns:
        for first in served.turns:
            if (first.bank, first.phase) == (second.bank, second.phase) and first.wavefront < second.wavefront:
                bits = ", ".join(_named(names, first.element ^ second.element))
                return say("wires.blind", name=name, first=first.lane, second=second.lane, bits=bits)
    return ""


def _wires(request: Request) -> str:
    analysis, say = request.analysis, request.say
    tile, banks, bases = analysis.tile, log2(analysis.tile.cols), _bases(analysis)
    names = [
        f"{axis}{bit}"
        for axis, size in (("y", tile.rows), ("x", tile.cols))
        for bit in reversed(range(log2(size)))
    ]
    wired = [_named(names, sum((base >> bit & 1) << at for at, base in enumerate(bases))) for bit in range(banks)]
    panels, rows, blind = [], [], []
    for each in analysis.accesses:
        name, served, lanes = text.access_name(each.access, say), schedule(analysis.layout, each, 0), each.lanes[0]
        differences = [int(lanes[0] ^ lanes[1 << bit]) for bit in range(log2(len(lanes)))]
        numbers = [*map(str, reversed(range(banks)))]
        changed = [", ".join(_named(numbers, int(analysis.layout.offsets[each]))) for each in differences]
        panels.append(queue_panel(served, say, name))
        rows.append((name, [*zip(differences, changed, strict=True)]))
        blind.append(_blind(served, name, names, say))
    status = (say.join(blind), "bad") if any(blind) else (say("wires.free"), "good")
    figure = Figure(panels, say.join([say("wires.caption", tile=tile.name), text.predicted_for(analysis, say)]))
    spec = html.compact({"example": browser_example(analysis), "names": names})
    return html.part("figures.wiring", figure, opening(analysis, say), spec, names, wired, rows, status, say)


WIRING: dict[str, Callable[[Request], str]] = {"try:wires": _wires}
