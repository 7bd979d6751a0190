"""PTX's integer instructions: one function for each. An instruction that is not here gives an unknown result."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..machine.arithmetic import ZERO, arithmetic, negate
from ..machine.state import InterpreterState
from ..machine.types import BOOL, INT, LONG, SIZE, UINT, Type, TypeKind, integer_type
from ..machine.values import Value, convert
from . import flow

COPIES = ("mov.", "cvt.", "cvta.")  # these pass an address on unchanged
_INTEGER_TYPE = re.compile(r"(?P<kind>[usb])(?P<bits>8|16|32|64)")
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_UNSIGNED_COMPARISONS = {"lo": "<", "ls": "<=", "hi": ">", "hs": ">="}
_PLAIN_OPERATORS = {
    "add": "+",
    "sub": "-",
    "div": "/",
    "rem": "%",
    "and": "&",
    "or": "|",
    "xor": "^",
    "min": "min",
    "max": "max",
}


class Form(NamedTuple):
    """One instruction, without its operands. For `mul.wide.u32`: mul, ["wide"], and [unsigned]."""

    state: InterpreterState
    name: str
    modifiers: list[str]
    types: list[Type]

    @property
    def type(self) -> Type:
        """Of its sources."""
        return self.types[-1]

    @property
    def bits(self) -> int:
        return self.type.size * 8

    def apply(self, operator: str, left: Value, right: Value | int, type: Type | None = None) -> Value:
        type = type or self.type
        right = Value(LONG, right) if isinstance(right, int) else right
        return arithmetic(operator, convert(left, type), convert(right, type), self.state.mask)

    def choose(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        truth = flow.truth(self.state, condition)
        if_true, if_false = convert(if_true, self.type), convert(if_false, self.type)
        return flow.select(self.state, if_false, if_true, truth.if_true, truth.unknown)


def _mov(form: Form, source: Value) -> Value:
    return convert(source, form.type)


def _cvt(form: Form, source: Value) -> Value | None:
    is_between_integers = len(form.types) == 2 and not form.modifiers
    return convert(convert(source, form.type), form.types[0]) if is_between_integers else None


def _plain(form: Form, left: Value, right: Value) -> Value | None:
    has_carry_or_saturation = bool(form.modifiers)
    return None if has_carry_or_saturation else form.apply(_PLAIN_OPERATORS[form.name], left, right)


def _neg(form: Form, source: Value) -> Value:
    return negate(convert(source, form.type))


def _not(form: Form, source: Value) -> Value:
    return form.apply("==", source, 0) if form.type is BOOL else form.apply("^", source, -1)


def _mul(form: Form, left: Value, right: Value) -> Value | None:
    if form.modifiers == ["lo"]:
        return form.apply("*", left, right)
    if form.bits == 64 or form.modifiers not in (["wide"], ["hi"]):
        return None
    wide = integer_type(2 * form.type.size, form.type.kind is TypeKind.SIGNED)
    product = convert(form.apply("*", convert(left, form.type), convert(right, form.type), wide), wide)
    return (
        product if form.modifiers == ["wide"] else convert(form.apply(">>", product, form.bits, wide), form.type)
    )


def _mad(form: Form, left: Value, right: Value, addend: Value) -> Value | None:
    product = _mul(form, left, right)
    return product and form.apply("+", product, addend, product.type)


def _shift(form: Form, source: Value, amount: Value) -> Value:
    """Unlike C, PTX allows any amount, and takes one past the width as the width."""
    operator = "<<" if form.name == "shl" else ">>"
    amount = form.apply("min", amount, form.bits, UINT)
    half = form.apply("/", amount, 2, UINT)  # in two steps, so that each is defined in C
    return form.apply(operator, form.apply(operator, source, half), form.apply("-", amount, half, UINT))


def _bfe(form: Form, source: Value, start: Value, length: Value) -> Value | None:
    """Extracts a bit field."""
    if form.type is not UINT:
        return None
    start, length = (form.apply("min", form.apply("&", each, 0xFF), form.bits) for each in (start, length))
    mask = form.apply("-", form.apply("<<", Value(SIZE, 1), length, SIZE), 1, SIZE)
    return convert(form.apply("&", form.apply(">>", convert(source, UINT), start, SIZE), mask, SIZE), UINT)


def _lop3(form: Form, a: Value, b: Value, c: Value, table: Value) -> Value | None:
    """Any bitwise function of three inputs. Bit n of the table is its value where the inputs' bits spell n."""
    if not table.is_uniform:
        return None
    result = ZERO
    for row in (row for row in range(8) if table.content >> row & 1):
        term = Value(INT, -1)
        for source, weight in ((a, 4), (b, 2), (c, 1)):
            term = form.apply("&", term, source if row & weight else _not(form, source))
        result = form.apply("|", result, term)
    return result


def _prmt(form: Form, low: Value, high: Value, selectors: Value) -> Value | None:
    """Each of four nibbles picks a byte of the two words, or with its top bit, that byte's sign."""
    if form.modifiers or not selectors.is_uniform:
        return None
    result = ZERO
    for place in range(4):
        selector = selectors.content >> 4 * place
        byte = form.apply(">>", high if selector & 4 else low, 8 * (selector & 3))
        if selector & 8:
            byte = negate(form.apply("&", form.apply(">>", byte, 7), 1))
        result = form.apply("|", result, form.apply("<<", form.apply("&", byte, 0xFF), 8 * place))
    return result


def _setp(form: Form, left: Value, right: Value) -> Value | None:
    operator = (_COMPARISONS | _UNSIGNED_COMPARISONS).get("".join(form.modifiers))
    return form.apply(operator, left, right) if operator else None


def _selp(form: Form, if_true: Value, if_false: Value, predicate: Value) -> Value:
    return form.choose(predicate, if_true, if_false)


# Each with the number of its sources.
_INSTRUCTIONS: dict[str, tuple[Callable[..., Value | None], int]] = {
    **dict.fromkeys(_PLAIN_OPERATORS, (_plain, 2)),
    "mov": (_mov, 1),
    "cvta": (_mov, 1),
    "cvt": (_cvt, 1),
    "neg": (_neg, 1),
    "not": (_not, 1),
    "mul": (_mul, 2),
    "mad": (_mad, 3),
    "shl": (_shift, 2),
    "shr": (_shift, 2),
    "bfe": (_bfe, 3),
    "lop3": (_lop3, 4),
    "prmt": (_prmt, 3),
    "setp": (_setp, 2),
    "selp": (_selp, 3),
}


def _type_named(suffix: str) -> Type | None:
    if match := _INTEGER_TYPE.fullmatch(suffix):
        return integer_type(int(match["bits"]) // 8, is_signed=match["kind"] == "s")
    return BOOL if suffix == "pred" else None


def compute(state: InterpreterState, opcode: str, sources: Sequence[Value]) -> Value | None:
    """None for an instruction, or a form of one, that is not modelled."""
    name, *suffixes = opcode.split(".")
    types = [type for suffix in suffixes if (type := _type_named(suffix))]
    modifiers = [suffix for suffix in suffixes if _type_named(suffix) is None]
    function, source_count = _INSTRUCTIONS.get(name, (None, 0))
    if function is None or not types or len(sources) != source_count:
        return None
    if any(source.type.kind is TypeKind.FLOAT or source.type.is_aggregate for source in sources):
        return None  # their bits are not followed
    result = function(Form(state, name, modifiers, types), *sources)
    is_narrow = types[0].size < INT.size and name not in ("setp", "mul", "mad")
    return convert(result, types[0]) if result and is_narrow else result
