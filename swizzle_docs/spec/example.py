"""An example: the author's keys, and beside them the hardware, tile and swizzle that they stand for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..data import FORMAT, LIMITS
from ..engine import Hardware, Problem, Remap, Tile, Triple, under
from ..notation import block, gpus, tma
from ..notation.cute import Cute
from ..notation.formula import Let, constant
from ..notation.names import dtype
from ..notation.spelling import Formula, Stated
from ..notation.triton import Triton
from .formulas import parse_swizzle, resolved
from .kernel import names_a_kernel
from .keys import KEYS, Data, section

_FOR_THE_SITE = ("description", "group", "order")


@dataclass(frozen=True)
class Example:
    keys: Mapping[str, Any]
    gpu: Hardware
    tile: Tile
    swizzle: Stated | None  # None for `auto` too
    let: Let = field(default_factory=dict)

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
    if names_a_kernel(data):
        raise Problem("kernel-here", "kernel")
    keys = section(data, "example")
    keys.setdefault("accesses", FORMAT["usual_accesses"])
    let, gpu = resolved(keys.get("let")), gpus.hardware(keys.get("gpu", gpus.USUAL))

    def size(key: str, given: int | str, least: int) -> int:
        with under(key):
            return constant(given, block.constants(gpu.lanes), let, least, LIMITS["elements"])

    rows, cols = (size("shape", each, 1) for each in keys["shape"])
    padding, major, element = (
        size("padding", keys.get("padding", 0), 0),
        keys.get("major", "row"),
        dtype(keys["dtype"]),
    )
    swizzle, line = _stated(keys.get("swizzle", "auto"), let), cols if major == "row" else rows
    usual = min(line, element.fitting(swizzle.span)) if isinstance(swizzle, tma.Tma) else line
    if keys.get("panel") == usual:  # so that it follows a change of shape
        del keys["panel"]
    tile = Tile(element, rows, cols, keys.get("panel", usual), padding, major, keys.get("start", 0))
    return Example(keys, gpu, tile, swizzle, let)


def _stated(swizzle: str | Data, let: Let) -> Stated | None:
    if isinstance(swizzle, str):
        return tma.MODES.get(swizzle)
    if "bits" in swizzle:
        return Cute(Triple(swizzle["bits"], swizzle["base"], swizzle["shift"]), on_bytes="unit" in swizzle)
    if "vec" in swizzle:
        return Triton(**swizzle)
    form, key, target = ("offset", "offset", "i") if "offset" in swizzle else ("column", "formula", "x")
    expr = parse_swizzle(swizzle[key], KEYS[form][key]["names"], let)
    return Formula(Remap(target, expr, on_bytes="unit" in swizzle))
