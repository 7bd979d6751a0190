"""What a name or a type's spelling stands for, templates' instances among them."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ....model import InputError
from ....trace import Cause, UnknownReason
from ..machine.access import load, value_of
from ..machine.arithmetic import UNDEFINED
from ..machine.builtin_types import builtin_type
from ..machine.scope import Deferred, Scope, Template
from ..machine.state import Context, InterpreterState
from ..machine.types import AUTO, CONFLATED_TYPES, INT, UNSUPPORTED, Type, opaque_type
from ..machine.values import LValue, Value, convert, unknown_value
from ..source.files import LIMITS
from ..source.syntax import Node, Unsupported, parse_fragment
from .declarators import (
    SIMPLE_NAMES,
    STRUCTS,
    TEMPLATE_NAMES,
    YIELD_A_COPY,
    declarator_layers,
    declared_name,
    inner_declarator,
    last_name,
    plain_name,
)

TemplateArgument = Type | Value
_BEING_EVALUATED = object()
_LONGEST_ARRAY = 1 << 48


class Declared(NamedTuple):
    name: str
    type: Type
    initializer: Node | None
    function: Node | None  # the declarator with its parameters, if it declares a function


class MissingTemplateArgument(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


def undeclared(name: str) -> UnknownReason:
    return UnknownReason(Cause.UNDECLARED_NAME, (name,))


def template_key(name: str) -> str:
    """Under which a scope keeps a template. Inside the template, its bare name is the present instance."""
    return f"{name}<>"


def friend_key(name: str) -> str:
    """Under which a struct keeps the friend functions that it defines."""
    return f"friend {name}"


def declaration_key(name: str) -> str:
    """Under which a scope keeps a name's declaration, once that has been evaluated."""
    return f"{name};"


def resolve(state: InterpreterState, meaning: Any, name: str) -> Any:
    """Evaluates a name's declaration, if that has waited until now."""
    if not isinstance(meaning, Deferred):
        return None if meaning is _BEING_EVALUATED else meaning
    meaning.scope.names |= {name: _BEING_EVALUATED, declaration_key(name): meaning}
    context = Context.HOST_FUNCTION if meaning.is_host_local else Context.NAMESPACE
    try:
        with state.in_context(context, ()), state.at_compile_time(meaning.scope):
            state.evaluate(meaning.node)
    except Unsupported:
        meaning.scope.names[name] = unknown_value(opaque_type(UNSUPPORTED), UNSUPPORTED)
    return resolve(state, meaning.scope.names[name], name)


def user_value(state: InterpreterState, name: str) -> TemplateArgument | None:
    """What -D or `let` gives for a name."""
    state.wanted_values.add(name)
    if name not in state.user_values:
        return None
    with state.inside(state.globals):
        return type_or_value(state, state.user_values[name])


def replacement_for_constant(state: InterpreterState, name: str) -> Value | None:
    """A user's value replaces a constant of the kernel, of a namespace or of a launch, but not a helper's own."""
    state.irreplaceable_values.update(given for given in state.user_values if given.startswith(f"{name}."))
    if state.call_path:
        state.irreplaceable_values |= state.user_values.keys() & {name}
        return None
    if state.context is Context.HOST_FUNCTION and name in state.kernel_parameters:
        return None
    if not isinstance(value := user_value(state, name), Value):
        return None
    state.overriding_values.add(name)
    return value


def lookup(state: InterpreterState, node: Node, within: Scope | None = None) -> Any:
    """None for a name that nothing declares. A function template's arguments are left to its caller."""
    if node.kind in ("dependent_name", "dependent_type"):
        return lookup(state, node.children[0], within)
    if node.kind in ("qualified_identifier", "nested_namespace_specifier"):
        outer = _qualifier(state, node.children[0], within) if len(node.children) > 1 else state.globals
        scope = outer.scope if isinstance(outer, Type) else outer
        return lookup(state, node.children[-1], scope) if isinstance(scope, Scope) else None
    if node.kind in ("primitive_type", "sized_type_specifier"):
        return builtin_type(" ".join(word for word in node.words if word not in ("const", "volatile")))

    name = plain_name(node)
    find = within.member if within and within is not state.globals else (within or state.scope).find
    meaning = find(template_key(name)) if node.kind in TEMPLATE_NAMES else None
    meaning = meaning or resolve(state, find(name), name)
    if isinstance(meaning, Template):
        is_followed = name not in state.specialized_elsewhere
        return _instance(state, meaning, template_arguments(state, node)) if is_followed else None
    return meaning or builtin_type(name) or (None if within else user_value(state, name))


def _qualifier(state: InterpreterState, node: Node, within: Scope | None) -> Any:
    """A name before `::` passes over variables."""
    meaning = lookup(state, node, within)
    scope = None if within else state.scope
    while scope and isinstance(meaning, Value) and not meaning.type.is_opaque:
        meaning, scope = resolve(state, scope.find(node.text), node.text), scope.parent
    return meaning


