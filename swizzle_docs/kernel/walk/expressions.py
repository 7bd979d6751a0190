"""Expressions. Each gives a Value, or a Place that the caller may read, write or take the address of."""

import operator
import re
from functools import lru_cache

import numpy as np

from ..machine.block import Block
from ..machine.ctype import (
    BOOL,
    DATA,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    SIZE,
    UINT,
    UNSEEN,
    VOID,
    Field,
    Type,
    integer,
    opaque,
    worse,
)
from ..machine.memory import Shared, Variable
from ..machine.values import ANY_POWER, Anchor, Place, Value, arithmetic, common, convert, promoted, unknown
from ..text.syntax import Node, Unreadable
from . import flow
from .functions import as_object, coerce, overloaded
from .names import lookup, missing, type_of, unevaluated
from .overloads import Item
from .variables import initial

_ONE, _ZERO = Value(INT, 1), Value(INT, 0)
_WORDS = {"bitand": "&", "bitor": "|", "xor": "^", "not_eq": "!="}


@lru_cache(4096)
def _number(text: str) -> Value:
    if not (match := re.fullmatch(r"(0x[\da-f]+|0b[01]+|0[0-7]*|[1-9]\d*)([ulz]*)", text)):
        try:
            return convert(Value(DOUBLE, float(text.rstrip("fl"))), FLOAT if text[-1] == "f" else DOUBLE)
        except ValueError:
            return unknown(FLOAT, DATA)
    digits, suffix = match[1][:80], match[2]
    n = int(digits, 8) if re.match(r"0\d", digits) else int(digits, 0)
    kinds = [UINT, SIZE] if "u" in suffix else [INT, UINT, LONG, SIZE] if text[0] == "0" else [INT, LONG]
    fits = (each for each in kinds if n >> each.size * 8 - (each.kind == "int") == 0)
    return convert(Value(SIZE, n), next((each for each in fits if each.size == 8 or suffix in "u"), LONG))


def literal(m: Block, node: Node) -> Value:
    if node.kind == "number_literal":
        text = node.text.lower().replace("'", "")
        value = _number(text.lstrip("+-"))
        return arithmetic("-", _ZERO, value, 0) if text[0] == "-" else value
    if node.kind == "char_literal":
        return Value(integer(1, True), ord(node.text[1]) if len(node.text) == 3 and node.text.isascii() else None)
    if node.kind in ("true", "false", "null"):
        return Value(VOID.pointer() if node.kind == "null" else BOOL, int(node.kind == "true"))
    return unknown(VOID.pointer(), DATA)


def name(m: Block, node: Node) -> Value:
    found = m.scope.find(node.text)
    found = found if isinstance(found, Value) else lookup(m, node)
    if isinstance(found, Field) and (this := m.scope.find("this")):
        return _field(m, target(this), found, node)
    if isinstance(found, Value):
        return found
    if found is not None and not isinstance(found, list):
        raise Unreadable
    return unknown(opaque(missing(node.text)), DATA if found else missing(node.text))


def target(pointer: Value) -> Place:
    type = pointer.type.of if pointer.type.kind == "pointer" else UNSEEN
    doubt = pointer.doubt or (None if pointer.homes and pointer.type.kind == "pointer" else DATA)
    return Place(type, None if doubt else pointer.n, pointer.homes, doubt, pointer.anchor)


def _field(m: Block, whole: Place, field: Field, node: Node) -> Place:
    # A stand-in size serves for a variable, since only the reader looks at its bytes.
    unsized = whole.type.doubt if any(isinstance(home, Shared) for home in whole.homes) else None
    n = None if whole.n is None or unsized else whole.n + field.offset
    type = field.type.of.pointer() if field.type.kind == "ref" else field.type
    part = Place(type, n, whole.homes, whole.doubt or unsized, whole.anchor and whole.anchor.holding(whole.type))
    return target(m.load(part, node)) if field.type.kind == "ref" else part


def owner(m: Block, node: Node) -> Place:
    """The object before a . or a ->."""
    found = target(m.value(node["argument"])) if node.sign == "->" else m.eval(node["argument"])
    return found if isinstance(found, Place) else m.hold(as_object(Item(found, node["argument"])))


def member(m: Block, node: Node) -> Value:
    whole, wanted = owner(m, node), node["field"].text
    if field := whole.type.fields.get(wanted):
        return _field(m, whole, field, node)
    if whole.type.scope and isinstance(found := lookup(m, node["field"], whole.type.scope), Value):
        return found
    doubt = whole.type.doubt or DATA
    return Place(opaque(doubt), None, whole.homes, whole.doubt or doubt)


