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
from matplotlib.transforms import Affine2D

from . import palette
from .scene import Box, Chip, Scene

POINTS = 72  # to the inch; a scene's pixel is one point
_MAX_PIXELS = 8000  # on a side
_CHINESE_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei")


def draw(scene: Scene, kind: str) -> bytes:
    """The same scene gives the same bytes."""
    figure = Figure((scene.width / POINTS, scene.height / POINTS))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    _draw(axes, scene, 0, 0)
    axes.set(xlim=(0, scene.width), ylim=(scene.height, 0))
    buffer, dpi = io.BytesIO(), min(2 * POINTS, _MAX_PIXELS / max(figure.get_size_inches()))
    figure.savefig(buffer, format=kind, dpi=dpi, metadata={"CreationDate": None} if kind == "pdf" else {})
    return buffer.getvalue()


@cache
def _font() -> font_manager.FontProperties:
    installed = set(font_manager.get_font_names())
    return font_manager.FontProperties(
        family=["DejaVu Sans", *(name for name in _CHINESE_FONTS if name in installed)], size=1
    )


@cache
def _advance(letter: str) -> float:
    """At size 1. Only ink is measured, so the letter stands between two bars."""
    between, bars = (
        text_to_path.get_text_width_height_descent(f"|{each}|", _font(), False) for each in (letter, "")
    )
    return between[0] - bars[0]


def _draw(axes: Axes, scene: Scene, left: float, top: float) -> None:
    place = Affine2D().translate(left, top) + axes.transData
    if pixels := scene.pixels:
        axes.imshow(
            np.ma.masked_less(pixels.tones, 0),
            ListedColormap(palette.TONES),
            extent=(left, left + pixels.width, top + pixels.height, top),
            aspect="auto",
            interpolation="nearest",
            vmin=0,
            vmax=palette.TONE_COUNT - 1,
        )
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    shapes: list[Box | Chip] = [*scene.boxes, *scene.chips]
    boxes = [corners * (box.width, box.height) + (box.x, box.y) for box in shapes]
    fills = [palette.literal(box.colour) for box in shapes]
    axes.add_collection(PolyCollection(boxes, facecolors=fills, linewidths=0, transform=place), autolim=False)
    for line in scene.lines:
        stroke = LineCollection(
            [line.points], colors=palette.literal(line.colour), linewidths=line.width, transform=place
        )
        axes.add_collection(stroke, autolim=False)

    # One outline for each distinct letter, stamped wherever it stands: one for each label takes a minute.
    stamps = defaultdict(list)
    for label in (*scene.labels, *(chip.label for chip in scene.chips)):
        size = label.size * 0.92  # DejaVu is a wide face
        *starts, width = accumulate((_advance(letter) * size for letter in label.text), initial=0.0)
        x = label.x - width * {"start": 0, "middle": 0.5, "end": 1}[label.anchor]
        for letter, start in zip(label.text, starts, strict=True):
            if letter.strip():
                stamps[letter, label.colour, size].append((x + start, label.y))
    for (letter, colour, size), places in stamps.items():
        outline = TextPath((0, 0), letter, size, _font())
        stamp = PathCollection([outline], sizes=[1], offsets=places, offset_transform=place, linewidths=0)
        stamp.set(facecolor=palette.literal(colour), transform=Affine2D(), zorder=3, snap=False)
        axes.add_collection(stamp, autolim=False)
    for inset in scene.insets:
        _draw(axes, inset.scene, left + inset.x, top + inset.y)
