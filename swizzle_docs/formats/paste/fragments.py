"""The TV layouts of the operands of NVIDIA's mma and AMD's mfma. A is M by K, B is N by K and C is M by N."""

from ...model import Hardware, InputError, Op, Tile
from ...model.tile import Strided
from ..fragment_names import MATRIX_ELEMENT_BITS, Fragment, parse_fragment
from .tv_layout import WARP_SIZE, TiledCopy, with_widest_vector

_WAVEFRONT_SIZE = 64
_ISA_AND_LANES = {"mma": ("nvidia", WARP_SIZE), "mfma": ("amd", _WAVEFRONT_SIZE)}
_REGISTER_BITS = 32
_MFMA_SIDES = (16, 32)

_ThreadsAndValues = tuple[Strided, Strided]


def fragment_copy(name: str, op: Op, tile: Tile, gpu: Hardware) -> TiledCopy:
    """Builds the copy that moves an operand such as mma.m16n8k16.a to or from registers. Raises InputError."""
    fragment = parse_fragment(name)
    assert fragment, "the name was checked with the keys"
    if (gpu.isa, gpu.lanes) != _ISA_AND_LANES[fragment.family]:
        raise InputError("fragment-gpu", name=name, gpu=gpu.label)
    if fragment.family == "mma":
        layout = mma_layout(fragment, tile.dtype.bits)
    elif fragment.is_accumulator:
        layout = _mfma_accumulator_layout(fragment, tile.dtype.bits)
    else:
        layout = _mfma_input_layout(fragment, tile.dtype.bits)
    if not layout:
        raise InputError("fragment-shape", name=name, dtype=tile.dtype.name)

    is_transposed = _is_transposed(name, fragment, op, tile)
    copy = TiledCopy(*fragment.shape, *layout, op, is_transposed=is_transposed, is_of_registers=True)
    return with_widest_vector(copy, tile)


def _is_transposed(name: str, fragment: Fragment, op: Op, tile: Tile) -> bool:
    """Which way round the tile holds the operand. Raises InputError where a matrix instruction cannot move it."""
    bits = tile.dtype.bits
    if not op.address_lanes:
        return fragment.is_transposed
    if bits == MATRIX_ELEMENT_BITS:
        # Either way round, the same 8 × 8 matrices are moved. So the instruction's own .trans may settle it.
        return op.transposed == tile.is_row_major

    plain_op = "load" if op.is_load else "store"
    if fragment.is_accumulator or bits > _REGISTER_BITS:
        raise InputError("fragment-matrix", op=op.name, name=name, bits=bits, plain=plain_op)
    if fragment.operand == "b" and not (tile.is_row_major or op.transposed):
        return True  # PTX's B is K × N and column-major. The analysis adds the reading of CuTe's N × K.
    if fragment.is_transposed == tile.is_row_major:  # K is not the contiguous axis
        axes = ["M" if fragment.operand == "a" else "N", "K"]
        if fragment.is_transposed:
            axes.reverse()
        raise InputError(
            "fragment-transpose",
            op=op.name.removesuffix(".trans"),
            bits=bits,
            plain=plain_op,
            axes=" × ".join(axes),
            other_axes=" × ".join(reversed(axes)),
            other_name=name.removesuffix(".trans") if fragment.is_transposed else f"{name}.trans",
        )
    return fragment.is_transposed


def mma_layout(fragment: Fragment, bits: int) -> _ThreadsAndValues | None:
    """Four threads share a row, each with a run of elements, and the warp covers eight rows.

    A thread's further values are eight rows down, and then four runs across. None if PTX has no such shape.
    """
    rows, cols = fragment.shape
    run = 2 if fragment.is_accumulator else max(_REGISTER_BITS // bits, 1)
    repeats_across, left_over = divmod(cols, 4 * run)
    if left_over or not _is_real_mma(fragment, bits, repeats_across):
        return None
    threads = Strided((4, 8), (run * rows, 1))
    values = Strided((run, rows // 8, repeats_across), (rows, 8, 4 * run * rows))
    return threads, values


def _is_real_mma(fragment: Fragment, bits: int, repeats_across: int) -> bool:
    if fragment.n != 8 or fragment.k not in (4, 8, 16, 32, 64) or bits > 64:
        return False
    if fragment.m == 8:
        is_voltas = fragment.k == 4 and bits != 64  # which has another layout
        return repeats_across == 1 and not is_voltas
    return fragment.m == 16 and repeats_across in ((1, 2, 4) if bits == 64 else (1, 2))


def _mfma_input_layout(fragment: Fragment, bits: int) -> _ThreadsAndValues | None:
    """Lanes run down the rows and then across, and each holds one run along K, of one to four registers."""
    rows, cols = fragment.shape
    run, left_over = divmod(rows * cols, _WAVEFRONT_SIZE)
    is_real_run = not left_over and run in (1, 2, 4, 8, 16) and _REGISTER_BITS <= run * bits <= 4 * _REGISTER_BITS
    if not _is_square_mfma(fragment) or not is_real_run:
        return None
    return Strided((rows, _WAVEFRONT_SIZE // rows), (1, run * rows)), Strided(run, rows)


def _mfma_accumulator_layout(fragment: Fragment, bits: int) -> _ThreadsAndValues | None:
    """Lanes run along the columns and then down, and each holds runs of four rows, eight rows apart."""
    if not _is_square_mfma(fragment) or bits > _REGISTER_BITS:
        return None
    rows, cols = fragment.shape
    runs = rows * cols // (4 * _WAVEFRONT_SIZE)
    return Strided((cols, _WAVEFRONT_SIZE // cols), (rows, 4)), Strided((4, runs), (1, 8))


def _is_square_mfma(fragment: Fragment) -> bool:
    return fragment.m == fragment.n and fragment.m in _MFMA_SIDES
