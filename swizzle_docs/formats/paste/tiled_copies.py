"""What CuTe's names for a TiledCopy build: from layouts of threads and values, or from a TiledMMA's operand."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...model import InputError
from ...model.tile import Strided
from ..fragment_names import Fragment
from ..swizzles.cute import printed
from . import algebra
from .algebra import UNIT_LAYOUT
from .copy_atoms import CopyAtom
from .fragments import mma_layout
from .values import WHOLE_MODE, CallSite, CopyPart, LayoutValue, Value

# The types are those of D, A, B and C. Volta's atoms have other layouts.
_MMA_OPERATION = re.compile(
    r"SM(?:75|80|89|90)_(?P<m>8|16)x(?P<n>8)x(?P<k>\d\d?)_[FS]\d\d"
    r"(?:(?:B?F|TF|S|U)(?P<bits>4|8|16|32|64)|E\dM\d)[A-Z]\w+_TN(?:_SATURATE)?"
)
_AXES_OF_OPERAND = {"a": (0, 2), "b": (1, 2), "c": (0, 1)}  # of M, N and K


@dataclass(frozen=True)
class CopyValue(CopyPart):
    """A TiledCopy. Its threads and values give an index into the tiler, whose first mode is fastest."""

    atom: CopyAtom
    tiler: tuple[Strided, ...]
    threads: Strided
    values: Strided


@dataclass(frozen=True)
class _MmaOperation(CopyPart):
    shape: tuple[int, ...]  # M, N and K
    input_bits: int  # 0 for one thread's multiply-add, which takes any type


@dataclass(frozen=True)
class _TiledMma(CopyPart):
    operation: _MmaOperation
    atoms: Strided  # from a place along M, N and K to the warp, or the thread, that computes it
    tiler: tuple[Strided, ...]


def tiler_modes(call: CallSite, tiler: Value) -> tuple[Strided, ...]:
    """Takes one or two modes, each a size or a layout that reorders its axis."""
    modes = tuple(_tiler_mode(call, part) for part in (tiler if isinstance(tiler, tuple) else (tiler,)))
    if len(modes) not in (1, 2):
        raise InputError("copy-tiler")
    return modes


def _tiler_mode(call: CallSite, part: Value) -> Strided:
    mode = call.plain_layout(part) if isinstance(part, LayoutValue) else Strided(call.number(part, least=1), 1)
    if not algebra.is_permutation(mode):
        raise InputError("copy-tiler")
    return mode


def _copy_atom(call: CallSite, value: Value) -> CopyAtom:
    if isinstance(value, str):
        raise InputError("layout-name", name=value)
    if not isinstance(value, CopyAtom):
        raise call.bad_arguments()
    return value


def _numbering(call: CallSite, value: Value) -> Strided:
    """Takes a layout that numbers threads or values from 0."""
    layout = call.plain_layout(value)
    if not algebra.is_permutation(layout):
        raise InputError("copy-numbering", layout=f"{printed(layout.shape)}:{printed(layout.stride)}")
    return layout


def _mode_sizes(layout: Strided, rank: int) -> list[int]:
    """Fills up with modes of size 1, or drops them."""
    sizes = [mode.size for mode in algebra.top_modes(layout)]
    if any(size > 1 for size in sizes[rank:]):
        raise InputError("copy-tiler")
    return (sizes + [1] * rank)[:rank]


def _by_number(layout: Strided, sizes: Sequence[int], strides: Sequence[int]) -> Strided:
    """From a thread's or a value's number, to its place in `layout`, and through these strides to an index."""
    return algebra.composition(Strided(tuple(sizes), tuple(strides)), algebra.right_inverse(layout))


def _from_tv_layout(call: CallSite, atom: Value, tv_layout: Value, tiler: Value) -> CopyValue:
    modes = algebra.top_modes(call.plain_layout(tv_layout))
    if len(modes) != 2:
        raise call.bad_arguments()
    return CopyValue(_copy_atom(call, atom), tiler_modes(call, tiler), *modes)


def _make_tiled_copy(call: CallSite, atom: Value, thread_layout: Value, value_layout: Value) -> CopyValue:
    """Gives each thread one block of values, and lays the blocks out as the threads are: CuTe's raked product."""
    if isinstance(value_layout, tuple | int):  # the DSL's function of this name takes a TV layout and a tiler
        return _from_tv_layout(call, atom, thread_layout, value_layout)
    copy_atom = _copy_atom(call, atom)
    threads = _numbering(call, thread_layout)
    values = UNIT_LAYOUT if value_layout is None else _numbering(call, value_layout)
    threads_m, threads_n = _mode_sizes(threads, 2)
    values_m, values_n = _mode_sizes(values, 2)
    size_m = threads_m * values_m
    rank = max(len(algebra.top_modes(layout)) for layout in (threads, values))
    return CopyValue(
        copy_atom,
        (Strided(size_m, 1), Strided(threads_n * values_n, 1))[:rank],
        _by_number(threads, (threads_m, threads_n), (values_m, values_n * size_m)),
        _by_number(values, (values_m, values_n), (1, size_m)),
    )


