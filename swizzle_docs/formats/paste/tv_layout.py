"""Lanes from a thread-value (TV) layout: a TiledCopy's, or that of a matrix instruction's fragment.

A TV layout gives thread t and value v an index into a small M by N tile, the tiler, with M fastest. The tiler is
repeated over the whole tile. ldmatrix is told where rows begin, so its lane 8j + r gives the address of what
register j of thread 4r will hold.
"""

import math
from typing import NamedTuple

from ...data import LIMITS
from ...model import Expr, InputError, Op, Operation, Tile
from ...model.access import VARIABLES
from ...model.hardware import MATRIX_ROWS
from ...model.tile import Strided
from ..formulas.parser import parse
from ..fragment_names import MATRIX_ELEMENT_BITS

WARP_SIZE = 32  # of the GPUs that have ldmatrix
REGISTER_BYTES = 4
MATRIX_ROW_BYTES = 16
_THREADS_PER_MATRIX_ROW = MATRIX_ROW_BYTES // REGISTER_BYTES
MAX_VECTOR_BYTES = 16


class TiledCopy(NamedTuple):
    """A TV layout, with its tiler and the instruction that moves its values."""

    tiler_m: int
    tiler_n: int
    threads: Strided
    values: Strided
    op: Op
    vector: int | None = None  # elements for each lane, where the text settles it
    is_transposed: bool = False  # the tile's rows run along N
    is_of_registers: bool = False  # if not, a matrix instruction's layout may be that of its addresses instead

    def contiguous_stride(self, tile: Tile) -> int:
        """The step in the tiler's index from an element to the next in memory."""
        n_is_contiguous = tile.is_row_major != self.is_transposed
        return self.tiler_m if n_is_contiguous else 1


class _Addressing(NamedTuple):
    """Which value of which thread a lane gives the address of."""

    thread: str  # a formula
    value: str  # a formula, among the values of one instruction
    values_per_instruction: int


