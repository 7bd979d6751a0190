"""Which of a name's functions a call means, and with what template arguments."""

from collections.abc import Sequence
from typing import NamedTuple

from ..machine.block import Block
from ..machine.ctype import AUTO, INT, VOID, Type
from ..machine.scope import Function, Scope
from ..machine.values import Value
from ..text.syntax import Node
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
        return found | {each.text: argument for each, argument in listed if isinstance(argument, Type | Value)}
    return found | {node["type"].text: type}


def closeness(wanted: Type, got: Type) -> int | None:
    """Higher for a better match, and None for none."""
    wanted = wanted.of if wanted.kind == "ref" else wanted
    got = got.of.pointer() if got.kind == "array" and wanted.kind != "array" else got
    if wanted is got or wanted is AUTO:
        return 2
    if wanted.kind == got.kind == "pointer":
        return 0 if wanted.of is VOID or wanted.of.doubt or got.of.doubt else None
    return 1 if wanted.whole and got.whole else 0 if wanted.number and got.number else -1


def formal_types(m: Block, choice: Choice) -> list[Type]:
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
        if (types := formal_types(m, special)) == formal_types(m, choice):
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
            fits = [closeness(a, b) for a, b in zip(formal_types(m, choice), types, strict=False)]
            if None not in fits:
                ranked.append((sum(filter(None, fits)) * 2 - bool(function.template), choice))
    best = [choice for rank, choice in ranked if rank == max(rank for rank, _ in ranked)]
    if len({choice.function.node["body"].text for choice in best}) != 1:  # a const twin is the same function
        return None
    return _specialised(m, best[0], specials)
