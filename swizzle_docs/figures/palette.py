"""One colour for each meaning, in light and dark."""

import numpy as np

from ..model.basics import Number

ROLES = {
    "paper": ("#fffffe", "#1b2028"),
    "ink": ("#1c2430", "#e6e9ee"),
    "muted": ("#555f6d", "#a9b2c0"),
    "cell": ("#ebedf0", "#2d3440"),
    "shade": ("#d3d8df", "#424b5a"),  # a second neutral, to tell neighbours apart
    "bad": ("#bf3516", "#ff8f73"),
    "good": ("#087364", "#4fd6bd"),
    "y": ("#2459c4", "#8db4ff"),
    "z": ("#935200", "#f2b45c"),
    "kept": ("#555f6d", "#a9b2c0"),
    "accent": ("#6135c9", "#c0a9ff"),  # what the reader handles
    "mark": ("#e6007a", "#ff5cb0"),  # an outline that shows on any tone
}

# Points along viridis (van der Walt and Smith, CC0), whose lightness rises with the value.
_ANCHORS = ["440154", "472d7b", "3b528b", "2c728e", "21918c", "28ae80", "5ec962", "addc30", "fde725"]
_POINTS = np.array([list(bytes.fromhex(anchor)) for anchor in _ANCHORS])
TONE_COUNT = 32
_STOPS = np.linspace(0, len(_POINTS) - 1, TONE_COUNT)
TONE_RGB = np.array([np.interp(_STOPS, range(len(_POINTS)), channel) for channel in _POINTS.T]).T.astype(np.uint8)
TONES = ["#" + bytes(rgb).hex() for rgb in TONE_RGB]
FIRST_LIGHT_TONE = 14  # from here on black text has the better contrast


def literal(colour: str) -> str:
    return ROLES[colour][0] if colour in ROLES else colour


def themed(colour: str) -> str:
    return f"var(--sw-{colour})" if colour in ROLES else colour


def tone_of(value: Number, count: int) -> Number:
    """Spreads the values below `count` over all the tones."""
    return value * (TONE_COUNT - 1) // max(count - 1, 1)


def ink_on(tone: int) -> str:
    return "#000" if tone >= FIRST_LIGHT_TONE else "#fff"


def stylesheet() -> str:
    """The roles as CSS variables, following the switch of Material and of the stock theme."""
    light, dark = ("".join(f"--sw-{role}:{pair[n]};" for role, pair in ROLES.items()) for n in (0, 1))
    return f':root{{{light}}}\n@media screen{{[data-md-color-scheme="slate"],[data-bs-theme="dark"]{{{dark}}}}}\n'
