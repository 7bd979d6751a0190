"""An example: the author's keys, and beside them the hardware, tile and swizzle that they stand for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ...data import FORMAT, LIMITS
from ...model import Hardware, InputError, Remap, Tile, Triple, under_key
from .. import gpus
from ..formulas import block
from ..formulas.parser import Let, constant
from ..names import dtype
from ..swizzles import tma
from ..swizzles.cute import Cute, printed_layout
from ..swizzles.spelling import Bases, Formula, StatedSwizzle
from ..swizzles.triton import Triton
from .formulas import parse_swizzle, resolved
from .kernel import names_a_kernel
from .keys import KEYS, Data, is_pasted, section
from .values import squash

if TYPE_CHECKING:
    from ..paste import Pasted

Swizzle = str | Data | None  # as the key states it
_FOR_THE_SITE = ("description", "group", "order")
_SEARCHES = ("auto", "best")


@dataclass(frozen=True)
class Example:
    keys: Mapping[str, Any]
    gpu: Hardware
    tile: Tile
    swizzle: StatedSwizzle | None  # before any search
    let: Let = field(default_factory=dict)
    pasted: "Pasted | None" = None
    written_keys: Collection[str] = ()  # the file's own keys, of which `keys` may have moved or dropped some

    @property
    def layout_key(self) -> str:
        """The key that answers for the layout."""
        return "layout" if "layout" in self.keys and self.keys.get("swizzle", "auto") in _SEARCHES else "swizzle"

    def to_data(self) -> Data:
        """For a link or a variation: without `expect`, which any edit would turn into an error."""
        accesses = [{key: each[key] for key in each if key != "expect"} for each in self.keys["accesses"]]
        return {key: value for key, value in self.keys.items() if key not in _FOR_THE_SITE} | {
            "accesses": accesses
        }

    def keys_for(self, tile: Tile, swizzle: Swizzle) -> Data:
        """What to write over the file's keys, to store the tile in that way. None removes a key."""
        keys: Data = {key: None for key in ("layout", "unit") if key in self.written_keys}
        if self.pasted:
            stated = {"dtype": tile.dtype.name, "shape": [tile.rows, tile.cols], "start": tile.start}
            stated |= {"major": tile.major != "row" and tile.major}
            keys |= {key: value for key, value in stated.items() if value and not self.keys.get(key)}
            keys |= {"layout": printed_layout(tile)} if tile.strides else {}
        if tile.panel != tile.inner or self.tile.panel != tile.inner:
            keys["panel"] = tile.panel
        if tile.padding or self.tile.padding:
            keys["padding"] = tile.padding
        return keys | {"swizzle": swizzle or "none"}


def read_example(data: object) -> Example:
    """Raises InputErrors with every fault in the keys and values. The analysis checks that they fit together."""
    if data is None:
        raise InputError("empty")
    if names_a_kernel(data):
        raise InputError("kernel-here", "kernel")
    keys = section(data, "example")
    keys.setdefault("accesses", FORMAT["usual_accesses"])
    assert isinstance(data, Mapping)
    said = {squash(str(key)) for key, value in data.items() if value is not None and str(value).strip()}
    _settle(keys, said)
    let, gpu = resolved(keys.get("let")), gpus.hardware(keys.get("gpu", gpus.USUAL))

    def size(key: str, given: int | str, least: int) -> int:
        with under_key(key):
            return constant(given, block.constants(gpu.lanes), let, least, LIMITS["elements"])

    own: Data = {"major": "row", "start": 0} | keys
    own |= {"shape": tuple(size("shape", each, 1) for each in keys["shape"])} if "shape" in keys else {}
    own["padding"] = size("padding", keys.get("padding", 0), 0)
    pasted = _pasted(own, said, let)
    own |= pasted.keys if pasted else {}
    if missing := next((key for key in ("dtype", "shape") if key not in own), None):
        raise InputError("missing-key", missing)
    swizzle = (pasted and pasted.swizzle) or stated_swizzle(keys.get("swizzle"), let)
    element, (rows, cols) = dtype(own["dtype"]), own["shape"]
    line = cols if own["major"] == "row" else rows
    usual = min(line, element.fitting(swizzle.span)) if isinstance(swizzle, tma.Tma) else line
    if keys.get("panel") == usual:  # so that it follows a change of shape
        del keys["panel"]
    stored = (own.get("panel", usual), own["padding"], own["major"], own["start"], pasted and pasted.strides)
    return Example(keys, gpu, Tile(element, rows, cols, *stored), swizzle, let, pasted, said)


