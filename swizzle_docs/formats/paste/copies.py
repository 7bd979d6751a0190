"""A TiledCopy in C++ or in the DSL, as source code or as CuTe prints it:

TiledCopy
  Tiler_MN:       (_16,_64)
  TiledLayout_TV: ((_8,_16),_8):((_128,_1),_16)
Copy_Atom
  ValLayoutSrc:   (_1,_8):(_0,_1)
  ValLayoutDst:   (_1,_8):(_0,_1)
  ValueType:      16b
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ...data import table
from ...model import InputError, Op, Tile
from ...model.tile import Strided
from ..formulas.parser import NO_NAMES, Bindings
from ..names import op_named
from . import algebra
from .cleanup import clean_up
from .copy_atoms import CopyAtom
from .evaluate import Evaluator
from .syntax import as_text, statements, token_trees
from .tiled_copies import CopyValue, tiler_modes
from .tv_layout import MATRIX_ROW_BYTES, REGISTER_BYTES, WARP_SIZE, TiledCopy, with_widest_vector
from .values import CallSite, TileContext, Value

_LABELS: dict[str, str] = table("pasting")["copy"]
_ANY_LABEL = "|".join(f"(?P<{field}>{pattern})" for field, pattern in _LABELS.items())
_LABEL = re.compile(rf"\b(?:{_ANY_LABEL})\b\s*[:=]?", re.IGNORECASE)
# The program's own words before a label, and a remark after an arrow.
_REMARK = re.compile(rf"^[\w /#:.\t]*?(?={_LABEL.pattern})|←.*", re.IGNORECASE | re.MULTILINE)
_SOURCE_CODE = re.compile(r"^[^←\n]*\b(?:make_\w*(?:copy|tma)\w* ?[(<]|(?:TiledCopy|Copy_Atom) ?<)", re.MULTILINE)
_BUILDS_A_COPY = re.compile(r"\b(?:make_(?:co)?tiled_copy|make_\w*tma|TiledCopy ?<)")
_TYPE_AS_BITS = re.compile(r"(\d{1,3})b")


class _TvLayout(NamedTuple):
    threads: Strided
    values: Strided


def read_tiled_copy(text: str, op: Op, tile: Tile, let: Bindings = NO_NAMES) -> TiledCopy:
    """Reads the tiler and the TV layout, and from the atom, if it is there, the instruction. Raises InputError."""
    call = CallSite("copy", TileContext(tile.dtype, None, tile.major.value, None, let))
    if is_source(text):
        value = _copy_defined_by(text, call.context)
        copy = _on_tile(value.tiler, _TvLayout(value.threads, value.values), op, tile)
        return _with_written_atom(copy, value.atom, tile)

    fields = _labelled_fields(text)
    if "type" in fields:
        as_bits = _TYPE_AS_BITS.fullmatch(fields["type"])
        _check_element_bits(int(as_bits[1]) if as_bits else call.element_type(fields["type"]).bits, tile)
    tiler = tiler_modes(call, _evaluate(call, fields["tiler"]))
    copy = _on_tile(tiler, _read_tv_layout(call, fields["tv"]), op, tile)
    if "source" not in fields or "target" not in fields:
        return with_widest_vector(copy, tile)
    source = _read_tv_layout(call, fields["source"])
    return _with_printed_atom(copy, source, _read_tv_layout(call, fields["target"]), tile)


def is_source(text: str) -> bool:
    """Whether the text builds a copy, and is not the print of one."""
    return bool(_SOURCE_CODE.search(text))


def _on_tile(tiler: Sequence[Strided], tv: _TvLayout, op: Op, tile: Tile) -> TiledCopy:
    """As in CuTe, a tiler of one mode is for the rows. Where it does not divide them, it can only be for a row."""
    if len(tiler) == 2:
        mode_m, mode_n = tiler
    elif tile.rows % tiler[0].size == 0:
        mode_m, mode_n = tiler[0], algebra.UNIT_LAYOUT
    else:
        mode_m, mode_n = algebra.UNIT_LAYOUT, tiler[0]
    if algebra.cosize(algebra.concatenate(tv)) > mode_m.size * mode_n.size:
        raise InputError("copy-outside", rows=mode_m.size, cols=mode_n.size)

    # The tiler may reorder each axis, so the TV layout's index goes through it.
    n_modes = tuple((size, stride * mode_m.size) for size, stride in mode_n.modes)
    reordering = Strided.of(mode_m.modes + n_modes)
    threads = algebra.composition(reordering, tv.threads)
    values = algebra.composition(reordering, tv.values)
    return TiledCopy(mode_m.size, mode_n.size, threads, values, op)


def _copy_defined_by(text: str, context: TileContext) -> CopyValue:
    """Finds the text's one copy, or the one that it ends with the name of."""
    evaluator = Evaluator(context)
    program = statements(clean_up(text))
    values = [evaluator.run(statement) for statement in program]
    if program and not program[-1].name and len(program[-1].expression) == 1:
        copies = {values[-1]: ""}
    else:
        copies = {
            value: statement.name or "…"
            for statement, value in zip(program, values, strict=True)
            if isinstance(value, CopyValue) or _BUILDS_A_COPY.search(as_text(statement.expression))
        }
    if len(copies) > 1:
        raise InputError("copy-several", names=", ".join(copies.values()))
    value = next(iter(copies), None)
    if isinstance(value, InputError):
        raise value
    if not isinstance(value, CopyValue):
        raise InputError("copy-none")
    return value


