"""Entering declarations into a namespace or a struct, so that their names are known before they are evaluated."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ..machine.scope import Deferred, Function, Scope, Template, overloads
from ..machine.state import InterpreterState
from ..source.syntax import Node, Unsupported
from .declarators import (
    ALIGNMENT_ATTRIBUTES,
    STRUCTS,
    TEMPLATE_NAMES,
    declared_names,
    function_declarator,
    plain_name,
    without_template_head,
)
from .names import friend_key, template_key

CONVERSION_OPERATOR = "operator T"
_USING = ("using_declaration", "namespace_alias_definition")


def outside_members_key(struct: str) -> str:
    """Members that are defined outside a struct wait under this name until the struct is evaluated."""
    return f"{struct}::"


def register(state: InterpreterState, scope: Scope, declaration: Node) -> None:
    template = declaration.fields.get("parameters") if declaration.kind == "template_declaration" else None
    node = without_template_head(declaration)
    with suppress(Unsupported), state.inside(scope):
        if node.kind == "function_definition":
            if entry := function_entry(scope, declaration):
                _add_overload(*entry)
        elif node.kind in _USING:
            state.evaluate(node)
        elif template:
            _register_template(scope, node, template)
        else:
            scope.names |= dict.fromkeys(declared_names(node), Deferred(node, scope))


def register_friend(members: Scope, declaration: Node) -> None:
    """A friend that is defined inside a struct can be found only through an argument of that type."""
    definition = next((node for node in declaration.walk() if node.kind == "function_definition"), None)
    if definition and (entry := function_entry(members, definition)):
        template = declaration.fields.get("parameters") if declaration.kind == "template_declaration" else None
        _add_overload(members, friend_key(entry[1]), entry[2]._replace(template=template))


def register_when_named(
    state: InterpreterState, scope: Scope, outline: Node, load: Callable[[], None]
) -> list[str]:
    """Has `load` called when one of the names that a declaration's outline shows is first looked up.

    Returns those of the names that are types or variables.
    """
    node = without_template_head(outline)
    is_forward_declaration = node.kind in STRUCTS and "name" in node.fields and "body" not in node.fields
    if is_forward_declaration and node.attributes(*ALIGNMENT_ATTRIBUTES):
        state.aligned_elsewhere.add(node["name"].text)
    with suppress(Unsupported):
        if entry := function_entry(scope, outline):
            scope, key, _ = entry
            names = [key]
        elif node.kind in _USING:
            load()
            return []
        elif outline.kind == "template_declaration":
            names = [plain_name(name)] if (name := _name_of_template(node)) else []
            if name and name.kind == "qualified_identifier":
                state.specialized_elsewhere.update(names)
        else:
            names = [*declared_names(node)]
        for each in names:
            scope.loaders.setdefault(each, []).append(load)
        return [] if entry else names
    return []


def _name_of_template(node: Node) -> Node | None:
    """Of a struct, an alias or a variable."""
    if node.kind in ("alias_declaration", *STRUCTS) and "name" in node.fields:
        return node["name"]
    if node.kind == "declaration" and node["declarator"].kind == "init_declarator":
        return node["declarator"]["declarator"]
    return None


def _register_template(scope: Scope, node: Node, parameters: Node) -> None:
    if (name := _name_of_template(node)) is None:
        return
    primary = scope.names.get(plain_name(name))
    is_only_declared = node.kind in STRUCTS and "body" not in node.fields
    if not isinstance(primary, Template):
        if name.kind not in TEMPLATE_NAMES:
            scope.names[name.text] = scope.names[template_key(name.text)] = Template(node, parameters, scope)
    elif is_only_declared:
        return
    elif name.kind in TEMPLATE_NAMES:
        primary.specializations.append((node, parameters))
    else:
        primary.node, primary.parameters = node, parameters


def function_entry(scope: Scope, declaration: Node) -> tuple[Scope, str, Function] | None:
    """For a function's definition: the scope that holds it, its key there, and the function."""
    node = without_template_head(declaration)
    if node.kind != "function_definition" or "body" not in node.fields:
        return None
    if (declarator := _parameters_declarator(node["declarator"])) is None:
        return None
    named = node["declarator"] if node["declarator"].kind == "operator_cast" else declarator["declarator"]
    owner = None
    while named.kind == "qualified_identifier":
        owner, named = named.fields.get("scope"), named["name"]
        if owner and isinstance(namespace := scope.find(owner.text), Scope):
            scope, owner = namespace, None
    name = CONVERSION_OPERATOR if named.kind == "operator_cast" else plain_name(named)
    template = declaration.fields.get("parameters") if declaration.kind == "template_declaration" else None
    key = outside_members_key(plain_name(owner)) if owner else name
    return scope, key, Function(name, node, declarator, scope, template, owner)


def _parameters_declarator(declarator: Node) -> Node | None:
    is_conversion = declarator.kind == "operator_cast"
    return function_declarator(declarator.fields.get("declarator") if is_conversion else declarator)


def _add_overload(scope: Scope, key: str, function: Function) -> None:
    scope.names[key] = [*overloads(scope.names.get(key)), function]


def adopt_outside_members(members: Scope, functions: Sequence[Function]) -> None:
    """A member that is written for particular template arguments is not followed, nor are its overloads."""
    parameters = [*members.parent.names] if members.parent else []
    specialized = set()
    for function in functions:
        listed = function.owner.fields.get("arguments") if function.owner else None
        if listed is None:
            _add_overload(members, function.name, function._replace(scope=members))
        elif [argument.text for argument in listed.children] == parameters[: len(listed.children)]:
            _add_overload(members, function.name, function._replace(scope=members, template=None))
        else:
            specialized.add(function.name)
    members.names |= {name: [] for name in specialized}
