"""The fields of a loaded struct or vector that the code goes on to use. The compiler loads no others.

The value is followed through the syntax: into variables, parameters and return values. Any use but the choice of
a field is taken to need all of it.
"""

from collections.abc import Iterator

from ..interpreter.declarators import declared_name
from ..machine import symbolic
from ..machine.events import AccessEvent
from ..machine.recorder import CallPath, SiteRecord
from ..machine.state import InterpreterState
from ..machine.types import StructField
from ..source.syntax import Node
from .instructions import is_load, is_ordinary, shifted

_FUNCTIONS = ("function_definition", "lambda_expression")
_MOST_COPIES = 8  # through which a value is followed


class _UsedWhole(Exception):
    pass


def used_fields(state: InterpreterState, site: SiteRecord) -> list[StructField] | None:
    """None where all of the object is loaded."""
    if not (site.type and site.type.is_struct and is_load(site) and is_ordinary(site)):
        return None
    try:
        names = {*_fields_taken_from(state, site.path[-1], site.path[:-1], _MOST_COPIES)}
    except _UsedWhole:
        return None
    fields = site.type.fields
    return [fields[name] for name in fields if name in names] if names and names <= fields.keys() else None


def _fields_taken_from(state: InterpreterState, value: Node, calls: CallPath, copies: int) -> Iterator[str]:
    value = value.with_parentheses
    parent = value.parent
    if parent is None or not copies:
        raise _UsedWhole
    if parent.kind == "field_expression" and parent.operator == ".":
        if _is_address_taken(parent):
            raise _UsedWhole
        if not _is_overwritten(parent):
            yield parent["field"].text
    elif parent.kind == "return_statement" and calls:
        yield from _fields_taken_from(state, calls[-1], calls[:-1], copies - 1)
    else:
        for name, scope, path in _copies_made(state, value, parent, calls):
            for mention in scope.walk():
                if mention.kind == "identifier" and mention.text == name and not _is_overwritten(mention):
                    yield from _fields_taken_from(state, mention, path, copies - 1)


def _copies_made(
    state: InterpreterState, value: Node, parent: Node, calls: CallPath
) -> Iterator[tuple[str, Node, CallPath]]:
    """The name of each variable that takes the value, with the code that can see it."""
    if parent.kind == "init_declarator" and parent["declarator"].kind == "identifier":
        yield parent["declarator"].text, _scope_of_local(parent["declarator"]), calls
    elif parent.kind == "assignment_expression" and _is_plain_assignment(parent):
        yield parent["left"].text, _scope_of_local(parent["left"]), calls
    elif parent.kind == "argument_list" and parent.parent in state.callees:
        index = parent.children.index(value)
        for function in state.callees[parent.parent]:
            if index >= len(function.parameters):
                raise _UsedWhole
            yield declared_name(function.parameters[index]), function.node["body"], (*calls, parent.parent)
    else:
        raise _UsedWhole


def _is_plain_assignment(node: Node) -> bool:
    is_statement = node.parent is not None and node.parent.kind == "expression_statement"
    return is_statement and node["left"].kind == "identifier" and _is_overwritten(node["left"])


def _scope_of_local(name: Node) -> Node:
    """The block that declares it. A reference, a parameter or a field may be read by code elsewhere."""
    for block in name.ancestors():
        if block.kind in _FUNCTIONS:
            break
        declarations = (each for each in block.children if each.kind == "declaration")
        for declaration in declarations:
            declared = (each.fields.get("declarator", each) for each in declaration.all("declarator"))
            is_declared = any(each.kind == "identifier" and each.text == name.text for each in declared)
            if is_declared and declaration.specifiers.isdisjoint({"__shared__", "static", "volatile"}):
                return block
    raise _UsedWhole


def _is_overwritten(node: Node) -> bool:
    """Whether it is being declared or assigned, and not read."""
    parent = node.parent
    if parent is None:
        return False
    is_assigned = parent.kind == "assignment_expression" and parent.operator == "=" and parent["left"] is node
    return is_assigned or node in parent.all("declarator")


def _is_address_taken(field: Node) -> bool:
    """As in `(&v.x)[i]`, which reaches the other fields."""
    parent = field.with_parentheses.parent
    return parent is not None and parent.kind == "pointer_expression" and parent.operator == "&"


def narrowed(piece: AccessEvent, fields: list[StructField]) -> list[AccessEvent]:
    """What is left of one piece of a load. Merging then puts together what it can."""
    start, end = piece.start, piece.start + piece.width
    inside = [field for field in fields if field.offset < end and field.offset + field.type.size > start]
    used_bytes = sum(field.type.size for field in inside)
    is_mostly_used = 4 * used_bytes >= 3 * piece.width
    if is_mostly_used or any(field.type.is_aggregate for field in inside):
        return [piece]
    address = piece.address
    if min(address.divisors) < piece.width:  # the vector's type vouches for what the arithmetic does not show
        address = symbolic.opaque("vector", (address,), (piece.width, piece.width))
    return [
        piece._replace(
            pattern=shifted(piece.pattern, field.offset - start),
            address=address.plus(field.offset - start),
            width=field.type.size,
        )
        for field in inside
    ]
