"""Declarations that make no variable: structs, enums, aliases and `using`."""

import re
from collections.abc import Iterator, Sequence

from ....model.basics import is_power_of_two
from ..machine.arithmetic import ONE, arithmetic
from ..machine.scope import Function, Scope, merged, overloads
from ..machine.state import InterpreterState
from ..machine.types import (
    INT,
    LONG,
    SIZE,
    UINT,
    UNSUPPORTED,
    Member,
    Type,
    TypeKind,
    lay_out,
    opaque_type,
    vector_type,
)
from ..machine.values import Value, convert, unknown_value, wrap
from ..source.disambiguate import Attribute
from ..source.syntax import Node, Unsupported, parse_fragment
from .declarators import ALIGNMENT_ATTRIBUTES, default_initializer
from .names import (
    apply_declarator,
    constant_value,
    lookup,
    note_qualifiers,
    replacement_for_constant,
    type_of,
    undeclared,
    user_value,
)
from .registry import adopt_outside_members, outside_members_key, register, register_friend

_ASSIGNMENT = "operator="
_UNKNOWN_LAYOUT_ATTRIBUTES = ("mode", "no_unique_address")
_LARGEST_ALIGNMENT = 4096
_LARGEST_VECTOR = 1024


def struct(state: InterpreterState, node: Node) -> Type:
    name = node["name"].text if "name" in node.fields else ""
    if "body" not in node.fields:
        declared = lookup(state, node["name"])
        return declared if isinstance(declared, Type) else opaque_type(undeclared(name))
    type = state.scope.names[name] = Type(TypeKind.STRUCT, name, 0, declared_alignment(state, node, 1))
    scope = type.scope = Scope(state.scope)

    bases = type.bases = _base_classes(state, node)
    scope.bases = [base.scope for base in bases if base.scope]
    members = [Member("", base, _packed_alignment(node, base)) for base in bases]
    if (clause := node.child("base_class_clause")) and "virtual" in clause.words:
        type.unknown = UNSUPPORTED
    if name in state.aligned_elsewhere and not node.attributes(*ALIGNMENT_ATTRIBUTES):
        type.unknown = UNSUPPORTED
    with state.inside(scope):
        for member in node["body"].children:
            if member.words[0] == "static_assert":
                continue
            if member.has_error or _has_unknown_layout(member):
                type.unknown = UNSUPPORTED
            elif member.kind == "field_declaration" and "static" not in member.specifiers:
                members += _data_members(state, node, member)
            elif "friend" in member.specifiers:
                register_friend(scope, member)
            else:
                register(state, scope, member)
    adopt_outside_members(scope, overloads(state.scope.find(outside_members_key(type.unqualified_name))))

    # The functions of a second base would look for its fields at the start of the object.
    has_several_bases = sum(bool(base.fields) for base in bases) > 1
    if has_several_bases or any(map(_is_constructed, bases)) or _has_implicit_calls(type, scope):
        raise Unsupported
    if node.enclosing("template_declaration") and _inherits_an_outer_name(type, scope):
        raise Unsupported  # a bare name passes over a base that depends on the template's parameters
    if len(members) > len(bases) and any(map(_has_tail_padding, bases)):
        type.unknown = UNSUPPORTED  # whether the new members go into it depends on how the base is written
    if _repeats_an_empty_base(bases, members):
        type.unknown = UNSUPPORTED  # two objects of one type may not share an address
    if _ASSIGNMENT not in scope.names and any(_has_own_assignment(member.type.element) for member in members):
        scope.names[_ASSIGNMENT] = []  # the implicit one, which would call theirs, is not followed
    lay_out(type, members, is_union=node.kind == "union_specifier")
    scope.names |= type.fields
    return type


def _repeats_an_empty_base(bases: list[Type], members: list[Member]) -> bool:
    def empty_parts(type: Type) -> set[Type]:
        parts = [*type.bases, *(field.type.element for field in type.fields.values())]
        return set([type] if type.is_struct and not type.fields else []).union(*map(empty_parts, parts))

    parts = [empty_parts(member.type.element) for member in members] if bases else []
    return any(parts[index] & later for index in range(len(bases)) for later in parts[index + 1 :])


