"""A laid-out drawing, in pixels from the top left. A colour is a role of the palette or a literal."""

import textwrap
from dataclasses import dataclass, field
from typing import NamedTuple

from ..analysis import Analysis
from ..data.words import Words
from ..engine import Ints

PANEL = 336  # one fits a 390 px phone, and two a 700 px column, without scaling
FONT = 11


class Ask(NamedTuple):
    """What a figure is to show. Where a choice is left open, the figure takes the most telling."""

    analysis: Analysis
    say: Words
    access: int | None = None
    element: int | None = None
    light: int | None = None

    @property
    def number(self) -> int:
        return self.analysis.focus if self.access is None else self.access


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


class Label(NamedTuple):
    x: float
    y: float  # the baseline
    text: str
    colour: str = "muted"
    anchor: str = "middle"
    size: int = FONT


class Line(NamedTuple):
    points: tuple[tuple[float, float], ...]
    colour: str = "muted"
    width: float = 1


class Pixels(NamedTuple):
    """Tones stretched over the whole of a rectangle; a negative tone is empty."""

    width: float
    height: float
    tones: Ints


class Inset(NamedTuple):
    x: float
    y: float
    scene: "Scene"


@dataclass
class Scene:
    width: float
    height: float = 0
    zoom: float = 1  # how far a page may enlarge it
    boxes: list[Box] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    pixels: Pixels | None = None
    insets: list[Inset] = field(default_factory=list)

    def outline(self, x: float, y: float, width: float, height: float, colour: str, weight: float) -> None:
        corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y))
        self.lines.append(Line(corners, colour, weight))


class Panel(NamedTuple):
    heading: str
    scene: Scene
    alt: str
    colour: str = "ink"


class Figure(NamedTuple):
    panels: list[Panel]
    caption: str

    def sheet(self, title: str) -> Scene:
        """The panels with their words, for a file that stands alone."""
        margin, top = 16, 26.0
        sheet = Scene(max(PANEL + 64, *(panel.scene.width for panel in self.panels)) + 2 * margin)
        sheet.labels.append(Label(margin, top, title, "ink", "start", 15))
        sheet.width = max(sheet.width, 8 * len(title) + 2 * margin)
        # A Chinese character is about twice as wide as a Latin one.
        columns = int(min(sheet.width - 2 * margin, 900) / (6.6 if self.caption[:40].isascii() else 12))
        for line in textwrap.wrap(self.caption, columns):
            top += 17
            sheet.labels.append(Label(margin, top, line, "muted", "start", 12))
        for panel in self.panels:
            sheet.labels.append(Label(margin, top + 28, panel.heading, panel.colour, "start", 13))
            sheet.insets.append(Inset(margin, top + 36, panel.scene))
            top += 36 + panel.scene.height
        sheet.height = top + margin
        return sheet
