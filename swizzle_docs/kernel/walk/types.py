"""Declarations that make no variable: structs, enums, aliases and `using`."""

import re
from collections.abc import Iterator

from ...engine.basics import is_power_of_two
from ..machine.block import Block
from ..machine.ctype import INT, Doubt, Field, Type, lay_out, opaque, vector
from ..machine.scope import Scope, overloads
from ..machine.values import Value, arithmetic, convert
from ..text.syntax import Node, Unreadable
from .index import adopt, index
from .names import constant, declared, given, lookup, missing, type_of


def _acts_unasked(made: Type) -> bool:
    """Whether it has a destructor or a copy constructor that does something."""
    name = made.name.partition("<")[0]
    special = [*overloads(made.scope.names.get(f"~{name}"))]
    special += [
        each
        for each in overloads(made.scope.names.get(name))
        if re.search(rf"\((const)?{name}(const)?&", each.declarator.text)
    ]
    return any(each.node["body"].kids or each.node.kid("field_initializer_list") for each in special)


def _alignment(m: Block, node: Node, least: int) -> int:
    if (mark := node.mark("alignas", "aligned")) is None:
        return least
    if not (asked := constant(m, mark)).uniform or asked.n > 4096 or not is_power_of_two(asked.n):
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
    filled_bases = sum(bool(each.type.scope and each.type.size) for _, each, _ in members)
    with m.within(made.scope):
        for each in node["body"].kids:
            if each.broken or each.kid("bitfield_clause") or "virtual" in each.qualifiers:
                made.doubt = Doubt("syntax")
            elif each.kind == "field_declaration" and "static" not in each.qualifiers:
                members += _fields(m, each, packed=bool(node.mark("packed")))
            else:
                index(m, made.scope, each)
    adopt(made, m.scope.find(f"{name.partition('<')[0]}::") or ())
    if _acts_unasked(made) or filled_bases > 1:  # a second base's functions would look for its fields at the start
        raise Unreadable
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
        if not base.size <= size <= 1024 or not is_power_of_two(size) or not base.size:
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
