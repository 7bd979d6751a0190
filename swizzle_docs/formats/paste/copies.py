"""A TiledCopy as CuTe prints it, in C++ or in the DSL:

TiledCopy
  Tiler_MN:       (_16,_64)
  TiledLayout_TV: ((_8,_16),_8):((_128,_1),_16)
Copy_Atom
  ValLayoutSrc:   (_1,_8):(_0,_1)
  ValLayoutDst:   (_1,_8):(_0,_1)
  ValueType:      16b
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ...data import table
from ...model import InputError, Op, Tile
from ...model.tile import Strided
from ..formulas.parser import NO_NAMES
from ..names import op_named
from . import algebra
from .cleanup import clean_up
from .evaluate import Evaluator
from .syntax import token_trees
from .tv_layout import MATRIX_ROW_BYTES, REGISTER_BYTES, WARP_SIZE, TiledCopy, with_widest_vector
from .values import CallSite, LayoutValue, TileContext, Value

_LABELS: dict[str, str] = table("pasting")["copy"]
_ANY_LABEL = "|".join(f"(?P<{field}>{pattern})" for field, pattern in _LABELS.items())
_LABEL = re.compile(rf"\b(?:{_ANY_LABEL})\b\s*[:=]?", re.IGNORECASE)
# The program's own words before a label, and a remark after an arrow.
_REMARK = re.compile(rf"^[\w /#:.\t]*?(?={_LABEL.pattern})|←.*", re.IGNORECASE | re.MULTILINE)
_TYPE_AS_BITS = re.compile(r"(\d{1,3})b")


class _TvLayout(NamedTuple):
    threads: Strided
    values: Strided


def read_tiled_copy(text: str, op: Op, tile: Tile) -> TiledCopy:
    """Reads the tiler and the TV layout, and from the atom, if it is there, the instruction. Raises InputError."""
    call = CallSite("copy", TileContext(tile.dtype, None, tile.major.value, None, NO_NAMES))
    fields = _labelled_fields(text)
    if "type" in fields:
        _check_value_type(call, fields["type"], tile)
    mode_m, mode_n = _read_tiler(call, fields["tiler"])
    tv = _read_tv_layout(call, fields["tv"])
    if algebra.cosize(algebra.concatenate(tv)) > mode_m.size * mode_n.size:
        raise InputError("copy-outside", rows=mode_m.size, cols=mode_n.size)

    # The tiler may reorder each axis, so the TV layout's index goes through it.
    n_modes = tuple((size, stride * mode_m.size) for size, stride in mode_n.modes)
    tiler = Strided.of(mode_m.modes + n_modes)
    threads = algebra.composition(tiler, tv.threads)
    values = algebra.composition(tiler, tv.values)
    copy = TiledCopy(mode_m.size, mode_n.size, threads, values, op)
    if "source" not in fields or "target" not in fields:
        return with_widest_vector(copy, tile)
    return _with_atom(copy, _read_tv_layout(call, fields["source"]), _read_tv_layout(call, fields["target"]), tile)


def _labelled_fields(text: str) -> Mapping[str, str]:
    """Cuts the text at its labels. The keys are those of the table `copy` in data/pasting.toml."""
    text = _REMARK.sub("", text)
    labels = list(_LABEL.finditer(text))
    if not labels or text[: labels[0].start()].strip():
        raise InputError("copy-form")
    ends = [label.start() for label in labels[1:]] + [len(text)]
    fields = {}
    for label, end in zip(labels, ends, strict=True):
        field = str(label.lastgroup)
        if field in fields and field != "other":
            raise InputError("copy-form")
        fields[field] = text[label.end() : end].strip(" ,;\n")
    if "tiler" not in fields or "tv" not in fields:
        raise InputError("copy-form")
    return fields


def _evaluate(call: CallSite, text: str) -> Value:
    one_line = [tree for tree in token_trees(clean_up(text)) if tree.text != "\n"]
    return Evaluator(call.context).evaluate(one_line)


def _check_value_type(call: CallSite, text: str, tile: Tile) -> None:
    as_bits = _TYPE_AS_BITS.fullmatch(text)
    bits = int(as_bits[1]) if as_bits else call.element_type(text).bits
    if bits != tile.dtype.bits:
        raise InputError("layout-type", bits=bits, dtype=tile.dtype.name, own=tile.dtype.bits)


def _read_tv_layout(call: CallSite, text: str) -> _TvLayout:
    modes = algebra.top_modes(call.plain_layout(_evaluate(call, text)))
    if len(modes) != 2:
        raise InputError("copy-form")
    return _TvLayout(*modes)


def _read_tiler(call: CallSite, text: str) -> tuple[Strided, Strided]:
    """Reads the modes M and N, each a size or a layout that reorders its axis. One mode alone is N."""
    value = _evaluate(call, text)
    parts = value if isinstance(value, tuple) else (value,)
    modes = [
        call.plain_layout(part) if isinstance(part, LayoutValue) else Strided(call.number(part, least=1), 1)
        for part in parts
    ]
    if len(modes) not in (1, 2) or not all(map(_is_permutation, modes)):
        raise InputError("copy-tiler")
    return (modes[0], modes[1]) if len(modes) == 2 else (algebra.UNIT_LAYOUT, modes[0])


def _is_permutation(layout: Strided) -> bool:
    in_order = Strided.of(algebra.by_stride(layout.modes))
    return in_order.modes == Strided(layout.size, 1).modes


def _with_atom(copy: TiledCopy, source: _TvLayout, target: _TvLayout, tile: Tile) -> TiledCopy:
    """Takes the instruction from the atom's layouts: one thread's vector, or else a matrix instruction."""
    if source.threads.size == 1:
        if copy.op.address_lanes:
            raise InputError("copy-op", op=copy.op.name, stated="load, store")
        return copy._replace(vector=source.values.size if source.values.size > 1 else None)

    matrix_op = _matrix_op("ldmatrix", source, target, tile) or _matrix_op("stmatrix", target, source, tile)
    if not matrix_op:
        raise InputError("copy-atom")
    plain_name = "load" if matrix_op.is_load else "store"
    if copy.op.name not in (matrix_op.name, plain_name, "load"):  # load is also the default
        raise InputError("copy-op", op=copy.op.name, stated=matrix_op.name)
    return copy._replace(op=matrix_op, is_of_registers=True)


def _matrix_op(kind: str, addresses: _TvLayout, registers: _TvLayout, tile: Tile) -> Op | None:
    """Recognises ldmatrix or stmatrix by where its thread 1 begins, on each side."""
    row = tile.dtype.elements_in(MATRIX_ROW_BYTES)
    per_register = tile.dtype.elements_in(REGISTER_BYTES)
    matrices = registers.values.size // max(per_register, 1)
    lanes_address_rows = addresses.threads.size == WARP_SIZE and addresses.threads(1) == row
    if not lanes_address_rows or matrices not in (1, 2, 4):
        return None
    if registers.threads(1) == 2 * row:
        return op_named(f"{kind}.x{matrices}.trans")
    if registers.threads(1) == per_register:
        return op_named(f"{kind}.x{matrices}")
    return None
