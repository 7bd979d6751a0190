"""An example: the author's keys, and beside them the hardware, tile and swizzle that they stand for."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...data import FORMAT, LIMITS
from ...model import Hardware, InputError, Layout, Major, Remap, Tile, Triple, place, under_key
from .. import gpus
from ..formulas import block
from ..formulas.parser import Bindings, evaluate_constant
from ..names import dtype_named
from ..swizzles import tma
from ..swizzles.cute import CuteSwizzle, printed_layout
from ..swizzles.spelling import Bases, Formula, StatedSwizzle
from ..swizzles.triton import TritonSwizzle
from .addresses import LOGICAL, PHYSICAL, addresses_of, pinned
from .formulas import Size, parse_swizzle, resolve_let
from .kernel import names_a_kernel
from .key_table import KEYS
from .keys import UNKNOWN_MAJOR, Keys, read_section
from .swizzle_key import SEARCHES, is_pasted
from .values import NO_PANELS, squash_key

if TYPE_CHECKING:
    from ..paste import PastedLayout

SwizzleKeyValue = str | Keys | None  # the checked value of the key `swizzle`
_KEYS_FOR_THE_SITE = ("description", "group", "order")
_ATOM_ROW_BITS = 3  # CuTe's usual swizzle atoms have eight rows


@dataclass(frozen=True)
class Example:
    keys: Mapping[str, Any]
    gpu: Hardware
    tile: Tile
    swizzle: StatedSwizzle | None  # before any search
    let: Bindings = field(default_factory=dict)
    pasted: "PastedLayout | None" = None
    written_keys: Collection[str] = ()  # the file's own keys, of which `keys` may have moved or dropped some
    _other_layouts: dict[str, Layout] = field(default_factory=dict, init=False, repr=False, compare=False)

    @property
    def layout_key(self) -> str:
        """The key at which a remark on the layout is reported."""
        states_swizzle = "swizzle" in self.keys and self.keys["swizzle"] not in SEARCHES
        return "layout" if "layout" in self.keys and not states_swizzle else "swizzle"

    @property
    def likely_atom_width(self) -> int | None:
        """The width of the CuTe atom for which a triple looks made, if it came with no shape of its own."""
        swizzle = self.swizzle
        came_with_shape = self.pasted is not None and "shape" in self.pasted.keys
        if not isinstance(swizzle, CuteSwizzle) or isinstance(swizzle, tma.TmaMode) or came_with_shape:
            return None
        triple = swizzle.on_elements(self.tile)
        if self.tile.outer == 1 or self.tile.strides or triple.base < 0:
            return None
        if not 0 < triple.bits <= triple.shift <= max(triple.bits, _ATOM_ROW_BITS):
            return None
        width = 1 << (triple.base + triple.bits)
        pitch = self.tile.pitch
        lowest_read = 1 << triple.y_low
        reads_bits_within_a_row = pitch > lowest_read and pitch % lowest_read == 0
        moves_chunks = self.tile.dtype.bytes(1 << triple.base) == tma.CHUNK_BYTES
        is_a_narrower_cute_atom = moves_chunks and triple.shift == _ATOM_ROW_BITS and width < self.tile.inner
        return width if reads_bits_within_a_row or is_a_narrower_cute_atom else None

    @cached_property
    def written_layout(self) -> Layout:
        """The layout as the author wrote it, before any search. Raises InputError if it is impossible."""
        self.tile.check()
        with under_key(self.layout_key):
            return place(self.tile, self.swizzle.lower(self.tile) if self.swizzle else None)

    def layout_of_addresses(self, access: Keys) -> Layout | None:
        """The layout in which an access's addresses count, or None if they are logical. Raises InputErrors."""
        addresses = addresses_of(access)
        if addresses == LOGICAL:
            return None
        if addresses == PHYSICAL:
            return self.written_layout
        assert isinstance(addresses, dict)
        text = json.dumps(addresses)
        if text not in self._other_layouts:
            with under_key("addresses"):
                self._other_layouts[text] = self._other_layout(addresses)
        return self._other_layouts[text]

    def _other_layout(self, layout_keys: Keys) -> Layout:
        tile = self.tile
        if (len(self._other_layouts) + 1) * tile.count > LIMITS["other_layouts"]:
            raise InputError("too-many-layouts", limit=LIMITS["other_layouts"])
        same_elements = {"dtype": tile.dtype.name, "shape": [tile.rows, tile.cols]}
        names = {"gpu": self.keys.get("gpu"), "let": self.keys.get("let")}
        return read_example(same_elements | names | layout_keys).written_layout

    def to_data(self) -> Keys:
        """Copies the keys for a link or a variation, without `expect`, which any edit would turn into an error."""
        data = _without(self.keys, _KEYS_FOR_THE_SITE)
        data["accesses"] = [_without(access, ["expect"]) for access in self.keys["accesses"]]
        return data

    def pinned_accesses(self) -> list[Keys]:
        """The accesses of `to_data`, so written that they name the same elements under any layout."""
        return [pinned(access, self.keys) for access in self.to_data()["accesses"]]

    def keys_for(self, tile: Tile, swizzle: SwizzleKeyValue) -> Keys:
        """Lists what to write over the file's keys, to store the tile in that way. None removes a key."""
        changes: Keys = {key: None for key in ("layout", "unit") if key in self.written_keys}
        if self.pasted:
            changes |= self._keys_in_place_of_pasted_text(tile)
        if tile.panel != tile.inner or self.tile.panel != tile.inner:
            changes["panel"] = tile.panel
        if tile.padding or self.tile.padding:
            changes["padding"] = tile.padding
        changes["swizzle"] = swizzle or "none"
        accesses = self.pinned_accesses()
        if accesses != self.to_data()["accesses"]:
            changes["accesses"] = accesses
        return changes

    def _keys_in_place_of_pasted_text(self, tile: Tile) -> Keys:
        """Spells out what only the text said, since the text is about to be removed."""
        needed: Keys = {"dtype": tile.dtype.name, "shape": [tile.rows, tile.cols]}
        if tile.start:
            needed["start"] = tile.start
        if not tile.is_row_major:
            needed["major"] = tile.major.value
        keys = _without(needed, self.keys)
        if tile.strides:
            keys["layout"] = printed_layout(tile)
        return keys


