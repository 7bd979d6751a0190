"""The strides of a tile's rows and columns, as the ordinary keys that give the same offsets."""

import math

from ...model import DType, Major, Tile
from ...model.tile import Strided
from .values import PastedLayout


def storage_keys(rows: Strided, cols: Strided, element: DType) -> PastedLayout:
    """Finds the shape, major, panel and padding. Where no panel and padding will do, the strides are kept."""
    if _least_stride(rows) < _least_stride(cols):
        major, along, across = "column", rows, cols
    else:
        major, along, across = "row", cols, rows

    # Guess that the first contiguous run is a panel, and that the next stride is its pitch.
    panel = 1
    further_modes = along.modes
    if further_modes and further_modes[0][1] == 1:
        (panel, _), further_modes = further_modes[0], further_modes[1:]
    pitch = next((stride for _, stride in (*across.modes, *further_modes)), panel)
    guess = Tile(element, rows.size, cols.size, panel, max(pitch - panel, 0), Major(major))

    keys = {"shape": (rows.size, cols.size), "major": major}
    if guess.along.modes == along.modes and guess.across.modes == across.modes:
        return PastedLayout(keys | {"panel": panel, "padding": guess.padding})
    return PastedLayout(keys | {"panel": along.size, "padding": 0}, strides=(along.modes, across.modes))


def _least_stride(axis: Strided) -> float:
    return min((stride for _, stride in axis.modes), default=math.inf)
