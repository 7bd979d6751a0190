"""A Scene through matplotlib, for PNG and PDF."""

import io
from collections import defaultdict

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.textpath import TextPath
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

    # One outline for each distinct label, stamped wherever it stands: an artist for each cell takes seconds.
    stamps = defaultdict(list)
    for label in (*scene.labels, *(chip.label for chip in scene.chips)):
        if label.text.strip():
            stamps[label.text, label.colour, label.anchor, label.size].append((label.x, label.y))
    installed = set(font_manager.get_font_names())
    font = font_manager.FontProperties(
        family=["DejaVu Sans", *(name for name in _CHINESE_FONTS if name in installed)]
    )
    for (text, colour, anchor, size), places in stamps.items():
        path = TextPath((0, 0), text.replace("$", r"\$"), size * 0.92, font)  # DejaVu is a wide face
        shift = path.get_extents().x1 * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        outline = path.transformed(Affine2D().translate(-shift, 0))
        stamp = PathCollection([outline], sizes=[1], offsets=places, offset_transform=place, linewidths=0)
        stamp.set(facecolor=palette.literal(colour), transform=Affine2D(), zorder=3)
        axes.add_collection(stamp, autolim=False)
    for inset in scene.insets:
        _draw(axes, inset.scene, left + inset.x, top + inset.y)