def _dsl_mma_operation(call: CallSite, input_type: Value, _accumulator_type: Value, shape: Value) -> _MmaOperation:
    sizes = call.numbers(shape)
    if len(sizes) != 3 or 0 in sizes:
        raise call.bad_arguments()
    return _MmaOperation(sizes, call.element_type(input_type).bits)


def _mma_operation(call: CallSite, value: Value) -> _MmaOperation:
    if isinstance(value, _MmaOperation):
        return value
    if not isinstance(value, str):
        raise call.bad_arguments()
    match = _MMA_OPERATION.fullmatch(value)
    if not match:
        raise InputError("copy-mma", name=value)
    return _MmaOperation(tuple(int(match[axis]) for axis in "mnk"), int(match["bits"] or 8))


def _make_tiled_mma(call: CallSite, operation_value: Value, atom_layout: Value, permutation: Value) -> _TiledMma:
    """An axis with no permutation is as long as the atoms along it."""
    operation = _mma_operation(call, operation_value)
    if atom_layout is None:
        atoms = UNIT_LAYOUT
    elif isinstance(atom_layout, tuple):
        atoms = algebra.make_ordered_layout(call.nested(atom_layout))
    else:
        atoms = _numbering(call, atom_layout)
    parts = () if permutation is None else permutation
    if not isinstance(parts, tuple) or len(parts) > 3:
        raise call.bad_arguments()

    tiler = []
    parts += ("_",) * (3 - len(parts))
    for atom_size, count, part in zip(operation.shape, _mode_sizes(atoms, 3), parts, strict=True):
        covered = atom_size * count
        mode = Strided(covered, 1) if part in WHOLE_MODE else _tiler_mode(call, part)
        if mode.size % covered:
            raise InputError("layout-divide", first=mode.size, second=covered)
        tiler.append(mode)
    return _TiledMma(operation, atoms, tuple(tiler))


def _operand_copy(call: CallSite, atom: Value, mma: Value) -> CopyValue:
    """Repeats one instruction's fragment over the warps, and then over each thread's further values."""
    copy_atom = _copy_atom(call, atom)
    if isinstance(mma, str):
        raise InputError("layout-name", name=mma)
    if not isinstance(mma, _TiledMma):
        raise call.bad_arguments()
    operand = call.name[-1].lower()
    fragment_threads, fragment_values = _fragment(mma.operation, operand, copy_atom.element_bits)

    row_axis, col_axis = _AXES_OF_OPERAND[operand]
    counts = _mode_sizes(mma.atoms, 3)
    if operand == "c" and counts[2] > 1:  # C++'s get_layoutC_TV runs past its own threads there
        raise InputError("copy-split-k")
    atom_rows, atom_cols = mma.operation.shape[row_axis], mma.operation.shape[col_axis]
    rows, cols = mma.tiler[row_axis].size, mma.tiler[col_axis].size
    one_atom = Strided((atom_rows, atom_cols), (1, rows))
    atom_strides = [0, 0, 0]  # warps along the third axis hold the same elements
    atom_strides[row_axis] = atom_rows
    atom_strides[col_axis] = atom_cols * rows
    covered_rows = atom_rows * counts[row_axis]
    covered_cols = atom_cols * counts[col_axis]
    repeats = Strided((rows // covered_rows, cols // covered_cols), (covered_rows, covered_cols * rows))
    threads = [algebra.composition(one_atom, fragment_threads), _by_number(mma.atoms, counts, atom_strides)]
    values = [algebra.composition(one_atom, fragment_values), repeats]
    tiler = (mma.tiler[row_axis], mma.tiler[col_axis])
    return CopyValue(copy_atom, tiler, algebra.concatenate(threads), algebra.concatenate(values))


def _fragment(operation: _MmaOperation, operand: str, bits: int) -> tuple[Strided, Strided]:
    if not operation.input_bits:
        return UNIT_LAYOUT, UNIT_LAYOUT
    m, n, k = operation.shape
    if operand != "c" and bits != operation.input_bits:
        raise InputError("copy-operand", bits=bits, own=operation.input_bits)
    layout = mma_layout(Fragment("mma", m, n, k, operand, is_transposed=False), operation.input_bits)
    if not layout:
        raise InputError("copy-mma", name=f"mma.m{m}n{n}k{k}")
    return layout


# By the `builder` of a row of data/pasting.toml.
BUILDERS: dict[str, Callable[..., Value]] = {
    "make_tiled_copy": _make_tiled_copy,
    "copy_of_tv_layout": _from_tv_layout,
    "operand_copy": _operand_copy,
    "make_tiled_mma": _make_tiled_mma,
    "mma_operation": _dsl_mma_operation,
    "tf32_mma_operation": lambda call, shape: _dsl_mma_operation(call, "tf32", "float", shape),
    "multiply_add": lambda call, *types: _MmaOperation((1, 1, 1), input_bits=0),
}
