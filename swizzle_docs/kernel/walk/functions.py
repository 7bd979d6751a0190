"""Calls of functions whose source is at hand."""

from collections.abc import Sequence

from ...engine import Problem
from ..machine.block import Block
from ..machine.ctype import AUTO, Doubt, Type
from ..machine.memory import UNSET, Shared
from ..machine.scope import Function, Scope, overloads
from ..machine.values import Place, Value, convert, unknown
from ..text.files import LIMITS
from ..text.syntax import Node, Unreadable
from . import flow
from .index import CONVERSION
from .names import declared, type_of
from .overloads import Choice, Item, choose, closeness, formal_types, parameter, parameters

PRELUDE = "<prelude>"


def overloaded(m: Block, sign: str, items: Sequence[Item], node: Node) -> Value | None:
    """The result of the source's own operator, if it has one for these structs."""
    first, name = items[0].value, f"operator{sign}"
    members = first.type.scope.own(name) if first.type.kind == "struct" and first.type.scope else None
    if members is not None:
        if choice := choose(m, overloads(members), [], items[1:]):
            return invoke(m, choice, items[1:], node, first if isinstance(first, Place) else m.hold(first))
        raise Unreadable
    if not (choice := choose(m, overloads(m.scope.find(name)), [], items)):
        return None
    pairs = zip(formal_types(m, choice), items, strict=True)
    fitting = all(closeness(wanted, item.value.type) != -1 for wanted, item in pairs)
    return invoke(m, choice, items, node) if fitting else None


def coerce(m: Block, item: Item, type: Type) -> Value:
    """An item's value, as that type."""
    value, node = item
    operators = value.type.scope.own(CONVERSION) if value.type.kind == "struct" and value.type.scope else None
    if operators and type not in (value.type, AUTO):
        for function in operators:
            with m.within(function.scope):
                if result_type(m, function) is type:
                    this = value if isinstance(value, Place) else m.hold(value)
                    return invoke(m, Choice(function, function.scope), [], node, this)
    value = m.load(value, node)
    if type is AUTO or (type.kind == "pointer" and type.of is AUTO):
        return value
    if type.compound and value.type is not type:
        m.hand_over(value, node, Doubt("call", (type.name,)))
    return convert(value, type)


def as_object(item: Item) -> Value:
    """For a use that needs the object itself, of which `c ? a : b` has kept only the value."""
    if item.node.bare.kind == "conditional_expression":
        raise Unreadable
    return item.value


def bind(m: Block, declaration: Node, type: Type, item: Item) -> Place:
    """What a new variable or parameter stands for."""
    if "volatile" in declaration.qualifiers:
        for home in item.value.homes:
            if isinstance(home, Shared):
                home.volatile = True
    if type.kind == "ref":
        type, found = type.of, item.value if "const" in declaration.qualifiers else as_object(item)
        if isinstance(found, Place) and not (type.number and found.type.number and type is not found.type):
            return found
    constant = type.kind != "pointer" and not {"const", "constexpr"}.isdisjoint(declaration.qualifiers)
    return m.hold(coerce(m, item, type), constant)


def result_type(m: Block, function: Function) -> Type:
    node = function.node["declarator"] if function.name == CONVERSION else function.node
    if "type" not in node.fields:
        return AUTO
    if trailing := function.declarator.kid("trailing_return_type"):
        return type_of(m, trailing.kids[0])
    return declared(m, type_of(m, node["type"]), node["declarator"]).type


def invoke(m: Block, choice: Choice, items: Sequence[Item], node: Node, this: Place | None = None) -> Value:
    function, scope = choice.function, Scope(choice.scope, {"this": this.address()} if this else {})
    if len(m.calls) >= LIMITS["calls"]:
        raise Problem("kernel-depth", **(m.blame or node).at, limit=LIMITS["calls"])
    kept = m.blame, m.exits, dict(m.trace.pending)
    with m.within(scope):
        for at, each in enumerate(parameters(function)):
            name, type = parameter(m, each)
            item = items[at] if at < len(items) else Item(m.eval(each["default_value"]), node)
            scope.names[name] = bind(m, each, type, item)
        m.blame, m.exits = m.blame or (node if function.node.token.file == PRELUDE else None), {}
        m.calls.append(node)
        try:
            with flow.until(m, "return"):
                exit = m.exits["return"]
                exit.type = result_type(m, function)
                for part in filter(None, (function.node.kid("field_initializer_list"), function.node["body"])):
                    m.eval(part)
                m.note_aliases(function.node)
        finally:
            m.calls.pop()
            m.blame, m.exits, pending = kept
            m.trace.pending = {key: doubt for key, doubt in m.trace.pending.items() if key in pending}
    if exit.value is None and exit.type.kind == "ref":
        raise Unreadable
    return exit.value or unknown(exit.type, UNSET)