def _without(data: Mapping[str, Any], keys: Collection[str]) -> Keys:
    return {key: value for key, value in data.items() if key not in keys}


def read_example(data: object) -> Example:
    """Raises InputErrors with every error in the keys and values. The analysis checks that they fit together."""
    if data is None:
        raise InputError("empty")
    if names_a_kernel(data):
        raise InputError("kernel-here", "kernel")
    keys = read_section(data, "example")
    keys.setdefault("accesses", FORMAT["usual_accesses"])
    assert isinstance(data, Mapping)
    written_keys = {
        squash_key(str(key)) for key, value in data.items() if value is not None and str(value).strip()
    }
    _move_order_to_major(keys, written_keys)
    _move_unit_into_swizzle(keys)
    let = resolve_let(keys.get("let"))
    gpu = gpus.hardware(keys.get("gpu", gpus.DEFAULT_GPU))

    # `keys` stay as the author wrote them. `tile_keys` have defaults, numbers for formulas, and what was pasted.
    tile_keys: Keys = {"major": "row", "start": 0} | keys | _evaluated_sizes(keys, gpu, let)
    if tile_keys["major"] == UNKNOWN_MAJOR:  # the analysis works out the other reading
        tile_keys["major"] = "row"
    pasted = None
    if _has_pasted_text(keys):
        from .pasted_keys import read_pasted  # most examples need no reader of source code

        pasted = read_pasted(tile_keys, written_keys, let)
        tile_keys.update(pasted.keys)
        if "major" in pasted.keys and keys.get("major") == UNKNOWN_MAJOR:
            del keys["major"]
    for key in ("dtype", "shape"):
        if key not in tile_keys:
            raise InputError("missing-key", key)
    swizzle = pasted.swizzle if pasted and pasted.swizzle else stated_swizzle(keys.get("swizzle"), let)

    rows, cols = tile_keys["shape"]
    line_length = cols if tile_keys["major"] == "row" else rows
    dtype = dtype_named(tile_keys["dtype"])
    # Without a `panel`, lines are stored whole, or in panels of a TMA mode's span.
    usual_panel = line_length
    if isinstance(swizzle, tma.TmaMode):
        usual_panel = min(line_length, dtype.elements_in(swizzle.span))
    if tile_keys.get("panel") == NO_PANELS:
        tile_keys["panel"] = line_length
    tile = Tile(
        dtype,
        rows,
        cols,
        panel=tile_keys.get("panel", usual_panel),
        padding=tile_keys["padding"],
        major=Major(tile_keys["major"]),
        start=tile_keys["start"],
        strides=pasted.strides if pasted else None,
    )
    example = Example(keys, gpu, tile, swizzle, let, pasted, written_keys)
    # The usual panel is not kept as a number, so that it follows a change of shape.
    if keys.get("panel") in (usual_panel, NO_PANELS) and tile.panel == usual_panel:
        del keys["panel"]
        if example.likely_atom_width:  # it is worth saying that there is no such atom
            keys["panel"] = NO_PANELS
    return example


