"""One tree for C's integer expressions, evaluated on arrays and printed as source. Nothing here reaches eval.

`lane * 2 + 1` is Node("+", (Node("*", ("lane", 2)), 1)), and on lanes [0, 1, 2] it gives [1, 3, 5].
Whatever C, Python and JavaScript would not agree on is refused: overflow, and negative operands of / and %.
"""

import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .basics import Bools, Ints
from .problems import Problem

INT_MAX = 2**31 - 1
_CHUNK = 1 << 14  # keeps the work in the CPU's cache, and finds a fault early
_Result = TypeVar("_Result")

_APPLY: dict[str, Callable[..., Any]] = {
    **{"|": operator.or_, "^": operator.xor, "&": operator.and_, "<<": operator.lshift, ">>": operator.rshift},
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne},
    "u-": operator.neg,
    "u+": operator.pos,
    "u~": operator.invert,
    "%": lambda left, right: left - left // right * right,  # several times faster than numpy's remainder
    "[]": lambda index, *items: np.array(items)[index],  # the first operand picks one of the others
}


class Node(NamedTuple):
    sign: str  # a unary one begins with u
    operands: tuple["Expr", ...]


Expr = Node | str | int


def fold(expr: Expr, leaf: Callable[[Any], _Result], node: Callable[[str, list[_Result]], _Result]) -> _Result:
    """From the leaves up, left to right. It needs no recursion, however deep the tree."""
    order, waiting = [], [expr]
    while waiting:
        order.append(item := waiting.pop())
        waiting += item.operands if isinstance(item, Node) else ()
    stack: list[_Result] = []
    for item in reversed(order):
        if isinstance(item, Node):
            stack[-len(item.operands) :] = [node(item.sign, stack[-len(item.operands) :])]
        else:
            stack.append(leaf(item))
    return stack[0]


def source(expr: Expr, names: Mapping[str, str]) -> str:
    """As C with the variables renamed, bracketed so that no reader need know the precedence."""

    def node(sign: str, operands: list[str]) -> str:
        parts = [text if text.isalnum() else f"({text})" for text in operands]
        return sign[1] + parts[0] if len(parts) == 1 else f" {sign} ".join(parts)

    return fold(expr, lambda item: names.get(item, str(item)), node)


def evaluate(expr: Expr, values: Mapping[str, Ints]) -> Ints:
    """The result at each position of the equally long arrays. Raises Problem for the earliest that fails."""
    result = np.empty(len(next(iter(values.values()))), np.int64)
    for at in range(0, len(result), _CHUNK):
        result[at : at + _CHUNK] = _run(expr, {name: each[at : at + _CHUNK] for name, each in values.items()})
    return result


def _run(expr: Expr, values: Mapping[str, Ints]) -> Any:
    def where(bad: Bools) -> str:
        if at := int(bad.argmax()):  # an earlier position may fail at a later operator
            _run(expr, {name: each[:at] for name, each in values.items()})
        return ", ".join(f"{name} = {each[at]}" for name, each in values.items())

    def node(sign: str, operands: list[Any]) -> Any:
        left, right = operands[0], operands[-1]
        if sign in ("/", "%") and min(left.min(), right.min()) < 0:
            raise Problem("formula-negative", where=where((left < 0) | (right < 0)))
        if sign in ("/", "%") and not right.all():
            raise Problem("formula-zero", where=where(right == 0))
        if sign in ("<<", ">>") and (right >> 5).any():
            raise Problem("formula-shift", where=where(right >> 5 != 0))
        result = _APPLY[sign](*operands)
        if sign in ("+", "-", "*", "<<", "u-") and (result.max() > INT_MAX or result.min() < ~INT_MAX):
            raise Problem("formula-overflow", where=where((result > INT_MAX) | (result < ~INT_MAX)))
        return result

    return fold(expr, lambda item: values[item] if isinstance(item, str) else np.int64(item), node)
