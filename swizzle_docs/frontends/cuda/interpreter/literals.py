"""Numbers, characters and strings."""

import re
from functools import lru_cache

from ..machine.state import InterpreterState
from ..machine.types import BOOL, CHAR, DATA, DOUBLE, FLOAT, INT, LONG, SIZE, UINT, VOID, Type, TypeKind
from ..machine.values import LValue, Value, convert, unknown_value
from ..source.syntax import Node

_INTEGER = re.compile(r"(?P<digits>0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)(?P<suffix>[ulz]*)")
_LONGEST_NUMBER = 80
_ESCAPE = re.compile(r"\\(?:x[\da-fA-F]+|[0-7]{1,3}|.)")


def number(state: InterpreterState, node: Node) -> Value:
    return _number(node.text.lower().replace("'", ""))


@lru_cache(4096)
def _number(text: str) -> Value:
    if match := _INTEGER.fullmatch(text):
        digits = match["digits"][:_LONGEST_NUMBER]
        magnitude = int(digits, 8) if re.match(r"0\d", digits) else int(digits, 0)
        type = _integer_type(magnitude, match["suffix"], is_decimal=digits[0] != "0")
        return convert(Value(SIZE, magnitude), type)
    try:
        return convert(Value(DOUBLE, float(text.rstrip("fl"))), FLOAT if text.endswith("f") else DOUBLE)
    except ValueError:
        return unknown_value(FLOAT, DATA)


def _integer_type(magnitude: int, suffix: str, is_decimal: bool) -> Type:
    """The first that holds it, of those that its suffix and base allow."""
    without_suffix = [INT, LONG] if is_decimal else [INT, UINT, LONG, SIZE]
    allowed = [UINT, SIZE] if "u" in suffix else without_suffix
    for type in allowed:
        value_bits = type.size * 8 - (type.kind is TypeKind.SIGNED)
        is_long_enough = type.size == 8 or suffix in ("", "u")
        if is_long_enough and magnitude >> value_bits == 0:
            return type
    return LONG


def character(state: InterpreterState, node: Node) -> Value:
    is_plain = len(node.text) == 3 and node.text.isascii()
    return Value(CHAR, ord(node.text[1]) if is_plain else None)


def string(state: InterpreterState, node: Node) -> Value:
    """An array in global memory, whose length is known unless it has a prefix or a Unicode escape."""
    is_plain = all(word.startswith('"') and not re.search(r"\\[uU\r\n]", word) for word in node.words)
    text = "".join(_ESCAPE.sub("_", word[1:-1]) for word in node.words)
    length = len(text.encode(errors="surrogateescape")) + 1
    return LValue(CHAR.array(length if is_plain else DATA), None)


def boolean(state: InterpreterState, node: Node) -> Value:
    return Value(BOOL, int(node.kind == "true"))


def null(state: InterpreterState, node: Node) -> Value:
    return Value(VOID.pointer(), 0)
