"""The live bit diagram as it first stands: the tile, one element's bits, and the queue that it joins."""

import numpy as np

from ..formats.swizzles.cute import Cute
from ..model import TileSchedule
from ..model.cost import schedule
from ..report.text import grounds
from .bits import bits_key, bits_panel, picked
from .cells import cells_panel
from .queue import lead, queue_key, queue_panel
from .scene import Figure, FigureOptions


def _asking(ask: FigureOptions, index: int) -> tuple[TileSchedule, int | None]:
    """An instruction that touches the element, the telling one if that does, and the lane that touches it."""
    each = ask.analysis.accesses[ask.number]
    touching = np.argwhere((each.lanes >= 0) & (each.lanes <= index) & (index < each.lanes + each.access.vector))
    number, lane = min(
        touching.tolist(), key=lambda pair: pair[0] != each.representative, default=(each.representative, None)
    )
    return schedule(ask.analysis.layout, each, number), lane


def lab_figure(ask: FigureOptions, swizzle: Cute, whole: bool) -> Figure:
    """Without `whole`, it has no queue and does not name the three numbers."""
    analysis, translate, index = ask.analysis, ask.translate, picked(ask)
    served, lane = _asking(ask, index)
    panels = [
        cells_panel(served, index, translate),
        bits_panel(analysis.tile, served.rule, swizzle, index, translate, whole),
    ]
    caption = [lead(ask), translate("figure.cells"), bits_key(analysis.tile, swizzle, translate)]
    if whole:
        panels.append(queue_panel(served, translate, picked=lane))
        caption.append(queue_key(served, translate))
    return Figure(panels, translate.join([*caption, grounds(analysis, translate, ask.number)]))
