"""Statements other than loops."""

from functools import partial

from ....model import InputError
from ..machine.access import value_of
from ..machine.arithmetic import arithmetic
from ..machine.scope import Scope
from ..machine.state import InterpreterState, Jump
from ..machine.values import LValue, Value
from ..source.files import LIMITS
from ..source.syntax import Node, Unsupported
from . import flow
from .functions import as_object, coerce, require_no_conversion
from .names import constant_value
from .registry import register
from .unsupported import destroy_unfollowed, disguised_declarations, skip_statement
from .variables import initial_value


def execute(state: InterpreterState, node: Node) -> None:
    """With no active thread, a statement is gone through only once for each call that leads to it."""
    if not state.mask:
        key = (*state.call_path[-2:], node)
        if key in state.visited_inactive:
            return
        state.visited_inactive.add(key)
    if state.steps > state.step_limit:
        raise InputError("kernel-work", **state.place_of(node), limit=LIMITS["work"])
    if node.words[0] == "static_assert":
        return
    mask = state.mask
    try:
        if node.has_error or disguised_declarations(state, node):
            raise Unsupported
        state.evaluate(node)
    except Unsupported:
        state.mask = mask
        skip_statement(state, node)
    except RecursionError:
        raise InputError("kernel-depth", **state.place_of(node), limit=LIMITS["calls"]) from None


def compound(state: InterpreterState, node: Node) -> None:
    block, entered = Scope(state.scope), state.mask
    with state.inside(block):
        for statement in node.children:
            execute(state, statement)
    if block.held_by_unfollowed:
        with state.with_mask(entered):
            destroy_unfollowed(state, block)


def parenthesized(state: InterpreterState, node: Node) -> Value:
    """An expression, or GNU's ({ statements; value; })."""
    inner = node.children[0]
    if inner.kind != "compound_statement":
        result: Value = state.evaluate(inner)
        return result
    if not inner.children:
        raise Unsupported
    *statements, last = inner.children
    if last.kind != "expression_statement" or not last.children:
        raise Unsupported
    with state.inside(Scope(state.scope)):
        for statement in statements:
            execute(state, statement)
        return value_of(state, last.children[0])


def expression_statement(state: InterpreterState, node: Node) -> None:
    for expression in node.children:
        state.evaluate(expression)


def wrapped(state: InterpreterState, node: Node) -> None:
    """The statement after `else` or a label."""
    execute(state, node.children[-1])


def local_definition(state: InterpreterState, node: Node) -> None:
    """A fragment may define functions and templates among its statements."""
    if node.kind == "function_definition" and "type" not in node.fields:
        raise Unsupported  # more likely a macro that is not defined, as in FOR(i, n) { ... }
    register(state, state.scope, node)


def if_statement(state: InterpreterState, node: Node) -> None:
    clause = node["condition"]
    with state.inside(Scope(state.scope)):
        if "initializer" in clause.fields:
            state.evaluate(clause["initializer"].children[0])
        paths = [
            partial(execute, state, each) for each in (node["consequence"], node.fields.get("alternative")) if each
        ]
        flow.branch(state, node, flow.evaluate_condition(state, clause["value"]), *paths)


def switch_statement(state: InterpreterState, node: Node) -> None:
    """Threads join at their labels, and run on together. For an unknown value, each label is a branch."""
    value = require_no_conversion(value_of(state, node["condition"]["value"]))
    cases = node["body"].children
    label_count = node.words.count("case") + node.words.count("default")
    if any(case.kind != "case_statement" for case in cases) or (
        label_count > len(cases) and _has_inner_label(node)
    ):
        raise Unsupported
    default_last = sorted(cases, key=lambda case: "value" not in case.fields)
    conditions = [(case, _case_condition(state, case, value)) for case in default_last]
    if any(condition.unknown for _, condition in conditions):
        _branch_on_cases(state, node, conditions)
        return
    unmatched = state.mask
    entering = {}
    for case, condition in conditions:
        entering[case] = unmatched & condition.if_true
        unmatched &= ~condition.if_true
    _run_cases(state, node, entering)
    state.mask |= unmatched


def _has_inner_label(switch: Node) -> bool:
    """One that stands inside another statement, as in Duff's device."""
    labels = (node for node in switch.walk() if node.kind == "case_statement")
    return any(
        each.parent is not switch["body"] and each.enclosing("switch_statement") is switch for each in labels
    )


def _case_condition(state: InterpreterState, case: Node, value: Value) -> flow.Condition:
    if "value" not in case.fields:
        return flow.Condition(state.mask, 0)
    return flow.truth(state, arithmetic("==", value, constant_value(state, case["value"]), state.mask))


def _branch_on_cases(state: InterpreterState, node: Node, conditions: list[tuple[Node, flow.Condition]]) -> None:
    if conditions:
        (case, condition), *others = conditions
        flow.branch(
            state,
            node,
            condition,
            lambda: _run_cases(state, node, {case: state.mask}),
            lambda: _branch_on_cases(state, node, others),
        )


def _run_cases(state: InterpreterState, node: Node, entering: dict[Node, int]) -> None:
    """`entering` has the threads that jump to each label."""
    state.mask = 0
    with state.inside(Scope(state.scope)), flow.jump_target(state, Jump.BREAK):
        for case in node["body"].children:
            state.mask |= entering.get(case, 0)
            for statement in case.children:
                if statement is not case.fields.get("value"):
                    execute(state, statement)


def break_or_continue(state: InterpreterState, node: Node) -> None:
    flow.jump(state, Jump(node.words[0]))


def return_statement(state: InterpreterState, node: Node) -> None:
    target = state.jump_targets.get(Jump.RETURN)
    if target and target.type and node.children:
        type, operand = initial_value(state, target.type, node.children[0], node)
        by_reference = type.is_reference and isinstance(as_object(operand), LValue)
        value = operand.value if by_reference else coerce(state, operand, type.without_reference)
        if not (target.value and target.mask):
            target.value = value
        elif state.mask:
            some_may_have_returned = target.mask & state.mask
            unknown = state.last_undecided_jump if some_may_have_returned else None
            target.value = flow.select(state, target.value, value, state.mask, unknown)
    flow.jump(state, Jump.RETURN)
