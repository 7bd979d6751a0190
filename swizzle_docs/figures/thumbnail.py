"""An example's picture on its card. It has no text and no background, so it suits any language, size and theme."""

from typing import TYPE_CHECKING

import numpy as np

from ..analysis.tile import TileAnalysis
from ..model import Ints
from ..model.basics import ceil_div
from .palette import NO_TONE, tone_of
from .queue import representative_schedule
from .scene import Box, Inset, Pixels, Scene

if TYPE_CHECKING:
    from ..analysis.kernel import KernelAnalysis

_WIDTH = 256
_TILE_HEIGHT = 144
_KERNEL_HEIGHT = 56

# A tile. Of a larger one the corner is drawn, so that its pattern can still be seen.
_MAX_CELLS = 128  # each way
_MAX_ELEMENT_SIDE = 18
_MIN_SIDE = 18  # of the whole, so that it is no sliver
_MARGIN = 4
_MIN_DOT = 2.5
_MAX_DOT = 6

# A kernel.
_MAX_BARS = 32
_MAX_BAR_PITCH = 32
_BRICK_PITCH = 8
_GOOD_BAR = "#1fa88f"  # both show on light and on dark
_BAD_BAR = "#e5603c"


def tile_thumbnail(analysis: TileAnalysis) -> Scene:
    """Draw the logical tile coloured by bank, with a dot on each lane of the main access's costliest phase."""
    tile = analysis.tile
    gpu = analysis.gpu
    result = analysis.accesses[analysis.main_access]
    per_cell = max(result.access.vector if analysis.is_counted else 1, tile.dtype.elements_in(gpu.bank_bytes))
    indices = _first_elements(analysis, per_cell)[:_MAX_CELLS, :_MAX_CELLS]
    banks = gpu.bank(tile.address(analysis.layout.offsets[indices % tile.count]))
    tones = np.where(indices < tile.count, tone_of(banks, gpu.banks), NO_TONE)

    rows, cols = indices.shape
    high, wide = (1, per_cell) if tile.is_row_major or tile.rows == 1 else (per_cell, 1)  # a cell's elements
    scale = min((_TILE_HEIGHT - _MARGIN) / (rows * high), (_WIDTH - _MARGIN) / (cols * wide), _MAX_ELEMENT_SIDE)
    cell_height = max(high * scale, _MIN_SIDE / rows)
    cell_width = max(wide * scale, _MIN_SIDE / cols)
    grid = Scene(cols * cell_width, rows * cell_height)
    grid.pixels = Pixels(grid.width, grid.height, tones)
    if analysis.is_counted:
        dot_side = min(max(min(cell_width, cell_height) / 2, _MIN_DOT), _MAX_DOT)
        for access in representative_schedule(analysis, result).costliest:
            holds_lane = (indices <= access.element) & (access.element < indices + per_cell)
            for row, col in np.argwhere(holds_lane)[-1:].tolist():
                _draw_dot(grid, (col + 0.5) * cell_width, (row + 0.5) * cell_height, dot_side)
    inset = Inset((_WIDTH - grid.width) / 2, (_TILE_HEIGHT - grid.height) / 2, grid)
    return Scene(_WIDTH, _TILE_HEIGHT, insets=[inset])


def _first_elements(analysis: TileAnalysis, per_cell: int) -> Ints:
    """The index of each cell's first element, by row and column. A single row is wrapped where the banks end."""
    tile = analysis.tile
    if tile.rows == 1:
        width = min(tile.dtype.elements_in(analysis.gpu.bank_row_bytes), tile.count) or 1
        return np.add.outer(np.arange(ceil_div(tile.count, width)) * width, np.arange(0, width, per_cell))
    by_line = np.add.outer(np.arange(tile.outer) * tile.inner, np.arange(0, tile.inner, per_cell))
    return by_line if tile.is_row_major else by_line.T


def _draw_dot(scene: Scene, x: float, y: float, side: float) -> None:
    """White with a black edge, which shows on any tone."""
    for size, colour in ((side + 2, "#000"), (side, "#fff")):
        scene.boxes.append(Box(x - size / 2, y - size / 2, size, size, colour))


def kernel_thumbnail(analysis: "KernelAnalysis") -> Scene:
    """Draw a stack for each access, in order: one brick, and another each time its conflict doubles."""
    ways = [cost.warps.cost.way for cost in analysis.profile.sites if cost.warps][:_MAX_BARS]
    scene = Scene(_WIDTH, _KERNEL_HEIGHT)
    for number, way in enumerate(ways):
        pitch = min(_WIDTH / len(ways), _MAX_BAR_PITCH)
        for level in range(1 + (way - 1).bit_length()):
            top = _KERNEL_HEIGHT - (level + 1) * _BRICK_PITCH + 1
            colour = _BAD_BAR if way > 1 else _GOOD_BAR
            scene.boxes.append(Box(number * pitch, top, pitch - 3, _BRICK_PITCH - 1, colour))
    return scene
