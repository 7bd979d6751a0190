"""The tree of an expression, and the one way to walk it."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

# A binary operator is spelled as in C. These are the others.
NEGATE = "u-"
UNARY_PLUS = "u+"
INVERT = "u~"
AS_UNSIGNED = "u"  # changes nothing, but fails on a negative value, which C would wrap round
CONDITIONAL = "?"  # condition, value if true, value if false
LOOKUP = "[]"  # the first operand picks one of the others

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")

_Result = TypeVar("_Result")


class Operation(NamedTuple):
    operator: str  # the operator
    operands: tuple["Expr", ...]


Expr = Operation | str | int  # a leaf is a variable's name or a constant


def fold(expr: Expr, leaf: Callable[[Any], _Result], node: Callable[[str, list[_Result]], _Result]) -> _Result:
    """Reduces a tree to one result, from the leaves up and from left to right.

    `leaf` gives the result of a name or a constant. `node` gives an operator's, from those of its operands.
    """
    results: list[_Result] = []
    for term in _postorder(expr):
        if isinstance(term, Operation):
            arity = len(term.operands)
            results[-arity:] = [node(term.operator, results[-arity:])]
        else:
            results.append(leaf(term))
    return results[0]


def count_terms(expr: Expr) -> int:
    """Its operators, names and constants."""
    return len(_postorder(expr))


def uses_operator(expr: Expr, sign: str) -> bool:
    return any(isinstance(term, Operation) and term.operator == sign for term in _postorder(expr))


def _postorder(expr: Expr) -> list[Expr]:
    """Every term, each after its operands. There is no recursion, since a tree may be deeper than the stack."""
    terms = []
    pending = [expr]
    while pending:
        term = pending.pop()
        terms.append(term)
        if isinstance(term, Operation):
            pending.extend(term.operands)
    terms.reverse()
    return terms