def _has_unknown_layout(member: Node) -> bool:
    declarators = member.all("declarator")
    attributes_of_declarators = (
        attribute
        for index, attribute in member.sequence.attributes.items()
        if declarators[0].first < index <= member.last
    )
    # Node.attributes cannot tell which of several declarators an attribute belongs to.
    has_attribute_on_some = len(declarators) > 1 and any(attributes_of_declarators)
    if has_attribute_on_some or member.attributes(*_UNKNOWN_LAYOUT_ATTRIBUTES):
        return True
    return bool(member.child("bitfield_clause")) or "virtual" in member.specifiers


def _base_classes(state: InterpreterState, node: Node) -> list[Type]:
    clause = node.child("base_class_clause")
    return [type_of(state, base) for base in clause.children if base.kind != "access_specifier"] if clause else []


def _inherits_an_outer_name(type: Type, members: Scope) -> bool:
    """Whether a name that the struct has only from a base also means something around the struct."""
    inherited = {name for name in _names_in_bases(type) if name.isidentifier() and name not in members.names}
    return any(members.parent and members.parent.find(name) is not None for name in inherited)


def _names_in_bases(type: Type) -> Iterator[str]:
    """Constructors aside."""
    for base in type.bases:
        if base.scope:
            yield from base.scope.names.keys() - {base.unqualified_name}
        yield from _names_in_bases(base)


def _has_implicit_calls(type: Type, members: Scope) -> bool:
    """Whether it has a destructor or a copy constructor that does something."""
    name = type.unqualified_name
    takes_own_reference = re.compile(rf"\((const)?{name}(const)?&")
    constructors = overloads(members.names.get(name))
    implicit = [function for function in constructors if takes_own_reference.search(function.declarator.text)]
    implicit += overloads(members.names.get(f"~{name}"))
    return any(map(_does_something, implicit))


def _has_own_assignment(type: Type) -> bool:
    return type.is_struct and type.scope is not None and _ASSIGNMENT in type.scope.names


def _has_tail_padding(base: Type) -> bool:
    return 0 < max((field.offset + field.type.size for field in base.fields.values()), default=0) < base.size


def _is_constructed(base: Type) -> bool:
    """By a constructor of its own, which a derived struct would have to call."""
    return any(map(_does_something, base.constructors))


def _does_something(function: Function) -> bool:
    return bool(function.node["body"].children or function.node.child("field_initializer_list"))


def declared_alignment(state: InterpreterState, node: Node, natural: int) -> int:
    asked = [_argument_of(state, attribute) for attribute in node.attributes(*ALIGNMENT_ATTRIBUTES)]
    if any(each > _LARGEST_ALIGNMENT or not is_power_of_two(each) for each in asked):
        raise Unsupported
    return max([natural, *asked])


def _argument_of(state: InterpreterState, attribute: Attribute) -> int:
    argument = parse_fragment(attribute.arguments)
    if argument is None or not (value := constant_value(state, argument)).is_uniform:
        raise Unsupported
    return int(value.content)


def _packed_alignment(struct: Node, member: Type) -> int:
    """A member's alignment under the attribute `packed`, or under #pragma pack."""
    if struct.attributes("packed"):
        return 1
    return min(member.alignment, struct.token.region.pack or member.alignment)


def _data_members(state: InterpreterState, struct: Node, node: Node) -> Iterator[Member]:
    base = type_of(state, node["type"])
    declarators = node.all("declarator")
    if not declarators and base.is_struct and not base.name:
        yield Member("", base, _packed_alignment(struct, base))
    for declarator in declarators:
        name, type, _, function = apply_declarator(state, base, declarator)
        if function and "(*" not in declarator.text:
            continue
        if function:
            type = type.pointer()
        natural = 1 if node.attributes("packed") else _packed_alignment(struct, type)
        yield Member(name, type, declared_alignment(state, node, natural), default_initializer(node, declarator))


