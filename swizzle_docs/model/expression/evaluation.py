"""The value of an expression, at many positions at once: usually one for each lane of each instruction.

Whatever C leaves undefined, or C and Python would not agree on, is a *fault*. A fault cannot be raised where it
arises, since it may be in the branch that `?` does not take. So each value carries the first fault of each
position, a position that has failed goes on with a harmless number, and only the faults that reach the root count.

Looking for faults takes longer than the arithmetic. So each value also carries bounds, and an operator whose
operands' bounds rule out every fault skips the checks.
"""

import operator
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..basics import Bools, Ints, first_true
from ..diagnostics import InputError
from .tree import AS_UNSIGNED, CONDITIONAL, INVERT, LOOKUP, NEGATE, UNARY_PLUS, Expr, fold

INT_MAX = 2**31 - 1
_INT_MIN = -(2**31)
_INT_BITS = 32
_POSITIONS_AT_ONCE = 1 << 15  # keeps the work in the CPU's cache, and finds a fault early


def _remainder(left: Any, right: Any) -> Any:
    return left - (left // right) * right  # several times faster than numpy's %


def _lookup(index: Any, *items: Any) -> Any:
    return np.array(items)[index]


# What each operator computes, on numbers or arrays, with no checks.
OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": _remainder,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    NEGATE: operator.neg,
    UNARY_PLUS: operator.pos,
    INVERT: operator.invert,
    AS_UNSIGNED: operator.pos,
    CONDITIONAL: np.where,
    LOOKUP: _lookup,
}
_DIVISIONS = ("/", "%")
_SHIFTS = ("<<", ">>")
_CAN_OVERFLOW = ("+", "-", "*", "<<", NEGATE)


class _Fault(IntEnum):
    """Numbered, so that an array can hold one for each position."""

    NONE = 0
    NEGATIVE_DIVISION = 1
    DIVISION_BY_ZERO = 2
    SHIFT_COUNT = 3
    OVERFLOW = 4
    NEGATIVE_UNSIGNED = 5


def _error_for(fault: _Fault, where: str) -> InputError:
    errors = {
        _Fault.NEGATIVE_DIVISION: InputError("formula-negative", where=where),
        _Fault.DIVISION_BY_ZERO: InputError("formula-zero", where=where),
        _Fault.SHIFT_COUNT: InputError("formula-shift", where=where),
        _Fault.OVERFLOW: InputError("formula-overflow", where=where),
        _Fault.NEGATIVE_UNSIGNED: InputError("formula-unsigned", where=where),
    }
    return errors[fault]


class _Value(NamedTuple):
    numbers: Any  # an array or a scalar of 32 bits, which numpy works through two or three times as fast as 64
    lower_bound: int
    upper_bound: int
    faults: Any = None  # the first _Fault of each position; None where no position has failed


def evaluate(expr: Expr, values: Mapping[str, Ints]) -> Ints:
    """The result at each position of the variables' equally long arrays. With no variables, one result.

    Raises InputError for the earliest position that fails.
    """
    positions = len(next(iter(values.values()))) if values else 1
    results = np.empty(positions, np.int64)
    for start in range(0, positions, _POSITIONS_AT_ONCE):
        chunk = slice(start, start + _POSITIONS_AT_ONCE)
        results[chunk] = _evaluate_chunk(expr, {name: numbers[chunk] for name, numbers in values.items()})
    return results


def _evaluate_chunk(expr: Expr, values: Mapping[str, Ints]) -> Any:
    variables = {name: _with_bounds(numbers) for name, numbers in values.items()}

    def value_of_leaf(leaf: str | int) -> _Value:
        return variables[leaf] if isinstance(leaf, str) else _Value(np.int32(leaf), leaf, leaf)

    result = fold(expr, value_of_leaf, _apply)
    position = None if result.faults is None else first_true(result.faults != _Fault.NONE)
    if position is None:
        return result.numbers
    where = ", ".join(f"{name} = {numbers[position]}" for name, numbers in values.items())
    raise _error_for(_Fault(result.faults.flat[position]), where)


def _with_bounds(numbers: Any, faults: Any = None) -> _Value:
    return _Value(numbers.astype(np.int32, copy=False), int(numbers.min()), int(numbers.max()), faults)


