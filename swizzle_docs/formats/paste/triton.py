"""What Triton's shared layouts build, in Gluon or in its IR.

Most state no shape. So each builder checks its arguments, and returns a value whose `for_shape` waits for one.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...data import LIMITS
from ...model import DType, Expr, InputError, Note, Operation, Remap, Xor, log2
from ...model.basics import is_power_of_two
from ...model.tile import Strided
from ...model.xor import inverse
from ..swizzles import tma
from ..swizzles.cute import CuteSwizzle
from ..swizzles.spelling import Bases, Formula
from ..swizzles.triton import NVMMA_ELEMENT_BITS, NVMMA_MIN_LINES, TritonSwizzle
from .storage import storage_keys
from .values import CallSite, LayoutValue, PastedLayout, TileContext, Value

_SPANS_WIDEST_FIRST = (128, 64, 32)
_NO_SWIZZLE = 0  # in place of a span
_MAX_RANK = 3  # stages, rows and columns
_SHAPE_AND_TYPE = re.compile(r"^(?P<sizes>(?:\d+x)+)(?P<type>[a-z]\w*)$", re.ASCII)  # 3x128x64xf16


def _major(call: CallSite, order: Value) -> str:
    """Reads `order`, which lists the axes fastest first. An axis before the rows must be stages, and slowest."""
    if order is None:
        return call.context.major
    axes = call.numbers(order)
    rank = len(axes)
    if not axes or sorted(axes) != list(range(rank)):
        raise call.bad_arguments()
    if rank > _MAX_RANK or (rank == _MAX_RANK and axes[-1] != 0):
        raise InputError("layout-rank", rank=rank)
    return "row" if axes[0] == rank - 1 else "column"


def _is_set(call: CallSite, flag: Value) -> bool:
    return flag is not None and bool(call.number(flag, 0, 1))


def _unpanelled_keys(major: str, rows: int, cols: int, padding: int = 0) -> dict[str, object]:
    return {"major": major, "panel": cols if major == "row" else rows, "padding": padding}


def _swizzled(call: CallSite, vec: Value, per_phase: Value, max_phase: Value, order: Value) -> LayoutValue:
    rule = TritonSwizzle(*(call.number(number, 1, LIMITS["elements"]) for number in (vec, per_phase, max_phase)))
    return LayoutValue(for_shape=partial(_swizzled_for_shape, rule, _major(call, order)))


def _swizzled_for_shape(rule: TritonSwizzle, major: str, rows: int, cols: int) -> PastedLayout:
    keys = _unpanelled_keys(major, rows, cols)
    if rule.has_only_powers_of_two:
        return PastedLayout(keys, rule if rule.max_phase > 1 else None)
    # Triton applies its formula to lines 1, 2, 4 and so on, and XORs those results for the others.
    outer, inner = (rows, cols) if major == "row" else (cols, rows)
    bases = _powers_of_two_below(inner)
    for line in _powers_of_two_below(outer):
        phase = line // rule.per_phase % rule.max_phase
        bases.append(line * inner + rule.vec * phase % inner)
    return PastedLayout(keys, Bases(tuple(bases)))


def _powers_of_two_below(size: int) -> list[int]:
    return [1 << bit for bit in range(log2(size))]


def _nvmma(call: CallSite, byte_width: Value, element_bits: Value, transposed: Value) -> LayoutValue:
    span = call.number(byte_width)
    bits = call.number(element_bits)
    is_transposed = _is_set(call, transposed)
    if span not in (_NO_SWIZZLE, *_SPANS_WIDEST_FIRST) or bits not in NVMMA_ELEMENT_BITS:
        raise call.bad_arguments()
    return LayoutValue(element_bits=bits, for_shape=partial(_nvmma_for_shape, span, bits, is_transposed))


def _nvmma_for_shape(span: int, bits: int, is_transposed: bool, rows: int, cols: int) -> PastedLayout:
    """Cuts the tile into TMA boxes, which are stored one after another."""
    element = DType("", bits)
    outer, inner = (cols, rows) if is_transposed else (rows, cols)
    is_swizzled = span != _NO_SWIZZLE
    box_width = element.elements_in(span) if is_swizzled else min(inner, tma.MAX_BOX_SIDE)
    box_height = min(outer, tma.MAX_BOX_SIDE)
    if is_swizzled and (inner < box_width or outer < NVMMA_MIN_LINES):
        raise InputError("layout-small", outer=NVMMA_MIN_LINES, inner=box_width)

    # The order of the boxes goes by the axes, and not by the major: down the rows if swizzled, else along them.
    box_size = box_width * box_height
    inner_boxes = inner // box_width
    outer_boxes = outer // box_height
    outer_is_fastest = is_swizzled != is_transposed
    inner_box_stride = box_size * outer_boxes if outer_is_fastest else box_size
    outer_box_stride = box_size if outer_is_fastest else box_size * inner_boxes
    along = Strided((box_width, inner_boxes), (1, inner_box_stride))
    across = Strided((box_height, outer_boxes), (box_width, outer_box_stride))
    stored = storage_keys(along, across, element) if is_transposed else storage_keys(across, along, element)
    return stored._replace(swizzle=CuteSwizzle(tma.triple_for_span(span), on_bytes=True) if is_swizzled else None)


def _default_nvmma(call: CallSite, shape: Value, type_name: Value, transposed: Value) -> LayoutValue:
    """NVMMASharedLayout.get_default_for takes the widest span that fits."""
    sizes = call.numbers(shape)
    element = call.element_type(type_name)
    if len(sizes) != 2:
        raise InputError("layout-rank", rank=len(sizes))
    rows, cols = sizes
    outer, inner = (cols, rows) if _is_set(call, transposed) else (rows, cols)
    dividing = [span for span in _SPANS_WIDEST_FIRST if inner % element.elements_in(span) == 0]
    span = dividing[0] if dividing and outer >= NVMMA_MIN_LINES else _NO_SWIZZLE
    return replace(_nvmma(call, span, element.bits, transposed), shape=sizes, dtype_name=element.name)


def _padded(call: CallSite, pairs: Value, bases: Value, shape: Value, order: Value) -> LayoutValue:
    """Builds a linear layout, from its bases or else its order, with padding after each interval.

    Base n is the (row, column) of the element that is stored at offset 2^n before the padding.
    """
    if not isinstance(pairs, tuple) or not isinstance(bases, tuple | None):
        raise call.bad_arguments()
    paddings = [call.numbers(pair) for pair in pairs]
    offset_bases = [call.numbers(base) for base in bases or ()]
    pairs_are_valid = all(len(pair) == 2 and all(map(is_power_of_two, pair)) for pair in paddings)
    if not pairs_are_valid or (not offset_bases and order is None):
        raise call.bad_arguments()
    rank = max(map(len, offset_bases), default=0)
    if rank > 2:
        raise InputError("layout-rank", rank=rank)

    coordinates = [(0,) * (2 - len(base)) + base for base in offset_bases]  # one axis alone is the columns
    if coordinates:
        _, first_column = coordinates[0]
        major = "row" if first_column else "column"
    else:
        major = _major(call, order)
    return LayoutValue(
        for_shape=partial(_padded_for_shape, paddings, coordinates, major),
        shape=_spanned_shape(coordinates) if shape is None else call.numbers(shape),
    )


def _spanned_shape(coordinates: Sequence[Sequence[int]]) -> tuple[int, ...]:
    """The least shape, in powers of two, that holds them all."""
    return tuple(1 << max(axis).bit_length() for axis in zip(*coordinates, strict=True))


def _padded_for_shape(
    paddings: Sequence[Sequence[int]], coordinates: Sequence[Sequence[int]], major: str, rows: int, cols: int
) -> PastedLayout:
    # Triton's bases go from an offset to an element, and ours the other way.
    indices = [row * cols + col if major == "row" else col * rows + row for row, col in coordinates]
    bases = inverse(indices)
    cover_the_tile = _spanned_shape(coordinates) == (rows, cols) and 1 << len(coordinates) == rows * cols
    if coordinates and not (cover_the_tile and bases):
        raise InputError("layout-bases", rows=rows, cols=cols, count=log2(rows * cols))
    xor = Xor(bases)
    is_identity = not xor.terms
    keys = _unpanelled_keys(major, rows, cols)
    if not paddings:
        return PastedLayout(keys, None if is_identity else Bases(bases))
    interval, padding = paddings[0]
    pads_each_line = len(paddings) == 1 and interval == keys["panel"]
    if is_identity and pads_each_line:
        return PastedLayout(_unpanelled_keys(major, rows, cols, padding))
    return PastedLayout(keys, Formula(Remap("i", _padded_offset(xor, paddings))))


def _padded_offset(xor: Xor, paddings: Sequence[Sequence[int]]) -> Expr:
    """Writes the formula of `i` that applies the XOR, and then adds each interval's padding."""
    unpadded: Expr = Operation("u", ("i",))
    for shift, mask in xor.terms:
        term = Operation(">>" if shift >= 0 else "<<", (Operation("&", ("i", mask)), abs(shift)))
        unpadded = Operation("^", (unpadded, term))
    offset = unpadded
    for interval, padding in paddings:
        intervals_before = Operation("/", (unpadded, interval))
        offset = Operation("+", (offset, Operation("*", (intervals_before, padding))))
    return offset


