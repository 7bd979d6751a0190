"""An example's picture on its card. An image cannot follow the theme, so it is always dark."""

from colorsys import hls_to_rgb
from typing import TYPE_CHECKING

from ..analysis.tile import TileAnalysis
from ..model import Tile, TileSchedule, log2
from ..report.cause import units_per_bank_row
from ..report.kernel.listing import kernel_rows
from ..report.kernel.sites import Verdict, printable, verdict_of
from ..report.text import swizzle_text
from .bank_rows import PADDING, shown_bank_rows
from .palette import ROLES, Colour, Role
from .queue import representative_schedule
from .scene import Anchor, Box, Label, Line, Scene

if TYPE_CHECKING:
    from ..analysis.kernel import KernelAnalysis

_WIDTH = 256
_HEIGHT = 160
_MARGIN = 12
_TITLE_BASELINE = 27
_TITLE_SIZE = 20
_WHITE = "#ffffff"
_RED = ROLES[Role.BAD].dark

# A tile's card.
_HUES = (95, 35, 185, 225, 265, 305)  # for elements of 4 bits, 1 byte, 2 bytes and so on
_SUBTITLE_BASELINE = 49
_SUBTITLE_SIZE = 17
_SHAPE_TOP = 9
_SHAPE_RIGHT = 245
_MAX_SHAPE_WIDTH = 84
_MAX_SHAPE_HEIGHT = 43
_MAX_SHAPE_PANELS = 8
_MEMORY_TOP = 60
_MEMORY_WIDTH = _WIDTH - 2 * _MARGIN
_MEMORY_HEIGHT = 92
_MAX_MEMORY_ROW_HEIGHT = 23
_CLOSE_UP_UNITS = 4

# A kernel's card.
_KERNEL_BACKGROUND = "#18222d"
_PLAIN_CODE = "#46576a"
_VERDICT_COLOURS = {Verdict.GOOD: ROLES[Role.GOOD].dark, Verdict.BAD: _RED, Verdict.UNKNOWN: _WHITE}
_MAX_CODE_LINES = 40
_MAX_CODE_LETTERS = 80
_CODE_TOP = 40
_CODE_HEIGHT = 112
_MAX_CODE_LINE_HEIGHT = 9
_LETTER_WIDTH = 2.4
_TAG_LEFT = 218
_TAG_WIDTH = 26


def tile_thumbnail(analysis: TileAnalysis) -> Scene:
    """Draw a tile's name, its swizzle and padding, its shape, and its lanes in memory."""
    tile = analysis.tile
    scene = _card(tile.name, background=_tint(tile, lightness=0.14))
    subtitle = _shortened(_layout_text(analysis), limit=20)
    ink = _tint(tile, lightness=0.8)
    scene.labels.append(Label(_MARGIN, _SUBTITLE_BASELINE, subtitle, ink, Anchor.START, _SUBTITLE_SIZE))
    _draw_shape(scene, tile)
    if analysis.is_counted:
        _draw_memory(scene, representative_schedule(analysis, analysis.accesses[analysis.main_access]))
    return scene


def kernel_thumbnail(analysis: "KernelAnalysis") -> Scene:
    """Draw a kernel's listing from afar: a bar for each line, and a tag beside each access."""
    scene = _card(f"{_shortened(analysis.name, limit=18)}()", _KERNEL_BACKGROUND)
    rows = kernel_rows(analysis.profile)[:_MAX_CODE_LINES]
    line_height = min(_CODE_HEIGHT / len(rows), _MAX_CODE_LINE_HEIGHT)
    for number, row in enumerate(rows):
        source_lines = analysis.trace.source.lines(row.location.file)
        code = printable(source_lines[row.location.line - 1])[:_MAX_CODE_LETTERS]
        letters = len(code.lstrip())
        left = _MARGIN + _LETTER_WIDTH * (len(code) - letters)
        top = _CODE_TOP + number * line_height
        colour = _VERDICT_COLOURS[verdict_of(row.sites)] if row.sites else _PLAIN_CODE
        scene.boxes.append(Box(left, top, _LETTER_WIDTH * letters, line_height * 0.6, colour))
        if row.sites:
            scene.boxes.append(Box(_TAG_LEFT, top, _TAG_WIDTH, line_height * 0.7, colour))
    return scene


