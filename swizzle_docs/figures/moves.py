"""The start of one row, wired to where the swizzle puts it.

before   0 1   2 3      A *group* is the elements that move together.
           ╲   ╱
           ╱   ╲
after    2 3   0 1
"""

from ..analysis.tile import TileAnalysis
from ..data.words import Translator
from ..model import InputError
from ..report.text import inner_axis
from .palette import Role
from .scene import GUTTER, PANEL_WIDTH, Box, Figure, FigureOptions, Label, Line, Panel, Scene
from .tiles import elements_per_cell

_MAX_CELLS_PER_GROUP = 4  # a larger group is drawn as one cell
_MAX_GROUPS = 8
_MAX_CELLS = 16
_ROWS_SEARCHED = 64

# From the top down.
_OLD_BANK_BASELINE = 11
_BEFORE_TOP = 17
_WIRE_TOP = 42
_SLANT_TOP = 50
_SLANT_BOTTOM = 94
_WIRE_TIP = 105
_AFTER_TOP = 107
_NEW_BANK_BASELINE = 147
_HEIGHT = 152

_CELL_HEIGHT = 24
_CELL_BASELINE = 16
_GROUP_GAP = 4
_MAX_PITCH = 72
_WIRE_WEIGHT = 1.3


def moves_figure(options: FigureOptions) -> Figure:
    """Draw the first groups of a row before and after. Raises InputError where nothing moves."""
    analysis = options.analysis
    translate = options.translate
    tile = analysis.tile
    if not analysis.layout.moved_count:
        raise InputError("no-moves")

    group_size = elements_per_cell(analysis)
    cells_per_group = group_size if group_size <= _MAX_CELLS_PER_GROUP else 1
    group_count = min(_MAX_GROUPS, _MAX_CELLS // cells_per_group, tile.inner // group_size)
    element_count = group_count * group_size
    row = (
        _representative_row(analysis, element_count) if options.element is None else options.element // tile.inner
    )

    # A group goes by the index of its first element.
    groups = list(range(row * tile.inner, row * tile.inner + element_count, group_size))
    swizzled_order = sorted(groups, key=lambda index: analysis.layout.offsets[index])
    scene = _moves_scene(analysis, groups, swizzled_order, cells_per_group, translate)
    note = translate("figure.moves-together", unit=group_size) if group_size > 1 else ""
    scene.write_below(note, Role.INK)

    params = {
        "tile": tile.name,
        "line": translate(f"axis.{tile.major}-number", number=row),
        "count": element_count,
    }
    order_text = ", ".join(str(index % tile.inner) for index in swizzled_order)
    alt = translate.join([translate("figure.moves-alt", order=order_text, **params), note])
    caption_key = "figure.moves" if cells_per_group == group_size else "figure.moves-first"
    caption = translate(caption_key, axis=inner_axis(tile, translate), gpu=analysis.gpu.label)
    return Figure([Panel(translate("figure.moves-heading", **params), scene, alt)], caption)


def _representative_row(analysis: TileAnalysis, element_count: int) -> int:
    """The first row whose first elements trade places among themselves; failing that, one in which they move."""
    tile = analysis.tile

    def merit(row: int) -> tuple[bool, bool]:
        shown = slice(row * tile.inner, row * tile.inner + element_count)
        before = analysis.layout.stored[shown].tolist()
        after = analysis.layout.offsets[shown].tolist()
        some_move = before != after
        keep_the_same_places = sorted(after) == before
        return some_move, keep_the_same_places

    return max(range(min(tile.outer, _ROWS_SEARCHED)), key=merit)


def _moves_scene(
    analysis: TileAnalysis,
    groups: list[int],
    swizzled_order: list[int],
    cells_per_group: int,
    translate: Translator,
) -> Scene:
    tile = analysis.tile
    layout = analysis.layout
    pitch = min((PANEL_WIDTH - GUTTER) // len(groups), _MAX_PITCH)
    group_width = pitch - _GROUP_GAP
    scene = Scene(PANEL_WIDTH, _HEIGHT, zoom=1.4)
    scene.name_row(_OLD_BANK_BASELINE, translate("axis.bank"))
    scene.name_row(_BEFORE_TOP + _CELL_BASELINE, translate("axis.before"))
    scene.name_row(_AFTER_TOP + _CELL_BASELINE, translate("axis.after"))
    scene.name_row(_NEW_BANK_BASELINE, translate("axis.bank"))

    def draw_group(index: int, column: int, top: int, offset: int, bank_baseline: int) -> float:
        """Draw a group's cells and its bank. Returns the x of its middle."""
        fill, ink = (Role.SHADE, Role.INK) if groups.index(index) % 2 else (Role.INK, Role.PAPER)
        left = GUTTER + column * pitch
        cell_pitch = group_width / cells_per_group
        for cell in range(cells_per_group):
            hairline = 0.5 if cell < cells_per_group - 1 else 0
            box = Box(left + cell * cell_pitch, top, cell_pitch - hairline, _CELL_HEIGHT, fill)
            scene.cell(box, index % tile.inner + cell, ink)
        middle = left + group_width / 2
        scene.labels.append(Label(middle, bank_baseline, str(analysis.gpu.bank(tile.address(offset)))))
        return middle

    for old_column, index in enumerate(groups):
        new_column = swizzled_order.index(index)
        old_x = draw_group(index, old_column, _BEFORE_TOP, int(layout.stored[index]), _OLD_BANK_BASELINE)
        new_x = draw_group(index, new_column, _AFTER_TOP, int(layout.offsets[index]), _NEW_BANK_BASELINE)
        _draw_arrow(scene, old_x, new_x)
    return scene


def _draw_arrow(scene: Scene, old_x: float, new_x: float) -> None:
    tip = (new_x, _WIRE_TIP)
    shaft = ((old_x, _WIRE_TOP), (old_x, _SLANT_TOP), (new_x, _SLANT_BOTTOM), tip)
    head = ((new_x - 3.5, _WIRE_TIP - 5), tip, (new_x + 3.5, _WIRE_TIP - 5))
    scene.lines.append(Line(shaft, Role.INK, _WIRE_WEIGHT))
    scene.lines.append(Line(head, Role.INK, _WIRE_WEIGHT))
