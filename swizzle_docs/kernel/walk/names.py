"""What a name or a type's spelling stands for."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...engine import Problem
from ..machine.block import Block
from ..machine.ctype import AUTO, INT, Doubt, Type, builtin, opaque
from ..machine.scope import Later, Scope, Template
from ..machine.values import Value, convert, unknown
from ..text.files import LIMITS
from ..text.syntax import Node, Unreadable

SIMPLE = ("identifier", "type_identifier", "field_identifier", "namespace_identifier", "operator_name")
TEMPLATED = ("template_type", "template_function", "template_method")
STRUCTS = ("struct_specifier", "class_specifier", "union_specifier")
Argument = Type | Value
_READING = object()


class Declared(NamedTuple):
    name: str
    type: Type
    initialiser: Node | None
    function: Node | None  # the declarator with its parameters, if it declares a function


def missing(name: str) -> Doubt:
    return Doubt("name", (name,))


def settle(m: Block, found: Any, name: str) -> Any:
    """Reads a declaration that has waited for this."""
    if not isinstance(found, Later):
        return None if found is _READING else found
    found.scope.names[name] = _READING
    calls, m.calls = m.calls, [found.node] * 2 if found.local else []
    try:
        with m.within(found.scope, m.everyone):
            m.eval(found.node)
    except Unreadable:
        found.scope.names[name] = unknown(opaque(Doubt("syntax")), Doubt("syntax"))
    finally:
        m.calls = calls
    return settle(m, found.scope.names[name], name)


def given(m: Block, name: str) -> Argument | None:
    if name not in m.given:
        return None
    m.taken.add(name)
    with m.within(m.globals, m.everyone):
        return argument(m, m.given[name])


def last_name(node: Node) -> Node:
    """Of a::b::c<T>, c<T>."""
    while node.kind in ("qualified_identifier", "dependent_name", "dependent_type"):
        node = node.kids[-1]
    return node


def plain_name(node: Node) -> str:
    node = last_name(node)
    return (node["name"] if node.kind in TEMPLATED else node).text


def lookup(m: Block, node: Node, inside: Scope | None = None) -> Any:
    """None for a name that nothing declares. A function template's arguments are left to its caller."""
    if node.kind in ("dependent_name", "dependent_type"):
        return lookup(m, node.kids[0], inside)
    if node.kind in ("qualified_identifier", "nested_namespace_specifier"):
        outer = lookup(m, node.kids[0], inside) if len(node.kids) > 1 else m.globals
        scope = outer.scope if isinstance(outer, Type) else outer
        return lookup(m, node.kids[-1], scope) if isinstance(scope, Scope) else None
    if node.kind in ("primitive_type", "sized_type_specifier"):
        return builtin(" ".join(word for word in node.words if word not in ("const", "volatile")))
    name = plain_name(node)
    find = m.scope.find if inside is None else inside.find if inside is m.globals else inside.own
    # Inside a template, its bare name is the present instance.
    found = (node.kind in TEMPLATED and find(f"{name}<>")) or settle(m, find(name), name)
    if isinstance(found, Template):
        # Types here have no const, by which a specialisation may differ.
        return None if found.special and "const" in node.words else _instance(m, found, arguments(m, node))
    return found or builtin(name) or (None if inside else given(m, name))


def type_of(m: Block, node: Node) -> Type:
    if node.kind == "type_descriptor":
        return declared(m, type_of(m, node["type"]), node.fields.get("declarator")).type
    if node.kind == "placeholder_type_specifier" and "decltype" in node.words:
        raise Unreadable  # which may be a reference
    if node.kind == "placeholder_type_specifier":
        return AUTO
    if node.kind == "decltype":
        return unevaluated(m, node.kids[0]).type
    found = m.eval(node) if node.kind in (*STRUCTS, "enum_specifier") else lookup(m, node)
    if not isinstance(found, Value):
        return found if isinstance(found, Type) else opaque(missing(node.text))
    if found.type.kind != "opaque":
        raise Unreadable
    return found.type


def unevaluated(m: Block, node: Node) -> Value:
    with m.within(m.scope, 0):
        found: Value = m.eval(node)
    return found


def constant(m: Block, node: Node) -> Value:
    found = argument(m, node)
    return unknown(INT, found.doubt or Doubt("syntax")) if isinstance(found, Type) else found