def type_of(state: InterpreterState, node: Node) -> Type:
    """The type that a node spells."""
    if node.kind == "type_descriptor":
        return apply_declarator(state, type_of(state, node["type"]), node.fields.get("declarator")).type
    if node.kind == "placeholder_type_specifier":
        if "decltype" in node.words:
            raise Unsupported  # decltype(auto) may be a reference
        return AUTO
    if node.kind == "decltype":
        declared = _decltype(state, node.children[0])
        state.maybe_qualified_types.add(declared)
        return declared
    meaning = state.evaluate(node) if node.kind in (*STRUCTS, "enum_specifier") else lookup(state, node)
    if isinstance(meaning, Type):
        return meaning
    if not isinstance(meaning, Value):
        return opaque_type(undeclared(node.text.removeprefix("typename")))
    if not meaning.type.is_opaque:
        raise Unsupported
    return meaning.type


def _decltype(state: InterpreterState, operand: Node) -> Type:
    """Of an object that is not simply named, it is a reference."""
    value = unevaluated(state, operand)
    if operand.kind in ("identifier", "qualified_identifier", "field_expression"):
        if isinstance(value, LValue) and _may_be_reference(operand):
            raise Unsupported
        return value.type
    if operand.unparenthesized.kind in YIELD_A_COPY:
        raise Unsupported
    return value.type.reference() if isinstance(value, LValue) else value.type


def _may_be_reference(name: Node) -> bool:
    """A reference is bound to its object, and keeps no trace of its own type. So judge by how it is written."""
    words = name.sequence.texts
    return any(before in ("&", "&&") and word == name.words[-1] for before, word in pairwise(words))


def unevaluated(state: InterpreterState, node: Node) -> Value:
    """For its type, as in sizeof. No thread runs it."""
    with state.with_mask(0):
        result: Value = state.evaluate(node)
    return result


def constant_value(state: InterpreterState, node: Node) -> Value:
    result = type_or_value(state, node)
    return unknown_value(INT, result.unknown or UNSUPPORTED) if isinstance(result, Type) else result


def type_or_value(state: InterpreterState, node: Node) -> TemplateArgument:
    """For a template's argument or a user's value, where the parser cannot tell a type from a constant."""
    is_bare_type = node.kind == "type_descriptor" and "declarator" not in node.fields
    named = node["type"] if is_bare_type else node.unparenthesized
    with state.at_compile_time():
        if named.kind in (*SIMPLE_NAMES, "qualified_identifier", "template_type"):
            meaning = lookup(state, named)
            if isinstance(meaning, Type):
                return meaning
            if isinstance(meaning, Value):
                return load(state, meaning, named)
        if node.kind != "type_descriptor":
            return value_of(state, node)
        if node.child("abstract_function_declarator"):
            return value_of(state, _as_call(node))
        return type_of(state, node)


def _as_call(descriptor: Node) -> Node:
    """The parser takes `width()` for the type of a function. In parentheses, it can only be an expression."""
    token = descriptor.token
    if (call := parse_fragment([token.invented("("), *descriptor.tokens, token.invented(")")])) is None:
        raise Unsupported
    return call


def template_arguments(state: InterpreterState, name: Node) -> list[TemplateArgument]:
    name = last_name(name)
    if name.kind not in TEMPLATE_NAMES:
        return []
    nodes = name["arguments"].children
    arguments = [type_or_value(state, node) for node in nodes]
    for node, argument in zip(nodes, arguments, strict=True):
        note_qualifiers(state, node, argument)
    return arguments


def note_qualifiers(state: InterpreterState, spelling: Node, meaning: TemplateArgument) -> None:
    if isinstance(meaning, Type) and not {"const", "volatile"}.isdisjoint(spelling.words):
        state.maybe_qualified_types.add(meaning)


def why_unknown(arguments: Sequence[TemplateArgument]) -> UnknownReason | None:
    """An argument that is not known could be the one that any specialization is for."""
    return next((each.unknown for each in arguments if each.unknown), None)


def is_known_exactly(state: InterpreterState, parameters: Node, arguments: Sequence[TemplateArgument]) -> bool:
    """Whether a full specialization that seems to be for these arguments is sure to be."""
    if "auto" in parameters.words:  # equal values may then differ in type
        return False
    types = [each for each in arguments if isinstance(each, Type)]
    for type in types:
        if type in CONFLATED_TYPES or type in state.maybe_qualified_types:
            return False
        if type.target is not type and not type.is_struct:
            types.append(type.target)
    return True


