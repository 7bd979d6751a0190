"""What CuTe's names build, and the tile and swizzle that a CuTe layout stands for."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...data import LIMITS
from ...model import DType, InputError, Note, Triple
from ...model.tile import Strided
from ..swizzles import tma
from ..swizzles.cute import CuteSwizzle, printed
from . import algebra
from .storage import storage_keys
from .values import CallSite, LayoutValue, PastedLayout, SwizzleUnit, TileContext, Value

_COLUMN_MAJOR = ("LayoutLeft", "GenColMajor")
_ROW_MAJOR = ("LayoutRight", "GenRowMajor")
_CPP_SWIZZLE_NAMES = ("Swizzle", "Sw")
_ATOM_NAME = re.compile(
    r"(?:Layout_)?(?P<major>K|MN)_(?:INTER|SW(?P<span>32|64|128))(?P<wide_chunks>_32B)?(?:_Atom)?$"
)
_TMA_PERIOD_BYTES = 1024  # of the widest mode
_KNOWN_ADDRESS_BITS = 20  # cleanup.py keeps five hexadecimal digits of a printed pointer


def make_layout(call: CallSite, shape: Value, stride: Value) -> LayoutValue:
    """Builds from a shape and a stride, or from two layouts side by side."""
    if isinstance(shape, LayoutValue):
        modes = [call.plain_layout(shape), call.plain_layout(stride)]
        return LayoutValue(layout=algebra.make_layout(*algebra.concatenate(modes)))
    sizes = call.nested(shape)
    if stride in (None, (), *_COLUMN_MAJOR):
        return LayoutValue(layout=algebra.make_ordered_layout(sizes))
    if stride in _ROW_MAJOR:
        return LayoutValue(layout=algebra.make_row_major_layout(sizes))
    return LayoutValue(layout=algebra.make_layout(sizes, call.nested(stride)))


def _make_ordered_layout(call: CallSite, shape: Value, order: Value) -> LayoutValue:
    return LayoutValue(layout=algebra.make_ordered_layout(call.nested(shape), call.nested(order)))


def _swizzle(call: CallSite, bits: Value, base: Value, shift: Value) -> LayoutValue:
    most = LIMITS["offset_bits"]
    shift = call.number(bits if shift is None else shift, -most, most)
    triple = Triple(call.number(bits, 0, most), call.number(base, 0, most), shift)
    return LayoutValue(triple=triple, swizzle_name=call.name)


def composition(call: CallSite, *factors: Value) -> LayoutValue:
    """Composes a swizzle, a pointer or an offset, and layouts, from the outermost in."""
    result = LayoutValue()
    has_offset = False
    for factor in factors:
        if isinstance(factor, int):
            if factor != 0:
                raise InputError("layout-offset", value=factor)
            has_offset = True
        elif factor == "smem_ptr_flag":
            result = _compose(call, result, LayoutValue(is_pointer=True))
        else:
            result = _compose(call, result, call.layout_value(factor))

    # In C++, a swizzle with no pointer acts on elements. The DSL's tell nothing, since it drops the pointer's
    # mark, and nor does `Sw<3,3,3> o layout`, which C++ would have printed with an offset.
    is_whole = call.name != "o" or has_offset
    if not result.unit and result.swizzle_name in _CPP_SWIZZLE_NAMES and result.layout and is_whole:
        return replace(result, unit=SwizzleUnit.ELEMENTS)
    return result


def _compose(call: CallSite, outer: LayoutValue, inner: LayoutValue) -> LayoutValue:
    """A swizzle to the left of a pointer acts on its addresses, and one to the right on elements."""
    has_two_swizzles = outer.triple and inner.triple
    inner_is_plain_layout = inner.layout and not inner.triple
    if inner.for_shape or has_two_swizzles or (outer.layout and not inner_is_plain_layout):
        raise call.bad_arguments()
    fields = {name: value for name, value in vars(inner).items() if value}
    if outer.layout and inner.layout:
        fields["layout"] = algebra.composition(outer.layout, inner.layout)
        fields["is_atom"] = False
    if outer.triple and inner.is_pointer:
        fields["unit"] = SwizzleUnit.BYTES
    elif outer.is_pointer and inner.triple:
        fields.setdefault("unit", SwizzleUnit.ELEMENTS)
    return replace(outer, **fields)


def _tile_to_shape(call: CallSite, atom: Value, shape: Value, order: Value) -> LayoutValue:
    value = call.layout_value(atom)
    sizes = call.nested(shape)
    if not value.layout:
        raise call.bad_arguments()
    if order in _ROW_MAJOR:
        rank = 1 if isinstance(sizes, int) else len(sizes)
        order = tuple(range(rank, 0, -1))
    elif order in (None, *_COLUMN_MAJOR):
        order = 0
    return replace(value, layout=algebra.tile_to_shape(value.layout, sizes, call.nested(order)), is_atom=False)


def _smem_ptr(call: CallSite, bits: Value, address: Value) -> LayoutValue:
    element_bits = call.number(bits)
    start = 0 if address is None else call.number(address)
    return LayoutValue(is_pointer=True, element_bits=element_bits, start=start)


def _dsl_pointer(call: CallSite, *arguments: Value) -> LayoutValue:
    """Builds from the DSL's ptr<f16, smem, align<1024>, S<3,4,3>>."""
    if len(arguments) < 2 or arguments[1] != "smem":
        raise call.bad_arguments()
    element = call.element_type(arguments[0])
    triple = arguments[-1].triple if isinstance(arguments[-1], LayoutValue) else None
    unit = SwizzleUnit.BYTES if triple else None
    return LayoutValue(element.bits, element.name, is_pointer=True, triple=triple, unit=unit)


