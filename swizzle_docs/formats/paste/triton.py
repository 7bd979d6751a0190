"""What Triton's shared layouts build, in Gluon or in its IR.

Most state no shape. So each builder checks its arguments, and returns a value whose `for_shape` waits for one.
The last two axes are the tile's rows and columns. Any before them count stages, of which the tile is the first.
"""

import math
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
_MAX_RANK = 5  # of a TMA descriptor
_SHAPE_AND_TYPE = re.compile(r"^(?P<sizes>(?:\d+x)+)(?P<type>[a-z]\w*)$", re.ASCII)  # 3x128x64xf16


def _major(call: CallSite, order: Value) -> str:
    """Reads `order`, which lists the axes fastest first. Those of stages must be the slowest."""
    if order is None:
        return call.context.major
    axes = call.numbers(order)
    rank = len(axes)
    if not axes or sorted(axes) != list(range(rank)):
        raise call.bad_arguments()
    if min(axes[:2]) < rank - 2:
        raise InputError("layout-stages", axis=min(axes[:2]))
    return "row" if axes[0] == rank - 1 else "column"


def _rank(order: Value) -> int:
    return 2 if order is None else len(order)


def _as_product(shape: Sequence[int]) -> str:
    return " × ".join(map(str, shape))


def _unpanelled_keys(major: str, rows: int, cols: int, padding: int = 0) -> dict[str, object]:
    return {"major": major, "panel": cols if major == "row" else rows, "padding": padding}


def _three_numbers(call: CallSite, *numbers: Value) -> TritonSwizzle:
    return TritonSwizzle(*(call.number(number, 1, LIMITS["elements"]) for number in numbers))


def _swizzled(call: CallSite, vec: Value, per_phase: Value, max_phase: Value, order: Value) -> LayoutValue:
    rule = _three_numbers(call, vec, per_phase, max_phase)
    return LayoutValue(for_shape=partial(_swizzled_for_shape, rule, _major(call, order)), rank=_rank(order))


