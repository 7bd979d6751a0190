"""The live bit diagram as it first stands: the tile, one element's bits, and the queue that it joins.

web/figures/lab.js draws the same in the browser.
"""

import numpy as np

from ..analysis.tile import AccessResult
from ..formats.swizzles.cute import CuteSwizzle
from ..model import IDLE
from ..model.schedule import schedule_instruction
from ..report.text import gpu_and_caveats
from .bits import bits_legend, bits_panel, picked_element
from .cells import cells_panel
from .queue import caption_lead, queue_legend, queue_panel
from .scene import Figure, FigureOptions


def lab_figure(options: FigureOptions, swizzle: CuteSwizzle, *, with_queue: bool) -> Figure:
    """Follow an element from the tile to its bank. Only a lab `with_queue` names the parameters too."""
    analysis = options.analysis
    translate = options.translate
    index = picked_element(options)
    instruction, lane = _instruction_and_lane(options.access_result, index)
    schedule = schedule_instruction(analysis.layout, options.access_result, instruction)
    panels = [
        cells_panel(schedule, index, translate),
        bits_panel(analysis.tile, schedule.rule, swizzle, index, translate, names_parameters=with_queue),
    ]
    caption = [caption_lead(options), translate("figure.cells"), bits_legend(analysis.tile, swizzle, translate)]
    if with_queue:
        panels.append(queue_panel(schedule, translate, picked_lane=lane))
        caption.append(queue_legend(schedule, translate))
    caption.append(gpu_and_caveats(analysis, translate, options.access_number))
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