def _linear(call: CallSite, bases: Value) -> LayoutValue:
    return _padded(call, pairs=(), bases=bases, shape=None, order=None)


def _padded_identity(call: CallSite, pairs: Value, shape: Value, order: Value) -> LayoutValue:
    return _padded(call, pairs, bases=None, shape=shape, order=order)


def _allocation(
    call: CallSite, type_name: Value, shape: Value, layout: Value, _contents: Value = None
) -> LayoutValue:
    """Gives a layout the type and the shape of its buffer."""
    value = call.layout_value(layout)
    element = call.element_type(type_name)
    if not value.for_shape or value.element_bits not in (0, element.bits):
        raise call.bad_arguments()
    return replace(value, shape=call.numbers(shape), element_bits=element.bits, dtype_name=element.name)


def _memdesc(call: CallSite, *arguments: Value) -> LayoutValue:
    """Builds from !ttg.memdesc<3x128x64xf16, #shared, #smem, mutable>. A view ends with its buffer's shape."""
    if len(arguments) < 2 or not isinstance(arguments[0], str):
        raise call.bad_arguments()
    match = _SHAPE_AND_TYPE.match(arguments[0])
    if not match:
        raise call.bad_arguments()
    sizes = match["sizes"].removesuffix("x").split("x")
    last = arguments[-1]
    is_view = isinstance(last, str) and last[0].isdigit()
    if is_view and last.split("x")[-2:] != sizes[-2:]:
        raise InputError("layout-part")
    return _allocation(call, match["type"], tuple(sizes), arguments[1])


