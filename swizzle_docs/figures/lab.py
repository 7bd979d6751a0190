"""The live bit diagram as it first stands: the tile, one element's bits, and the queue that it joins."""

import numpy as np

from ..engine import TileSchedule
from ..engine.cost import schedule
from ..notation.cute import Cute
from ..report.text import grounds
from .bits import bits_key, bits_panel, picked
from .cells import cells_panel
from .queue import lead, queue_key, queue_panel
from .scene import Ask, Figure


def _asking(ask: Ask, index: int) -> tuple[TileSchedule, int | None]:
    """An instruction that touches the element, the telling one if that does, and the lane that touches it."""
    each = ask.analysis.accesses[ask.number]
    touching = np.argwhere((each.lanes >= 0) & (each.lanes <= index) & (index < each.lanes + each.access.vector))
    number, lane = min(touching.tolist(), key=lambda pair: pair[0] != each.shown, default=(each.shown, None))
    return schedule(ask.analysis.layout, each, number), lane


def lab_figure(ask: Ask, swizzle: Cute, whole: bool) -> Figure:
    """Without `whole`, it has no queue and does not name the three numbers."""
    analysis, say, index = ask.analysis, ask.say, picked(ask)
    served, lane = _asking(ask, index)
    panels = [cells_panel(served, index, say), bits_panel(analysis.tile, served.rule, swizzle, index, say, whole)]
    caption = [lead(ask), say("figure.cells"), bits_key(analysis.tile, swizzle, say)]
    if whole:
        panels.append(queue_panel(served, say, picked=lane))
        caption.append(queue_key(served, say))
    return Figure(panels, say.join([*caption, grounds(analysis, say, ask.number)]))
