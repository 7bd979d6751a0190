"""An example: the author's keys, and beside them the hardware, tile and swizzle that they stand for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..data import FORMAT
from ..engine import Hardware, Problem, Remap, Tile, Triple
from ..notation import gpus, tma
from ..notation.cute import Cute
from ..notation.formula import parse
from ..notation.names import dtype
from ..notation.spelling import Formula, Stated
from ..notation.triton import Triton
from .keys import Data, section

_FOR_THE_SITE = ("description", "group", "order")


@dataclass(frozen=True)
class Example:
    keys: Mapping[str, Any]
    gpu: Hardware
    tile: Tile
    swizzle: Stated | None  # None for `auto` too

    def to_data(self) -> Data:
        """For a link or a variation: without `expect`, which any edit would turn into an error."""
        accesses = [{key: each[key] for key in each if key != "expect"} for each in self.keys["accesses"]]
        return {key: value for key, value in self.keys.items() if key not in _FOR_THE_SITE} | {
            "accesses": accesses
        }


def read_example(data: object) -> Example:
    """Raises Refusal with every fault in the keys and values. The analysis checks that they fit together."""
    if data is None:
        raise Problem("empty")
    keys = section(data, "example")
    keys.setdefault("accesses", FORMAT["usual_accesses"])
    (rows, cols), major, element = keys["shape"], keys.get("major", "row"), dtype(keys["dtype"])
    swizzle, line = _stated(keys.get("swizzle", "auto")), cols if major == "row" else rows
    usual = min(line, element.fitting(swizzle.span)) if isinstance(swizzle, tma.Tma) else line
    if keys.get("panel") == usual:  # so that it follows a change of shape
        del keys["panel"]
    tile = Tile(element, rows, cols, keys.get("panel", usual), keys.get("padding", 0), major, keys.get("start", 0))
    return Example(keys, gpus.hardware(keys.get("gpu", gpus.USUAL)), tile, swizzle)


def _stated(swizzle: str | Data) -> Stated | None:
    if isinstance(swizzle, str):
        return tma.MODES.get(swizzle)
    if "bits" in swizzle:
        return Cute(Triple(swizzle["bits"], swizzle["base"], swizzle["shift"]), on_bytes="unit" in swizzle)
    if "vec" in swizzle:
        return Triton(**swizzle)
    ((key, text),) = swizzle.items()
    return Formula(Remap("i" if key == "offset" else "x", parse(text, ("i", "y", "x"))))
