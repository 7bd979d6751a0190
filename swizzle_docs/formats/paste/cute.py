"""CuTe's names, and the tile and swizzle that a CuTe layout stands for."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...data import LIMITS
from ...model import DType, InputError, Note, Tile, Triple, log2
from ...model.tile import Strided
from ..swizzles.cute import Cute, printed
from ..swizzles.tma import is_hardware
from . import algebra
from .values import Call, Given, Pasted, Piece, Value


def layout(call: Call, shape: Value, stride: Value) -> Piece:
    if isinstance(shape, Piece):  # two layouts side by side
        return Piece(algebra.checked(*algebra.joined([plain(call, each) for each in (shape, stride)])))
    sizes = call.nested(shape)
    if stride in (None, (), "LayoutLeft", "GenColMajor"):
        return Piece(algebra.ordered(sizes))
    if stride in ("LayoutRight", "GenRowMajor"):
        return Piece(algebra.row_major(sizes))
    return Piece(algebra.checked(sizes, call.nested(stride)))


def plain(call: Call, value: Value) -> Strided:
    piece = call.piece(value)
    if not piece.layout or piece.triple:
        raise call.wrong()
    return piece.layout


def _swizzle(call: Call, bits: Value, base: Value, shift: Value) -> Piece:
    most = LIMITS["offset_bits"]
    distance = call.number(bits if shift is None else shift, -most, most)
    return Piece(
        triple=Triple(call.number(bits, 0, most), call.number(base, 0, most), distance), spelling=call.name
    )


def composition(call: Call, *parts: Value) -> Piece:
    """A swizzle to the left of a pointer acts on its addresses. The DSL's tell nothing: it drops that mark."""
    whole, has_offset = Piece(), False
    for part in parts:
        if isinstance(part, int):
            if part:
                raise InputError("layout-offset", value=part)
            has_offset = True
            continue
        piece = Piece(is_pointer=True) if part == "smem_ptr_flag" else call.piece(part)
        if piece.build or (piece.triple and whole.triple) or (whole.layout and (piece.triple or not piece.layout)):
            raise call.wrong()
        stated = {key: value for key, value in vars(piece).items() if value}
        if whole.layout and piece.layout:
            stated |= {"layout": algebra.composed(whole.layout, piece.layout), "is_atom": False}
        if whole.triple and piece.is_pointer:
            stated["unit"] = "bytes"
        elif whole.is_pointer and piece.triple:
            stated.setdefault("unit", "elements")
        whole = replace(whole, **stated)
    is_source = call.name != "o" or has_offset
    said = whole.spelling in ("Swizzle", "Sw") and is_source and bool(whole.layout)
    return replace(whole, unit=whole.unit or ("elements" if said else ""))


def _tiled(call: Call, atom: Value, shape: Value, order: Value) -> Piece:
    piece, sizes = call.piece(atom), call.nested(shape)
    if not piece.layout:
        raise call.wrong()
    if order in ("LayoutRight", "GenRowMajor"):
        order = tuple(range(1 if isinstance(sizes, int) else len(sizes), 0, -1))
    ranks = 0 if order in (None, "LayoutLeft", "GenColMajor") else call.nested(order)
    return replace(piece, layout=algebra.tiled(piece.layout, sizes, ranks), is_atom=False)


def _flag(call: Call, bits: Value, address: Value) -> Piece:
    return Piece(is_pointer=True, bits=call.number(bits), start=call.number(0 if address is None else address))


def _pointer(call: Call, *parts: Value) -> Piece:
    """The DSL's ptr<f16, smem, align<1024>, S<3,4,3>>."""
    if len(parts) < 2 or parts[1] != "smem":
        raise call.wrong()
    triple = parts[-1].triple if isinstance(parts[-1], Piece) else None
    return replace(call.element(parts[0]), is_pointer=True, triple=triple, unit="bytes" if triple else "")


def _atom(call: Call, kind: str, element: Value) -> Piece:
    """Eight rows of one TMA span, but for C++'s atom of 32-byte pieces."""
    if not (match := re.match("(?:Layout_)?(K|MN)_(?:INTER|SW(32|64|128))(_32B)?(?:_Atom)?$", kind)):
        raise call.wrong()
    piece, span = call.element(element), int(match[2] or 16)
    wide, high = span * 8 // piece.bits, 4 if kind.endswith("32B_Atom") else 8
    strided = Strided((high, wide), (wide, 1)) if match[1] == "K" else Strided((wide, high), (1, wide))
    triple = Triple(2, 5, 2) if match[3] else Triple(log2(span) - 4, 4, 3)
    return replace(piece, layout=strided, triple=triple, unit="bytes", is_atom=True)


