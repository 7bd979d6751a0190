"""Calls of functions whose source is at hand: choosing an overload, and running it."""

from collections.abc import Sequence
from typing import NamedTuple

from ...engine import Problem
from ..machine.block import Block
from ..machine.ctype import AUTO, INT, VOID, Doubt, Type
from ..machine.memory import UNSET, Shared
from ..machine.scope import Function, Scope
from ..machine.values import Place, Value, convert, unknown
from ..text.files import LIMITS
from ..text.syntax import Node, Unreadable
from . import flow
from .names import (
    TEMPLATED,
    Argument,
    arguments,
    bind_template,
    declared,
    inner_declarator,
    last_name,
    plain_name,
    signature,
    type_of,
)
from .types import CONVERSION

PRELUDE = "<prelude>"


class Item(NamedTuple):
    """An argument that has not been read yet, since a reference parameter would not read it."""

    value: Value
    node: Node


class Choice(NamedTuple):
    function: Function
    scope: Scope


def parameters(function: Function) -> list[Node]:
    listed = function.declarator.kid("parameter_list")
    return [each for each in (listed.kids if listed else ()) if each.text != "void"]


def parameter(m: Block, node: Node) -> tuple[str, Type]:
    name, type, _, function = declared(m, type_of(m, node["type"]), node.fields.get("declarator"))
    return name, type.pointer() if function else type.of.pointer() if type.kind == "array" else type


def _deduce(node: Node, type: Type) -> dict[str, Argument]:
    """What a parameter such as `const T (&rows)[N]` or `Tile<T, N>&` says of T and N."""
    layers, inner, found = [], node.fields.get("declarator"), dict[str, Argument]()
    while inner and inner.kind.endswith("declarator"):
        layers.append(inner)
        inner = inner_declarator(inner)
    if type.kind == "array" and not any("reference" in layer.kind for layer in layers):
        type = type.of.pointer()
    for layer in reversed(layers):
        if "pointer" in layer.kind or "array" in layer.kind:
            if type.kind not in ("pointer", "array"):
                return {}
            if type.kind == "array" and "size" in layer.fields:
                found[layer["size"].text] = Value(INT, None if type.doubt else type.count, (), type.doubt)
            type = type.of
    if (named := last_name(node["type"])).kind in TEMPLATED and type.scope and type.name == plain_name(named):
        listed = zip(named["arguments"].kids, type.scope.parent.names.values(), strict=False)
        return found | {each.text: argument for each, argument in listed}
    return found | {node["type"].text: type}


def _closeness(wanted: Type, got: Type) -> int | None:
    """Higher for a better match, and None for none."""
    wanted = wanted.of if wanted.kind == "ref" else wanted
    got = got.of.pointer() if got.kind == "array" and wanted.kind != "array" else got
    if wanted is got or wanted is AUTO:
        return 2
    if wanted.kind == got.kind == "pointer":
        return 0 if wanted.of is VOID or wanted.of.doubt or got.of.doubt else None
    return 1 if wanted.whole and got.whole else 0 if wanted.number and got.number else -1


def _types(m: Block, choice: Choice) -> list[Type]:
    with m.within(choice.scope):
        return [parameter(m, each)[1] for each in parameters(choice.function)]


def _bound(m: Block, function: Function, listed: Sequence[Argument], types: Sequence[Type]) -> Choice | None:
    """With its template's arguments, for a call with arguments of these types."""
    formal = parameters(function)
    if not sum("default_value" not in each.fields for each in formal) <= len(types) <= len(formal):
        return None
    if function.node.broken or any("variadic" in each.kind for each in formal):
        return None
    if not function.template:
        return Choice(function, function.scope)
    deduced: dict[str, Argument] = {}
    for each, type in reversed([*zip(formal, types, strict=False)]):
        deduced |= _deduce(each, type)
    scope = bind_template(m, function.template, function.scope, listed, deduced)
    return None if isinstance(scope, str) else Choice(function, scope)


def _specialised(m: Block, choice: Choice, specials: Sequence[Function]) -> Choice:
    for special in (Choice(each, each.scope) for each in specials if choice.function.template):
        if (types := _types(m, special)) == _types(m, choice):
            with m.within(special.scope):
                listed = arguments(m, special.function.declarator["declarator"])
            meant = _bound(m, choice.function, listed, [each.of if each.kind == "ref" else each for each in types])
            if meant and signature([*meant.scope.names.values()]) == signature([*choice.scope.names.values()]):
                return special
    return choice


def choose(
    m: Block, functions: Sequence[Function], listed: Sequence[Argument], items: Sequence[Item]
) -> Choice | None:
    """None where no overload is plainly the best."""
    specials = [each for each in functions if each.template and not each.template.kids]
    types, ranked = [item.value.type for item in items], []
    for function in (each for each in functions if each not in specials):
        if choice := _bound(m, function, listed, types):
            if len(functions) == 1:
                return choice
            fits = [_closeness(a, b) for a, b in zip(_types(m, choice), types, strict=False)]
            if None not in fits:
                ranked.append((sum(filter(None, fits)) * 2 - bool(function.template), choice))
    best = [choice for rank, choice in ranked if rank == max(rank for rank, _ in ranked)]
    if len({choice.function.node["body"].text for choice in best}) != 1:  # a const twin is the same function
        return None
    return _specialised(m, best[0], specials)


def overloaded(m: Block, sign: str, items: Sequence[Item], node: Node) -> Value | None:
    """The result of the source's own operator, if it has one for these structs."""
    first, name = items[0].value, f"operator{sign}"
    members = first.type.scope.own(name) if first.type.kind == "struct" and first.type.scope else None
    if members is not None:
        if choice := choose(m, members, [], items[1:]):
            return invoke(m, choice, items[1:], node, first if isinstance(first, Place) else m.hold(first))
        raise Unreadable
    if not (choice := choose(m, m.scope.find(name) or [], [], items)):
        return None
    pairs = zip(_types(m, choice), items, strict=True)
    fitting = all(_closeness(wanted, item.value.type) != -1 for wanted, item in pairs)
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