def apply_declarator(state: InterpreterState, type: Type, declarator: Node | None) -> Declared:
    """Follows a declarator in to its name, from the type that stands before it."""
    initializer = function = None
    name = declarator
    for layer in declarator_layers(declarator):
        match layer.kind.removeprefix("abstract_").removesuffix("_declarator"):
            case "init":
                initializer = layer["value"]
            case "pointer":
                type = type.without_reference.pointer()
            case "reference":
                type = type.without_reference.reference()
            case "array":
                type = type.array(_array_length(state, layer))
            case "function":
                function = layer
            case "parenthesized":
                pass
            case _:
                raise Unsupported
        name = inner_declarator(layer)
    if name and name.text == "this":
        raise Unsupported
    return Declared(name.text if name else "", type, initializer, function)


def _array_length(state: InterpreterState, declarator: Node) -> int | UnknownReason:
    if "size" not in declarator.fields:
        return 0
    length = constant_value(state, declarator["size"])
    if length.is_uniform and 0 <= length.content < _LONGEST_ARRAY:
        return int(length.content)
    return length.unknown or UNDEFINED


def bind_template(
    state: InterpreterState,
    parameters: Node,
    outer: Scope,
    positional: Sequence[TemplateArgument],
    named: Mapping[str, TemplateArgument],
) -> Scope:
    """The scope in which a template's parameters have their arguments. Raises MissingTemplateArgument."""
    scope = Scope(outer)
    with state.at_compile_time(scope):
        for index, parameter in enumerate(parameters.children):
            name = declared_name(parameter)
            argument = positional[index] if index < len(positional) else named.get(name)
            has_default = "default_type" in parameter.fields or "default_value" in parameter.fields
            if "variadic" in parameter.kind or not (argument or has_default):
                raise MissingTemplateArgument(name)
            bind = _type_argument if "type_parameter" in parameter.kind else _value_argument
            scope.names[name] = bind(state, parameter, argument)
    return scope


def _type_argument(state: InterpreterState, parameter: Node, argument: TemplateArgument | None) -> Type:
    argument = argument or type_of(state, parameter["default_type"])
    if isinstance(argument, Type):
        return argument
    return opaque_type(argument.unknown or undeclared(declared_name(parameter)))


def _value_argument(state: InterpreterState, parameter: Node, argument: TemplateArgument | None) -> Value:
    argument = argument or constant_value(state, parameter["default_value"])
    if isinstance(argument, Type):
        argument = unknown_value(INT, argument.unknown or undeclared(declared_name(parameter)))
    wanted = type_of(state, parameter["type"])
    return argument if wanted is AUTO else convert(argument, wanted)


def signature(arguments: Sequence[TemplateArgument]) -> tuple[object, ...]:
    """Hashable, and equal for equal arguments."""
    return tuple(
        each.key if isinstance(each, Value) and not each.type.is_aggregate else each for each in arguments
    )


def _instance(state: InterpreterState, template: Template, arguments: Sequence[TemplateArgument]) -> Any:
    """Partial specializations are not matched, so a template that has one is not used."""
    if any(parameters.children for _, parameters in template.specializations):
        return None
    try:
        scope = bind_template(state, template.parameters, template.scope, arguments, {})
    except MissingTemplateArgument:
        return None
    bound = _arguments_in(scope, template)
    if template.specializations and (reason := why_unknown(bound)):
        return opaque_type(reason)
    key = signature(bound)
    if key not in template.instances:
        if len(template.instances) > LIMITS["calls"] ** 2:
            raise InputError("kernel-depth", **state.place_of(template.node), limit=LIMITS["calls"])
        template.instances[key] = None  # a struct may point to its own kind
        with state.at_compile_time(scope):
            specialization = _specialization_for(state, template, key)
            if specialization:
                template.specialized_keys.add(key)
            template.instances[key] = _instantiate(state, template, specialization or template.node)
    if key in template.specialized_keys and not is_known_exactly(state, template.parameters, bound):
        return None
    return template.instances[key]


def _specialization_for(state: InterpreterState, template: Template, key: tuple[object, ...]) -> Node | None:
    for node in (node for node, _ in template.specializations if node.kind in STRUCTS):
        written = template_arguments(state, node["name"])
        try:
            with_defaults = bind_template(state, template.parameters, template.scope, written, {})
        except MissingTemplateArgument:
            raise Unsupported from None
        if signature(_arguments_in(with_defaults, template)) == key:
            return node
    return None


def _arguments_in(scope: Scope, template: Template) -> list[TemplateArgument]:
    return [scope.names[declared_name(parameter)] for parameter in template.parameters.children]


def _instantiate(state: InterpreterState, template: Template, node: Node) -> Any:
    if node.kind == "declaration":  # a variable
        name = declared_name(node)
        return None if template.specializations else resolve(state, Deferred(node, state.scope), name)
    return type_of(state, node["type"] if node.kind == "alias_declaration" else node)
