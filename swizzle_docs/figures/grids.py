"""A grid of numbers, drawn in two ways: as labelled cells, or from afar as coloured pixels."""

from collections.abc import Callable
from typing import NamedTuple

from ..model import Ints
from ..model.basics import ceil_div
from .palette import TONES, Role, ink_on
from .scene import PANEL_WIDTH, Anchor, Box, Label, Pixels, Scene

EMPTY = -1  # the value of a cell that holds nothing
MAX_OVERVIEW_CELLS = 512  # on a side; beyond that an overview samples

_DIGIT_WIDTH = 6.2
_HEADER_HEIGHT = 16
_HEADER_BASELINE = 11
_ROW_HEIGHT = 20
_ROW_BASELINE = 14
_MAX_CELL_SIDE = 40
_MIN_OVERVIEW_WIDTH = 96
_MIN_OVERVIEW_HEIGHT = 24

Highlight = Callable[[int], bool]  # whether the cell with this value is lit


class Area(NamedTuple):
    """A rectangle of a grid, in cells. It may reach past the last row."""

    top: int
    left: int
    rows: int
    cols: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.rows), slice(self.left, self.left + self.cols)

    @property
    def gutter(self) -> int:
        """The pixels that its row numbers take."""
        last_row = self.top + self.rows - 1
        return round(_DIGIT_WIDTH * len(str(last_row))) + 8


class Grid(NamedTuple):
    name: str
    values: Ints
    tones: Ints
    label: Callable[[int], str]  # of a value
    elements_per_cell: int = 1

    @property
    def whole(self) -> Area:
        return Area(0, 0, *self.values.shape)

    def exceeds(self, area: Area) -> bool:
        """Whether it has more rows or columns than the area."""
        return area.rows < self.whole.rows or area.cols < self.whole.cols

    def values_in(self, area: Area) -> list[int]:
        """The values of the area's cells, without the empty ones."""
        values = self.values[area.slices]
        occupied: list[int] = values[values != EMPTY].tolist()
        return occupied

    def min_cell_width(self, area: Area) -> int:
        """The pixels that a cell needs for the area's longest label."""
        longest = max((len(self.label(value)) for value in self.values_in(area)), default=1)
        return round(_DIGIT_WIDTH * max(longest, 2) + 7)


def labelled_scene(grid: Grid, area: Area, cell_width: int, is_lit: Highlight | None = None) -> Scene:
    """Draw an area's cells with their labels: in their tones, or else in grey with the lit ones dark."""
    gutter = area.gutter
    values = grid.values[area.slices].tolist()
    tones = grid.tones[area.slices].tolist()
    scene = Scene(gutter + area.cols * cell_width, _HEADER_HEIGHT + len(values) * _ROW_HEIGHT)
    _number_columns(scene, grid, area, cell_width)
    for row, (row_values, row_tones) in enumerate(zip(values, tones, strict=True)):
        top = _HEADER_HEIGHT + row * _ROW_HEIGHT
        baseline = top + _ROW_BASELINE
        scene.labels.append(Label(gutter - 5, baseline, str(area.top + row), anchor=Anchor.END))
        for column, (value, tone) in enumerate(zip(row_values, row_tones, strict=True)):
            left = gutter + column * cell_width
            fill, ink = _cell_colours(value, tone, is_lit)
            text = "·" if value == EMPTY else grid.label(value)
            scene.boxes.append(Box(left, top, cell_width - 1, _ROW_HEIGHT - 1, fill))
            scene.labels.append(Label(left + cell_width // 2, baseline, text, ink))
    return scene


def _cell_colours(value: int, tone: int, is_lit: Highlight | None) -> tuple[str, str]:
    """A cell's fill, and the ink of its label."""
    if value == EMPTY:
        return Role.CELL, Role.MUTED
    if is_lit is None:
        return TONES[tone], ink_on(tone)
    if is_lit(value):
        return Role.INK, Role.PAPER
    return Role.CELL, Role.INK


def _number_columns(scene: Scene, grid: Grid, area: Area, cell_width: int) -> None:
    """Number every column by its first element, or every other where the numbers would touch."""
    last_number = (area.left + area.cols - 1) * grid.elements_per_cell
    all_fit = _DIGIT_WIDTH * len(str(last_number)) + 2 < cell_width
    for column in range(0, area.cols, 1 if all_fit else 2):
        middle = area.gutter + column * cell_width + cell_width // 2
        number = (area.left + column) * grid.elements_per_cell
        scene.labels.append(Label(middle, _HEADER_BASELINE, str(number)))


def window_scene(grid: Grid, area: Area, is_lit: Highlight | None = None) -> Scene:
    """Draw a small area with labels, stretched towards the width of a panel."""
    stretched = min((PANEL_WIDTH - area.gutter) // area.cols, _MAX_CELL_SIDE)
    return labelled_scene(grid, area, max(stretched, grid.min_cell_width(area)), is_lit)


def overview_scene(
    grid: Grid, outlined: Area | None, max_width: int = PANEL_WIDTH, max_height: int = PANEL_WIDTH
) -> Scene:
    """Draw the whole grid as pixels, with an outline round an area unless that is all of it."""
    rows, cols = grid.values.shape
    # Elements are square, unless that would make a sliver.
    element_side = min(max_width / (cols * grid.elements_per_cell), max_height / rows, _MAX_CELL_SIDE)
    cell_width = max(element_side * grid.elements_per_cell, min(_MIN_OVERVIEW_WIDTH / cols, _MAX_CELL_SIDE))
    cell_height = max(element_side, _MIN_OVERVIEW_HEIGHT / rows)

    scene = Scene(cols * cell_width, rows * cell_height)
    tones = grid.tones[:: _sampling_stride(rows), :: _sampling_stride(cols)]
    scene.pixels = Pixels(scene.width, scene.height, tones)
    if outlined and grid.exceeds(outlined):
        left = outlined.left * cell_width + 1
        top = outlined.top * cell_height + 1
        width = max(outlined.cols * cell_width - 2, 2)
        height = max(min(outlined.rows, rows - outlined.top) * cell_height - 2, 2)
        scene.outline(left, top, width, height, "#fff", weight=4)  # a halo, for the dark tones
        scene.outline(left, top, width, height, Role.MARK, weight=2)
    return scene


def _sampling_stride(cells: int) -> int:
    if cells <= MAX_OVERVIEW_CELLS:
        return 1
    return ceil_div(cells, MAX_OVERVIEW_CELLS) | 1  # odd, so that no XOR pattern hides