def enum(state: InterpreterState, node: Node) -> Type:
    underlying = type_of(state, node["base"]) if "base" in node.fields else INT
    if "body" not in node.fields:
        declared = lookup(state, node["name"])
        return declared if isinstance(declared, Type) else underlying
    if node.attributes("packed", *ALIGNMENT_ATTRIBUTES, *_UNKNOWN_LAYOUT_ATTRIBUTES):
        raise Unsupported
    enumerators = Scope(state.scope)
    value = Value(underlying, -1)
    with state.inside(enumerators):
        for enumerator in node["body"].children:
            if "value" in enumerator.fields:
                replacement = replacement_for_constant(state, enumerator["name"].text)
                value = replacement or constant_value(state, enumerator["value"])
            else:
                value = arithmetic("+", value, ONE)
            enumerators.names[enumerator["name"].text] = (
                convert(value, underlying) if "base" in node.fields else value
            )
    if "base" not in node.fields:
        underlying = _type_that_holds([each.content for each in enumerators.names.values() if each.is_uniform])
    type = Type(underlying.kind, underlying.name, underlying.size, underlying.alignment)
    type.scope = enumerators
    enumerators.names = {name: convert(each, type) for name, each in enumerators.names.items()}
    if "class" not in node.words[:2]:
        state.scope.names |= enumerators.names
    if "name" in node.fields:
        state.scope.names[node["name"].text] = type
    return type


def _type_that_holds(numbers: Sequence[int]) -> Type:
    """The first of those to which an enum may be promoted."""
    for type in (INT, UINT, LONG):
        if all(wrap(number, type) == number for number in numbers):
            return type
    return SIZE


def alias(state: InterpreterState, node: Node) -> None:
    base = type_of(state, node["type"])
    if node.attributes("vector_size", "ext_vector_type"):
        base = _native_vector(state, node, base)
    if node.attributes(*ALIGNMENT_ATTRIBUTES) and declared_alignment(state, node, 1) != base.alignment:
        raise Unsupported  # one type would have two alignments
    if node.attributes(*_UNKNOWN_LAYOUT_ATTRIBUTES):
        raise Unsupported
    for declarator in node.all("declarator") or [node["name"]]:
        name, type, _, _ = apply_declarator(state, base, declarator)
        if isinstance(replacement := user_value(state, name), Type):
            state.overriding_values.add(name)
            type = replacement
        note_qualifiers(state, node, type)
        state.scope.names[name] = type


def _native_vector(state: InterpreterState, node: Node, component: Type) -> Type:
    """HIP's vectors state their bytes with vector_size, or their components with ext_vector_type."""
    attribute = node.attributes("vector_size", "ext_vector_type")[0]
    stated = _argument_of(state, attribute)
    size = stated if attribute.name == "vector_size" else stated * component.size
    if not 0 < component.size <= size <= _LARGEST_VECTOR or not is_power_of_two(size):
        raise Unsupported
    return vector_type(component.name, component, size // component.size, size)


def using(state: InterpreterState, node: Node) -> None:
    if not node.children:
        raise Unsupported
    meaning = lookup(state, node.children[-1])
    if node.kind == "namespace_alias_definition":
        state.scope.names[node["name"].text] = meaning
    elif "namespace" not in node.words:
        _use_name(state.scope, node.words[-2], meaning)
    elif isinstance(meaning, Scope) and meaning is not state.library:
        state.scope.nominated.append(meaning)


def _use_name(scope: Scope, name: str, meaning: object) -> None:
    """As `using a::name` does. One that was not found still hides a type or a variable further out."""
    if meaning is None and not isinstance(scope.find(name), list | None):
        meaning = unknown_value(opaque_type(undeclared(name)), undeclared(name))
    scope.names[name] = merged(meaning, scope.names.get(name))