def _with_written_atom(copy: TiledCopy, atom: CopyAtom, tile: Tile) -> TiledCopy:
    _check_element_bits(atom.element_bits, tile)
    if atom.values and copy.values.size % atom.values:
        raise InputError("copy-values", count=atom.values, given=copy.values.size)
    copy = _with_op(copy, op_named(atom.op) if atom.op else None)
    if copy.op.address_lanes:
        return copy
    if atom.values:
        return copy._replace(vector=atom.values)
    return with_widest_vector(copy, tile, atom.max_bits // 8)


def _with_op(copy: TiledCopy, stated: Op | None) -> TiledCopy:
    """Takes the atom's instruction, with which the file's `op` must agree. None is one thread's load or store."""
    op = copy.op
    if not stated:
        if op.address_lanes:
            raise InputError("copy-op", op=op.name, stated="load, store")
        return copy
    if op.kind == stated.kind and not stated.address_lanes:  # the file's may say more, as cp.async.cg does
        return copy
    plain_name = "load" if stated.is_load else "store"
    if op.name not in (stated.name, plain_name, "load"):  # load is also the default
        raise InputError("copy-op", op=op.name, stated=stated.name)
    return copy._replace(op=stated, is_of_registers=True)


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


def _check_element_bits(bits: int, tile: Tile) -> None:
    if bits != tile.dtype.bits:
        raise InputError("layout-type", bits=bits, dtype=tile.dtype.name, own=tile.dtype.bits)


def _read_tv_layout(call: CallSite, text: str) -> _TvLayout:
    modes = algebra.top_modes(call.plain_layout(_evaluate(call, text)))
    if len(modes) != 2:
        raise InputError("copy-form")
    return _TvLayout(*modes)


def _with_printed_atom(copy: TiledCopy, source: _TvLayout, target: _TvLayout, tile: Tile) -> TiledCopy:
    """Takes the instruction from the atom's layouts: one thread's vector, or else a matrix instruction."""
    if source.threads.size == 1:
        return _with_op(copy, None)._replace(vector=source.values.size if source.values.size > 1 else None)
    matrix_op = _matrix_op("ldmatrix", source, target, tile) or _matrix_op("stmatrix", target, source, tile)
    if not matrix_op:
        raise InputError("copy-atom")
    return _with_op(copy, matrix_op)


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
