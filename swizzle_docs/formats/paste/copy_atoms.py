"""What CuTe's names for copy operations and atoms build, in C++ and in the DSL."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ...model import InputError
from ...model.hardware import MATRIX_ROWS
from ..names import dtype_named, op_named
from .tv_layout import MAX_VECTOR_BYTES, REGISTER_BYTES
from .values import CallSite, CopyPart, Value

_MAX_VECTOR_BITS = 8 * MAX_VECTOR_BYTES
_MATRIX_OPERATION = re.compile(r"SM\d+_\w+_(?:LDSM|STSM)_[NT]")


@dataclass(frozen=True)
class _CopyOperation(CopyPart):
    op: str = ""  # the instruction. Empty where it loads or stores, as the tensors say
    moved_type: str = ""  # of one thread's vector. Empty where the compiler chooses
    max_bits: int = _MAX_VECTOR_BITS  # of that choice


@dataclass(frozen=True)
class CopyAtom(CopyPart):
    op: str
    element_bits: int
    values: int | None  # that each thread moves with one instruction. None where the compiler chooses
    max_bits: int


# The operations that are written with no arguments.
_OPERATIONS = {
    "DefaultCopy": _CopyOperation(max_bits=8),  # which assumes no alignment
    "AutoVectorizingCopy": _CopyOperation(),
    "CopyUniversalOp": _CopyOperation(),
    "CopyS2ROp": _CopyOperation("load"),
    "CopyR2SOp": _CopyOperation("store"),
    "CopyG2SOp": _CopyOperation("cp.async"),
    "LdMatrix8x8x16bOp": _CopyOperation("ldmatrix.x1"),
    "StMatrix8x8x16bOp": _CopyOperation("stmatrix.x1"),
}


def _typed_operation(call: CallSite, source_type: Value, target_type: Value) -> _CopyOperation:
    """Builds from UniversalCopy<T> or SM80_CP_ASYNC_CACHEGLOBAL<T>."""
    if not isinstance(source_type, str) or target_type not in (None, source_type):
        raise call.bad_arguments()
    return _CopyOperation("" if call.name == "UniversalCopy" else op_named(call.name).kind, source_type)


def _auto_vectorizing(call: CallSite, max_bits: Value) -> _CopyOperation:
    return _CopyOperation(
        max_bits=_MAX_VECTOR_BITS if max_bits is None else call.number(max_bits, 8, _MAX_VECTOR_BITS)
    )


def _matrix_operation(call: CallSite, transpose: Value, matrices: Value) -> _CopyOperation:
    kind = "ldmatrix" if call.name.startswith("Ld") else "stmatrix"
    count = 1 if matrices is None else call.number(matrices)
    if count not in (1, 2, 4):
        raise call.bad_arguments()
    return _CopyOperation(f"{kind}.x{count}{'.trans' if call.is_set(transpose) else ''}")


def _operation(call: CallSite, value: Value) -> _CopyOperation:
    if isinstance(value, _CopyOperation):
        return value
    if not isinstance(value, str):
        raise call.bad_arguments()
    if _MATRIX_OPERATION.fullmatch(value):
        return _CopyOperation(op_named(value).name)
    if value not in _OPERATIONS:
        raise InputError("copy-operation", name=value)
    return _OPERATIONS[value]


def _atom(call: CallSite, operation_value: Value, type_name: Value, bits_per_copy: Value) -> CopyAtom:
    operation = _operation(call, operation_value)
    element_bits = call.element_type(type_name).bits
    address_lanes = op_named(operation.op or "load").address_lanes
    if address_lanes:
        bits = address_lanes // MATRIX_ROWS * 8 * REGISTER_BYTES
    elif operation.moved_type:
        bits = element_bits if operation.moved_type == type_name else _bits_of(operation.moved_type)
    else:
        bits = 0 if bits_per_copy is None else call.number(bits_per_copy)
    if bits % element_bits:
        raise call.bad_arguments()
    return CopyAtom(operation.op, element_bits, bits // element_bits or None, operation.max_bits)


def _bits_of(moved_type: str) -> int:
    """Unlike an element's type, this one is never taken for the file's: it sets the vector."""
    try:
        return dtype_named(moved_type.lower()).bits
    except InputError:
        raise InputError("copy-width", name=moved_type) from None


# By the `builder` of a row of data/pasting.toml.
BUILDERS: dict[str, Callable[..., Value]] = {
    "plain_operation": lambda call: _OPERATIONS[call.name],
    "typed_operation": _typed_operation,
    "auto_vectorizing": _auto_vectorizing,
    "matrix_operation": _matrix_operation,
    "copy_atom": _atom,
    # The types that a thread moves, by the name of an integer as wide.
    "uint_bit_t": lambda call, bits: f"uint{call.number(bits)}_t",
    "uint_byte_t": lambda call, size: f"uint{8 * call.number(size)}_t",
    "array": lambda call, name, count: f"uint{call.element_type(name).bits * call.number(count)}_t",
}
