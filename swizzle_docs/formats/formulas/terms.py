"""C's operators and integer types, lowered to the model's few operators on signed 32-bit values.

An unsigned value that has wrapped round is held as the negative number with the same bits, which + - * & | ^ ~ and
<< cannot tell from it. Wherever C could, the operand gets the model's check `u`, which refuses a negative value.
So `threadIdx.x & ~7u` is C's result, and `threadIdx.x - 1 < 16` is refused at thread 0.
"""

import re
from enum import IntFlag
from typing import NamedTuple

from ...data import LIMITS
from ...model import Expr, InputError, Operation
from ...model.expression import COMPARISONS

_BITWISE = ("&", "^", "|")
_ORDERINGS = ("<", "<=", ">", ">=", "min", "max")


class CType(IntFlag):
    """An integer type after promotion. Of two operands' types, C converts to the one with the greater value."""

    INT = 0
    UNSIGNED = 1
    LONG = 2

    @classmethod
    def of(cls, is_unsigned: bool, is_long: bool = False) -> "CType":
        c_type = cls.UNSIGNED if is_unsigned else cls.INT
        return c_type | cls.LONG if is_long else c_type


class Term(NamedTuple):
    """An expression, with what C knows of it."""

    expr: Expr
    c_type: CType = CType.INT
    node_count: int = 1  # of the tree as it is evaluated, however much of it is shared
    is_bare_comparison: bool = False  # with no brackets round it

    def bracketed(self) -> "Term":
        return self._replace(is_bare_comparison=False)


_ZERO = Term(0)
_ONE = Term(1)


def unary(sign: str, operand: Term) -> Term:
    """Applies u-, u+, u~ or u!."""
    if sign == "u!":
        return _node("==", CType.INT, operand, _ZERO)
    return _node(sign, operand.c_type, operand)


def binary(sign: str, left: Term, right: Term) -> Term:
    """Applies a binary operator, min or max. Raises InputError."""
    if left.is_bare_comparison or right.is_bare_comparison:
        # C reads these as `x & (1 == 0)` and `(0 < x) < 4`, which is hardly ever what was meant.
        if sign in _BITWISE:
            raise InputError("comparison-brackets")
        if sign in COMPARISONS:
            raise InputError("comparison")
    if sign == "&&":
        return _node("?", CType.INT, left, _truth(right), _ZERO)
    if sign == "||":
        return _node("?", CType.INT, left, _ONE, _truth(right))
    if sign == "<<":
        return _node(sign, left.c_type, left, right)
    if sign == ">>":
        return _node(sign, left.c_type, _refuse_wrapped(left, left.c_type), right)
    return _in_common_type(sign, left, right)


def _in_common_type(sign: str, left: Term, right: Term) -> Term:
    """Applies an operator after C's usual arithmetic conversions."""
    c_type = max(left.c_type, right.c_type)
    left = _converted(left, c_type)
    right = _converted(right, c_type)
    if sign in _ORDERINGS:
        left = _refuse_wrapped(left, c_type)
        right = _refuse_wrapped(right, c_type)
    if sign in ("min", "max"):
        left_wins = _node("<" if sign == "min" else ">", CType.INT, left, right)
        return _node("?", c_type, left_wins, left, right)
    if sign in COMPARISONS:
        return _node(sign, CType.INT, left, right)._replace(is_bare_comparison=True)
    return _node(sign, c_type, left, right)


def conditional(condition: Term, if_true: Term, if_false: Term) -> Term:
    """Applies ?:."""
    c_type = max(if_true.c_type, if_false.c_type)
    return _node("?", c_type, condition, _converted(if_true, c_type), _converted(if_false, c_type))


def cast(type_name: str, term: Term) -> Term:
    """Converts to an integer type, which is known by the words in its name."""
    if "bool" in type_name:
        return _node("!=", CType.INT, term, _ZERO)
    is_unsigned = bool(re.search("unsigned|uint|size_t", type_name))
    if re.search("char|8", type_name):
        return _truncated(term, 8, is_unsigned)
    if re.search("short|16", type_name):
        return _truncated(term, 16, is_unsigned)
    c_type = CType.of(is_unsigned, is_long=bool(re.search("long|64|size_t", type_name)))
    return _converted(term, c_type)._replace(c_type=c_type).bracketed()


def _truncated(term: Term, bits: int, is_unsigned: bool) -> Term:
    """Keeps the low bits, and promotes them to int."""
    low_bits = _node("&", CType.INT, term, Term((1 << bits) - 1))
    if is_unsigned:
        return low_bits
    sign_bit = Term(1 << (bits - 1))
    return _node("-", CType.INT, _node("^", CType.INT, low_bits, sign_bit), sign_bit)  # extends the sign


def _truth(term: Term) -> Term:
    return term if term.is_bare_comparison else cast("bool", term)


def _node(sign: str, c_type: CType, *operands: Term) -> Term:
    node_count = 1 + sum(operand.node_count for operand in operands)
    if node_count > LIMITS["expansion"]:
        raise InputError("formula-expansion", limit=LIMITS["expansion"])
    return Term(Operation(sign, tuple(operand.expr for operand in operands)), c_type, node_count)


def _refuse_wrapped(term: Term, used_as: CType) -> Term:
    """Adds the check `u` where the term is used as unsigned and may be negative."""
    if CType.UNSIGNED not in used_as or _is_never_negative(term):
        return term
    return _node("u", term.c_type, term)


def _is_never_negative(term: Term) -> bool:
    if isinstance(term.expr, int):
        return term.expr >= 0
    is_variable = isinstance(term.expr, str)
    return is_variable and term.c_type == CType.UNSIGNED


def _converted(term: Term, c_type: CType) -> Term:
    """Only widening an unsigned int can change the bits: C fills the top with zeros, where we hold ones."""
    if term.c_type == CType.UNSIGNED and CType.LONG in c_type:
        return _refuse_wrapped(term, CType.UNSIGNED)
    return term