def _apply(sign: str, operands: list[_Value]) -> _Value:
    if len(operands) == 2:
        result = _apply_unchecked(sign, *operands)
        if result is not None:
            return result
    return _apply_checked(sign, operands)


def _apply_unchecked(sign: str, left: _Value, right: _Value) -> _Value | None:
    """The fast way to do arithmetic. None unless the bounds prove that no position can fail."""
    if left.faults is not None or right.faults is not None:
        return None
    if sign in _DIVISIONS and left.lower_bound >= 0 and right.lower_bound > 0:
        quotient = _quotient(left.numbers, right.numbers)
        if sign == "/":
            return _Value(quotient, 0, left.upper_bound)
        return _Value(left.numbers - quotient * right.numbers, 0, right.upper_bound)
    if sign in ("+", "-", "*"):
        operate = OPERATORS[sign]
        extremes = [
            operate(left_bound, right_bound)
            for left_bound in (left.lower_bound, left.upper_bound)
            for right_bound in (right.lower_bound, right.upper_bound)
        ]
        if min(extremes) >= _INT_MIN and max(extremes) <= INT_MAX:
            return _Value(operate(left.numbers, right.numbers), min(extremes), max(extremes))
    return None


def _quotient(dividend: Any, divisor: Any) -> Any:
    """Of numbers that are not negative. Doubles divide 32 bits exactly, and by an array much faster."""
    if divisor.ndim:
        return (dividend / divisor).astype(np.int32)
    return dividend // divisor


class _FaultLog:
    """The first fault of each position, while one operator is applied."""

    def __init__(self) -> None:
        self.faults: Any = None

    def add(self, faults: Any) -> None:
        if self.faults is None:
            self.faults = faults
        elif faults is not None:
            self.faults = np.where(self.faults, self.faults, faults)

    def replace_failed(self, numbers: Any, failed: Bools, fault: _Fault) -> Any:
        """Logs the fault. Returns the numbers with 1, which is safe in any operator, at the failed positions."""
        self.add(np.where(failed, fault.value, _Fault.NONE.value))
        return np.where(failed, 1, numbers)


def _apply_checked(sign: str, operands: list[_Value]) -> _Value:
    log = _FaultLog()
    for faults in _inherited_faults(sign, operands):
        log.add(faults)

    numbers = [operand.numbers for operand in operands]
    if sign in _CAN_OVERFLOW:
        numbers[0] = numbers[0].astype(np.int64)  # so that an overflow of 32 bits shows
    if sign in _DIVISIONS:
        numbers[1] = _checked_divisor(numbers[0], numbers[1], log)
    if sign in _SHIFTS:
        numbers[1] = _checked_shift_count(numbers[1], log)

    result = OPERATORS[sign](*numbers)
    if sign in _CAN_OVERFLOW and (result.max() > INT_MAX or result.min() < _INT_MIN):
        result = log.replace_failed(result, (result > INT_MAX) | (result < _INT_MIN), _Fault.OVERFLOW)
    if sign == AS_UNSIGNED and result.min() < 0:
        result = log.replace_failed(result, result < 0, _Fault.NEGATIVE_UNSIGNED)
    return _with_bounds(result, log.faults)


def _inherited_faults(sign: str, operands: list[_Value]) -> list[Any]:
    """The operands' faults, in the order of evaluation, without those of a branch that is not taken."""
    if sign != CONDITIONAL:
        return [operand.faults for operand in operands]
    condition, *branches = operands
    if all(branch.faults is None for branch in branches):
        return [condition.faults]
    if_true, if_false = (_Fault.NONE.value if branch.faults is None else branch.faults for branch in branches)
    return [condition.faults, np.where(condition.numbers, if_true, if_false)]


def _checked_divisor(dividend: Any, divisor: Any, log: _FaultLog) -> Any:
    if dividend.min() >= 0 and divisor.min() > 0:
        return divisor
    checked = log.replace_failed(divisor, (dividend < 0) | (divisor < 0), _Fault.NEGATIVE_DIVISION)
    return log.replace_failed(checked, divisor == 0, _Fault.DIVISION_BY_ZERO)


def _checked_shift_count(count: Any, log: _FaultLog) -> Any:
    out_of_range = (count & -_INT_BITS) != 0  # negative, or 32 and over
    return log.replace_failed(count, out_of_range, _Fault.SHIFT_COUNT) if out_of_range.any() else count
