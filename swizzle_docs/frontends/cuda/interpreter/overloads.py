"""Which of a name's functions a call means, and with what template arguments."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from ..machine.scope import Function, Scope, overloads
from ..machine.state import InterpreterState
from ..machine.types import AUTO, CONFLATED_TYPES, INT, VOID, Type
from ..machine.values import Value
from ..source.syntax import Node, Unsupported
from .declarators import TEMPLATE_NAMES, declarator_layers, declared_name, last_name, plain_name
from .names import (
    MissingTemplateArgument,
    TemplateArgument,
    apply_declarator,
    bind_template,
    friend_key,
    is_known_exactly,
    signature,
    template_arguments,
    type_of,
    why_unknown,
)


class UnreadOperand(NamedTuple):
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


def deduce(
    state: InterpreterState, function: Function, explicit: Sequence[TemplateArgument], types: Sequence[Type]
) -> dict[str, TemplateArgument]:
    """What the types of a call's arguments say of the template's parameters. The first argument prevails."""
    heads = function.template.children if function.template else []
    left_to_deduce = {*map(declared_name, heads[len(explicit) :])}
    deduced: dict[str, TemplateArgument] = {}
    for parameter, type in zip(function.parameters, types, strict=False):
        found = _deduce_from(parameter, type)
        deduced = found | deduced
        keeps_const = "const" not in parameter.words and not {"*", "&", "&&"}.isdisjoint(parameter.words)
        if keeps_const:
            meant = (found[name] for name in left_to_deduce & found.keys())
            state.maybe_qualified_types |= {each for each in meant if isinstance(each, Type)}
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


def visible_functions(
    name: str, ordinary: Sequence[Function], operands: Sequence[UnreadOperand]
) -> list[Function]:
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
        is_in_same_file = function.node.location.file == call.location.file
        return not function.is_member and is_in_same_file and _position(function.node) > _position(call)

    if follows_the_call(callee.function) and not all(map(follows_the_call, candidates)):
        raise Unsupported


def _position(node: Node) -> tuple[int, int]:
    return node.token.line, node.token.written.offset if node.token.written else 0


def is_understood(function: Function) -> bool:
    is_variadic = any("variadic" in parameter.kind for parameter in function.parameters)
    return not (function.node.has_error or is_variadic or _uses_forwarded_type(function))


def _uses_forwarded_type(function: Function) -> bool:
    """The T of a parameter `T&&` may be a reference, which is not deduced. std::forward<T> does no harm."""
    if function.template is None or not any("&&" in parameter.words for parameter in function.parameters):
        return False
    words = function.node.words
    triples = [*zip(["", "", *words], words, [*words[1:], ""], strict=False)]
    forwarded = {word for _, word, after in triples if after == "&&"} & {*function.template.names}
    return any(word in forwarded and after != "&&" and callee != "forward" for callee, word, after in triples)


def _viable(
    state: InterpreterState, function: Function, explicit: Sequence[TemplateArgument], types: Sequence[Type]
) -> Callee | None:
    """The function with its template's arguments, if it can take this many arguments."""
    if not function.required_count <= len(types) <= len(function.parameters):
        return None
    if not function.template:
        return Callee(function, function.scope)
    try:
        scope = bind_template(
            state, function.template, function.scope, explicit, deduce(state, function, explicit, types)
        )
    except MissingTemplateArgument:
        return None
    return Callee(function, scope)


def _specialized(state: InterpreterState, primary: Callee, specializations: Sequence[Function]) -> Callee | None:
    """The full specialization for the primary template's arguments, if there is one. None if that is not sure."""
    if not primary.function.template:
        return primary
    # For T&&, whether T is a reference depends on whether the argument is an lvalue, which is not followed.
    is_forwarding = any("&&" in parameter.words for parameter in primary.function.parameters)
    if specializations and (is_forwarding or why_unknown([*primary.scope.names.values()])):
        return None
    for function in specializations:
        candidate = Callee(function, function.scope)
        types = parameter_types(state, candidate)
        if types != parameter_types(state, primary):
            continue
        with state.inside(function.scope):
            explicit = template_arguments(state, function.declarator["declarator"])
        meant = _viable(state, primary.function, explicit, [type.without_reference for type in types])
        if meant and signature([*meant.scope.names.values()]) == signature([*primary.scope.names.values()]):
            is_sure = is_known_exactly(state, primary.function.template, [*primary.scope.names.values()])
            return candidate if is_sure else None
    return primary


class _Overload(NamedTuple):
    callee: Callee
    types: list[Type]  # of its parameters
    matches: list[Match]

    @property
    def rank(self) -> tuple[int, bool]:
        return sum(self.matches), self.callee.function.template is None


def choose(
    state: InterpreterState,
    functions: Sequence[Function],
    explicit: Sequence[TemplateArgument],
    operands: Sequence[UnreadOperand],
) -> Callee | None:
    """None where no overload is plainly the best."""
    if not all(map(is_understood, functions)):
        return None
    types = [operand.value.type for operand in operands]
    candidates = []
    for function in functions:
        if function.is_specialization or (callee := _viable(state, function, explicit, types)) is None:
            continue
        if len(functions) == 1:
            return callee
        wanted = parameter_types(state, callee)
        matches = [each for each in map(match, wanted, types) if each is not None]
        if len(matches) == len(types):
            candidates.append(_Overload(callee, wanted, matches))
    best = max(candidates, key=lambda candidate: candidate.rank, default=None)
    if best is None or not all(_surely_beats(best, rival) for rival in candidates if rival is not best):
        return None
    return _specialized(state, best.callee, [function for function in functions if function.is_specialization])


def _surely_beats(best: _Overload, rival: _Overload) -> bool:
    """Types here know nothing of const or of rvalues, and a template's constraints are not evaluated."""
    function, other = best.callee.function, rival.callee.function
    if best.rank == rival.rank:
        is_const_twin = function.is_member and function.node["body"].text == other.node["body"].text
        return is_const_twin
    if _is_constrained(function):
        return False
    pairs = [*zip(best.matches, rival.matches, strict=True)]
    if any(theirs is Match.USER_CONVERSION and ours > theirs for ours, theirs in pairs):
        return True
    for index, type in enumerate(best.types[: len(pairs)]):
        is_spelled_alike = function.parameters[index]["type"].text == other.parameters[index]["type"].text
        may_be_misjudged = type.is_pointer or type.is_reference or type in CONFLATED_TYPES
        if may_be_misjudged and not (is_spelled_alike and type is rival.types[index]):
            return False
    return True


def _is_constrained(function: Function) -> bool:
    """Whether it is a template that may drop out for some arguments, as with enable_if."""
    if function.template is None:
        return False
    declaration = function.template.parent or function.node
    head = declaration.words[: -len(function.node["body"].words)]
    # Any condition needs a default argument, a nested name, a template's instance or one of these keywords.
    return head.count("<") > 1 or not {"=", "::", "requires", "decltype"}.isdisjoint(head)
