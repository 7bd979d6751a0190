"""C's operators and integer types, lowered to the engine's few operators on signed 32-bit values.

An unsigned value that has wrapped round is held as the negative number with the same bits, which + - * & | ^ ~ and
<< cannot tell from it. Wherever C could, the operand gets the engine's check `u`, which refuses a negative value.
So `threadIdx.x & ~7u` is C's result, and `threadIdx.x - 1 < 16` is refused at thread 0.
"""

import re
from typing import NamedTuple

from ...data import LIMITS
from ...model import Expr, InputError, Operation
from ...model.expression import COMPARISONS

INT, UNSIGNED, LONG = 0, 1, 2  # flags of a type. Of two types, C converts to the greater


class Term(NamedTuple):
    expr: Expr
    kind: int = INT
    size: int = 1  # of the tree as it is evaluated, however much of it is shared
    compares: bool = False  # a comparison with no brackets round it


def operate(sign: str, *operands: Term) -> Term:
    """A unary sign begins with u, and `:` stands for `?:`. Raises InputError."""
    left, right = operands[0], operands[-1]
    if left.compares or right.compares:
        if sign in ("&", "^", "|"):
            raise InputError("comparison-brackets")
        if sign in COMPARISONS:
            raise InputError("comparison")
    if sign == "u!":
        return _node("==", INT, left, Term(0))
    if sign in ("&&", "||"):
        truth = right if right.compares else cast("bool", right)
        return _node("?", INT, left, *((truth, Term(0)) if sign == "&&" else (Term(1), truth)))
    if sign in ("<<", ">>") or len(operands) == 1:
        return _node(sign, left.kind, _unwrapped(left, left.kind) if sign == ">>" else left, *operands[1:])
    kind = max(each.kind for each in operands[-2:])
    a, b = (_converted(each, kind) for each in operands[-2:])
    if sign == ":":
        return _node("?", kind, left, a, b)
    if sign in ("<", "<=", ">", ">=", "min", "max"):
        a, b = _unwrapped(a, kind), _unwrapped(b, kind)
    if sign in ("min", "max"):
        return _node("?", kind, _node("<" if sign == "min" else ">", INT, a, b), a, b)
    return _node(sign, INT, a, b)._replace(compares=True) if sign in COMPARISONS else _node(sign, kind, a, b)


def cast(name: str, term: Term) -> Term:
    if "bool" in name:
        return _node("!=", INT, term, Term(0))
    unsigned = bool(re.search("unsigned|uint|size_t", name))
    if half := 128 if re.search("char|8", name) else 32768 if re.search("short|16", name) else 0:
        low = _node("&", INT, term, Term(2 * half - 1))
        return low if unsigned else _node("-", INT, _node("^", INT, low, Term(half)), Term(half))
    kind = unsigned + LONG * bool(re.search("long|64|size_t", name))
    return _converted(term, kind)._replace(kind=kind, compares=False)


def _node(sign: str, kind: int, *operands: Term) -> Term:
    if (size := 1 + sum(each.size for each in operands)) > LIMITS["expansion"]:
        raise InputError("formula-expansion", limit=LIMITS["expansion"])
    return Term(Operation(sign, tuple(each.expr for each in operands)), kind, size)


def _unwrapped(term: Term, kind: int) -> Term:
    is_safe = (
        term.expr >= 0 if isinstance(term.expr, int) else isinstance(term.expr, str) and term.kind == UNSIGNED
    )
    return _node("u", term.kind, term) if kind & UNSIGNED and not is_safe else term


def _converted(term: Term, kind: int) -> Term:
    return _unwrapped(term, UNSIGNED) if term.kind == UNSIGNED and kind & LONG else term
