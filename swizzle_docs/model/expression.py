"""One tree for C's integer expressions, evaluated on arrays and printed as source. Nothing here reaches eval.

`lane * 2 + 1` is Operation("+", (Operation("*", ("lane", 2)), 1)), and on lanes [0, 1, 2] it gives [1, 3, 5].
Whatever C, Python and JavaScript would not agree on is refused: overflow, and negative operands of / and %.
A fault in the branch that `?` does not take is none.
"""

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .basics import Bools, Ints, first
from .diagnostics import InputError

INT_MAX = 2**31 - 1
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_CHUNK = 1 << 15  # keeps the work in the CPU's cache, and finds a fault early
_Result = TypeVar("_Result")

APPLY: dict[str, Callable[..., Any]] = {
    **{"|": operator.or_, "^": operator.xor, "&": operator.and_, "<<": operator.lshift, ">>": operator.rshift},
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne},
    "?": np.where,
    "u": operator.pos,  # checks that an unsigned value has not wrapped round
    "u-": operator.neg,
    "u+": operator.pos,
    "u~": operator.invert,
    "%": lambda left, right: left - left // right * right,  # several times faster than numpy's remainder
    "[]": lambda index, *items: np.array(items)[index],  # the first operand picks one of the others
}


class Operation(NamedTuple):
    sign: str  # a unary one begins with u
    operands: tuple["Expr", ...]


Expr = Operation | str | int


def fold(expr: Expr, leaf: Callable[[Any], _Result], node: Callable[[str, list[_Result]], _Result]) -> _Result:
    """From the leaves up, left to right. It needs no recursion, however deep the tree."""
    order, waiting = [], [expr]
    while waiting:
        order.append(item := waiting.pop())
        waiting += item.operands if isinstance(item, Operation) else ()
    stack: list[_Result] = []
    for item in reversed(order):
        if isinstance(item, Operation):
            stack[-len(item.operands) :] = [node(item.sign, stack[-len(item.operands) :])]
        else:
            stack.append(leaf(item))
    return stack[0]


def source(expr: Expr, names: Mapping[str, str], python: bool = False) -> str:
    """As C, or as Python but for its //, with the variables renamed. No reader need know the precedence."""

    def node(sign: str, operands: list[str]) -> str:
        if sign == "u":
            return operands[0]
        parts = [text if text.isalnum() else f"({text})" for text in operands]
        if sign == "?":
            return ("{1} if {0} else {2}" if python else "{} ? {} : {}").format(*parts)
        text = sign[1] + parts[0] if len(parts) == 1 else f" {sign} ".join(parts)
        return f"int({text})" if python and sign in COMPARISONS else text

    return fold(expr, lambda item: names.get(item, str(item)), node)


def evaluate(expr: Expr, values: Mapping[str, Ints]) -> Ints:
    """The result at each position of the equally long arrays; with no arrays, one result.

    Raises InputError for the earliest position that fails.
    """
    result = np.empty(len(next(iter(values.values()), [0])), np.int64)
    for at in range(0, len(result), _CHUNK):
        result[at : at + _CHUNK] = _run(expr, {name: each[at : at + _CHUNK] for name, each in values.items()})
    return result


class _Value(NamedTuple):
    numbers: Any  # of 32 bits, which numpy works through two or three times as fast
    least: int  # bounds, perhaps loose, which spare most operators their checks
    most: int
    faults: Any = None  # where any position has failed, the number of each one's first fault, or 0


_NEGATIVE, _ZERO, _SHIFT, _OVERFLOW, _WRAPPED = range(1, 6)


def _measured(numbers: Any, faults: Any = None) -> _Value:
    return _Value(numbers.astype(np.int32, copy=False), int(numbers.min()), int(numbers.max()), faults)


def _run(expr: Expr, values: Mapping[str, Ints]) -> Any:
    known = {name: _measured(each) for name, each in values.items()}
    numbers, _, _, faults = fold(expr, lambda leaf: known.get(leaf) or _Value(np.int32(leaf), leaf, leaf), _apply)
    if faults is None or (at := first(faults != 0)) is None:
        return numbers
    where = ", ".join(f"{name} = {each[at]}" for name, each in values.items())
    errors = [
        *(InputError("formula-negative", where=where), InputError("formula-zero", where=where)),
        *(InputError("formula-shift", where=where), InputError("formula-overflow", where=where)),
        InputError("formula-unsigned", where=where),
    ]
    raise errors[faults.flat[at] - 1]


def _apply(sign: str, operands: list[_Value]) -> _Value:
    a, b = operands[0], operands[-1]
    if a.faults is None and b.faults is None:
        if sign in ("/", "%") and a.least >= 0 and b.least > 0:
            # Floats divide 32 bits exactly, and by an array much faster.
            whole = (a.numbers / b.numbers).astype(np.int32) if b.numbers.ndim else a.numbers // b.numbers
            return _Value(whole, 0, a.most) if sign == "/" else _Value(a.numbers - whole * b.numbers, 0, b.most)
        if sign in ("+", "-", "*"):
            ends = [APPLY[sign](x, y) for x in (a.least, a.most) for y in (b.least, b.most)]
            if min(ends) >= ~INT_MAX and max(ends) <= INT_MAX:
                return _Value(APPLY[sign](a.numbers, b.numbers), min(ends), max(ends))
    return _checked(sign, operands)


def _checked(sign: str, operands: list[_Value]) -> _Value:
    numbers, faults = [each.numbers for each in operands], [each.faults for each in operands]
    if sign in ("+", "-", "*", "<<", "u-"):
        numbers[0] = numbers[0].astype(np.int64)
    left, right = numbers[0], numbers[-1]
    if sign == "?" and any(each is not None for each in faults[1:]):
        faults[1:] = [np.where(left, *(0 if each is None else each for each in faults[1:]))]

    def spared(bad: Bools, fault: int, value: Any) -> Any:
        """A position that has failed goes on with a harmless value."""
        faults.append(np.where(bad, fault, 0))
        return np.where(bad, 1, value)

    if sign in ("/", "%") and (left.min() < 0 or right.min() <= 0):
        numbers[1] = spared(right == 0, _ZERO, spared((left < 0) | (right < 0), _NEGATIVE, right))
    if sign in ("<<", ">>") and (right >> 5).any():
        numbers[1] = spared(right >> 5 != 0, _SHIFT, right)
    result = APPLY[sign](*numbers)
    if sign in ("+", "-", "*", "<<", "u-") and (result.max() > INT_MAX or result.min() < ~INT_MAX):
        result = spared((result > INT_MAX) | (result < ~INT_MAX), _OVERFLOW, result)
    if sign == "u" and result.min() < 0:
        result = spared(result < 0, _WRAPPED, result)
    found = [each for each in faults if each is not None]
    return _measured(result, reduce(lambda old, new: np.where(old, old, new), found) if found else None)