def _card(title: str, background: Colour) -> Scene:
    scene = Scene(_WIDTH, _HEIGHT)
    scene.boxes.append(Box(0, 0, _WIDTH, _HEIGHT, background))
    scene.labels.append(Label(_MARGIN, _TITLE_BASELINE, title, _WHITE, Anchor.START, _TITLE_SIZE))
    return scene


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _tint(tile: Tile, lightness: float) -> Colour:
    """A colour whose hue tells the size of the tile's elements."""
    hue = _HUES[log2(tile.dtype.bits) - 2]
    rgb = hls_to_rgb(hue / 360, lightness, 0.45)
    return "#" + bytes(round(255 * channel) for channel in rgb).hex()


def _layout_text(analysis: TileAnalysis) -> str:
    swizzle = swizzle_text(analysis).replace(", ", ",")
    padding = f"padding {analysis.tile.padding}" if analysis.tile.padding else ""
    return " + ".join(part for part in (swizzle, padding) if part)


def _draw_shape(scene: Scene, tile: Tile) -> None:
    """Draw the tile's panels in the top right corner, at 6 bytes and 1.5 rows to the pixel."""
    width = min(max(tile.dtype.bytes(tile.inner) / 6, 4), _MAX_SHAPE_WIDTH)
    height = min(max(tile.outer / 1.5, 3), _MAX_SHAPE_HEIGHT)
    panel_count = min(tile.inner // tile.panel, _MAX_SHAPE_PANELS)
    for panel in range(panel_count):
        left = _SHAPE_RIGHT - width + panel * width / panel_count
        scene.boxes.append(Box(left, _SHAPE_TOP, width / panel_count - 1, height, _tint(tile, lightness=0.65)))


def _draw_memory(scene: Scene, schedule: TileSchedule) -> None:
    """Draw the figure of bank_rows.py without its words."""
    rule = schedule.rule
    tile = schedule.layout.tile
    bank_rows = shown_bank_rows(schedule)
    units_per_row = units_per_bank_row(rule)
    lane_fills = {
        access.address // rule.unit_bytes: _RED if access.collides else _WHITE for access in schedule.costliest
    }

    # Where a lane takes one word of several small elements, a few words are seen close up.
    cells_per_unit = rule.unit_bytes // tile.dtype.bytes(1) if rule.width == rule.bank_bytes else 1
    is_close_up = cells_per_unit > 1
    columns = min(units_per_row, _CLOSE_UP_UNITS) if is_close_up else units_per_row
    unit_pitch = _MEMORY_WIDTH / columns
    unit_gap = min(unit_pitch / 9, 6)
    cell_pitch = (unit_pitch - unit_gap) / cells_per_unit
    cell_width = cell_pitch - 1 if is_close_up else cell_pitch
    row_height = min(_MEMORY_HEIGHT / len(bank_rows), _MAX_MEMORY_ROW_HEIGHT)

    for row, (number, units) in enumerate(bank_rows.items()):
        top = _MEMORY_TOP + row * row_height
        for column, unit in enumerate(units[:columns]):
            left = _MARGIN + column * unit_pitch
            if unit == PADDING:
                slash = ((left, top + row_height - 2), (left + cell_pitch, top))
                scene.lines.append(Line(slash, _tint(tile, lightness=0.8)))
            elif unit is not None:
                tile_row = unit // tile.inner
                stripe = _tint(tile, lightness=0.44 if tile_row % 2 else 0.3)
                fill = lane_fills.get(number * units_per_row + column, stripe)
                for cell in range(cells_per_unit):
                    scene.boxes.append(Box(left + cell * cell_pitch, top, cell_width, row_height - 2, fill))
