"""Which of a name's functions a call means, and with what template arguments."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from ..machine.scope import Function, Scope, overloads
from ..machine.state import InterpreterState
from ..machine.types import AUTO, INT, VOID, Type
from ..machine.values import Value
from ..source.syntax import Node, Unsupported
from .declarators import TEMPLATE_NAMES, declarator_layers, last_name, plain_name
from .names import (
    MissingTemplateArgument,
    TemplateArgument,
    apply_declarator,
    bind_template,
    friend_key,
    signature,
    template_arguments,
    type_of,
)


class Operand(NamedTuple):
    """An expression that is evaluated but not yet read, since a reference would not read it."""

    value: Value
    node: Node


class Callee(NamedTuple):
    function: Function
    scope: Scope  # which holds its template arguments


class Match(IntEnum):
    """How well an argument suits a parameter."""

    USER_CONVERSION = -1
    CONVERSION = 0
    INTEGER_CONVERSION = 1
    EXACT = 2


def parameter_type(state: InterpreterState, parameter: Node) -> Type:
    declared = apply_declarator(state, type_of(state, parameter["type"]), parameter.fields.get("declarator"))
    return declared.type.pointer() if declared.function else declared.type.decayed


def parameter_types(state: InterpreterState, callee: Callee) -> list[Type]:
    with state.inside(callee.scope):
        return [parameter_type(state, parameter) for parameter in callee.function.parameters]


def match(wanted: Type, given: Type) -> Match | None:
    wanted = wanted.without_reference
    if not wanted.is_array:
        given = given.decayed
    if wanted is given or wanted is AUTO:
        return Match.EXACT
    if given.derives_from(wanted):
        return Match.CONVERSION
    if wanted.is_pointer and given.is_pointer:
        is_to_base = given.target.derives_from(wanted.target)
        may_convert = is_to_base or wanted.target is VOID or wanted.target.unknown or given.target.unknown
        return Match.CONVERSION if may_convert else None
    if wanted.is_integer and wanted.scope and given.is_arithmetic:
        return None  # nothing converts to an enum by itself
    if wanted.is_integer and given.is_integer:
        return Match.INTEGER_CONVERSION
    return Match.CONVERSION if wanted.is_arithmetic and given.is_arithmetic else Match.USER_CONVERSION


def deduce(function: Function, types: Sequence[Type]) -> dict[str, TemplateArgument]:
    """What the types of a call's arguments say of the template's parameters. The first argument prevails."""
    deduced: dict[str, TemplateArgument] = {}
    for parameter, type in zip(function.parameters, types, strict=False):
        deduced = _deduce_from(parameter, type) | deduced
    return deduced


def _deduce_from(parameter: Node, type: Type) -> dict[str, TemplateArgument]:
    """What a parameter such as `const T (&rows)[N]` or `Tile<T, N>&` says of T and N."""
    layers = [*declarator_layers(parameter.fields.get("declarator"))]
    deduced: dict[str, TemplateArgument] = {}
    if not any("reference" in layer.kind for layer in layers):
        type = type.decayed
    for layer in reversed(layers):
        if "pointer" in layer.kind or "array" in layer.kind:
            if not (type.is_pointer or type.is_array):
                return {}
            if type.is_array and "size" in layer.fields:
                deduced[layer["size"].text] = Value(INT, type.length, (), type.unknown)
            type = type.target
    named = last_name(parameter["type"])
    instance_scope = type.scope.parent if type.scope else None
    if named.kind in TEMPLATE_NAMES and instance_scope and type.name == plain_name(named):
        pairs = zip(named["arguments"].children, instance_scope.names.values(), strict=False)
        return deduced | {node.text: argument for node, argument in pairs if isinstance(argument, Type | Value)}
    return deduced | {parameter["type"].text: type}


def visible_functions(name: str, ordinary: Sequence[Function], operands: Sequence[Operand]) -> list[Function]:
    """Those that ordinary lookup found, and those that the types of the arguments bring with them."""
    functions = dict.fromkeys(ordinary)
    types = [operand.value.type.decayed.target for operand in operands]
    for type in types:
        if type.scope and type.scope.parent:
            functions |= dict.fromkeys(overloads(type.scope.member(friend_key(name))))
            functions |= dict.fromkeys(overloads(type.scope.parent.find(name)))
            types += type.bases
    return [*functions]


def require_declared_in_time(callee: Callee, candidates: Sequence[Function], call: Node) -> None:
    """A call cannot mean an overload that follows it, unless a prototype, which is not read, came first."""

    def follows_the_call(function: Function) -> bool:
        file, line, _ = function.node.location
        return not function.is_member and file == call.location.file and line > call.location.line

    if follows_the_call(callee.function) and not all(map(follows_the_call, candidates)):
        raise Unsupported


def _viable(
    state: InterpreterState, function: Function, explicit: Sequence[TemplateArgument], types: Sequence[Type]
) -> Callee | None:
    """The function with its template's arguments, if it can take this many arguments."""
    parameters = function.parameters
    required = sum("default_value" not in parameter.fields for parameter in parameters)
    if not required <= len(types) <= len(parameters):
        return None
    if function.node.has_error or any("variadic" in parameter.kind for parameter in parameters):
        return None
    if not function.template:
        return Callee(function, function.scope)
    try:
        scope = bind_template(state, function.template, function.scope, explicit, deduce(function, types))
    except MissingTemplateArgument:
        return None
    return Callee(function, scope)


def _specialized(state: InterpreterState, primary: Callee, specializations: Sequence[Function]) -> Callee:
    """The full specialization for the primary template's arguments, if there is one."""
    if not primary.function.template:
        return primary
    for function in specializations:
        candidate = Callee(function, function.scope)
        types = parameter_types(state, candidate)
        if types != parameter_types(state, primary):
            continue
        with state.inside(function.scope):
            explicit = template_arguments(state, function.declarator["declarator"])
        meant = _viable(state, primary.function, explicit, [type.without_reference for type in types])
        if meant and signature([*meant.scope.names.values()]) == signature([*primary.scope.names.values()]):
            return candidate
    return primary


def choose(
    state: InterpreterState,
    functions: Sequence[Function],
    explicit: Sequence[TemplateArgument],
    operands: Sequence[Operand],
) -> Callee | None:
    """None where no overload is plainly the best."""
    types = [operand.value.type for operand in operands]
    ranked = []
    for function in functions:
        if function.is_specialization or (callee := _viable(state, function, explicit, types)) is None:
            continue
        if len(functions) == 1:
            return callee
        matches = [
            match(wanted, given) for wanted, given in zip(parameter_types(state, callee), types, strict=False)
        ]
        if None not in matches:
            ranked.append(((sum(filter(None, matches)), function.template is None), callee))
    best_rank = max((rank for rank, _ in ranked), default=None)
    best = [callee for rank, callee in ranked if rank == best_rank]
    bodies = {callee.function.node["body"].text for callee in best}  # a const twin is the same function
    if len(bodies) != 1:
        return None
    return _specialized(state, best[0], [function for function in functions if function.is_specialization])
