"""Whether evaluating an expression could change anything."""

from ..execution import Run
from ..machine.builtin_types import builtin_type
from ..source.syntax import Node

_CHANGES = ("assignment_expression", "update_expression", "gnu_asm_expression")
_PURE_INTRINSICS = ("min", "max", "umin", "umax", "__from_lane")


def may_have_side_effects(run: Run, expression: Node) -> bool:
    waiting = [expression]
    for code in waiting:
        for node in code.walk():
            callees = run.state.callees.get(node, ())
            waiting += [function.node for function in callees if function.node not in waiting]
            if node.kind in _CHANGES and not _changes_own_integer(node, code):
                return True
            if node.kind == "call_expression" and not callees and not _is_pure_builtin(node):
                return True
    return False


def _changes_own_integer(change: Node, function: Node) -> bool:
    """One that the function declares, or takes by value."""
    target = change.fields.get("left") or change.fields.get("argument")
    if function.kind != "function_definition" or target is None or target.kind != "identifier":
        return False
    words = function.words
    declared_as = builtin_type(words[words.index(target.text) - 1])
    return "static" not in words and declared_as is not None and declared_as.is_integer


def _is_pure_builtin(call: Node) -> bool:
    name = call["function"].words[0]
    is_cast = name.endswith("_cast") or builtin_type(name) is not None
    return is_cast or name in _PURE_INTRINSICS
