"""The grid in which the reader wires row bits into bank bits. web/figures/wiring.js redraws it."""

from collections.abc import Callable

import numpy as np

from ...analysis.tile import TileAnalysis
from ...data.words import Translator
from ...figures.queue import queue_panel
from ...figures.scene import Figure
from ...model import IDLE, InputError, TileSchedule, Xor, log2
from ...model.basics import is_power_of_two
from ...model.cost import schedule
from ...report import text
from ...report.playground.lowering import lower_example
from .. import html
from .live import variable_keys
from .pictures import opening
from .request import Request


def _bases(analysis: TileAnalysis) -> list[int]:
    """Raises InputError unless the grid can show the example."""
    tile, gpu, offsets = analysis.tile, analysis.gpu, analysis.layout.offsets
    bases, indices = [int(offsets[1 << bit]) for bit in range(log2(tile.count))], np.arange(tile.count)
    fits = tile.cols < tile.count <= 1024 and tile.cols == gpu.banks == tile.dtype.fitting(gpu.bank_row_bytes)
    words = all(
        each.access.rule.width == gpu.bank_bytes and (each.lanes != IDLE).all() for each in analysis.accesses
    )
    if fits and words and is_power_of_two(tile.count) and tile.major == "row" and not tile.start:
        xor = Xor(tuple(bases))
        if not xor.read_mask % tile.cols and xor.changed_mask < tile.cols and (xor(indices) == offsets).all():
            return bases
    raise InputError("no-wires", "try:wires")


def _named(names: list[str], mask: int) -> list[str]:
    """Highest first, as the names are."""
    return [name for at, name in enumerate(names, 1) if mask >> len(names) - at & 1]


def _blind(served: TileSchedule, name: str, names: list[str], translate: Translator) -> str:
    """The first two lanes that meet, if any do."""
    for second in served.lane_accesses:
        for first in served.lane_accesses:
            if (first.bank, first.phase) == (second.bank, second.phase) and first.wavefront < second.wavefront:
                bits = ", ".join(_named(names, first.element ^ second.element))
                return translate("wires.blind", name=name, first=first.lane, second=second.lane, bits=bits)
    return ""


def _wires(request: Request) -> str:
    analysis, translate = request.analysis, request.translate
    tile, banks, bases = analysis.tile, log2(analysis.tile.cols), _bases(analysis)
    names = [
        f"{axis}{bit}"
        for axis, size in (("y", tile.rows), ("x", tile.cols))
        for bit in reversed(range(log2(size)))
    ]
    wired = [_named(names, sum((base >> bit & 1) << at for at, base in enumerate(bases))) for bit in range(banks)]
    panels, rows, blind = [], [], []
    for each in analysis.accesses:
        name, served, lanes = (
            text.access_name(each.access, translate),
            schedule(analysis.layout, each, 0),
            each.lanes[0],
        )
        differences = [int(lanes[0] ^ lanes[1 << bit]) for bit in range(log2(len(lanes)))]
        numbers = [*map(str, reversed(range(banks)))]
        changed = [", ".join(_named(numbers, int(analysis.layout.offsets[each]))) for each in differences]
        panels.append(queue_panel(served, translate, name))
        rows.append((name, [*zip(differences, changed, strict=True)]))
        blind.append(_blind(served, name, names, translate))
    status = (translate.join(blind), "bad") if any(blind) else (translate("wires.free"), "good")
    figure = Figure(
        panels,
        translate.join([translate("wires.caption", tile=tile.name), text.predicted_for(analysis, translate)]),
    )
    link = {key: value for key, value in variable_keys(analysis).items() if value is not None and key != "panel"}
    spec = html.compact({"example": lower_example(analysis, translate), "link": link, "names": names})
    return html.part(
        "figures.wiring", figure, opening(analysis, translate), spec, names, wired, rows, status, translate
    )


WIRING: dict[str, Callable[[Request], str]] = {"try:wires": _wires}
