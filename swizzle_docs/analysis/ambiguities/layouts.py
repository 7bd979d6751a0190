"""Signs that a tile or its layout may be read in another way."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...formats.examples.keys import UNKNOWN_MAJOR, Keys
from ...formats.swizzles.cute import CuteSwizzle
from ...formats.swizzles.spelling import Formula
from ...formats.swizzles.tma import is_mode_triple
from ...model import InputError, Triple, place
from .meaning import Meaning

if TYPE_CHECKING:
    from ..tile import TileAnalysis

_MOST_OTHERS = 7  # layouts of one text, or stages of one layout
_UNITS = ("elements", "bytes")
# CUDA's vectors of four integers, whose names other libraries give to integers of 4 bits.
_UNAMBIGUOUS_NAMES = {"int4": ("int128", "int4_t"), "uint4": ("uint128", "uint4_t")}


def which_pasted_layout(analysis: TileAnalysis) -> list[Meaning]:
    """The pasted text defines several layouts, and ends with none of their names."""
    pasted = analysis.example.pasted
    if pasted is None or not pasted.rival_names:
        return []
    *others, last = pasted.rival_names
    key = "layout" if "layout" in analysis.keys else "swizzle"
    return [
        Meaning("named-layout", {"name": name}, {key: f"{analysis.keys[key]}\n{name}"}, last_line=name)
        for name in (last, *others[-_MOST_OTHERS:])
    ]


def which_stage(analysis: TileAnalysis) -> list[Meaning]:
    """Some stages of the pasted layout begin partway through its pattern, and so meet other banks."""
    pasted = analysis.example.pasted
    if pasted is None:
        return []
    # The keys restate the text under `layout`, wherever it stood.
    without_text = {} if "layout" in analysis.keys else {"swizzle": "none"}
    meanings = []
    for number, keys in enumerate(pasted.keys_by_stage[: 1 + _MOST_OTHERS]):
        # A key that is 0 or None is worth writing only over one that the file has.
        needed = {key: value for key, value in keys.items() if value or key in analysis.keys}
        meanings.append(Meaning("later-stage" if number else "first-stage", keys=without_text | needed))
    return meanings


def vector_or_four_bits(analysis: TileAnalysis) -> list[Meaning]:
    name = analysis.tile.dtype.name
    if name not in _UNAMBIGUOUS_NAMES:
        return []
    vector, four_bits = _UNAMBIGUOUS_NAMES[name]
    params = {"name": name}
    return [Meaning("cuda-vector", params, {"dtype": vector}), Meaning("four-bits", params, {"dtype": four_bits})]


def which_major(analysis: TileAnalysis) -> list[Meaning]:
    if analysis.keys.get("major") != UNKNOWN_MAJOR:
        return []
    return [Meaning("row-major", keys={"major": "row"}), Meaning("column-major", keys={"major": "column"})]


def order_of_triple(analysis: TileAnalysis) -> list[Meaning]:
    """The three numbers move nothing, and would if they came from code that puts `base` first."""
    triple = _triple_without_unit(analysis)
    if triple is None or analysis.layout.moved_count:
        return []
    exchanged = triple._replace(bits=triple.base, base=triple.bits)
    try:
        if not place(analysis.tile, CuteSwizzle(exchanged).lower(analysis.tile)).moved_count:
            return []
    except InputError:
        return []
    return [
        Meaning("bits-first", triple._asdict(), {"unit": "elements"}),
        Meaning("base-first", exchanged._asdict(), {"swizzle": exchanged._asdict()}),
    ]


def unit_of_triple(analysis: TileAnalysis) -> list[Meaning]:
    """The three numbers are those of a TMA mode, which acts on bytes."""
    triple = _triple_without_unit(analysis)
    if triple is None or not is_mode_triple(triple) or analysis.tile.dtype.bits == 8:
        return []
    params = {"triple": str(triple)}
    return [Meaning(f"triple-{unit}", params, {"unit": unit}) for unit in _UNITS]


def _triple_without_unit(analysis: TileAnalysis) -> Triple | None:
    swizzle = analysis.keys.get("swizzle")
    if isinstance(swizzle, dict) and "bits" in swizzle and "unit" not in swizzle:
        return Triple(**swizzle)
    return None


def unit_of_formula(analysis: TileAnalysis) -> list[Meaning]:
    """Every result of a formula for offsets is a multiple of the element's size."""
    formula = analysis.example.swizzle
    if not isinstance(formula, Formula) or not formula.remap.gives_offset:
        return []
    # A pasted function takes the example's `unit`, and a formula under `swizzle` has its own.
    is_pasted = not isinstance(analysis.keys.get("swizzle"), dict)
    holder_of_unit = analysis.keys if is_pasted else analysis.keys["swizzle"]
    if "unit" in holder_of_unit:
        return []
    size = analysis.tile.dtype.bytes(1)
    if size == 1 or not analysis.layout.moved_count or (analysis.layout.offsets % size).any():
        return []

    def stating(unit: str) -> Keys:
        return {"unit": unit} if is_pasted else {"swizzle": {**holder_of_unit, "unit": unit}}

    return [Meaning(f"formula-{unit}", {"size": size}, stating(unit)) for unit in _UNITS]


def atom_or_whole_rows(analysis: TileAnalysis) -> list[Meaning]:
    """The three numbers look made for a CuTe atom that is narrower than the tile."""
    width = analysis.example.likely_atom_width
    if width is None or "panel" in analysis.keys:
        return []
    return [
        Meaning("no-atom", {"width": analysis.tile.inner}, {"panel": analysis.tile.inner}),
        Meaning("atom", {"width": width}, {"panel": width}),
    ]
