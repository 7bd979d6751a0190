"""Declarations that make no variable: structs, enums, aliases, and the names of a namespace."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..machine.block import Block
from ..machine.ctype import INT, Doubt, Field, Type, lay_out, opaque, vector
from ..machine.scope import Function, Later, Scope, Template
from ..machine.values import Value, arithmetic, convert
from ..text.syntax import Node, Unreadable
from .names import (
    TEMPLATED,
    constant,
    declared,
    given,
    inner_declarator,
    lookup,
    missing,
    parameter_name,
    plain_name,
    type_of,
)

STRUCTS = ("struct_specifier", "class_specifier", "union_specifier")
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
            scope = found if owner and isinstance(found := scope.find(owner.text), Scope) else scope
            owner = None if owner and found is scope else owner
        name = CONVERSION if named.kind == "operator_cast" else plain_name(named)
        # A member that is defined outside its struct waits there until the struct is read.
        _overload(
            scope,
            f"{plain_name(owner)}::" if owner else name,
            Function(name, node, part, scope, template, outer, owner),
        )


def _overload(scope: Scope, key: str, function: Function) -> None:
    others = found if isinstance(found := scope.names.get(key), list) else []
    scope.names[key] = [*others, function]


def _adopt(made: Type, functions: Sequence[Function]) -> None:
    """Members that are defined outside. One that is written for particular arguments is not followed."""
    parameters = [*made.scope.parent.names]
    for each in sorted(functions, key=lambda each: bool(each.template and each.template.kids), reverse=True):
        listed = each.owner.fields.get("arguments") if each.owner else None
        if listed is None or [kid.text for kid in listed.kids] == parameters[: len(listed.kids)]:
            _overload(
                made.scope, each.name, each._replace(scope=made.scope, template=None if listed else each.template)
            )
        else:
            made.scope.names[each.name] = []


def _acts_unasked(made: Type) -> bool:
    """Whether it has a destructor or a copy constructor that does something."""
    name = made.name.partition("<")[0]
    special = [*made.scope.names.get(f"~{name}", ())]
    special += [
        each
        for each in made.scope.names.get(name) or ()
        if re.search(rf"\((const)?{name}(const)?&", each.declarator.text)
    ]
    return any(each.node["body"].kids or each.node.kid("field_initializer_list") for each in special)


def names_in(node: Node) -> Iterator[str]:
    if node.kind == "alias_declaration" or "body" in node.fields:
        yield from [node["name"].text] if "name" in node.fields else []
        if node.kind == "enum_specifier" and "class" not in node.words[:2]:
            yield from (each["name"].text for each in node["body"].kids)
    elif node.kind in ("declaration", "field_declaration", "type_definition"):
        yield from names_in(node["type"])
        yield from (parameter_name(each) for each in node.all("declarator") if not function_part(each))


def _alignment(m: Block, node: Node, least: int) -> int:
    if (mark := node.mark("alignas", "aligned")) is None:
        return least
    if not (asked := constant(m, mark)).uniform or not 0 < asked.n <= 4096 or asked.n & (asked.n - 1):
        raise Unreadable
    return max(least, int(asked.n))


def struct(m: Block, node: Node) -> Type:
    name = node["name"].text if "name" in node.fields else ""
    if "body" not in node.fields:
        found = lookup(m, node["name"])
        return found if isinstance(found, Type) else opaque(missing(name))
    made, members = Type("struct", name, 0, _alignment(m, node, 1), scope=Scope(m.scope)), []
    m.scope.names[name] = made
    for each in bases.kids if (bases := node.kid("base_class_clause")) else ():
        if each.kind != "access_specifier":
            members.append(("", Field(0, base := type_of(m, each)), base.align))
            made.scope.used += [base.scope] if base.scope else []
    with m.within(made.scope):
        for each in node["body"].kids:
            if each.broken or each.kid("bitfield_clause") or "virtual" in each.qualifiers:
                made.doubt = Doubt("syntax")
            elif each.kind == "field_declaration" and "static" not in each.qualifiers:
                members += _fields(m, each, packed=bool(node.mark("packed")))
            else:
                index(m, made.scope, each)
    _adopt(made, m.scope.find(f"{name.partition('<')[0]}::") or ())
    if (
        _acts_unasked(made)
        or sum(
            not key and bool(each.type.scope and each.type.size)
            for key, each, _ in members[: len(made.scope.used)]
        )
        > 1
    ):
        raise Unreadable  # nor is a second base with fields, whose functions would look for them at the start
    lay_out(made, members, union=node.kind == "union_specifier")
    made.scope.names |= made.fields
    return made


def _fields(m: Block, node: Node, packed: bool) -> Iterator[tuple[str, Field, int]]:
    base, declarators = type_of(m, node["type"]), node.all("declarator")
    if not declarators and base.kind == "struct" and not base.name:
        yield "", Field(0, base), base.align
    for each in declarators:
        name, type, _, function = declared(m, base, each)
        if not function or "(*" in each.text:
            type = type.pointer() if function else type
            yield name, Field(0, type, default_of(node, each)), _alignment(m, node, 1 if packed else type.align)


def default_of(node: Node, declarator: Node) -> Node | None:
    """The initialiser that follows one of a member declaration's names."""
    following = node.kids[node.kids.index(declarator) + 1 :]
    return following[0] if following and following[0] in node.all("default_value") else None


def enum(m: Block, node: Node) -> Type:
    base = type_of(m, node["base"]) if "base" in node.fields else INT
    if "body" not in node.fields:
        return found if isinstance(found := lookup(m, node["name"]), Type) else base
    made = Type(base.kind, base.name, base.size, base.align, scope=Scope(m.scope))
    outer, value = m.scope, Value(base, -1)
    with m.within(made.scope):
        for each in node["body"].kids:
            stated = constant(m, each["value"]) if "value" in each.fields else None
            value = convert(stated or arithmetic("+", value, Value(INT, 1), 1), base)
            made.scope.names[each["name"].text] = value
    outer.names |= {} if "class" in node.words[:2] else made.scope.names
    outer.names |= {node["name"].text: made} if "name" in node.fields else {}
    return made


def alias(m: Block, node: Node) -> None:
    base = type_of(m, node["type"])
    if mark := node.mark("vector_size", "ext_vector_type"):  # HIP's native vectors
        count = constant(m, mark)
        size = count.n * (base.size if node.mark("ext_vector_type") else 1) if count.uniform else 0
        if not base.size <= size <= 1024 or size & (size - 1) or not base.size:
            raise Unreadable
        base = vector(base.name, base, size // base.size, size)
    for name, type, _, _ in (declared(m, base, each) for each in node.all("declarator") or [node["name"]]):
        m.scope.names[name] = found if isinstance(found := given(m, name), Type) else type


def using(m: Block, node: Node) -> None:
    found = lookup(m, node.kids[-1])
    if node.kind == "namespace_alias_definition":
        m.scope.names[node["name"].text] = found
    elif "namespace" not in node.words:
        m.scope.names[node.words[-2]] = found
    elif isinstance(found, Scope) and found is not m.library:
        m.scope.used.append(found)
