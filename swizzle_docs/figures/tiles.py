"""The tile as a grid: an overview for the structure, a window for the numbers, and the whole of it labelled."""

from collections.abc import Callable
from functools import cached_property
from math import gcd
from typing import NamedTuple

import numpy as np

from ..analysis.tile import TileAnalysis
from ..data.words import Translator
from ..model import InputError, Ints, Layout, Xor
from ..model.basics import ceil_div
from ..report.text import inner_axis, layout_name
from .palette import TONES, ink_on, tone_of
from .scene import PANEL, Box, Figure, FigureOptions, Label, Panel, Pixels, Scene

MAX_LABELLED = 128 * 129  # cells in a panel: enough for a padded 128 x 128
_MAX_PIXELS = 512  # cells on a side, beyond which an overview samples
_ROW = 20


class Area(NamedTuple):
    top: int
    left: int
    rows: int
    cols: int


class Grid(NamedTuple):
    name: str
    values: Ints  # negative for an empty cell
    tones: Ints
    label: Callable[[int], str]
    unit: int = 1  # elements in a cell

    @property
    def whole(self) -> Area:
        return Area(0, 0, *self.values.shape)

    def within(self, area: Area) -> Ints:
        return self.values[area.top : area.top + area.rows, area.left : area.left + area.cols]

    def label_width(self, area: Area) -> int:
        part = self.within(area)
        longest = max((len(self.label(value)) for value in part[part >= 0].tolist()), default=1)
        return round(6.2 * max(longest, 2) + 7)


