"""Triton's shared layouts, in Gluon or in its IR. Most have no shape, so each waits for the tile's."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from ...data import LIMITS
from ...model import DType, Expr, InputError, Note, Operation, Remap, Triple, Xor, log2
from ...model.basics import is_power_of_two
from ...model.tile import Strided
from ...model.xor import inverse
from ..swizzles.cute import Cute
from ..swizzles.spelling import Bases, Formula
from ..swizzles.triton import BOX, Triton
from .cute import storage
from .syntax import SYNTAX
from .values import Call, Given, Pasted, Piece, Value


def _major(call: Call, order: Value) -> str:
    """Of the last two axes. Any before them must be stages, which are slowest."""
    if order is None:
        return call.given.major
    axes = call.numbers(order)
    if sorted(axes) != [*range(len(axes))] or not axes:
        raise call.wrong()
    if len(axes) > 3 or (len(axes) == 3 and axes[2]):
        raise InputError("layout-rank", rank=len(axes))
    return "row" if axes[0] == len(axes) - 1 else "column"


def _is_set(call: Call, flag: Value) -> bool:
    return flag is not None and bool(call.number(flag, 0, 1))


def _whole_rows(major: str, rows: int, cols: int, padding: int = 0) -> dict[str, object]:
    return {"major": major, "panel": cols if major == "row" else rows, "padding": padding}


def _swizzled(call: Call, vec: Value, per_phase: Value, max_phase: Value, order: Value) -> Piece:
    rule = Triton(*(call.number(each, 1, LIMITS["elements"]) for each in (vec, per_phase, max_phase)))
    major = _major(call, order)

    def build(rows: int, cols: int) -> Pasted:
        if all(map(is_power_of_two, rule)):
            return Pasted(_whole_rows(major, rows, cols), rule if rule.max_phase > 1 else None)
        # Triton applies its formula to rows 1, 2, 4 and so on, and XORs those results for the others.
        outer, inner = (rows, cols) if major == "row" else (cols, rows)
        lines = (1 << bit for bit in range(log2(outer)))
        upper = (line * inner + rule.vec * (line // rule.per_phase % rule.max_phase) % inner for line in lines)
        return Pasted(_whole_rows(major, rows, cols), Bases((*(1 << bit for bit in range(log2(inner))), *upper)))

    return Piece(build=build)


def _nvmma(call: Call, width: Value, bits: Value, transposed: Value) -> Piece:
    span, size, flipped = call.number(width), call.number(bits), _is_set(call, transposed)
    if span not in (0, 32, 64, 128) or size not in (8, 16, 32, 64):
        raise call.wrong()

    def build(rows: int, cols: int) -> Pasted:
        outer, inner = (cols, rows) if flipped else (rows, cols)
        panel = span * 8 // size or min(inner, BOX)
        if span and (inner < panel or outer < 8):
            raise InputError("layout-small", outer=8, inner=panel)
        # The tile is cut into TMA boxes, whose order goes by the axes and not by the major.
        high = min(outer, BOX)
        box, across, down = panel * high, inner // panel, outer // high
        first_down = bool(span) != flipped
        along = Strided((panel, across), (1, box * down if first_down else box))
        lines = Strided((high, down), (panel, box if first_down else box * across))
        stored = storage(*((along, lines) if flipped else (lines, along)), DType("", size))
        return stored._replace(swizzle=Cute(Triple(log2(span) - 4, 4, 3), on_bytes=True) if span else None)

    return Piece(build=build, bits=size)


def _default(call: Call, shape: Value, dtype: Value, transposed: Value) -> Piece:
    """NVMMASharedLayout.get_default_for takes the widest mode that fits."""
    sizes, element = call.numbers(shape), call.element(dtype)
    if len(sizes) != 2:
        raise InputError("layout-rank", rank=len(sizes))
    outer, inner = sizes[:: -1 if _is_set(call, transposed) else 1]
    span = next((span for span in (128, 64, 32) if outer >= 8 and inner * element.bits % (span * 8) == 0), 0)
    return replace(_nvmma(call, span, element.bits, transposed), sizes=sizes, dtype=element.dtype)


def _padded(call: Call, pairs: Value, bases: Value, shape: Value, order: Value) -> Piece:
    if not isinstance(pairs, tuple) or not isinstance(bases, tuple | None):
        raise call.wrong()
    gaps = [call.numbers(pair) for pair in pairs]
    places = [(0, 0, *call.numbers(base))[-2:] for base in bases or ()]
    if any(len(gap) != 2 or not all(map(is_power_of_two, gap)) for gap in gaps) or (not places and order is None):
        raise call.wrong()
    if (rank := max((len(base) for base in bases or ()), default=0)) > 2:
        raise InputError("layout-rank", rank=rank)
    major = ("row" if places[0][1] else "column") if places else _major(call, order)
    spanned = tuple(1 << max(axis).bit_length() for axis in zip(*places, strict=True))

    def build(rows: int, cols: int) -> Pasted:
        stored = [y * cols + x if major == "row" else x * rows + y for y, x in places]
        if places and (spanned != (rows, cols) or 1 << len(places) != rows * cols or not inverse(stored)):
            raise InputError("layout-bases", rows=rows, cols=cols, count=log2(rows * cols))
        xor, keys = Xor(inverse(stored)), _whole_rows(major, rows, cols)
        if not gaps:
            return Pasted(keys, Bases(xor.bases) if xor.terms else None)
        if not xor.terms and [gap[0] for gap in gaps] == [keys["panel"]]:
            return Pasted(_whole_rows(major, rows, cols, gaps[0][1]))
        return Pasted(keys, Formula(Remap("i", _with_gaps(xor, gaps))))

    return Piece(build=build, sizes=spanned if shape is None else call.numbers(shape))


def _with_gaps(xor: Xor, gaps: Sequence[Sequence[int]]) -> Expr:
    terms = (
        Operation(">>" if by >= 0 else "<<", (Operation("&", ("i", mask)), abs(by))) for by, mask in xor.terms
    )
    packed: Expr = reduce(lambda a, b: Operation("^", (a, b)), terms, Operation("u", ("i",)))
    pads = (Operation("*", (Operation("/", (packed, interval)), padding)) for interval, padding in gaps)
    return reduce(lambda a, b: Operation("+", (a, b)), pads, packed)


def _buffer(call: Call, dtype: Value, shape: Value, layout: Value, _: Value = None) -> Piece:
    piece, element = call.piece(layout), call.element(dtype)
    if not piece.build or piece.bits not in (0, element.bits):
        raise call.wrong()
    return replace(piece, sizes=call.numbers(shape), bits=element.bits, dtype=element.dtype)


def _memory(call: Call, *parts: Value) -> Piece:
    """!ttg.memdesc<3x128x64xf16, #shared, #smem, mutable>"""
    if len(parts) < 2 or not (match := isinstance(parts[0], str) and SYNTAX["memory"].match(parts[0])):
        raise call.wrong()
    sizes = match[1].split("x")[:-1]
    if isinstance(parts[-1], str) and parts[-1][0].isdigit() and parts[-1].split("x")[-2:] != sizes[-2:]:
        raise InputError("layout-part")
    return _buffer(call, match[2], tuple(sizes), parts[1])


CALLS: dict[str, Callable[..., Piece]] = {
    "swizzled": _swizzled,
    "nvmma": _nvmma,
    "default": _default,
    "linear": lambda call, bases: _padded(call, (), bases, None, None),
    "padded": _padded,
    "identity": lambda call, pairs, shape, order: _padded(call, pairs, None, shape, order),
    "memory": _memory,
    "buffer": _buffer,
}


def lower(piece: Piece, given: Given) -> Pasted:
    """Raises InputError."""
    if len(piece.sizes) > 3:
        raise InputError("layout-rank", rank=len(piece.sizes))
    if not piece.build or not (sizes := piece.sizes or given.shape):
        raise InputError("layout-needs", key="shape")
    stages, rows, cols = (1, 1, *sizes)[-3:]
    if not (is_power_of_two(rows) and is_power_of_two(cols)):
        raise InputError("layout-power", rows=rows, cols=cols)
    if rows * cols > LIMITS["elements"]:
        raise InputError("layout-large", limit=LIMITS["elements"])
    built = piece.build(rows, cols)
    notes = (Note("one-stage", "stages", (), {"count": stages}),) if stages > 1 else ()
    return built._replace(keys={**built.keys, "shape": (rows, cols)}, notes=notes)
