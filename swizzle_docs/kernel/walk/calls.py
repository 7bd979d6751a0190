"""What a call may be: a cast, a constructor, a function or a lambda in the source, a library's, or unseen."""

import re
from collections.abc import Sequence

import numpy as np

from ..machine.block import ATOMIC, OTHER, Block
from ..machine.ctype import DATA, DOUBLE, FLOAT, Doubt, Type, builtin, opaque
from ..machine.memory import Variable
from ..machine.scope import Function, Scope
from ..machine.values import Place, Value, arithmetic, convert, fit, unknown
from ..text.files import FACTS
from ..text.syntax import Node, Unreadable
from .expressions import cast_to, owner
from .functions import invoke
from .names import SIMPLE, TEMPLATED, arguments, last_name, lookup, plain_name, type_of
from .overloads import Item, choose
from .variables import construct

_CASTS = ("static_cast", "reinterpret_cast", "const_cast")
_MATHS = {"ceil": np.ceil, "floor": np.floor, "sqrt": np.sqrt, "log2": np.log2, "fabs": np.abs}
_NAMED = (*SIMPLE, *TEMPLATED, "qualified_identifier", "primitive_type", "dependent_name")


def call(m: Block, node: Node) -> Value:
    callee, nodes = node["function"].bare, node["arguments"].kids
    if any(each.kind == "compound_statement" for each in nodes):  # the grammar allows it, for macros
        raise Unreadable
    this = owner(m, callee) if callee.kind == "field_expression" else None
    named = callee["field"] if this else callee
    name = plain_name(named) if named.kind in _NAMED else ""
    if name in _CASTS and len(nodes) == 1 and len(listed := last_name(named)["arguments"].kids) == 1:
        return cast_to(m, type_of(m, listed[0]), nodes[0], named)
    if this:
        found = this.type.scope and lookup(m, named, this.type.scope)
    else:
        found = lookup(m, named) if name else m.eval(callee)
    if isinstance(found, Type):
        return construct(m, found, nodes, node)
    if isinstance(found, Value):
        this = found if isinstance(found, Place) else m.hold(found)
        found = found.type.scope and found.type.scope.own("operator()")
    items = [Item(m.eval(each), each) for each in nodes]
    if (
        isinstance(found, list)
        and not node.kid("kernel_call_syntax")
        and (choice := choose(m, found, arguments(m, named), items))
    ):
        return invoke(
            m, choice, items, node, _own(m, found) if not this else None if this.type.name == "lambda" else this
        )
    if re.match(FACTS["barriers"], name):
        m.trace.stretch = node
    elif not this and (known := _library(m, name, items, node)):
        return known
    return _unseen(m, name or callee.text, [*items, *([Item(this, callee)] if this else [])], node)


def _own(m: Block, functions: Sequence[Function]) -> Place | None:
    """The object on which a member function calls another."""
    this = m.scope.find("this")
    if this is None or functions[0].scope is not this.type.of.scope:
        return None
    return Place(this.type.of, this.n, this.homes, this.doubt)


def _library(m: Block, name: str, items: Sequence[Item], node: Node) -> Value | None:
    if (extreme := re.fullmatch(r"(?:u|ll|ull|f)?(min|max)f?", name)) and len(items) == 2:
        a, b = (m.load(*item) for item in items)
        return unknown(a.type, DATA) if a.type.compound else arithmetic(extreme[1], a, b, m.mask)
    if name.removesuffix("f") in _MATHS and len(items) == 1:
        value = m.load(*items[0])
        value = convert(value, FLOAT if name.endswith("f") or value.type is FLOAT else DOUBLE)
        return (
            value if value.doubt else Value(value.type, fit(_MATHS[name.removesuffix("f")](value.n), value.type))
        )
    if name.startswith("make_") and (made := builtin(name.removeprefix("make_"))) and made.fields:
        slots = zip(made.fields.values(), items, strict=False)
        return Value(made, {field.offset: convert(m.load(*item), field.type) for field, item in slots})
    if name == "__from_lane":  # the prelude's
        value, lane = (m.load(*item) for item in items)
        if not isinstance(value.n, np.ndarray):
            return unknown(value.type, DATA) if value.type.compound else value
        if lane.n is None:
            return unknown(value.type, lane.doubt, value)
        sources = np.arange(m.threads) // m.gpu.lanes * m.gpu.lanes + lane.n
        return Value(value.type, value.n[np.minimum(sources, m.threads - 1)], value.homes)
    return None


def _unseen(m: Block, name: str, items: Sequence[Item], node: Node) -> Value:
    """It may use any address that it is given, and change any variable that it is given by name."""
    by_value, atomic = re.match(FACTS["by_value"], name), "atomic" in name.lower()
    doubt = Doubt("atomic" if atomic else "call", (name,))
    events = m.trace.events
    for value, at in items:
        if isinstance(value, Place) and by_value and value.type.kind != "opaque":
            value = m.load(value, at)
        m.give_up(value, node if atomic else at, doubt, ATOMIC if atomic else OTHER)
    if not by_value and m.trace.events == events and not node.kid("kernel_call_syntax"):
        m.remark(node, "unseen", doubt)
    return unknown(opaque(DATA if by_value else doubt), DATA if by_value else doubt)


def closure(m: Block, node: Node) -> Value:
    """A lambda is a struct with one function, whose scope holds what it captures."""
    captures, scope = node["captures"], Scope(m.scope)
    if any(each.kind not in ("identifier", "lambda_default_capture", "this") for each in captures.kids):
        raise Unreadable
    seen = {
        name: found for name in ("this", *node["body"].names) if isinstance(found := m.scope.find(name), Value)
    }
    listed = captures.text[1:-1].split(",")
    for name, found in seen.items():
        copied = name in listed or ("=" in listed and f"&{name}" not in listed)
        if copied and isinstance(found, Place) and found.uniform and isinstance(found.homes[0], Variable):
            seen[name] = scope.names[name] = Place(found.type, found.n, (Variable(found.homes[0].slots, m.mask),))
    function = Function("lambda", node, node.fields.get("declarator", captures), scope, None, node)
    members = Scope(None, {"operator()": [function], "[captures]": [*seen.values()]})
    return Value(Type("struct", "lambda", 1, 1, scope=members), {})