class Memory:
    """The tile's storage, before and after, wrapped at the plain row's width."""

    def __init__(self, analysis: TileAnalysis, translate: Translator) -> None:
        tile = self._tile = analysis.tile
        self._say = translate
        self._layouts = [analysis.plain, analysis.layout] if analysis.differs_from_plain else [analysis.layout]
        moving = analysis.element_triple.value or analysis.stated_triple
        if analysis.layout.moved_count:
            xor = analysis.layout.swizzle
            wired = xor.read_mask | xor.changed_mask if isinstance(xor, Xor) and not xor.on_bytes else 1
            unit = 1 << moving.base if moving else wired & -wired
        else:
            unit = min((each.access.vector for each in analysis.accesses if each.cost.total), default=1)
        line, word, start = (
            tile.dtype.fitting(size) for size in (analysis.gpu.bank_row_bytes, analysis.gpu.bank_bytes, tile.start)
        )
        self.unit = gcd(unit, tile.panel, tile.padding, line, start, (tile.box_width or 1) if tile.strides else 0)
        self.width = min(line, tile.count) if tile.outer == 1 else tile.panel
        self.period = min(line // max(self.unit, word), tile.inner // self.unit)
        self.can_label = self._lines(analysis.layout) * self.width // self.unit <= MAX_LABELLED

    @cached_property
    def crosses(self) -> bool:
        before, after = self._layouts[0].offsets, self._layouts[-1].offsets
        moves = bool(self._tile.strides or (after // self.width != before // self.width).any())
        return self._tile.outer > 1 and moves

    @cached_property
    def grids(self) -> list[Grid]:
        return [self._grid(layout) for layout in self._layouts]

    def _lines(self, layout: Layout) -> int:
        return ceil_div(layout.storage, self.width)

    def _grid(self, layout: Layout) -> Grid:
        tile, unit = self._tile, self.unit
        lines = self._lines(layout)
        owners: Ints = np.full(lines * self.width // unit, -1, np.int64)
        owners[layout.offsets[::unit] // unit] = np.arange(0, tile.count, unit)
        owners = owners.reshape(lines, -1)
        tones = tone_of(owners % tile.inner // unit % self.period, self.period)

        def label(index: int) -> str:
            return "{},{}".format(*tile.coordinates(index)) if self.crosses else str(index % tile.inner)

        return Grid(layout_name(layout, self._say), owners, np.where(owners < 0, -1, tones), label, unit)

    def window(self, element: int | None = None, aligned: bool = False) -> Area:
        """From the element's place in the plain layout, or round it. With none, a corner where something moves."""
        before, after = self.grids[0].values, self.grids[-1].values
        shared = min(len(before), len(after))
        changes = np.argwhere(before[:shared] != after[:shared])
        line, place = changes[0].tolist() if len(changes) else (0, 0)
        top, rows = max(line - 8, 0), 8 if line <= 1 else 16
        if element is not None:
            (top, place), rows = divmod(int(self._layouts[0].offsets[element]), self.width), 8
            place //= self.unit
        for cols in (16, 8, 4):
            left = place // cols * cols if element is None or aligned else place
            area = Area(top, left, rows, min(cols, after.shape[1] - left))
            if _gutter(area) + area.cols * max(grid.label_width(area) for grid in self.grids) <= PANEL:
                break
        return area

    def is_corner(self, area: Area) -> bool:
        whole = self.grids[-1].whole
        return area.rows < whole.rows or area.cols < whole.cols

    @property
    def labels(self) -> str:
        key = "figure.labels-both" if self.crosses else "figure.labels-one"
        return self._say(key, axis=inner_axis(self._tile, self._say))

    def key(self, labelled: bool) -> str:
        translate, tile = self._say, self._tile
        axis = inner_axis(tile, translate)
        parts = [
            translate("figure.memory", width=self.width, unit=self.unit, axis=axis, period=self.period * self.unit)
        ]
        if labelled:
            parts.append(self.labels)
        if any((grid.values < 0).any() for grid in self.grids):
            parts.append(translate("figure.empty"))
        return translate.join(parts)


def _gutter(area: Area) -> int:
    return round(6.2 * len(str(area.top + area.rows - 1))) + 8


def _labelled(grid: Grid, area: Area, cell: int, lit: Callable[[int], bool] | None = None) -> Scene:
    gutter = _gutter(area)
    window = np.s_[area.top : area.top + area.rows, area.left : area.left + area.cols]
    values, tones = grid.values[window].tolist(), grid.tones[window].tolist()
    scene = Scene(gutter + area.cols * cell, 16 + len(values) * _ROW)
    every = 1 if 6.2 * len(str((area.left + area.cols - 1) * grid.unit)) + 2 < cell else 2
    for x in range(0, area.cols, every):
        scene.labels.append(Label(gutter + x * cell + cell // 2, 11, str((area.left + x) * grid.unit)))
    for y, row in enumerate(values):
        top = 16 + y * _ROW
        scene.labels.append(Label(gutter - 5, top + 14, str(area.top + y), anchor="end"))
        for x, (value, tone) in enumerate(zip(row, tones[y], strict=True)):
            if value < 0:
                fill, ink = "cell", "muted"
            elif lit:
                fill, ink = ("ink", "paper") if lit(value) else ("cell", "ink")
            else:
                fill, ink = TONES[tone], ink_on(tone)
            left = gutter + x * cell
            scene.boxes.append(Box(left, top, cell - 1, _ROW - 1, fill))
            scene.labels.append(Label(left + cell // 2, top + 14, grid.label(value) if value >= 0 else "·", ink))
    return scene


def _window_scene(grid: Grid, area: Area, lit: Callable[[int], bool] | None = None) -> Scene:
    return _labelled(grid, area, max(min((PANEL - _gutter(area)) // area.cols, 40), grid.label_width(area)), lit)


def _stride(length: int) -> int:
    return 1 if length <= _MAX_PIXELS else ceil_div(length, _MAX_PIXELS) | 1  # odd, so that no XOR pattern hides


def _overview(grid: Grid, outlined: Area | None, width: int = PANEL, height: int = PANEL) -> Scene:
    rows, cols = grid.values.shape
    # Elements are square, unless that would make a sliver.
    side = min(width / (cols * grid.unit), height / rows, 40)
    across, down = max(side * grid.unit, min(96 / cols, 40)), max(side, 24 / rows)
    tones = grid.tones[:: _stride(rows), :: _stride(cols)]
    scene = Scene(cols * across, rows * down, pixels=Pixels(cols * across, rows * down, tones))
    if outlined and (outlined.rows < rows or outlined.cols < cols):
        high = min(outlined.rows, rows - outlined.top)
        size = max(outlined.cols * across - 2, 2), max(high * down - 2, 2)
        box = (outlined.left * across + 1, outlined.top * down + 1, *size)
        scene.outline(*box, "#fff", 4)
        scene.outline(*box, "mark", 2)
    return scene


def _panels(
    analysis: TileAnalysis, translate: Translator, memory: Memory, draw: Callable[[Grid], Scene]
) -> list[Panel]:
    params = {"tile": analysis.tile.name, "moved": analysis.layout.moved_count, "all": analysis.tile.count}
    alts = [translate("figure.tile-alt-still", **params), translate("figure.tile-alt-moved", **params)]
    return [
        Panel(grid.name, draw(grid), alts[grid is memory.grids[-1] and analysis.layout.moved_count > 0])
        for grid in memory.grids
    ]


def overview_figure(ask: FigureOptions, outline: bool = False) -> Figure:
    """`outline` marks the part that window_figure shows."""
    analysis, translate = ask.analysis, ask.translate
    memory = Memory(analysis, translate)
    area = memory.window() if outline else None
    parts = [memory.key(labelled=False)]
    rows, cols = memory.grids[-1].values.shape
    if max(rows, cols) > _MAX_PIXELS:
        parts.append(translate("figure.sampled"))
    if area and memory.is_corner(area):
        parts.append(translate("figure.outline"))
    width = 2 * PANEL if memory.width >= 3 * rows else PANEL
    return Figure(
        _panels(analysis, translate, memory, lambda grid: _overview(grid, area, width)), translate.join(parts)
    )


def window_figure(ask: FigureOptions) -> Figure:
    analysis, translate, light = ask.analysis, ask.translate, ask.light
    memory, tile = Memory(analysis, translate), analysis.tile
    area = memory.window(ask.element)
    if light is None:
        caption = translate.join(
            [memory.key(labelled=True), translate("figure.corner-only") if memory.is_corner(area) else ""]
        )
        return Figure(_panels(analysis, translate, memory, lambda grid: _window_scene(grid, area)), caption)

    across = memory.unit if tile.major == "row" else 1  # columns in a cell

    def lit(index: int) -> bool:
        return tile.coordinates(index)[1] // across == light // across

    def shows(area: Area) -> bool:
        cells = (index for grid in memory.grids for index in grid.within(area).ravel().tolist())
        return any(index >= 0 and lit(index) for index in cells)

    if not shows(area):
        if ask.element is not None:
            raise InputError("unlit", "light", column=light)
        area = memory.window(tile.index(0, light), aligned=True)
    panels = _panels(analysis, translate, memory, lambda grid: _window_scene(grid, area, lit))
    return Figure(panels, translate.join([translate("figure.lit", column=light), memory.labels]))


def tile_figure(ask: FigureOptions) -> Figure:
    analysis, translate = ask.analysis, ask.translate
    memory = Memory(analysis, translate)
    last = memory.grids[-1]
    if not memory.can_label:
        caption = translate.join([memory.key(labelled=False), translate("figure.unlabelled", limit=MAX_LABELLED)])
        return Figure(
            _panels(analysis, translate, memory, lambda grid: _overview(grid, None, 1024, 1024)), caption
        )
    cell = last.label_width(last.whole)
    return Figure(
        _panels(analysis, translate, memory, lambda grid: _labelled(grid, grid.whole, cell)),
        memory.key(labelled=True),
    )


def bank_map_figure(ask: FigureOptions) -> Figure:
    """The logical tile, by the bank in which each element begins."""
    analysis, translate, gpu = ask.analysis, ask.translate, ask.analysis.gpu
    banks = gpu.bank(analysis.tile.address(analysis.layout.grid))
    grid = Grid(layout_name(analysis.layout, translate), banks, tone_of(banks, gpu.banks), str)
    area = Area(0, 0, min(16, analysis.tile.rows), min(16, analysis.tile.cols))
    alt = translate("figure.bank-map-alt", tile=analysis.tile.name, count=len(np.unique(banks[:, 0])))
    panels = [
        Panel(translate("figure.whole", name=grid.name), _overview(grid, area), alt),
        Panel(translate("figure.corner"), _window_scene(grid, area), alt),
    ]
    return Figure(panels, translate("figure.bank-map", tile=analysis.tile.name, banks=gpu.banks, gpu=gpu.label))
