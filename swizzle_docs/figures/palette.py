"""The figures' colours.

A *role* is a colour with a meaning, in a light and a dark form.
A *tone* is a step on one scale, for showing a number.
"""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ..model.basics import Number


class Role(StrEnum):
    """On a page, each is the CSS variable `--sw-<value>`."""

    PAPER = "paper"
    INK = "ink"
    MUTED = "muted"
    CELL = "cell"
    SHADE = "shade"  # a second neutral, to tell neighbours apart
    BAD = "bad"
    GOOD = "good"
    Y_FIELD = "y"  # the bits that a swizzle reads
    Z_FIELD = "z"  # the bits that it flips
    KEPT = "kept"  # the bits below its base
    ACCENT = "accent"  # what the reader handles
    MARK = "mark"  # an outline that shows on any tone


class ThemeColours(NamedTuple):
    light: str
    dark: str


Colour = str  # a Role, or a literal such as "#fff"

ROLES: dict[Colour, ThemeColours] = {
    Role.PAPER: ThemeColours("#fffffe", "#1b2028"),
    Role.INK: ThemeColours("#1c2430", "#e6e9ee"),
    Role.MUTED: ThemeColours("#555f6d", "#a9b2c0"),
    Role.CELL: ThemeColours("#ebedf0", "#2d3440"),
    Role.SHADE: ThemeColours("#d3d8df", "#424b5a"),
    Role.BAD: ThemeColours("#bf3516", "#ff8f73"),
    Role.GOOD: ThemeColours("#087364", "#4fd6bd"),
    Role.Y_FIELD: ThemeColours("#2459c4", "#8db4ff"),
    Role.Z_FIELD: ThemeColours("#935200", "#f2b45c"),
    Role.KEPT: ThemeColours("#555f6d", "#a9b2c0"),
    Role.ACCENT: ThemeColours("#6135c9", "#c0a9ff"),
    Role.MARK: ThemeColours("#e6007a", "#ff5cb0"),
}

TONE_COUNT = 32
FIRST_LIGHT_TONE = 14  # from here on black text has the better contrast
NO_TONE = -1  # of an empty cell

# Points along viridis (van der Walt and Smith, CC0), whose lightness rises with the value.
_VIRIDIS = ["440154", "472d7b", "3b528b", "2c728e", "21918c", "28ae80", "5ec962", "addc30", "fde725"]


def _interpolate_tones() -> np.ndarray:
    """A row of red, green and blue for each tone."""
    points = np.array([list(bytes.fromhex(point)) for point in _VIRIDIS])
    stops = np.linspace(0, len(points) - 1, TONE_COUNT)
    channels = [np.interp(stops, range(len(points)), channel) for channel in points.T]
    return np.array(channels).T.astype(np.uint8)


TONE_RGB = _interpolate_tones()
TONES = ["#" + bytes(rgb).hex() for rgb in TONE_RGB]


def literal(colour: Colour) -> str:
    """Spell a colour for a file, which has no theme to follow."""
    return ROLES[colour].light if colour in ROLES else colour


def themed(colour: Colour) -> str:
    """Spell a colour for a page, so that it follows the theme."""
    return f"var(--sw-{colour})" if colour in ROLES else colour


def tone_of(value: Number, count: int) -> Number:
    """Spread the values below `count` over all the tones."""
    return value * (TONE_COUNT - 1) // max(count - 1, 1)


def ink_on(tone: int) -> Colour:
    """The colour of text that can be read on a tone."""
    return "#000" if tone >= FIRST_LIGHT_TONE else "#fff"


def stripe(number: int) -> Role:
    """One of the two neutrals, by turns."""
    return Role.SHADE if number % 2 else Role.CELL


def stylesheet() -> str:
    """The roles as CSS variables, following the switch of Material and of the stock theme."""
    light = "".join(f"--sw-{role}:{colours.light};" for role, colours in ROLES.items())
    dark = "".join(f"--sw-{role}:{colours.dark};" for role, colours in ROLES.items())
    return f':root{{{light}}}\n@media screen{{[data-md-color-scheme="slate"],[data-bs-theme="dark"]{{{dark}}}}}\n'
