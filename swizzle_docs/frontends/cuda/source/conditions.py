"""The value of an #if's expression, once its macros are expanded. It may be unknown."""

import re
from collections.abc import Sequence

from ....model.expression import OPERATORS
from .syntax import Node, Unsupported, parse_fragment
from .tokens import Token

UNKNOWN = "nullptr"  # stands for an operand of unknown value: it parses as one, and no #if has it
_WRAP = 1 << 64
_ESCAPES = {"a": 7, "b": 8, "t": 9, "n": 10, "v": 11, "f": 12, "r": 13, "0": 0, "'": 39, '"': 34, "\\": 92}
_GIVE_A_TRUTH_VALUE = ("<", "<=", ">", ">=", "==", "!=")


class _Unsigned(int):
    """In an #if every integer has 64 bits, and an unsigned operand makes the other one unsigned."""


def _unsigned(number: int) -> int:
    return _Unsigned(number % _WRAP)


def evaluate(tokens: Sequence[Token]) -> int | None:
    """For tokens that are only numbers, operators and UNKNOWN. Raises Unsupported."""
    if not tokens:
        raise Unsupported
    node = parse_fragment([tokens[0].invented("("), *tokens, tokens[0].invented(")")])
    if node is None:
        raise Unsupported
    return _value(node)


def _value(node: Node) -> int | None:
    node = node.unparenthesized
    match node.kind:
        case "null":
            return None
        case "true" | "false":
            return int(node.kind == "true")
        case "number_literal":
            return _integer(node.text)
        case "char_literal" if len(node.text) == 3:
            return ord(node.text[1])
        case "char_literal" if node.text[1] == "\\" and node.text[2:-1] in _ESCAPES:
            return _ESCAPES[node.text[2:-1]]
        case "unary_expression":
            return _unary(node.operator, _value(node["argument"]))
        case "conditional_expression":
            condition = _value(node["condition"])
            return None if condition is None else _value(node["consequence" if condition else "alternative"])
        case "binary_expression" if node.operator in ("&&", "and", "||", "or"):
            return _logical(node, deciding=node.operator in ("||", "or"))
        case "binary_expression":
            return _binary(node.operator, _value(node["left"]), _value(node["right"]))
    raise Unsupported


def _integer(text: str) -> int:
    digits = text.lower().replace("'", "").rstrip("ul")
    if not re.fullmatch(r"0x[0-9a-f]{1,16}|0b[01]{1,64}|0[0-7]{0,22}|[1-9][0-9]{0,19}", digits):
        raise Unsupported
    number = int(digits, 8) if re.match(r"0[0-7]", digits) else int(digits, 0)
    return _unsigned(number) if "u" in text.lower() or number >= _WRAP // 2 else number


def _unary(operator: str, operand: int | None) -> int | None:
    if operand is None:
        return None
    if (result := {"-": -operand, "+": operand, "~": ~operand}.get(operator)) is None:
        return int(not operand)
    return _unsigned(result) if isinstance(operand, _Unsigned) else result


def _logical(node: Node, deciding: bool) -> int | None:
    """One operand with the deciding truth value settles it, even if the other is unknown."""
    is_known = True
    for side in ("left", "right"):
        value = _value(node[side])
        if value is None:
            is_known = False
        elif bool(value) == deciding:
            return int(deciding)
    return int(not deciding) if is_known else None


def _binary(operator: str, left: int | None, right: int | None) -> int | None:
    if left is None or right is None:
        return None
    is_shift = operator in ("<<", ">>")
    if not isinstance(left, _Unsigned) and (is_shift or not isinstance(right, _Unsigned)):
        return _exact(operator, left, right)
    result = _exact(operator, left % _WRAP, right % _WRAP)
    return result if operator in _GIVE_A_TRUTH_VALUE else _unsigned(result)


def _exact(operator: str, left: int, right: int) -> int:
    is_undefined = (operator in ("/", "%") and right == 0) or (operator in ("<<", ">>") and not 0 <= right < 64)
    if is_undefined or operator not in OPERATORS:
        raise Unsupported
    if operator in ("/", "%"):  # C rounds towards zero
        quotient = abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)
        return quotient if operator == "/" else left - quotient * right
    return int(OPERATORS[operator](left, right))