def _atom(call: CallSite, name: str, type_name: Value) -> LayoutValue:
    """Builds a tensor core's layout atom: eight lines of one TMA span, or four in C++'s atom of 32-byte chunks."""
    match = _ATOM_NAME.match(name)
    if not match:
        raise call.bad_arguments()
    element = call.element_type(type_name)
    span = int(match["span"] or tma.CHUNK_BYTES)
    length = element.elements_in(span)
    lines = 4 if name.endswith("32B_Atom") else 8
    is_k_major = match["major"] == "K"
    layout = Strided((lines, length), (length, 1)) if is_k_major else Strided((length, lines), (1, length))
    triple = tma.MODES["tma-128b-atom-32b"].triple if match["wide_chunks"] else tma.triple_for_span(span)
    return LayoutValue(element.bits, element.name, layout, triple, SwizzleUnit.BYTES, is_atom=True)


def _named_atom(call: CallSite, type_name: Value, major: Value) -> LayoutValue:
    """Layout_SW128_Atom<T, Major::K> is Layout_K_SW128_Atom<T>."""
    name = call.name if major is None else call.name.replace("_", f"_{major}_", 1)
    return _atom(call, name, type_name)


def _atom_of_kind(call: CallSite, kind: Value, type_name: Value) -> LayoutValue:
    if not isinstance(kind, str):
        raise call.bad_arguments()
    return _atom(call, kind, type_name)


# By the `builder` of a row of data/pasting.toml.
BUILDERS: dict[str, Callable[..., LayoutValue]] = {
    "make_layout": make_layout,
    "make_ordered_layout": _make_ordered_layout,
    "swizzle": _swizzle,
    "composition": composition,
    "tile_to_shape": _tile_to_shape,
    "smem_ptr": _smem_ptr,
    "dsl_pointer": _dsl_pointer,
    "named_atom": _named_atom,
    "atom_of_kind": _atom_of_kind,
}


