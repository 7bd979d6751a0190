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
from .names import TEMPLATED, Argument, arguments, bind_template, declared, inner_declarator, signature, type_of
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
    """What a parameter such as `const T (&rows)[N]` says of T and N."""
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


def choose(
    m: Block, functions: Sequence[Function], listed: Sequence[Argument], items: Sequence[Item]
) -> Choice | None:
    """None where no overload is plainly the best."""
    ranked = []
    for function in functions:
        formal, scope, named = parameters(function), function.scope, function.declarator.fields.get("declarator")
        if not sum("default_value" not in each.fields for each in formal) <= len(items) <= len(formal):
            continue
        if function.node.broken or any("variadic" in each.kind for each in formal):
            continue
        special = bool(named and named.kind in TEMPLATED)
        if named and special and signature(arguments(m, named)) != signature(listed):
            continue
        if function.template and not special:
            deduced: dict[str, Argument] = {}
            for each, item in reversed([*zip(formal, items, strict=False)]):
                deduced |= _deduce(each, item.value.type)
            if isinstance(bound := bind_template(m, function.template, scope, listed, deduced), str):
                continue
            scope = bound
        if len(functions) == 1:
            return Choice(function, scope)
        with m.within(scope):
            fits = [_closeness(parameter(m, a)[1], b.value.type) for a, b in zip(formal, items, strict=False)]
        if None not in fits:
            general = bool(function.template and function.template.kids)
            ranked.append((sum(filter(None, fits)) * 2 - general, Choice(function, scope)))
    best = [choice for rank, choice in ranked if rank == max(rank for rank, _ in ranked)]
    if len({choice.function.node["body"].text for choice in best}) != 1:  # a const twin is the same function
        return None
    return best[0]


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


def bind(m: Block, declaration: Node, type: Type, item: Item) -> Place:
    """What a new variable or parameter stands for."""
    if "volatile" in declaration.qualifiers:
        for home in item.value.homes:
            if isinstance(home, Shared):
                home.volatile = True
    if type.kind == "ref":
        type, found = type.of, item.value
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
        finally:
            m.calls.pop()
            m.blame, m.exits, pending = kept
            m.trace.pending = {key: doubt for key, doubt in m.trace.pending.items() if key in pending}
    if exit.value is None and exit.type.kind == "ref":
        raise Unreadable
    return exit.value or unknown(exit.type, UNSET)
