"""The live bit diagram as it first stands: the tile, one element's bits, and the queue that it joins.

web/figures/lab.js draws the same in the browser.
"""

import numpy as np

from ..analysis.tile import AccessResult
from ..formats.swizzles.cute import Cute
from ..model import IDLE
from ..model.cost import schedule as schedule_instruction
from ..report.text import grounds
from .bits import bits_legend, bits_panel, picked
from .cells import cells_panel
from .queue import lead, queue_key, queue_panel
from .scene import Figure, FigureOptions


def lab_figure(options: FigureOptions, swizzle: Cute, whole: bool) -> Figure:
    """Follow an element from the tile to its bank. Only the `whole` lab has a queue and names the parameters."""
    analysis = options.analysis
    translate = options.translate
    index = picked(options)
    instruction, lane = _instruction_and_lane(options.access_result, index)
    schedule = schedule_instruction(analysis.layout, options.access_result, instruction)
    panels = [
        cells_panel(schedule, index, translate),
        bits_panel(analysis.tile, schedule.rule, swizzle, index, translate, names_parameters=whole),
    ]
    caption = [lead(options), translate("figure.cells"), bits_legend(analysis.tile, swizzle, translate)]
    if whole:
        panels.append(queue_panel(schedule, translate, picked=lane))
        caption.append(queue_key(schedule, translate))
    caption.append(grounds(analysis, translate, options.number))
    return Figure(panels, translate.join(caption))


def _instruction_and_lane(result: AccessResult, index: int) -> tuple[int, int | None]:
    """Find who accesses an element, preferring the representative instruction. The lane is None if nobody does."""
    vector_starts = result.lanes
    covers = (vector_starts != IDLE) & (vector_starts <= index) & (index < vector_starts + result.access.vector)
    if not covers.any():
        return result.representative, None
    if covers[result.representative].any():
        return result.representative, int(covers[result.representative].argmax())
    instruction, lane = np.argwhere(covers)[0].tolist()
    return instruction, lane
