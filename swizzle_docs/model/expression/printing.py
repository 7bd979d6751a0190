"""An expression as source code."""

from collections.abc import Mapping

from .tree import AS_UNSIGNED, COMPARISONS, CONDITIONAL, INVERT, NEGATE, UNARY_PLUS, Expr, fold

_PREFIXES = {NEGATE: "-", UNARY_PLUS: "+", INVERT: "~"}


def to_source(expr: Expr, names: Mapping[str, str], python: bool = False) -> str:
    """Prints it as C or as Python, with its variables renamed. In Python the caller must turn / into //.

    Every compound operand gets brackets, so that no reader need know the precedence.
    """

    def print_leaf(leaf: str | int) -> str:
        return names.get(leaf, leaf) if isinstance(leaf, str) else str(leaf)

    def print_operation(sign: str, operands: list[str]) -> str:
        if sign == AS_UNSIGNED:
            return operands[0]
        operands = [text if text.isalnum() else f"({text})" for text in operands]
        if sign == CONDITIONAL:
            condition, if_true, if_false = operands
            if python:
                return f"{if_true} if {condition} else {if_false}"
            return f"{condition} ? {if_true} : {if_false}"
        if sign in _PREFIXES:
            return _PREFIXES[sign] + operands[0]
        infix = f" {sign} ".join(operands)
        return f"int({infix})" if python and sign in COMPARISONS else infix

    return fold(expr, print_leaf, print_operation)
