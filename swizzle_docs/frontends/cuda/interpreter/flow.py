"""Conditions, branches and jumps.

A condition gives the threads that may find it true and those that may find it false. Where it is unknown, a
thread is in both: each path is then gone through from the same state, and what they disagree on becomes unknown.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from ....trace import DiagnosticKind, UnknownReason
from ....trace.diagnostics import combine_reasons
from ..machine import memory, symbolic
from ..machine.access import value_of
from ..machine.events import Marker
from ..machine.scope import overloads
from ..machine.state import InterpreterState, Journal, Jump, JumpTarget
from ..machine.types import BOOL
from ..machine.values import LValue, Value, blend, chosen_at_run_time, convert, mask_of, threads_of, unknown_value
from ..source.syntax import Node, Unsupported
from .functions import require_no_conversion
from .overloads import UnreadOperand, visible_functions

NOT = ("!", "not")
OR = ("||", "or")
LOGICAL_OPERATORS = ("&&", "and", *OR)
_JUMPS = frozenset(each.value for each in Jump)
Path = Callable[[], object]


class Condition(NamedTuple):
    if_true: int
    if_false: int
    unknown: UnknownReason | None = None
    is_constant: bool = True  # at compile time

    def negated(self) -> "Condition":
        return Condition(self.if_false, self.if_true, self.unknown, self.is_constant)


def truth(state: InterpreterState, value: Value) -> Condition:
    value = convert(value, BOOL)
    if value.content is None:
        return Condition(state.mask, state.mask, value.unknown, is_constant=False)
    if_true = state.mask & mask_of(value.content)
    return Condition(if_true, state.mask & ~if_true, None, value.is_constant)


def evaluate_condition(state: InterpreterState, node: Node, operand_of: str = "") -> Condition:
    """`operand_of` is the logical operator that will be applied to the node, if any."""
    node = node.unparenthesized
    if node.kind == "unary_expression" and node.operator in NOT:
        return evaluate_condition(state, node["argument"], "!").negated()
    if node.kind != "binary_expression" or node.operator not in LOGICAL_OPERATORS:
        value = value_of(state, node)
        may_have_own_operator = value.type.scope or value.type.is_struct  # float2 has no scope
        if operand_of and may_have_own_operator and _is_overloaded(state, operand_of, UnreadOperand(value, node)):
            raise Unsupported
        return truth(state, require_no_conversion(value))
    if node.operator in OR:  # a || b is !(!a && !b)
        return _both(state, node, lambda side: evaluate_condition(state, node[side], "||").negated()).negated()
    return _both(state, node, lambda side: evaluate_condition(state, node[side], "&&"))


def _is_overloaded(state: InterpreterState, operator: str, operand: UnreadOperand) -> bool:
    """Whether the source may have its own operator for this struct or enum."""
    name, members = f"operator{operator}", operand.value.type.scope
    free_functions = visible_functions(name, overloads(state.scope.find(name)), [operand])
    return bool(free_functions or (members and members.member(name)))


def _both(state: InterpreterState, node: Node, test_side: Callable[[str], Condition]) -> Condition:
    """The right side runs only for the threads that may find the left true."""
    left = test_side("left")
    results: list[Condition] = []
    branch(state, node, left, lambda: results.append(test_side("right")))
    (right,) = results
    if_false = left.if_false | right.if_false
    unknown = combine_reasons(left.unknown, right.unknown) if right.if_true & if_false else None
    is_constant = left.is_constant and (right.is_constant or not left.if_true)
    return Condition(right.if_true, if_false, unknown, is_constant)


def as_value(state: InterpreterState, condition: Condition) -> Value:
    if condition.unknown:
        return unknown_value(BOOL, condition.unknown)
    if condition.if_true and condition.if_false:
        return Value(BOOL, threads_of(condition.if_true, state.thread_count).view("u1"))
    run_time = None if condition.is_constant else symbolic.run_time(b"true" if condition.if_true else b"false")
    return Value(BOOL, int(condition.if_true > 0), run_time=run_time)


def branch(
    state: InterpreterState, node: Node, condition: Condition, then: Path, otherwise: Path = lambda: None
) -> None:
    """Both paths are always gone through, if need be with no thread, so that every use of an array is seen."""
    if condition.is_constant or not state.mask:
        _decided_branch(state, condition, then, otherwise)
        return
    if not _JUMPS.isdisjoint(node.names):
        state.mark(Marker.DETOUR)
    then, otherwise = partial(_guarded, state, node, 0, then), partial(_guarded, state, node, 1, otherwise)
    if condition.unknown and condition.if_true & condition.if_false:
        _undecided_branch(state, node, condition, condition.unknown, (then, otherwise))
        return
    with state.journaling() as before:
        _decided_branch(state, condition, then, otherwise)
    for variable, slots in before.items():
        changed = {offset: value for offset, value in variable.slots.items() if slots.get(offset) is not value}
        variable.slots = variable.slots | {
            offset: chosen_at_run_time(value, slots.get(offset)) for offset, value in changed.items()
        }


def _guarded(state: InterpreterState, node: Node, way: int, path: Path) -> None:
    """Code that only computes leaves no branch behind, since the compiler selects between the results."""
    recorder = state.recorder
    start, operations = len(recorder.events), recorder.memory_operations
    path()
    if recorder.memory_operations > operations:
        recorder.real_branches.add((node, way))
    if len(recorder.events) > start or (node, way) in recorder.real_branches:
        recorder.events.insert(start, Marker.BRANCH)
        recorder.events.append(Marker.JOIN)


def _decided_branch(state: InterpreterState, condition: Condition, then: Path, otherwise: Path) -> None:
    state.mask = condition.if_true
    then()
    after_then = state.mask
    state.mask = condition.if_false
    otherwise()
    state.mask |= after_then


def _undecided_branch(
    state: InterpreterState, node: Node, condition: Condition, reason: UnknownReason, paths: tuple[Path, Path]
) -> None:
    recorder = state.recorder
    remark = state.path_to(node)[-1], DiagnosticKind.UNDECIDED_BRANCH
    accesses_before = recorder.access_count
    stays_exact = state.mask_is_exact
    state.mask_is_exact = False
    outcomes = []
    mask_after = 0
    for mask, path in zip((condition.if_true, condition.if_false), paths, strict=True):
        state.mask = mask
        with state.journaling() as before:
            path()
        outcomes.append({variable: variable.slots for variable in before})
        for variable, slots in before.items():
            variable.slots = slots
        if state.mask != mask:  # some threads jumped, so the code after the branch depends on it too
            state.last_undecided_jump = recorder.pending_remarks[remark] = reason
            stays_exact = False
        mask_after |= state.mask
    first, second = outcomes
    for variable in first | second:
        slots = variable.slots
        variable.slots = memory.join(first.get(variable, slots), second.get(variable, slots), reason)
    state.mask = mask_after
    state.mask_is_exact = stays_exact
    if recorder.access_count > accesses_before:
        recorder.remarks.setdefault(remark, reason)


def select(state: InterpreterState, old: Value, new: Value, mask: int, unknown: UnknownReason | None) -> Value:
    """`new` for the threads of the mask, or with `unknown`, either for any of them. Objects give an object."""
    if isinstance(new, LValue) and isinstance(old, LValue):
        address = select(state, old.address(), new.address(), mask, unknown)
        return LValue(new.type, address.content, address.points_to, address.unknown, address.run_time)
    old_slots, new_slots = memory.slots_of(old), memory.slots_of(new)
    if unknown:
        return memory.read(memory.join(old_slots, new_slots, unknown), 0, new.type)
    threads = threads_of(mask, state.thread_count)
    slots = memory.combine(old_slots, new_slots, lambda kept, chosen: blend(kept, chosen, threads))
    return memory.read(slots, 0, new.type)


def jump(state: InterpreterState, kind: Jump) -> None:
    if kind not in state.jump_targets:
        raise Unsupported
    target = state.jump_targets[kind]
    if state.mask and not state.mask_is_exact:  # the code after it may put back what was changed
        for journal in state.journals[target.first_journal :]:
            _note_writes(target, journal)
    target.arrive(state.mask)
    state.mask = 0


@contextmanager
def jump_target(state: InterpreterState, kind: Jump) -> Iterator[JumpTarget]:
    """The code that a break, continue or return leaves. If it is not known where, what it changed is unknown."""
    outer = state.jump_targets
    target = JumpTarget(first_journal=len(state.journals))
    state.jump_targets = outer | {kind: target}
    try:
        with state.journaling() as before:
            yield target
    finally:
        state.jump_targets = outer
    target.arrive(state.mask)
    state.mask = target.mask
    if target.is_ambiguous:
        _forget_changes(target, before, state.last_undecided_jump)


def _note_writes(target: JumpTarget, before: Journal) -> None:
    for variable, slots in before.items():
        changed = (offset for offset, value in variable.slots.items() if slots.get(offset) is not value)
        target.written.setdefault(variable, set()).update(changed)


def _forget_changes(target: JumpTarget, before: Journal, reason: UnknownReason) -> None:
    _note_writes(target, before)
    for variable, slots in before.items():
        written = {offset: value for offset, value in variable.slots.items() if offset in target.written[variable]}
        variable.slots = memory.join(slots, variable.slots | memory.forget(written, reason), reason)
