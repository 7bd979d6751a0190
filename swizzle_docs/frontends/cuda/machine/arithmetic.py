"""C's binary operators, on numbers that may differ by thread or be unknown."""

from functools import lru_cache
from typing import Any

import numpy as np

from ....model.expression import COMPARISONS, OPERATORS
from ....trace import Cause, UnknownReason
from ....trace.diagnostics import combine_reasons
from . import symbolic
from .types import BOOL, INT, LONG, Type, TypeKind, integer_type
from .values import SEVERAL_ARRAYS, Value, all_targets, convert, mask_of, wrap

UNDEFINED = UnknownReason(Cause.UNDEFINED_BEHAVIOUR)
ZERO = Value(INT, 0)
ONE = Value(INT, 1)
_SHIFTS = ("<<", ">>")
_DIVISIONS = ("/", "%")
_INTEGER_ONLY = ("%", "&", "|", "^", *_SHIFTS)


def promoted(type: Type) -> Type:
    if type.is_integer and type.size < INT.size:
        return INT
    is_enum = type.is_integer and type.scope is not None
    return integer_type(type.size, is_signed=type.kind is TypeKind.SIGNED) if is_enum else type


@lru_cache(256)
def common_type(left: Type, right: Type) -> Type:
    """The usual arithmetic conversions. What is not a number wins, since nothing is known of the result."""

    def rank(type: Type) -> tuple[bool, bool, int, bool]:
        return not type.is_arithmetic, not type.is_integer, type.size, type.kind is TypeKind.UNSIGNED

    return max(promoted(left), promoted(right), key=rank)


def negate(value: Value) -> Value:
    return arithmetic("-", ZERO, value)


def arithmetic(operator: str, left: Value, right: Value, mask: int = 0) -> Value:
    """`operator` may also be min or max. What C leaves undefined for a thread in the mask is unknown."""
    is_shift = operator in _SHIFTS
    type = promoted(left.type) if is_shift else common_type(left.type, right.type)
    if type.is_pointer:
        type = LONG
    is_comparison = operator in COMPARISONS
    result_type = BOOL if is_comparison else type
    points_to = all_targets((left, right)) if (left.points_to or right.points_to) and not is_comparison else ()

    if left.content is None or right.content is None or not type.is_arithmetic:
        is_zero = operator == "*" and type.is_integer and (left.is_zero or right.is_zero)
        return Value(result_type, 0 if is_zero else None, points_to, combine_reasons(left.unknown, right.unknown))
    if left.points_to and right.points_to:
        if left.points_to != right.points_to:
            return Value(result_type, None, points_to, SEVERAL_ARRAYS)
        if operator == "-":
            points_to = ()

    x = convert(left, type).content
    y = convert(right, LONG if is_shift else type).content
    if x is None or y is None:
        return Value(result_type, None, points_to)
    result = _apply(operator, x, y, type, mask)
    if result is None:
        return Value(result_type, None, points_to, UNDEFINED)
    value = Value(result_type, wrap(result, result_type), points_to)
    if left.is_constant and right.is_constant:
        return value
    if type.is_integer and not is_comparison:
        return value.seen_as(symbolic.apply(operator, left.symbolic, right.symbolic))
    return value.seen_as(symbolic.opaque(operator, (left.symbolic, right.symbolic)))


def _apply(operator: str, x: Any, y: Any, type: Type, mask: int) -> Any:
    """None where the result is undefined."""
    if not type.is_integer and operator in _INTEGER_ONLY:
        return None
    if operator in _SHIFTS or operator in _DIVISIONS:
        is_undefined = (y < 0) | (y >= type.size * 8) if operator in _SHIFTS else y == 0
        undefined_threads = mask_of(is_undefined)
        if undefined_threads & mask:
            return None
        if undefined_threads:  # those threads are inactive, so any result will do
            y = np.where(is_undefined, 1, y) if isinstance(y, np.ndarray) else 1
        y = wrap(y, type)
    if operator in _DIVISIONS:
        return _divide(operator, x, y) if type.is_integer else x / y
    if operator in ("min", "max"):
        return _extreme(operator, x, y)
    return OPERATORS[operator](x, y)


def _extreme(operator: str, x: Any, y: Any) -> Any:
    if isinstance(x, np.ndarray) or isinstance(y, np.ndarray):
        return np.minimum(x, y) if operator == "min" else np.maximum(x, y)
    return min(x, y) if operator == "min" else max(x, y)


def _divide(operator: str, x: Any, y: Any) -> Any:
    """Towards zero."""
    if isinstance(x, int) and isinstance(y, int):
        remainder = abs(x) % abs(y) * (-1 if x < 0 else 1)
    else:
        remainder = np.fmod(x, y)
    return remainder if operator == "%" else (x - remainder) // y