def moved(
    m: Block, base: Value, index: Value, span: tuple[int, int], node: Node, row: Anchor | None = None
) -> Value:
    """A pointer, or an address held in an integer, plus an index that stands between two tokens."""
    of = base.type.of if base.type.kind == "pointer" else None
    unit, tokens = of.size if of else 1, node.spelling.tokens
    if not (base.homes and isinstance(base.homes[0], Shared)):
        m.trace.elsewhere.add(tokens[span[0]].written)
        if not base.homes:
            return Value(base.type, None, (), base.doubt)
    doubt = worse(worse(base.doubt, index.doubt), of.doubt if of and isinstance(base.homes[0], Shared) else None)
    if not doubt and not index.type.whole:
        raise Unreadable
    n = None if doubt else convert(base, LONG).n + convert(index, LONG).n * unit
    if base.n is not None:
        bits = base.n if base.uniform else int(np.bitwise_or.reduce(base.n))
    else:
        bits = base.anchor.align | base.anchor.unit if base.anchor else 1
    anchor = Anchor(tokens[span[0]], tokens[span[1]], unit, bits & -bits or ANY_POWER, row)
    return convert(Value(LONG, n, base.homes, doubt, anchor), base.type)


def subscript(m: Block, node: Node) -> Value:
    before, brackets = node["argument"], node["indices"]
    if len(brackets.kids) != 1:
        raise Unreadable
    whole, inside = m.eval(before), brackets.kids[0]
    if whole.type.kind == "struct":
        whole = whole if isinstance(whole, Place) else m.hold(whole)
        if whole.type.of:  # a native vector
            whole = Place(
                whole.type.of.array(len(whole.type.fields)), whole.n, whole.homes, whole.doubt, whole.anchor
            )
        elif found := overloaded(m, "[]", [Item(whole, before), Item(m.eval(inside), inside)], node):
            return found
        else:
            raise Unreadable
    base = whole.address() if whole.type.kind == "opaque" and _is_shared(whole) else m.load(whole, before)
    if base.type.kind != "pointer":
        m.value(inside)
        return Place(
            UNSEEN, None, base.homes, DATA if before.kind == "field_expression" and not base.homes else base.doubt
        )
    if inside.text == "0" and whole.type.kind != "array":
        return target(base)
    row = base.anchor if whole.type.kind == "array" and before.kind == "subscript_expression" else None
    return target(moved(m, base, m.value(inside), (brackets.first, brackets.last), node, row))


def _is_shared(value: Value) -> bool:
    return isinstance(value, Place) and any(isinstance(home, Shared) for home in value.homes)


def indirect(m: Block, node: Node) -> Value:
    if node.sign == "*":
        return target(m.value(node["argument"]))
    found = as_object(Item(m.eval(node["argument"]), node["argument"]))
    return found.address() if isinstance(found, Place) else unknown(found.type.pointer(), found.doubt)


def reckon(*values: Value) -> None:
    for home in (home for value in values for home in value.homes if isinstance(home, Shared)):
        home.reckoned = True


def operate(m: Block, sign: str, a: Value, b: Value, node: Node) -> Value:
    if a.type.compound or b.type.compound:
        if node.kind == "binary_expression" and (own := overloaded(m, sign, [Item(a, node), Item(b, node)], node)):
            return m.load(own, node)
        m.hand_over(a, node, DATA)
        m.hand_over(b, node, DATA)
        return unknown((a if a.type.compound else b).type, DATA)
    if (
        sign == "+"
        and (b.type.kind == "pointer" or (b.homes and not a.homes))
        and node.kind == "binary_expression"
    ):
        return moved(m, b, a, (node.first - 1, node["operator"].first), node)
    if sign in ("+", "-") and a.type.kind != b.type.kind == "pointer":
        raise Unreadable
    if sign in ("+", "-") and b.type.kind != "pointer" and (a.type.kind == "pointer" or (a.homes and not b.homes)):
        step = b if sign == "+" else arithmetic("-", _ZERO, convert(b, LONG) if a.type.of else b, 0)
        at, earlier = node.fields.get("operator", node).first, a.anchor
        found = moved(m, a, step, (at, node.last + 1), node)
        if earlier and found.anchor and earlier.after is node.spelling.tokens[at]:
            found.anchor = earlier._replace(after=found.anchor.after)  # p + a + b has one index, a + b
        elif sign == "-" or node.kind != "binary_expression":
            found.anchor = None
        return found
    if a.homes or b.homes:
        reckon(a, b)
    found = arithmetic(sign, a, b, m.mask)
    if sign == "-" and a.type.kind == "pointer":
        return arithmetic("/", found, Value(LONG, None if a.type.of.doubt else a.type.of.size), m.mask)
    return found


