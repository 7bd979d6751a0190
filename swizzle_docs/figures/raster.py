"""A Scene through matplotlib, for PNG and PDF."""

import io
from collections import defaultdict
from functools import cache
from itertools import accumulate

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Transform

from . import palette
from .scene import Anchor, Box, Chip, Label, Line, Pixels, Scene

_POINTS_PER_INCH = 72  # a scene's pixel is one point
_DPI = 2 * _POINTS_PER_INCH
_MAX_PIXELS = 8000  # on a side
_CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei")
_FONT_SCALE = 0.92  # DejaVu is wider than the Helvetica that scenes are laid out for
_SHARE_LEFT_OF_X = {Anchor.START: 0, Anchor.MIDDLE: 0.5, Anchor.END: 1}
_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def draw(scene: Scene, file_format: str) -> bytes:
    """Draw a scene as a PNG or PDF file. The same scene gives the same bytes."""
    figure = Figure((scene.width / _POINTS_PER_INCH, scene.height / _POINTS_PER_INCH))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    _draw_scene(axes, scene, left=0, top=0)
    axes.set(xlim=(0, scene.width), ylim=(scene.height, 0))

    dpi = min(_DPI, _MAX_PIXELS / max(figure.get_size_inches()))
    metadata = {"CreationDate": None} if file_format == "pdf" else {}
    buffer = io.BytesIO()
    figure.savefig(buffer, format=file_format, dpi=dpi, metadata=metadata)
    return buffer.getvalue()


def _draw_scene(axes: Axes, scene: Scene, left: float, top: float) -> None:
    transform = Affine2D().translate(left, top) + axes.transData
    if scene.pixels:
        _draw_pixels(axes, scene.pixels, left, top)
    _draw_boxes(axes, [*scene.boxes, *scene.chips], transform)
    _draw_lines(axes, scene.lines, transform)
    _draw_labels(axes, [*scene.labels, *(chip.label for chip in scene.chips)], transform)
    for inset in scene.insets:
        _draw_scene(axes, inset.scene, left + inset.x, top + inset.y)


def _draw_pixels(axes: Axes, pixels: Pixels, left: float, top: float) -> None:
    axes.imshow(
        np.ma.masked_less(pixels.tones, 0),
        ListedColormap(palette.TONES),
        extent=(left, left + pixels.width, top + pixels.height, top),
        aspect="auto",
        interpolation="nearest",
        vmin=0,
        vmax=palette.TONE_COUNT - 1,
    )


def _draw_boxes(axes: Axes, boxes: list[Box | Chip], transform: Transform) -> None:
    corners = [_UNIT_SQUARE * (box.width, box.height) + (box.x, box.y) for box in boxes]
    fills = [palette.literal(box.colour) for box in boxes]
    axes.add_collection(
        PolyCollection(corners, facecolors=fills, linewidths=0, transform=transform), autolim=False
    )


def _draw_lines(axes: Axes, lines: list[Line], transform: Transform) -> None:
    for line in lines:
        colour = palette.literal(line.colour)
        stroke = LineCollection([line.points], colors=colour, linewidths=line.width, transform=transform)
        axes.add_collection(stroke, autolim=False)


def _draw_labels(axes: Axes, labels: list[Label], transform: Transform) -> None:
    """Stamp one outline of each distinct letter wherever it stands. An outline for each label takes a minute."""
    positions_by_glyph = defaultdict(list)
    for label in labels:
        size = label.size * _FONT_SCALE
        advances = (_advance(letter) * size for letter in label.text)
        *starts, width = accumulate(advances, initial=0.0)
        left = label.x - width * _SHARE_LEFT_OF_X[label.anchor]
        for letter, start in zip(label.text, starts, strict=True):
            if not letter.isspace():
                positions_by_glyph[letter, label.colour, size].append((left + start, label.y))

    for (letter, colour, size), positions in positions_by_glyph.items():
        outline = TextPath((0, 0), letter, size, _font())
        stamps = PathCollection([outline], sizes=[1], offsets=positions, offset_transform=transform, linewidths=0)
        stamps.set(facecolor=palette.literal(colour), transform=Affine2D(), zorder=3, snap=False)
        axes.add_collection(stamps, autolim=False)


@cache
def _font() -> font_manager.FontProperties:
    installed = set(font_manager.get_font_names())
    fallbacks = [name for name in _CHINESE_FONTS if name in installed]
    return font_manager.FontProperties(family=["DejaVu Sans", *fallbacks], size=1)


@cache
def _advance(letter: str) -> float:
    """How far a letter moves the pen, at size 1. Only ink is measured, so the letter stands between two bars."""
    return _ink_width(f"|{letter}|") - _ink_width("||")


def _ink_width(text: str) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text, _font(), ismath=False)
    return width
