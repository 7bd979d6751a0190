"""A laid-out drawing, in pixels from the top left. A colour is a role of the palette or a literal."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ..analysis.tile import TileAnalysis
from ..data.words import Translator
from ..model import InputError, Ints

PANEL = 336  # one fits a phone, and two a page's column, without scaling
WIDE = 720  # the whole column: room to name a lane on each of 32 banks
GUTTER = 48  # for the names of rows
FONT, NOTE, LEADING = 11, 13, 18

# A line may break after a space, and beside a Chinese character unless punctuation follows.
_WORD = re.compile(r"(?:[^ \u2e80-\uffef]+|[\u2e80-\uffef])[，。：、；）]* *")


def text_width(text: str, size: int = FONT) -> float:
    """A little over what Helvetica takes."""
    return sum(100 if letter >= "\u2e80" else 54 for letter in text) * size / 100


def wrap(text: str, width: float) -> list[str]:
    lines = [""]
    for word in _WORD.findall(text):
        if lines[-1] and text_width(lines[-1] + word.rstrip(), NOTE) > width:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines if line]


class FigureOptions(NamedTuple):
    """What a figure is to show. Where a choice is left open, the figure takes the most telling."""

    analysis: TileAnalysis
    translate: Translator
    access: int | None = None
    element: int | None = None
    light: int | None = None
    side: str | None = None  # "before" or "after", for one of the two layouts alone

    @property
    def number(self) -> int:
        """Raises InputError for an access that has no lanes to draw."""
        number = self.analysis.main_access if self.access is None else self.access
        if not self.analysis.accesses[number].access.op.is_counted:
            raise InputError("no-count")
        return number


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


class Chip(NamedTuple):
    """A named box. On a page, it glides to where the chip of the same key stands in the next drawing."""

    x: float
    y: float
    width: float
    height: float
    colour: str
    text: str
    key: str

    @property
    def label(self) -> "Label":
        return Label(self.x + self.width / 2, self.y + self.height / 2 + 4, self.text, "paper")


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
    chips: list[Chip] = field(default_factory=list)
    pixels: Pixels | None = None
    insets: list[Inset] = field(default_factory=list)

    def cell(self, box: Box, text: object, ink: str, size: int = FONT) -> None:
        self.boxes.append(box)
        if text != "":
            self.labels.append(Label(box.x + box.width / 2, box.y + box.height / 2 + 4, str(text), ink, size=size))

    def write(self, x: float, top: float, text: str, colour: str) -> None:
        """Sentences, wrapped between `x` and the right edge. The scene grows to hold them."""
        for line in wrap(text, self.width - x):
            top += LEADING
            self.labels.append(Label(x, top - 4, line, colour, "start", NOTE))
            self.height = max(self.height, top + 2)

    def outline(self, x: float, y: float, width: float, height: float, colour: str, weight: float) -> None:
        corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y))
        self.lines.append(Line(corners, colour, weight))


class Panel(NamedTuple):
    heading: str
    scene: Scene
    alt: str
    colour: str = "ink"
    wide: Scene | None = None  # takes the scene's place where there is room


class Figure(NamedTuple):
    panels: list[Panel]
    caption: str

    def sheet(self, title: str) -> Scene:
        """The panels with their words, for a file that stands alone."""
        margin, scenes = 16, [panel.wide or panel.scene for panel in self.panels]
        widest = max(PANEL + 64, text_width(title, 15), *(scene.width for scene in scenes))
        sheet = Scene(min(widest, 900) + margin, 30)
        sheet.labels.append(Label(margin, 26, title, "ink", "start", 15))
        sheet.write(margin, 30, self.caption, "muted")
        for panel, scene in zip(self.panels, scenes, strict=True):
            sheet.labels.append(Label(margin, sheet.height + 24, panel.heading, panel.colour, "start", NOTE))
            sheet.insets.append(Inset(margin, sheet.height + 32, scene))
            sheet.height += 32 + scene.height
        sheet.width, sheet.height = widest + 2 * margin, sheet.height + margin
        return sheet
