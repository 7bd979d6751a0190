"""What CuTe's names for layouts and swizzles build."""

from collections.abc import Callable
from dataclasses import replace

from ...data import LIMITS
from ...model import InputError, Triple
from . import algebra
from .values import WHOLE_MODE, CallSite, LayoutValue, SwizzleUnit, Value

_COLUMN_MAJOR = ("LayoutLeft", "GenColMajor")
_ROW_MAJOR = ("LayoutRight", "GenRowMajor")
_CPP_SWIZZLE_NAMES = ("Swizzle", "Sw")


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


def _coalesce(call: CallSite, layout: Value, profile: Value) -> LayoutValue:
    value = call.layout_value(layout)
    if not value.layout:
        raise call.bad_arguments()
    by_mode = 1 if profile in (None, ()) else call.nested(profile)
    return replace(value, layout=algebra.coalesce(value.layout, by_mode), is_atom=False)


def sliced(call: CallSite, layout: Value, coordinate: Value) -> LayoutValue:
    """Takes a slice that begins at 0, such as the first stage, sA(_, _, 0). Raises InputError for any other."""
    value = call.layout_value(layout)
    if not value.layout or not isinstance(coordinate, tuple):
        raise call.bad_arguments()
    modes = algebra.top_modes(value.layout)
    if len(coordinate) != len(modes) or any(part not in (0, *WHOLE_MODE) for part in coordinate):
        raise InputError("layout-part")
    kept = [mode for mode, part in zip(modes, coordinate, strict=True) if part != 0]
    if not kept:
        raise InputError("layout-part")
    return replace(value, layout=algebra.concatenate(kept), is_atom=False)


def _inner(call: CallSite, composed: Value) -> LayoutValue:
    """The DSL's name for the swizzle of a composed layout."""
    value = call.layout_value(composed)
    if not value.triple:
        raise call.bad_arguments()
    return replace(value, layout=None, is_atom=False)


def _outer(call: CallSite, composed: Value) -> LayoutValue:
    """The DSL's name for the rest."""
    return replace(call.layout_value(composed), triple=None, unit=None, swizzle_name="")


# By the `builder` of a row of data/pasting.toml.
BUILDERS: dict[str, Callable[..., LayoutValue]] = {
    "make_layout": make_layout,
    "make_ordered_layout": _make_ordered_layout,
    "swizzle": _swizzle,
    "composition": composition,
    "tile_to_shape": _tile_to_shape,
    "coalesce": _coalesce,
    "slice": sliced,
    "inner": _inner,
    "outer": _outer,
}