def _has_pasted_text(keys: Keys) -> bool:
    return "layout" in keys or is_pasted(keys.get("swizzle"))


def _move_order_to_major(keys: Keys, written_keys: Collection[str]) -> None:
    """Triton's `order`, inside `swizzle`, says what `major` does."""
    swizzle = keys.get("swizzle")
    if not isinstance(swizzle, dict) or "order" not in swizzle:
        return
    implied = "row" if swizzle.pop("order") == [1, 0] else "column"
    major = keys.get("major", "row")
    if "major" in written_keys and major not in (implied, UNKNOWN_MAJOR):
        raise InputError("layout-conflict", "major", key="major", value=major, stated=implied)
    keys.pop("major", None)
    if implied != "row":
        keys["major"] = implied


def _move_unit_into_swizzle(keys: Keys) -> None:
    """A `unit` beside a triple belongs to it. Otherwise it is only for pasted text."""
    if "unit" not in keys:
        return
    swizzle = keys.get("swizzle")
    if isinstance(swizzle, dict) and "bits" in swizzle:
        unit = keys.pop("unit")
        swizzle.setdefault("unit", unit)
        if swizzle["unit"] != unit:
            raise InputError("layout-conflict", "unit", key="unit", value=unit, stated=swizzle["unit"])
    elif isinstance(swizzle, dict) or not _has_pasted_text(keys):
        raise InputError("stray-unit", "unit")


def _evaluated_sizes(keys: Keys, gpu: Hardware, let: Bindings) -> Keys:
    """Evaluates `shape` and `padding`, which may be formulas."""

    def evaluate(key: str, size: Size, least: int) -> int:
        with under_key(key):
            return evaluate_constant(size, block.constants(gpu.lanes), let, least, LIMITS["elements"])

    sizes: Keys = {}
    if "shape" in keys:
        sizes["shape"] = tuple(evaluate("shape", size, least=1) for size in keys["shape"])
    sizes["padding"] = evaluate("padding", keys.get("padding", 0), least=0)
    return sizes


def stated_swizzle(swizzle: SwizzleKeyValue, let: Bindings) -> StatedSwizzle | None:
    """Builds the swizzle that a checked value stands for. None for a search, and for pasted text."""
    if swizzle is None:
        return None
    if not isinstance(swizzle, dict):
        return tma.MODES.get(swizzle)
    on_bytes = swizzle.get("unit") == "bytes"
    if "bits" in swizzle:
        return CuteSwizzle(Triple(swizzle["bits"], swizzle["base"], swizzle["shift"]), on_bytes)
    if "vec" in swizzle:
        return TritonSwizzle(**swizzle)
    if "bases" in swizzle:
        return Bases(tuple(swizzle["bases"]))
    if "offset" in swizzle:
        offset = parse_swizzle(swizzle["offset"], KEYS["offset"]["offset"]["names"], let)
        return Formula(Remap("i", offset, on_bytes))
    column = parse_swizzle(swizzle["formula"], KEYS["column"]["formula"]["names"], let)
    return Formula(Remap("x", column, on_bytes))
