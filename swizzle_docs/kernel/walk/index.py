"""The names that a declaration brings into a namespace or a struct, known before anything is read."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..machine.block import Block
from ..machine.ctype import Type
from ..machine.scope import Function, Later, Scope, Template, overloads
from ..text.syntax import Node, Unreadable
from .names import STRUCTS, TEMPLATED, inner_declarator, parameter_name, plain_name

CONVERSION = "operator T"


def function_part(node: Node | None) -> Node | None:
    while node and not node.kind.endswith("function_declarator"):
        node = inner_declarator(node)
    return node


def index(m: Block, scope: Scope, node: Node) -> None:
    """Makes a declaration's names known. It is read when one of them is used."""
    outer, template = node, node.fields.get("parameters") if node.kind == "template_declaration" else None
    with suppress(Unreadable), m.within(scope):
        if template or node.kind == "linkage_specification":
            node = node.kids[-1]
        if node.kind == "function_definition":
            _index_function(scope, node, template, outer)
        elif template and (node.kind == "alias_declaration" or (node.kind in STRUCTS and "body" in node.fields)):
            if node["name"].kind not in TEMPLATED:
                name = node["name"].text
                scope.names[name] = scope.names[f"{name}<>"] = Template(node, template, scope)
            elif isinstance(general := scope.names.get(node["name"]["name"].text), Template):
                general.special.append((node, template))
        elif node.kind in ("using_declaration", "namespace_alias_definition"):
            m.eval(node)
        elif not template:
            scope.names |= dict.fromkeys(names_in(node), Later(node, scope))


def _index_function(scope: Scope, node: Node, template: Node | None, outer: Node) -> None:
    if "body" in node.fields and (part := function_part(node["declarator"])):
        named = node["declarator"] if node["declarator"].kind == "operator_cast" else part["declarator"]
        owner = None
        while named.kind == "qualified_identifier":
            owner, named = named.fields.get("scope"), named["name"]
            if owner and isinstance(namespace := scope.find(owner.text), Scope):
                scope, owner = namespace, None
        name = CONVERSION if named.kind == "operator_cast" else plain_name(named)
        # A member that is defined outside its struct waits there until the struct is read.
        key = f"{plain_name(owner)}::" if owner else name
        _overload(scope, key, Function(name, node, part, scope, template, outer, owner))


def _overload(scope: Scope, key: str, function: Function) -> None:
    scope.names[key] = [*overloads(scope.names.get(key)), function]


def adopt(made: Type, functions: Sequence[Function]) -> None:
    """Members that are defined outside. One that is written for particular arguments is not followed."""
    parameters = [*made.scope.parent.names]
    # Those come last, so that nothing adds to the list that they empty.
    for each in sorted(functions, key=lambda each: bool(each.template and each.template.kids), reverse=True):
        listed = each.owner.fields.get("arguments") if each.owner else None
        if listed is None or [kid.text for kid in listed.kids] == parameters[: len(listed.kids)]:
            _overload(
                made.scope, each.name, each._replace(scope=made.scope, template=None if listed else each.template)
            )
        else:
            made.scope.names[each.name] = []


def names_in(node: Node) -> Iterator[str]:
    if node.kind == "alias_declaration" or "body" in node.fields:
        yield from [node["name"].text] if "name" in node.fields else []
        if node.kind == "enum_specifier" and "class" not in node.words[:2]:
            yield from (each["name"].text for each in node["body"].kids)
    elif node.kind in ("declaration", "field_declaration", "type_definition"):
        yield from names_in(node["type"])
        yield from (parameter_name(each) for each in node.all("declarator") if not function_part(each))