def lower(value: LayoutValue, context: TileContext, element: DType) -> PastedLayout:
    """Turns a CuTe layout into keys and a swizzle. Of several stages, it keeps the first. Raises InputError."""
    swizzle = _swizzle_of(value, context, element)
    keys: dict[str, Any] = {}
    if start := _start_within_period(value):
        keys["start"] = start
    layout = value.layout
    if not layout:
        return PastedLayout(keys, swizzle)

    notes = []
    if value.is_atom and context.shape and context.shape != layout.shape:
        notes.append(Note("atom-repeated", "atom-repeated", (), {"atom": printed(layout.shape)}))
        layout = algebra.tile_to_shape(layout, context.shape)
    rows, cols, stages = _rows_cols_and_stages(layout, notes)
    if stages.size > 1:
        wording = "stages" if _stages_are_alike(stages, value, element) else "stages-differ"
        notes.append(Note("one-stage", wording, (), {"count": stages.size}))
    stored = storage_keys(rows, cols, element)
    return PastedLayout({**keys, **stored.keys}, swizzle, stored.strides, tuple(notes), keeps_padding=True)


def _start_within_period(value: LayoutValue) -> int:
    """Reduces a pointer's address to the part that banks and swizzles can tell apart."""
    reach = min(value.triple.span_bits, _KNOWN_ADDRESS_BITS) if value.triple else 0
    return value.start % max(_TMA_PERIOD_BYTES, 1 << reach)


def _stages_are_alike(stages: Strided, value: LayoutValue, element: DType) -> bool:
    """Whether each stage starts where the swizzle's pattern does, and on a multiple of 16 bytes."""
    period = 1 << value.triple.span_bits if value.triple else 1
    if value.triple and value.unit is SwizzleUnit.BYTES:
        period = element.elements_in(period) or period
    alignment = max(period, element.elements_in(tma.CHUNK_BYTES))
    return all(stride % alignment == 0 for _, stride in stages.modes)


def _swizzle_of(value: LayoutValue, context: TileContext, element: DType) -> CuteSwizzle | None:
    """Settles what the swizzle acts on, from the text or else from the file's `unit`."""
    if not value.triple or not value.triple.bits:
        return None
    pasted_unit = value.unit
    if not pasted_unit and value.swizzle_name == "pycute" and value.layout:  # which has no pointers
        pasted_unit = SwizzleUnit.ELEMENTS
    if pasted_unit and context.unit not in (None, pasted_unit):
        raise InputError("layout-conflict", key="unit", value=context.unit, stated=pasted_unit)
    unit = pasted_unit or context.unit
    could_be_either = tma.is_mode_triple(value.triple) and element.bits != 8
    if not unit and could_be_either:
        raise InputError("layout-unit", triple=str(value.triple), dtype=element.name)
    return CuteSwizzle(value.triple, on_bytes=unit == SwizzleUnit.BYTES)


def _rows_cols_and_stages(layout: Strided, notes: list[Note]) -> tuple[Strided, Strided, Strided]:
    """Reads a layout's modes as a tile's axes, and adds a note where it regroups them."""
    modes = algebra.top_modes(layout)
    if len(modes) == 1:
        return algebra.UNIT_LAYOUT, modes[0], algebra.UNIT_LAYOUT
    first_mode = algebra.top_modes(modes[0])
    is_partitioned = len(first_mode) > 1 and len(modes) > 2
    covers_half_at_most = 2 * layout.size <= algebra.cosize(layout)
    if is_partitioned and covers_half_at_most:  # one thread's share of a tile
        raise InputError("layout-part")
    # An operand of tcgen05 is ((rows, cols) of one instruction, more rows, more columns, stages).
    has_repeats = len(modes) == 4 or (len(modes) == 3 and modes[1].shape == 1)
    if len(first_mode) == 2 and has_repeats:
        rows = algebra.concatenate([first_mode[0], modes[1]])
        cols = algebra.concatenate([first_mode[1], modes[2]])
        modes = [rows, cols, *modes[3:]]
        notes.append(Note("mma-modes", "mma-modes", (), {"rows": rows.size, "cols": cols.size}))
    if len(modes) > 3:
        raise InputError("layout-rank", rank=len(modes))
    return modes[0], modes[1], modes[2] if len(modes) == 3 else algebra.UNIT_LAYOUT