def argument(m: Block, node: Node) -> Argument:
    """Of a template, of sizeof, or from the user: the parser cannot tell a type's name from a constant's."""
    named = node["type"] if node.kind == "type_descriptor" and "declarator" not in node.fields else node.bare
    with m.within(m.scope, m.everyone):
        if named.kind in (*SIMPLE, "qualified_identifier") and isinstance(found := lookup(m, named), Type | Value):
            return found if isinstance(found, Type) else m.load(found, named)
        return type_of(m, node) if node.kind == "type_descriptor" else m.value(node)


def arguments(m: Block, name: Node) -> list[Argument]:
    name = last_name(name)
    return [argument(m, each) for each in name["arguments"].kids] if name.kind in TEMPLATED else []


def declared(m: Block, type: Type, node: Node | None) -> Declared:
    """Follows a declarator in to its name."""
    initialiser = function = None
    while node and node.kind.endswith("declarator"):
        kind = node.kind.removeprefix("abstract_").removesuffix("_declarator")
        if kind == "init":
            initialiser = node["value"]
        elif kind in ("pointer", "reference"):
            type = type.of if type.kind == "ref" else type
            type = type.pointer("pointer" if kind == "pointer" else "ref")
        elif kind == "array":
            count = constant(m, node["size"]) if "size" in node.fields else Value(INT, 0)
            known = count.uniform and 0 <= count.n < 1 << 31
            type = type.array(count.n) if known else type.array(1, count.doubt or Doubt("undefined"))
        elif kind == "function":
            function = node
        elif kind != "parenthesized":
            raise Unreadable
        node = inner_declarator(node)
    if node and node.text == "this":
        raise Unreadable
    return Declared(node.text if node else "", type, initialiser, function)


def inner_declarator(node: Node) -> Node | None:
    unnamed = node.kind.endswith(("reference_declarator", "parenthesized_declarator"))
    return node.fields.get("declarator") or (node.kids[-1] if unnamed and node.kids else None)


def parameter_name(node: Node) -> str:
    """Of a function's parameter or a template's, and of a declarator."""
    if "type_parameter" in node.kind:
        return next((each.text for each in node.kids[:1] if each.kind == "type_identifier"), "")
    inner: Node | None = node
    while inner and inner.kind.endswith(("declarator", "declaration")):
        inner = inner_declarator(inner)
    return inner.text if inner else ""


def bind_template(
    m: Block, parameters: Node, outer: Scope, listed: Sequence[Argument], named: Mapping[str, Argument] = {}
) -> Scope | str:
    """The scope in which the parameters have their arguments, or the name of the first that has none."""
    scope = Scope(outer)
    with m.within(scope, m.everyone):
        for at, each in enumerate(parameters.kids):
            name, default = parameter_name(each), each.fields.get("default_type", each.fields.get("default_value"))
            found = listed[at] if at < len(listed) else named.get(name)
            if "variadic" in each.kind or not (found or default):
                return name
            if "type_parameter" in each.kind:
                found = found or type_of(m, each["default_type"])
                scope.names[name] = found if isinstance(found, Type) else opaque(found.doubt or missing(name))
            else:
                found, wanted = found or constant(m, each["default_value"]), type_of(m, each["type"])
                value = unknown(INT, found.doubt or missing(name)) if isinstance(found, Type) else found
                scope.names[name] = value if wanted is AUTO else convert(value, wanted)
    return scope


def signature(listed: Sequence[Argument]) -> tuple[object, ...]:
    return tuple(each.key if isinstance(each, Value) and not each.type.compound else each for each in listed)


def _instance(m: Block, template: Template, listed: Sequence[Argument]) -> Any:
    """Partial specialisations are not matched, so a template that has one is not used."""
    scope = bind_template(m, template.parameters, template.scope, listed)
    if isinstance(scope, str) or any(parameters.kids for _, parameters in template.special):
        return None
    if (key := signature([*scope.names.values()])) not in template.made:
        if len(template.made) > LIMITS["calls"] ** 2:
            raise Problem("kernel-depth", **(m.blame or template.node).at, limit=LIMITS["calls"])
        template.made[key] = None  # a struct may point to its own kind
        with m.within(scope, m.everyone):
            special = (node for node, _ in template.special if signature(arguments(m, node["name"])) == key)
            node = next(special, template.node)
            template.made[key] = type_of(m, node["type"] if node.kind == "alias_declaration" else node)
    return template.made[key]
