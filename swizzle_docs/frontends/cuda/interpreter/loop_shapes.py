"""Loops whose end can be foreseen from their syntax: every way out tests only constants and plain counters."""

from collections.abc import Iterator
from typing import NamedTuple

from ..source.syntax import Node
from .declarators import declarator_layers
from .flow import LOGICAL_OPERATORS, NOT

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_STEPS = ("++", "--", "+=", "-=")
_WRITES = ("update_expression", "assignment_expression")
_READS = ("binary_expression", "unary_expression", "condition_clause", "subscript_argument_list")
_LEFT_BY_BREAK = ("for_statement", "while_statement", "do_statement", "for_range_loop", "switch_statement")


class Exit(NamedTuple):
    test: Node
    leaves_if: bool


class LoopShape(NamedTuple):
    exits: list[Exit]
    tested_names: set[str]  # with those that their steps are made of
    counters: set[str]  # each moves by a constant step. Any other name is constant once a trip leaves it alone


def shape_of(loop: Node) -> LoopShape | None:
    exits = _exits(loop)
    if exits is None or not all(_is_arithmetic(exit.test) for exit in exits):
        return None
    names = [*{name for exit in exits for name in exit.test.names}]
    writes: dict[str, Node] = {}
    for name in names:
        changes = [mention for mention in _mentions(loop, name) if not _is_read(mention)]
        if not changes:
            continue
        write = changes[0].parent
        if len(changes) > 1 or write is None or not _is_written_in_every_trip(loop, write):
            return None
        writes[name] = write
        names += [other for other in write.names if other not in names]
    depends_on_another = any(other in writes for name in writes for other in writes[name].names if other != name)
    if depends_on_another:
        return None
    counters = {
        name for name, write in writes.items() if write.operator in _STEPS and write.words.count(name) == 1
    }
    return LoopShape(exits, {*names}, counters)


def comparisons_in(test: Node) -> Iterator[Node]:
    """What !, && and || put together. One that is no comparison is compared with 0."""
    test = test.unparenthesized
    if test.operator in (*NOT, *LOGICAL_OPERATORS):
        for operand in test.children:
            yield from comparisons_in(operand)
    else:
        yield test


def is_linear(expression: Node, counters: set[str]) -> bool:
    expression = expression.unparenthesized
    if expression.kind == "identifier" or counters.isdisjoint(expression.names):
        return True
    if expression.kind != "binary_expression" or expression.operator not in ("+", "-", "*"):
        return False
    is_scaled = any(counters.isdisjoint(side.names) for side in expression.children)
    are_linear = all(is_linear(side, counters) for side in expression.children)
    return are_linear and (expression.operator != "*" or is_scaled)


def _exits(loop: Node) -> list[Exit] | None:
    """The loop's condition, and the `if` around each jump out of it. None if a jump has no `if`."""
    condition = loop.fields.get("condition")
    exits = [Exit(condition, leaves_if=False)] if condition else []
    for node in loop["body"].walk():
        breaks_out = node.kind == "break_statement" and node.enclosing(*_LEFT_BY_BREAK) is loop
        if breaks_out or node.kind in ("return_statement", "goto_statement"):
            guard = node.enclosing("if_statement")
            if guard is None or guard.first < loop.first:
                return None
            exits.append(Exit(guard["condition"], leaves_if=node.last <= guard["consequence"].last))
    return exits


def _is_arithmetic(expression: Node) -> bool:
    """Whether it only reads variables, so that evaluating it once more changes nothing."""
    has_effect = (*_WRITES, "call_expression", "subscript_expression", "pointer_expression", "declaration")
    return not any(node.kind in has_effect or node.operator == "->" for node in expression.walk())


def _mentions(loop: Node, name: str) -> Iterator[Node]:
    """In the body and the update, each with the members that it selects."""
    for part in filter(None, [loop["body"], loop.fields.get("update")]):
        for node in part.walk():
            if node.kind == "identifier" and node.text == name:
                while node.parent and node.parent.kind in ("field_expression", "parenthesized_expression"):
                    node = node.parent
                yield node


def _is_read(mention: Node) -> bool:
    parent = mention.parent
    if parent is None:
        return False
    if parent.kind == "init_declarator" and parent.fields.get("value") is mention:
        return not any("reference" in layer.kind for layer in declarator_layers(parent))
    return parent.kind in _READS or parent.fields.get("right") is mention


def _is_written_in_every_trip(loop: Node, write: Node) -> bool:
    """Once, as the loop's update or as one of its body's own statements."""
    if write.kind not in _WRITES or not all(map(_is_arithmetic, write.children)):
        return False
    while write.parent and write.parent.kind == "comma_expression":
        write = write.parent
    if write is loop.fields.get("update"):
        return True
    body = loop["body"]
    statements = body.children if body.kind == "compound_statement" else [body]
    return (
        write.parent in statements and write.parent.kind == "expression_statement" and "continue" not in loop.names
    )
