"""A Scene as compact SVG with real text."""

import base64
import io
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from html import escape
from itertools import groupby
from operator import attrgetter

import numpy as np

from . import palette
from .scene import FONT, Chip, Pixels, Scene

_COLOUR = attrgetter("colour")


def inline(scene: Scene, alt: str, kind: str = "") -> str:
    """For a page: it follows the theme, has no ids, and never shrinks its text."""
    least = f"min-width:{_n(scene.width)}px;" if scene.labels else ""
    return (
        f'<svg class="sw-svg{kind}" viewBox="0 0 {_n(scene.width)} {_n(scene.height)}" role="img"'
        f' aria-label="{escape(alt)}" style="{least}max-width:{_n(scene.width * scene.zoom)}px">'
        f"{''.join(_body(scene, palette.themed))}</svg>"
    )


def standalone(scene: Scene, alt: str) -> str:
    width, height = _n(scene.width), _n(scene.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        f' font-family="Helvetica,Arial,sans-serif" role="img"><title>{escape(alt)}</title>'
        '<rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(_body(scene, palette.literal))}</svg>\n"
    )


def _n(value: float) -> str:
    return f"{round(value, 2):g}"


def _body(scene: Scene, paint: Callable[[str], str]) -> Iterator[str]:
    if scene.pixels:
        yield _image(scene.pixels)
    paths: dict[str, list[str]] = defaultdict(list)
    n, safe = cache(_n), cache(escape)  # a grid repeats a few values thousands of times
    for x, y, wide, high, colour in scene.boxes:
        paths[colour].append(f"M{n(x)} {n(y)}h{n(wide)}v{n(high)}h-{n(wide)}z")
    for colour, parts in paths.items():
        yield f'<path style="fill:{paint(colour)}" d="{"".join(parts)}"/>'
    for colour, chips in groupby(sorted(scene.chips, key=_COLOUR), _COLOUR):
        yield _chips(list(chips), paint(colour), paint)
    strokes: dict[tuple[str, float], list[str]] = defaultdict(list)
    for line in scene.lines:
        strokes[line.colour, line.width].append("M" + " ".join(f"{_n(x)} {_n(y)}" for x, y in line.points))
    for (colour, width), parts in strokes.items():
        yield f'<path style="fill:none;stroke:{paint(colour)}" stroke-width="{width}" d="{"".join(parts)}"/>'
    texts: dict[tuple[str, str, int], list[str]] = defaultdict(list)
    for x, y, text, colour, anchor, size in scene.labels:
        texts[colour, anchor, size].append(f'<text x="{n(x)}" y="{n(y)}">{safe(text)}</text>')
    for (colour, anchor, size), parts in texts.items():
        yield f'<g style="fill:{paint(colour)}" text-anchor="{anchor}" font-size="{size}">{"".join(parts)}</g>'
    for inset in scene.insets:
        yield f'<g transform="translate({_n(inset.x)} {_n(inset.y)})">{"".join(_body(inset.scene, paint))}</g>'


def _chips(chips: list[Chip], fill: str, paint: Callable[[str], str]) -> str:
    """All of one colour."""
    parts = (
        f'<g data-key="{chip.key}" transform="translate({_n(chip.x)} {_n(chip.y)})">'
        f'<rect width="{_n(chip.width)}" height="{_n(chip.height)}" rx="3" fill="currentColor"/>'
        f'<text x="{_n(chip.label.x - chip.x)}" y="{_n(chip.label.y - chip.y)}">{chip.text}</text></g>'
        for chip in chips
    )
    style = f"color:{fill};fill:{paint(chips[0].label.colour)}"
    return f'<g style="{style}" text-anchor="middle" font-size="{FONT}">{"".join(parts)}</g>'


def _image(pixels: Pixels) -> str:
    from PIL import Image

    # Whole pixels for each cell keep the edges crisp in viewers that smooth images.
    rows, cols = pixels.tones.shape
    tones = np.where(pixels.tones < 0, palette.TONE_COUNT, pixels.tones).astype(np.uint8)
    image = Image.fromarray(
        tones.repeat(max(int(pixels.height) // rows, 1), 0).repeat(max(int(pixels.width) // cols, 1), 1)
    )
    image.putpalette(palette.TONE_RGB.tobytes() + b"\0\0\0")
    buffer = io.BytesIO()
    image.save(buffer, "PNG", transparency=palette.TONE_COUNT)
    png = base64.b64encode(buffer.getvalue()).decode()
    return (
        f'<image width="{_n(pixels.width)}" height="{_n(pixels.height)}" preserveAspectRatio="none"'
        f' style="image-rendering:pixelated" href="data:image/png;base64,{png}"/>'
    )
