"""The parts of the CUDA benchmark that depend on the example."""

import numpy as np

from ...analysis.tile import AccessResult, TileAnalysis
from ...data.words import translator
from ...model import IDLE, InputError, Ints, Op
from ...model.cost import count
from ..text import access_name
from .expressions import function_body

SAMPLE = 16  # instructions of each access that the program runs
MAX_SHARED = 227 * 1024  # the most that a block can have, on compute capability 9.0
_ALIGNMENT = 1024
_CALIBRATION = 32 * 128  # bytes that a 32-way load spans
_MATRIX_ROWS = 8
_TYPES = {"cp.async": "AsyncCopy", "ldmatrix": "LoadMatrix", "stmatrix": "StoreMatrix"}


def _shared_bytes(analysis: TileAnalysis) -> int:
    image = analysis.tile.start % _ALIGNMENT + max(analysis.layout.bytes, analysis.plain.bytes)
    return max(image, _CALIBRATION) + _ALIGNMENT


def bench_error(analysis: TileAnalysis) -> InputError | None:
    if analysis.gpu.is_toy or analysis.gpu.isa != "nvidia":
        return InputError("bench-gpu", "gpu", gpu=analysis.gpu.label)
    if not analysis.is_counted:
        return InputError("no-count", "accesses")
    needed = _shared_bytes(analysis)
    return InputError("bench-size", "shape", bytes=needed, limit=MAX_SHARED) if needed > MAX_SHARED else None


def instruction_type(op: Op, width: int) -> str:
    """The harness's C++ type that issues it."""
    shape = f"{op.address_lanes // _MATRIX_ROWS}, {str(op.transposed).lower()}" if op.address_lanes else width
    return f"{_TYPES.get(op.kind, op.kind.title())}<{shape}>"


def bench_fields(analysis: TileAnalysis) -> dict[str, object]:
    tile = analysis.tile
    if error := bench_error(analysis):
        raise error
    parts = [_access(analysis, n, each) for n, each in enumerate(analysis.accesses) if each.access.op.is_counted]
    return {
        "rows": tile.rows,
        "cols": tile.cols,
        "bits": tile.dtype.bits,
        "plain": function_body(analysis.plain),
        "body": function_body(analysis.layout),
        "row_major": str(tile.major == "row").lower(),
        "skew": tile.start % _ALIGNMENT,
        "shared": _shared_bytes(analysis),
        "tables": "\n".join(table for table, _ in parts),
        "runs": "\n".join(run for _, run in parts),
    }


def _access(analysis: TileAnalysis, number: int, result: AccessResult) -> tuple[str, str]:
    access, lanes = result.access, _sample(result)
    predicted = [
        f"{count(layout.addresses(lanes), access.rule).instruction_wavefronts.mean():.4f}" if cost else "-1"
        for layout, cost in ((analysis.plain, result.plain), (analysis.layout, result.cost))
    ]
    rows = "".join("  " + ", ".join(map(str, row)) + ",\n" for row in lanes)
    # Octal escapes keep any name inside its string literal.
    name = "".join(
        chr(byte) if chr(byte).isascii() and (chr(byte).isalnum() or chr(byte) in " .,()-") else f"\\{byte:03o}"
        for byte in access_name(access, translator("en")).encode()
    )
    kind = instruction_type(access.op, access.rule.width)
    return (
        f"const std::vector<int> kAccess{number} = {{\n{rows}}};",
        f'  ok &= run<{kind}>(clock, "{name}", kAccess{number}, {", ".join(predicted)});',
    )


def _sample(result: AccessResult) -> Ints:
    """The worst instruction and an even spread of the others."""
    spread = np.linspace(0, len(result.lanes) - 1, SAMPLE - 1).astype(int)
    chosen: Ints = result.lanes[np.unique([result.cost.worst, *spread])]
    if rows := result.access.op.address_lanes:
        # Every lane must take part, so an idle one repeats a row of its own matrix.
        matrices = chosen.reshape(len(chosen), -1, _MATRIX_ROWS)
        filled = np.where(matrices == IDLE, matrices.max(axis=2, keepdims=True), matrices).reshape(chosen.shape)
        chosen = np.where(filled == IDLE, filled.max(axis=1, keepdims=True), filled)
        chosen[:, rows:] = IDLE
    return chosen
