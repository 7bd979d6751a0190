"""The library functions that the prelude cannot write in C++."""

import re
from collections.abc import Sequence

import numpy as np

from ..machine import symbolic
from ..machine.access import load
from ..machine.arithmetic import arithmetic
from ..machine.builtin_types import builtin_type
from ..machine.state import InterpreterState
from ..machine.types import DATA, DOUBLE, FLOAT, LONG, SIZE, UINT, Type
from ..machine.values import Value, convert, unknown_value, wrap
from .overloads import UnreadOperand

_MATH = {"ceil": np.ceil, "floor": np.floor, "sqrt": np.sqrt, "log2": np.log2, "fabs": np.abs}
_EXTREME = re.compile(r"(?P<prefix>u|ll|ull|f|)(?P<operator>min|max)f?")
_EXTREME_TYPES = {"u": UINT, "ll": LONG, "ull": SIZE}


def call_intrinsic(state: InterpreterState, name: str, operands: Sequence[UnreadOperand]) -> Value | None:
    """None for any other function, whose operands are then left unread."""

    def values() -> list[Value]:
        return [load(state, *operand) for operand in operands]

    if (extreme := _EXTREME.fullmatch(name)) and len(operands) == 2:
        return _extreme(state, extreme["operator"], _EXTREME_TYPES.get(extreme["prefix"]), *values())
    if name.removesuffix("f") in _MATH and len(operands) == 1:
        return _math(name, *values())
    vector = builtin_type(name.removeprefix("make_")) if name.startswith("make_") else None
    if vector and len(vector.fields) == len(operands):
        pairs = zip(vector.fields.values(), values(), strict=True)
        return Value(vector, {field.offset: convert(value, field.type) for field, value in pairs})
    if name == "__from_lane" and len(operands) == 2:  # on which the prelude builds the shuffles
        return from_lane(state, *values())
    if name == "__builtin_amdgcn_readfirstlane" and len(operands) == 1:
        return _from_first_active_lane(state, *values())
    return None


def _extreme(state: InterpreterState, operator: str, type: Type | None, left: Value, right: Value) -> Value:
    if left.type.is_aggregate:
        return unknown_value(left.type, DATA)
    if type:
        left, right = convert(left, type), convert(right, type)
    return arithmetic(operator, left, right, state.mask)


def _math(name: str, value: Value) -> Value:
    type = FLOAT if name.endswith("f") or value.type is FLOAT else DOUBLE
    value = convert(value, type)
    if value.unknown:
        return value
    result = Value(type, wrap(_MATH[name.removesuffix("f")](value.content), type))
    return result if value.is_constant else result.seen_as(symbolic.opaque(name, (value.symbolic,)))


def from_lane(state: InterpreterState, value: Value, lane: Value) -> Value:
    """For each thread, the value that a lane of its own warp holds."""
    if value.type.is_aggregate:
        return unknown_value(value.type, DATA)
    if not isinstance(value.content, np.ndarray):
        return value
    if lane.content is None:
        return unknown_value(value.type, lane.unknown, value)
    warp_size = state.gpu.lanes
    sources = np.arange(state.thread_count) // warp_size * warp_size + convert(lane, LONG).content % warp_size
    return Value(value.type, value.content[np.minimum(sources, state.thread_count - 1)], value.points_to)


def _from_first_active_lane(state: InterpreterState, value: Value) -> Value:
    warp_size = state.gpu.lanes
    active = np.pad(state.active_threads, (0, -state.thread_count % warp_size)).reshape(-1, warp_size)
    first_lanes = np.repeat(active.argmax(axis=1), warp_size)[: state.thread_count]
    result = from_lane(state, value, Value(LONG, first_lanes))
    if state.mask_is_exact or not isinstance(result.content, np.ndarray):
        return result
    any_lane_would_do = (result.content == value.content)[state.active_threads].all()
    return result if any_lane_would_do else unknown_value(value.type, state.last_undecided_jump, value)
