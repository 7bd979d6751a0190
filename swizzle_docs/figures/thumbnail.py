"""An example's picture on its card: its name, its layout, its outline, and its lanes in memory."""

from colorsys import hls_to_rgb
from typing import TYPE_CHECKING

from ..analysis.tile import TileAnalysis
from ..model import Tile, TileSchedule, log2
from ..report.kernel.listing import kernel_rows
from ..report.kernel.sites import printable, tone
from ..report.text import swizzle_text
from .lines import shown_lines
from .palette import ROLES
from .queue import lane_colour, sides
from .scene import Box, Label, Line, Scene

if TYPE_CHECKING:
    from ..analysis.kernel import KernelAnalysis

_TONES = {"good": ROLES["good"][1], "bad": ROLES["bad"][1], "unknown": "#ffffff"}
_LEFT, _WIDE = 12, 232
_HUES = (95, 35, 185, 225, 265, 305)  # for elements of 4 bits, 1 byte, 2 bytes and so on
_LIT = {"good": "#ffffff", "bad": ROLES["bad"][1]}  # an image cannot follow the theme, so it is always dark


def _tint(tile: Tile, lightness: float) -> str:
    colour = hls_to_rgb(_HUES[log2(tile.dtype.bits) - 2] / 360, lightness, 0.45)
    return "#" + bytes(round(255 * part) for part in colour).hex()


def thumbnail(analysis: TileAnalysis) -> Scene:
    tile, scene = analysis.tile, Scene(256, 160)
    changes = (swizzle_text(analysis).replace(", ", ","), f"padding {tile.padding}" if tile.padding else "")
    cure = " + ".join(filter(None, changes))
    scene.boxes.append(Box(0, 0, 256, 160, _tint(tile, 0.14)))
    scene.labels.append(Label(_LEFT, 27, tile.name, "#ffffff", "start", 20))
    scene.labels.append(
        Label(_LEFT, 49, cure if len(cure) < 21 else f"{cure[:19]}…", _tint(tile, 0.8), "start", 17)
    )
    wide, high = min(max(tile.dtype.bytes(tile.inner) / 6, 4), 84), min(max(tile.outer / 1.5, 3), 43)
    panels = min(tile.inner // tile.panel, 8)
    for n in range(panels):
        scene.boxes.append(Box(245 - wide + n * wide / panels, 9, wide / panels - 1, high, _tint(tile, 0.65)))
    if analysis.is_counted:
        _memory(scene, *sides(analysis, analysis.accesses[analysis.main_access], "after"))
    return scene


def kernel_thumbnail(analysis: "KernelAnalysis") -> Scene:
    """The outline of its listing, with a label where each access is."""
    scene, shown = Scene(256, 160), kernel_rows(analysis.profile)[:40]
    scene.boxes.append(Box(0, 0, 256, 160, "#18222d"))
    name = analysis.name if len(analysis.name) < 19 else f"{analysis.name[:17]}…"
    scene.labels.append(Label(_LEFT, 27, f"{name}()", "#ffffff", "start", 20))
    step = min(112 / len(shown), 9)
    for at, row in enumerate(shown):
        text, y = (
            printable(analysis.trace.source.lines(row.location.file)[row.location.line - 1])[:80],
            40 + at * step,
        )
        indent, colour = (
            len(text) - len(text.lstrip()),
            _TONES[tone(row.sites)] if row.sites else "#46576a",
        )
        scene.boxes.append(Box(_LEFT + 2.4 * indent, y, 2.4 * (len(text) - indent), step * 0.6, colour))
        scene.boxes += [Box(218, y, 26, step * 0.7, colour)] if row.sites else []
    return scene


def _memory(scene: Scene, served: TileSchedule) -> None:
    lines, rule, tile = shown_lines(served), served.rule, served.layout.tile
    count = rule.bank_row_bytes // rule.unit_bytes
    lit = {turn.address // rule.unit_bytes: _LIT[lane_colour(turn)] for turn in served.costliest}
    parts = rule.unit_bytes // tile.dtype.bytes(1) if rule.width == rule.bank_bytes else 1
    shown = count if parts == 1 else min(count, 4)  # small elements are seen close up
    pitch, step = _WIDE / shown, min(92 / len(lines), 23)
    cell = (pitch - min(pitch / 9, 6)) / parts
    for row, (number, cells) in enumerate(lines.items()):
        for column, element in enumerate(cells[:shown]):
            x, y = _LEFT + column * pitch, 60 + row * step
            if element == -1:
                scene.lines.append(Line(((x, y + step - 2), (x + cell, y)), _tint(tile, 0.8)))
            elif element is not None:
                shade = _tint(tile, 0.44 if element // tile.inner % 2 else 0.3)
                fill = lit.get(number * count + column, shade)
                scene.boxes += [Box(x + n * cell, y, cell - (parts > 1), step - 2, fill) for n in range(parts)]