# By the `builder` of a row of data/pasting.toml.
BUILDERS: dict[str, Callable[..., LayoutValue]] = {
    "swizzled": _swizzled,
    "nvmma": _nvmma,
    "default_nvmma": _default_nvmma,
    "linear": _linear,
    "padded": _padded,
    "padded_identity": _padded_identity,
    "memdesc": _memdesc,
    "allocation": _allocation,
}


def lower(value: LayoutValue, context: TileContext) -> PastedLayout:
    """Turns a Triton layout into keys and a swizzle, at its own shape or else the file's. Raises InputError."""
    if len(value.shape) > _MAX_RANK:
        raise InputError("layout-rank", rank=len(value.shape))
    shape = value.shape or context.shape
    if not value.for_shape or not shape:
        raise InputError("layout-needs", key="shape")
    stages, rows, cols = (1,) * (_MAX_RANK - len(shape)) + tuple(shape)
    if not (is_power_of_two(rows) and is_power_of_two(cols)):
        raise InputError("layout-power", rows=rows, cols=cols)
    if rows * cols > LIMITS["elements"]:
        raise InputError("layout-large", limit=LIMITS["elements"])
    pasted = value.for_shape(rows, cols)
    notes = (Note("one-stage", "stages", (), {"count": stages}),) if stages > 1 else ()
    return pasted._replace(keys={**pasted.keys, "shape": (rows, cols)}, notes=notes)