def binary(m: Block, node: Node) -> Value:
    if node.sign in ("&&", "||", "and", "or"):
        return flow.as_value(m, flow.test(m, node))
    inputs = _inputs(m, node)
    if inputs and (last := m.sums.get(node)) and all(map(operator.is_, inputs, last[0])) and last[1] == m.mask:
        return last[2]
    found = operate(m, _WORDS.get(node.sign, node.sign), m.value(node["left"]), m.value(node["right"]), node)
    if inputs:
        m.sums[node] = inputs, m.mask, found
    return found


def _inputs(m: Block, node: Node) -> list[object]:
    """What plain arithmetic reads, so that it is not worked out again while a loop leaves that alone."""
    inputs: list[object] = []
    for each in node.operands or ():
        found = m.scope.find(each)
        if type(found) is Place and found.uniform and type(found.homes[0]) is Variable:
            inputs += (found, found.homes[0].slots)
        elif type(found) is Value:
            inputs += (found, None)
        else:
            return []
    return inputs


def unary(m: Block, node: Node) -> Value:
    if node.sign in ("!", "not"):
        return flow.as_value(m, flow.test(m, node))
    value = m.value(node["argument"])
    value = convert(value, promoted(value.type))
    if node.sign == "+" or value.type.compound:
        return value if node.sign == "+" else unknown(value.type, DATA)
    return arithmetic("-", _ZERO, value, 0) if node.sign == "-" else arithmetic("^", value, Value(INT, -1), 0)


def assign(m: Block, node: Node) -> Value:
    left, right = node["left"], node["right"]
    found = None if right.kind == "initializer_list" else m.eval(right)
    item = found and Item(found if found.type.kind == "struct" else m.load(found, right), right)
    place = m.eval(left)
    item = item or initial(m, place.type, right, node)[1]
    if place.type.kind == "struct" and (own := overloaded(m, node.sign, [Item(place, left), item], node)):
        return own
    if node.sign == "=":
        value = coerce(m, item, place.type)
    else:
        value = operate(m, node.sign[:-1], m.load(place, left), m.load(*item), node)
    m.store(place, value, left)
    return convert(value, place.type)


def update(m: Block, node: Node) -> Value:
    place = m.eval(node["argument"])
    old = m.load(place, node["argument"])
    new = convert(operate(m, node.sign[0], old, _ONE, node), place.type)
    m.store(place, new, node["argument"])
    return new if node["operator"].first == node.first else old


def conditional(m: Block, node: Node) -> Value:
    found, ways = flow.test(m, node["condition"]), list[Value]()
    flow.branch(
        m,
        node,
        found,
        *(lambda key=key: ways.append(m.value(node[key])) for key in ("consequence", "alternative")),
    )
    type = common(ways[0].type, ways[1].type) if ways[0].type is not ways[1].type else ways[0].type
    type = next((each.type for each in ways if each.type.kind == "pointer" and not each.zero), type)
    yes, no = (convert(each, type) for each in ways)
    if not m.mask:
        return unknown(type, DATA, yes, no)
    return yes if not found.no else no if not found.yes else flow.pick(m, no, yes, found.yes, found.doubt)


def cast_to(m: Block, type: Type, node: Node, spelled: Node) -> Value:
    found = (
        as_object(Item(m.eval(node), node))
        if type.kind == "ref" and "const" not in spelled.words
        else m.eval(node)
    )
    if "volatile" in spelled.words:
        for home in found.homes:
            home.volatile = True
    if type.kind != "ref":
        return unknown(VOID, DATA) if type is VOID else coerce(m, Item(found, node), type)
    place = found if isinstance(found, Place) else m.hold(found)
    return Place(type.of, place.n, place.homes, place.doubt, place.anchor)


def cast(m: Block, node: Node) -> Value:
    return cast_to(m, type_of(m, node["type"]), node["value"], node["type"])


def size_of(m: Block, node: Node) -> Value:
    inner = (node.fields.get("type") or node["value"]).bare
    found = lookup(m, inner) if inner.kind in ("identifier", "qualified_identifier") else None
    found = (
        found if isinstance(found, Type) else type_of(m, inner) if "type" in node.fields else unevaluated(m, inner)
    )
    if isinstance(found, Value) and found.type.kind == "array":
        reckon(found)
    type = found if isinstance(found, Type) else found.type
    return Value(
        SIZE, None if type.doubt else type.size if node.kind.startswith("size") else type.align, (), type.doubt
    )


def compound_literal(m: Block, node: Node) -> Value:
    type, item = initial(m, type_of(m, node["type"]), node["value"], node)
    return coerce(m, item, type)


def comma(m: Block, node: Node) -> Value:
    m.eval(node["left"])
    found: Value = m.eval(node["right"])
    return found