def _swizzled_for_shape(rule: TritonSwizzle, major: str, shape: Sequence[int]) -> PastedLayout:
    if rule.has_only_powers_of_two:
        return PastedLayout(_unpanelled_keys(major, *shape[-2:]), rule if rule.max_phase > 1 else None)
    return _by_phase(lambda line: line // rule.per_phase % rule.max_phase, rule.vec, major, shape)


def _rotating(call: CallSite, vec: Value, per_phase: Value, max_phase: Value, order: Value) -> LayoutValue:
    """AMD's layout XORs each phase with the number of its block, which is one round of all the phases."""
    rule = _three_numbers(call, vec, per_phase, max_phase)

    def phase(line: int) -> int:
        block, phase_in_block = divmod(line // rule.per_phase, rule.max_phase)
        return phase_in_block ^ (block % rule.max_phase)

    return LayoutValue(for_shape=partial(_by_phase, phase, rule.vec, _major(call, order)), rank=_rank(order))


def _by_phase(phase: Callable[[int], int], vec: int, major: str, shape: Sequence[int]) -> PastedLayout:
    """Triton applies its formula to lines 1, 2, 4 and so on, and XORs those results for the others."""
    rows, cols = shape[-2:]
    outer, inner = (rows, cols) if major == "row" else (cols, rows)
    line_bases = [line * inner + vec * phase(line) % inner for line in _powers_of_two_below(outer)]
    bases = (*_powers_of_two_below(inner), *line_bases)
    return PastedLayout(_unpanelled_keys(major, rows, cols), Bases(bases) if Xor(bases).terms else None)


def _powers_of_two_below(size: int) -> list[int]:
    return [1 << bit for bit in range(log2(size))]


def _nvmma(call: CallSite, byte_width: Value, element_bits: Value, rank: Value, transposed: Value) -> LayoutValue:
    span = call.number(byte_width)
    bits = call.number(element_bits)
    axes = 2 if rank is None else call.number(rank, 1, _MAX_RANK)
    is_transposed = call.is_set(transposed)
    if span not in (_NO_SWIZZLE, *_SPANS_WIDEST_FIRST) or bits not in NVMMA_ELEMENT_BITS:
        raise call.bad_arguments()
    if is_transposed and axes > 2:  # which makes the first axis contiguous
        raise InputError("layout-stages", axis=0)
    for_shape = partial(_nvmma_for_shape, span, bits, axes, is_transposed)
    return LayoutValue(element_bits=bits, for_shape=for_shape, rank=axes)


def _nvmma_for_shape(span: int, bits: int, rank: int, is_transposed: bool, shape: Sequence[int]) -> PastedLayout:
    """Cuts the buffer into TMA boxes, which are stored one after another. A box has the layout's rank."""
    if len(shape) < rank:
        raise InputError("layout-buffer", rank=rank)
    *stages, rows, cols = shape[-max(rank, 2) :]
    if not all(map(is_power_of_two, stages)):
        raise InputError("layout-stage-count", rank=rank, stages=_as_product(stages))
    element = DType("", bits)
    outer, inner = (cols, rows) if is_transposed else (rows, cols)
    is_swizzled = span != _NO_SWIZZLE
    box_width = element.elements_in(span) if is_swizzled else min(inner, tma.MAX_BOX_SIDE)
    box_height = min(outer, tma.MAX_BOX_SIDE)
    if is_swizzled and (inner < box_width or outer * math.prod(stages) < NVMMA_MIN_LINES):
        raise InputError("layout-small", outer=NVMMA_MIN_LINES, inner=box_width)

    # The order of the boxes goes by the axes, and not by the major: first axis fastest if swizzled, else last.
    stages_between = [size if is_swizzled else min(size, tma.MAX_BOX_SIDE) for size in stages]
    box_size = box_width * box_height * math.prod(stages_between)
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
    if not sizes:
        raise call.bad_arguments()
    *outer, inner = reversed(sizes) if call.is_set(transposed) else sizes
    dividing = [span for span in _SPANS_WIDEST_FIRST if inner % element.elements_in(span) == 0]
    span = dividing[0] if dividing and math.prod(outer) >= NVMMA_MIN_LINES else _NO_SWIZZLE
    layout = _nvmma(call, span, element.bits, len(sizes), transposed)
    return replace(layout, shape=sizes, dtype_name=element.name)


def _padded(call: CallSite, pairs: Value, bases: Value, shape: Value, order: Value) -> LayoutValue:
    """Builds a linear layout, from its bases or else its order, with padding after each interval.

    Base n is the coordinates of the element that is stored at offset 2^n before the padding.
    """
    if not isinstance(pairs, tuple) or not isinstance(bases, tuple | None):
        raise call.bad_arguments()
    paddings = [call.numbers(pair) for pair in pairs]
    offset_bases = [call.numbers(base) for base in bases or ()]
    pairs_are_valid = all(len(pair) == 2 and all(map(is_power_of_two, pair)) for pair in paddings)
    if not pairs_are_valid or (not offset_bases and order is None):
        raise call.bad_arguments()
    rank = max(map(len, offset_bases), default=0)
    if rank > _MAX_RANK:
        raise call.bad_arguments()

    coordinates = [(0,) * (max(rank, 2) - len(base)) + base for base in offset_bases]  # one axis is the columns
    if coordinates:
        *first_stage, first_row, first_column = coordinates[0]
        if any(first_stage) and not (first_row or first_column):
            raise InputError("layout-stages", axis=first_stage.index(max(first_stage)))
        major = "row" if first_column else "column"
    else:
        major = _major(call, order)
    return LayoutValue(
        for_shape=partial(_padded_for_shape, paddings, coordinates, major),
        shape=_spanned_shape(coordinates) if shape is None else call.numbers(shape),
        rank=rank or _rank(order),
    )


def _spanned_shape(coordinates: Sequence[Sequence[int]]) -> tuple[int, ...]:
    """The least shape, in powers of two, that holds them all."""
    return tuple(1 << max(axis).bit_length() for axis in zip(*coordinates, strict=True))


def _first_stage_bases(coordinates: Sequence[Sequence[int]], major: str, rows: int, cols: int) -> tuple[int, ...]:
    """Triton's bases go from an offset to an element, and ours the other way. Raises InputError."""
    *stages, spanned_rows, spanned_cols = _spanned_shape(coordinates)
    indices = []
    for *stage, row, col in coordinates:
        stage_number = 0
        for size, place in zip(stages, stage, strict=True):
            stage_number = stage_number * size + place
        indices.append(stage_number * rows * cols + (row * cols + col if major == "row" else col * rows + row))
    count = math.prod(stages) * rows * cols
    cover_the_buffer = (spanned_rows, spanned_cols) == (rows, cols) and 1 << len(coordinates) == count
    bases = inverse(indices) if cover_the_buffer else ()
    if not bases:
        raise InputError("layout-bases", shape=_as_product([*stages, rows, cols]), count=log2(count))
    return bases[: log2(rows * cols)]


def _padded_for_shape(
    paddings: Sequence[Sequence[int]], coordinates: Sequence[Sequence[int]], major: str, shape: Sequence[int]
) -> PastedLayout:
    rows, cols = shape[-2:]
    bases = _first_stage_bases(coordinates, major, rows, cols) if coordinates else ()
    xor = Xor(bases)
    is_identity = not xor.terms
    keys = _unpanelled_keys(major, rows, cols)
    has_other_stages_between = max(bases, default=0) >= rows * cols
    if has_other_stages_between:
        return PastedLayout(keys, Formula(Remap("i", _padded_offset(xor, paddings))))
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
    sizes = call.numbers(shape)
    if value.rank == 1 and len(sizes) == 2:  # stages of one row each
        sizes = (sizes[0], 1, sizes[1])
    return replace(value, shape=sizes, element_bits=element.bits, dtype_name=element.name)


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
    # A box of rank 3 spans the buffer's stages, so a view of some of them is laid out as the buffer is.
    buffer_sizes = last.split("x") if is_view and call.layout_value(arguments[1]).rank > 2 else sizes
    return _allocation(call, match["type"], tuple(buffer_sizes), arguments[1])


# By the `builder` of a row of data/pasting.toml.
BUILDERS: dict[str, Callable[..., LayoutValue]] = {
    "swizzled": _swizzled,
    "rotating": _rotating,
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
    shape = value.shape or context.shape
    if not value.for_shape or not shape:
        raise InputError("layout-needs", key="shape")
    *stages, rows, cols = (1,) * (2 - len(shape)) + tuple(shape)
    if not (is_power_of_two(rows) and is_power_of_two(cols)):
        raise InputError("layout-power", rows=rows, cols=cols)
    if rows * cols > LIMITS["elements"]:
        raise InputError("layout-large", limit=LIMITS["elements"])
    pasted = value.for_shape((*stages, rows, cols))
    count = math.prod(stages)
    notes = (Note("one-stage", "stages", (), {"count": count}),) if count > 1 else ()
    keys = {**pasted.keys, "shape": (rows, cols)}
    return pasted._replace(keys=keys, notes=notes, holds_other_stages=count > 1 and pasted.strides is not None)