def with_widest_vector(copy: TiledCopy, tile: Tile, max_bytes: int = MAX_VECTOR_BYTES) -> TiledCopy:
    """With no atom to say, a thread moves what it holds side by side, as far as that is aligned."""
    contiguous = copy.contiguous_stride(tile)
    (run, run_stride), *other_modes = copy.values.modes or ((1, contiguous),)
    op_fixes_width = len(copy.op.widths) == 1
    if run_stride != contiguous or op_fixes_width:
        return copy
    distances = [stride // contiguous for _, stride in (*other_modes, *copy.threads.modes)]
    vector = math.gcd(run, max(tile.dtype.elements_in(max_bytes), 1), *distances)
    return copy._replace(vector=vector if vector > 1 else None)


def index_code(copy: TiledCopy, tile: Tile, vector: int) -> tuple[int, dict[str, Expr]]:
    """Counts the steps, and writes the formulas of each lane's row and column. Raises InputError."""
    size_m, size_n = (tile.cols, tile.rows) if copy.is_transposed else (tile.rows, tile.cols)
    if size_m % copy.tiler_m or size_n % copy.tiler_n:
        rows, cols = (copy.tiler_n, copy.tiler_m) if copy.is_transposed else (copy.tiler_m, copy.tiler_n)
        raise InputError("copy-divide", rows=rows, cols=cols, tile=tile.name)
    repeats_m = size_m // copy.tiler_m
    repeats_n = size_n // copy.tiler_n
    values_per_tiler = copy.values.size
    addressing = _addressing(copy, tile, vector)
    steps, left_over = divmod(values_per_tiler * repeats_m * repeats_n, addressing.values_per_instruction)
    if left_over:
        raise InputError("copy-short", count=addressing.values_per_instruction, tile=tile.name)
    if copy.threads.size > LIMITS["threads"] or steps > LIMITS["steps"]:
        raise InputError("copy-large", threads=LIMITS["threads"], steps=LIMITS["steps"])

    # A thread's values are numbered on through the repeats of the tiler, along N first.
    variables: dict[str, Expr] = {name: name for name in VARIABLES}
    thread = parse(addressing.thread, variables)
    value = parse(f"step * {addressing.values_per_instruction} + {addressing.value}", variables)
    index = Operation("+", (_applied(copy.threads, thread), _applied(copy.values, value)))
    variables = {"value": value, "index": index}
    m = parse(f"index % {copy.tiler_m} + value / {values_per_tiler * repeats_n} * {copy.tiler_m}", variables)
    n = parse(f"index / {copy.tiler_m} + value / {values_per_tiler} % {repeats_n} * {copy.tiler_n}", variables)
    return steps, {"row": n, "col": m} if copy.is_transposed else {"row": m, "col": n}


def _addressing(copy: TiledCopy, tile: Tile, vector: int) -> _Addressing:
    """Raises InputError where the values that an instruction moves are not contiguous in memory."""
    op = copy.op
    contiguous = copy.contiguous_stride(tile)
    # This also covers a matrix instruction whose layout is that of its addresses, as get_layoutS_TV() gives it.
    may_be_addresses = not (op.address_lanes and copy.is_of_registers)
    if may_be_addresses and _begins_evenly(copy.values, vector, contiguous) and copy.values.size % vector == 0:
        return _Addressing("tid", "0", vector)
    if addressing := _matrix_addressing(copy, tile):
        return addressing

    if op.address_lanes and tile.dtype.bits != MATRIX_ELEMENT_BITS:
        fits_the_other_major = _matrix_addressing(copy._replace(is_transposed=not copy.is_transposed), tile)
        if op.transposed or fits_the_other_major:
            raise InputError(
                "copy-transpose",
                op=op.name.removesuffix(".trans"),
                bits=tile.dtype.bits,
                plain="load" if op.is_load else "store",
            )
    raise InputError("copy-vector", vector=vector, op=op.name)


def _matrix_addressing(copy: TiledCopy, tile: Tile) -> _Addressing | None:
    """None unless the copy's is a matrix instruction, which puts stored rows in just those registers."""
    op = copy.op
    per_register = tile.dtype.elements_in(REGISTER_BYTES)
    fills_registers = per_register > 0 and copy.values.size % per_register == 0
    if not op.address_lanes or not fills_registers or copy.threads.size % WARP_SIZE:
        return None
    contiguous = copy.contiguous_stride(tile)
    register = f"lane / 8 * {per_register}"
    if op.transposed:
        # A stored row goes to every fourth thread: half a register to each.
        piece, threads_per_row, thread_step = per_register // 2, MATRIX_ROWS, _THREADS_PER_MATRIX_ROW
        thread, value = "warp * 32 + lane % 8 / 2", f"{register} + lane % 2 * {piece}"
    else:
        # A stored row goes to four consecutive threads: a register to each.
        piece, threads_per_row, thread_step = per_register, _THREADS_PER_MATRIX_ROW, 1
        thread, value = "warp * 32 + lane % 8 * 4", register
    piece_is_contiguous = piece > 0 and _begins_evenly(copy.values, piece, contiguous)
    if not piece_is_contiguous or not _begins_evenly(
        copy.threads, threads_per_row, piece * contiguous, thread_step
    ):
        return None
    return _Addressing(thread, value, op.address_lanes // MATRIX_ROWS * per_register)


def _begins_evenly(layout: Strided, count: int, stride: int, every: int = 1) -> bool:
    """Whether the first `count` of the coordinates 0, every, 2 * every... map to 0, stride, 2 * stride..."""
    return layout.size >= count * every and all(layout(n * every) == n * stride for n in range(count))


def _applied(layout: Strided, coordinate: Expr) -> Expr:
    """Writes layout(coordinate) as a formula. A coordinate past the layout's size wraps round."""
    offset: Expr = 0
    faster_size = 1
    for size, stride in layout.modes:
        digit = Operation("%", (Operation("/", (coordinate, faster_size)), size))
        offset = Operation("+", (offset, Operation("*", (digit, stride))))
        faster_size *= size
    return offset