def _settle(keys: Data, said: set[str]) -> None:
    """Moves Triton's `order`, and a `unit` beside a triple, to where they mean the same."""
    swizzle = keys.get("swizzle")
    if isinstance(swizzle, dict) and "order" in swizzle:
        major = "row" if swizzle.pop("order")[0] else "column"
        if "major" in said and keys.get("major", "row") != major:
            raise InputError("layout-conflict", "major", key="major", value=keys.get("major", "row"), stated=major)
        keys |= {"major": major} if major != "row" else {}
    if "unit" in keys and isinstance(swizzle, dict) and "bits" in swizzle:
        if (unit := keys.pop("unit")) != swizzle.setdefault("unit", unit):
            raise InputError("layout-conflict", "unit", key="unit", value=unit, stated=swizzle["unit"])
    elif "unit" in keys and (isinstance(swizzle, dict) or not ("layout" in keys or is_pasted(swizzle))):
        raise InputError("stray-unit", "unit")


def _pasted(own: Data, said: set[str], let: Let) -> "Pasted | None":
    """Any key that the text states too must agree with it."""
    if not (key := "layout" if "layout" in own else "swizzle" if is_pasted(own.get("swizzle")) else ""):
        return None
    from ..paste import Given, read_layout

    element = dtype(own["dtype"]) if "dtype" in own else None
    given = Given(element, own.get("shape"), own["major"], own.get("unit"), let)
    with under_key(key):
        pasted = read_layout(own[key], given)
    if key == "layout" and "swizzle" in said and own.get("swizzle") not in _SEARCHES:
        if pasted.swizzle:
            raise InputError("two-swizzles", "swizzle")
        if is_pasted(own.get("swizzle")):
            with under_key("swizzle"):
                second = read_layout(
                    own["swizzle"],
                    given._replace(dtype=dtype(pasted.keys.get("dtype") or own.get("dtype", "char"))),
                )
            if second.keys.keys() != {"dtype"}:
                raise InputError("two-swizzles", "swizzle")
            pasted = pasted._replace(swizzle=second.swizzle)
    for name in ("shape", "major", "panel", "padding", "start"):
        if name in said and own[name] != (stated := pasted.keys.get(name, own[name])):
            value, stated = ("{} × {}".format(*each) if name == "shape" else each for each in (own[name], stated))
            raise InputError(
                "layout-shape" if name == "shape" else "layout-conflict",
                name,
                key=name,
                value=value,
                stated=stated,
            )
    return pasted


def stated_swizzle(swizzle: Swizzle, let: Let) -> StatedSwizzle | None:
    """None for a search, and for pasted text."""
    if not isinstance(swizzle, dict):
        return tma.MODES.get(swizzle or "")
    on_bytes = swizzle.get("unit") == "bytes"
    if "bits" in swizzle:
        return Cute(Triple(swizzle["bits"], swizzle["base"], swizzle["shift"]), on_bytes)
    if "vec" in swizzle:
        return Triton(**swizzle)
    if "bases" in swizzle:
        return Bases(tuple(swizzle["bases"]))
    form, key, target = ("offset", "offset", "i") if "offset" in swizzle else ("column", "formula", "x")
    return Formula(Remap(target, parse_swizzle(swizzle[key], KEYS[form][key]["names"], let), on_bytes))
