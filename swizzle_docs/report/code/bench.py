"""The parts of the CUDA benchmark that depend on the example."""

import re
import string

import numpy as np

from ...analysis.tile import AccessResult, TileAnalysis
from ...data.words import translator
from ...model import IDLE, BankRule, InputError, Ints, Layout, Op
from ...model.cost import cost_of_addresses
from ...model.hardware import MATRIX_ROWS
from ..text import access_name
from .expressions import function_body

_SAMPLED_INSTRUCTIONS = 16  # of each access
_MAX_SHARED_BYTES = 227 * 1024  # the most that a block can have, on compute capability 9.0
_ALIGNMENT = 1024
_CALIBRATION_BYTES = 32 * 128  # what a 32-way load spans
_NO_PREDICTION = "-1"  # the harness then skips that layout
_HARNESS_TYPES = {"cp.async": "AsyncCopy", "ldmatrix": "LoadMatrix", "stmatrix": "StoreMatrix"}
_BYPASSES_L1 = re.compile(r"\.cg|cacheglobal|bypass", re.IGNORECASE)  # as PTX, CuTe and SASS say it
_SAFE_IN_A_LITERAL = frozenset((string.ascii_letters + string.digits + " .,()-").encode())


def _shared_bytes(analysis: TileAnalysis) -> int:
    """The shared memory that the program needs, with room to align it."""
    tile_bytes = analysis.tile.start % _ALIGNMENT + max(analysis.layout.bytes, analysis.plain_layout.bytes)
    return max(tile_bytes, _CALIBRATION_BYTES) + _ALIGNMENT


def bench_error(analysis: TileAnalysis) -> InputError | None:
    """Why the example cannot be measured, or None if it can."""
    if analysis.gpu.is_toy or analysis.gpu.isa != "nvidia":
        return InputError("bench-gpu", "gpu", gpu=analysis.gpu.label)
    if not analysis.is_counted:
        return InputError("no-count", "accesses")
    needed = _shared_bytes(analysis)
    if needed > _MAX_SHARED_BYTES:
        return InputError("bench-size", "shape", bytes=needed, limit=_MAX_SHARED_BYTES)
    return None


def instruction_type(op: Op, width: int) -> str:
    """The harness's C++ type that issues an instruction, such as Load<16> or LoadMatrix<4, false>."""
    if op.kind == "cp.async" and _BYPASSES_L1.search(op.name):
        return "AsyncCopyBypassingL1"
    name = _HARNESS_TYPES.get(op.kind, op.kind.title())
    if op.address_lanes:
        return f"{name}<{op.address_lanes // MATRIX_ROWS}, {_c_bool(op.transposed)}>"
    return f"{name}<{width}>"


def bench_fields(analysis: TileAnalysis) -> dict[str, object]:
    """The fields of the benchmark's template. Raises the `bench_error`, if there is one."""
    error = bench_error(analysis)
    if error:
        raise error
    tables = []
    runs = []
    for number, result in enumerate(analysis.accesses):
        if result.access.op.is_counted:
            table_name = f"kAccess{number}"
            lanes = _sample(result)
            tables.append(_table_definition(table_name, lanes))
            runs.append(_run_statement(analysis, result, table_name, lanes))
    tile = analysis.tile
    return {
        "rows": tile.rows,
        "cols": tile.cols,
        "bits": tile.dtype.bits,
        "plain": function_body(analysis.plain_layout),
        "body": function_body(analysis.layout),
        "row_major": _c_bool(tile.is_row_major),
        "skew": tile.start % _ALIGNMENT,
        "shared": _shared_bytes(analysis),
        "tables": "\n".join(tables),
        "runs": "\n".join(runs),
    }


def _table_definition(name: str, lanes: Ints) -> str:
    rows = "".join("  " + ", ".join(map(str, instruction)) + ",\n" for instruction in lanes)
    return f"const std::vector<int> {name} = {{\n{rows}}};"


def _run_statement(analysis: TileAnalysis, result: AccessResult, table_name: str, lanes: Ints) -> str:
    access = result.access
    instruction = instruction_type(access.op, access.rule.width)
    name = _c_string(access_name(access, translator("en")))
    plain = _mean_wavefronts(analysis.plain_layout, lanes, access.rule) if result.plain_cost else _NO_PREDICTION
    swizzled = _mean_wavefronts(analysis.layout, lanes, access.rule)
    return f"  ok &= run<{instruction}>(clock, {name}, {table_name}, {plain}, {swizzled});"


def _mean_wavefronts(layout: Layout, lanes: Ints, rule: BankRule) -> str:
    return f"{cost_of_addresses(layout.addresses(lanes), rule).instruction_wavefronts.mean():.4f}"


def _c_bool(value: bool) -> str:
    return "true" if value else "false"


def _c_string(text: str) -> str:
    """Octal escapes keep any text inside its literal."""
    escaped = "".join(chr(byte) if byte in _SAFE_IN_A_LITERAL else f"\\{byte:03o}" for byte in text.encode())
    return f'"{escaped}"'


def _sample(result: AccessResult) -> Ints:
    """The lanes of the worst instruction, and of an even spread of the others."""
    spread = np.linspace(0, len(result.lanes) - 1, _SAMPLED_INSTRUCTIONS - 1).astype(int)
    lanes: Ints = result.lanes[np.unique([result.cost.worst, *spread])]
    address_lanes = result.access.op.address_lanes
    return _with_every_matrix_row(lanes, address_lanes) if address_lanes else lanes


def _with_every_matrix_row(lanes: Ints, address_lanes: int) -> Ints:
    """Every lane must take part in ldmatrix, so an idle one repeats a row, of its own matrix if it can."""
    matrices = lanes.reshape(len(lanes), -1, MATRIX_ROWS)
    filled = np.where(matrices == IDLE, matrices.max(axis=2, keepdims=True), matrices).reshape(lanes.shape)
    filled = np.where(filled == IDLE, filled.max(axis=1, keepdims=True), filled)
    filled[:, address_lanes:] = IDLE
    return filled