def _named_atom(call: Call, element: Value, major: Value) -> Piece:
    """Layout_SW128_Atom<T, Major::K> is Layout_K_SW128_Atom<T>."""
    return _atom(call, call.name if major is None else call.name.replace("_", f"_{major}_", 1), element)


CALLS: dict[str, Callable[..., Piece]] = {
    "layout": layout,
    "ordered": lambda call, shape, order: Piece(algebra.ordered(call.nested(shape), call.nested(order))),
    "swizzle": _swizzle,
    "composition": composition,
    "tiled": _tiled,
    "flag": _flag,
    "pointer": _pointer,
    "atom": _named_atom,
    "kind": lambda call, kind, element: _atom(call, kind if isinstance(kind, str) else "", element),
}


def lower(piece: Piece, given: Given, element: DType) -> Pasted:
    """Raises InputError."""
    swizzle, keys = _stated(piece, given, element), dict[str, Any]()
    if start := piece.start % max(1024, 1 << min(piece.triple.reach, 20) if piece.triple else 0):
        keys["start"] = start
    if not (whole := piece.layout):
        return Pasted(keys, swizzle)
    notes = []
    if piece.is_atom and given.shape and given.shape != whole.shape:
        notes.append(Note("atom-repeated", "atom-repeated", (), {"atom": printed(whole.shape)}))
        whole = algebra.tiled(whole, given.shape)
    rows, cols, *stages = _axes(whole, notes)
    if stages and stages[0].size > 1:
        period = element.fitting(1 << piece.triple.reach) if piece.triple and piece.unit == "bytes" else 0
        period = period or (1 << piece.triple.reach if piece.triple else 1)
        alike = all(stride % max(period, element.fitting(16)) == 0 for _, stride in stages[0].modes)
        notes.append(Note("one-stage", "stages" if alike else "stages-differ", (), {"count": stages[0].size}))
    stored = storage(rows, cols, element)
    return stored._replace(keys={**keys, **stored.keys}, swizzle=swizzle, notes=tuple(notes), keeps_padding=True)


def _stated(piece: Piece, given: Given, element: DType) -> Cute | None:
    if not piece.triple or not piece.triple.bits:
        return None
    unit = piece.unit or ("elements" if piece.spelling == "pycute" and piece.layout else "")
    if unit and given.unit not in (None, unit):
        raise InputError("layout-conflict", key="unit", value=given.unit, stated=unit)
    if not (unit or given.unit) and is_hardware(piece.triple) and element.bits != 8:
        raise InputError("layout-unit", triple=str(piece.triple), dtype=element.name)
    return Cute(piece.triple, on_bytes=(unit or given.unit) == "bytes")


def _axes(whole: Strided, notes: list[Note]) -> list[Strided]:
    """Rows, columns, and any stages."""
    modes = algebra.rank_modes(whole)
    if len(modes) == 1:
        return [Strided(1, 0), *modes]
    first = algebra.rank_modes(modes[0])
    if len(first) > 1 and len(modes) > 2 and 2 * whole.size <= algebra.cosize(whole):
        raise InputError("layout-part")
    # An operand of tcgen05 is ((rows, cols) of one instruction, more rows, more columns, stages).
    if len(first) == 2 and (len(modes) == 4 or (len(modes) == 3 and modes[1].shape == 1)):
        modes[:3] = [algebra.joined([*pair]) for pair in zip(first, modes[1:3], strict=True)]
        notes.append(Note("mma-modes", "mma-modes", (), {"rows": modes[0].size, "cols": modes[1].size}))
    if len(modes) > 3:
        raise InputError("layout-rank", rank=len(modes))
    return modes


def storage(rows: Strided, cols: Strided, element: DType) -> Pasted:
    """As a major, a panel and a padding, wherever those give the same offsets."""
    down, across = (min((stride for _, stride in axis.modes), default=1 << 31) for axis in (rows, cols))
    major, along, lines = ("column", rows, cols) if down < across else ("row", cols, rows)
    (run, unit), *others = along.modes or ((1, 1),)
    panel = run if unit == 1 else 1
    pitch = next((stride for _, stride in (*lines.modes, *(others if unit == 1 else along.modes))), panel)
    keys = {"shape": (rows.size, cols.size), "major": major}
    tile = Tile(element, rows.size, cols.size, panel, max(pitch - panel, 0), major)
    if (tile.along.modes, tile.across.modes) == (along.modes, lines.modes):
        return Pasted(keys | {"panel": panel, "padding": tile.padding})
    return Pasted(keys | {"panel": along.size, "padding": 0}, strides=(along.modes, lines.modes))
