"""Loops. One that starts as it did before is not run again: its counts are repeated, and its results put back.

That is what makes a GEMM quick to read, since its inner loops never look at the outer one's counter.
"""

from contextlib import nullcontext
from typing import NamedTuple

from ....model import InputError
from ....trace import DiagnosticKind, UnknownReason
from ..machine import memory
from ..machine.access import reachable
from ..machine.events import LoopRun
from ..machine.memory import Slots, Variable
from ..machine.recorder import ExecutionCounts
from ..machine.scope import Scope
from ..machine.state import InterpreterState, Jump, JumpTarget
from ..machine.values import Value
from ..source.files import LIMITS
from ..source.syntax import Node
from . import flow
from .runaways import RunawayWatch
from .statements import execute
from .unrolling import LoopRecorder

_MEMOS_PER_LOOP = 64
_MOST_PROBES = 32


class _Memo(NamedTuple):
    executed: ExecutionCounts
    events: LoopRun
    results: list[tuple[int, Slots]]  # for each variable that it changed, its index among those that it can reach


def loop(state: InterpreterState, node: Node) -> None:
    if not state.mask:
        _run(state, node)
        return
    key, variables = _starting_state(state, node)
    memos = state.loop_memos.setdefault(node, {})
    if key in memos:
        _replay(state, memos[key], variables)
        return
    mask_before = state.mask
    with state.recorder.counting_separately() as executed, state.journaling() as changed:
        events = _run(state, node)
    results = [(index, variable.slots) for index, variable in enumerate(variables) if variable in changed]
    leaves_local_pointers = any(_points_to_variables(slots) for _, slots in results)
    if state.mask == mask_before and not leaves_local_pointers and "return" not in node.names:
        if len(memos) == _MEMOS_PER_LOOP:
            memos.clear()
        memos[key] = _Memo(executed, events, results)


def _replay(state: InterpreterState, memo: _Memo, variables: list[Variable]) -> None:
    state.steps += len(memo.executed.counts) >> 6
    state.replayed_steps += memo.events.steps
    if memo.events.is_visible:
        state.recorder.events.append(memo.events)
    if memo.executed.counts:
        state.recorder.executed.repeats[memo.executed] += 1
        state.recorder.note_access()
    for index, slots in memo.results:
        state.update(variables[index], slots)


def _points_to_variables(slots: Slots) -> bool:
    return any(isinstance(storage, Variable) for value in slots.values() for storage in value.points_to)


def _starting_state(state: InterpreterState, node: Node) -> tuple[object, list[Variable]]:
    """A key for all that the loop can depend on, and the variables that it can reach.

    In the key, variables go by their index in that list, since each trip of an outer loop has new ones.
    """
    meanings = [state.scope.find(name) for name in ("this", *node.names)]
    storage = reachable(meaning for meaning in meanings if isinstance(meaning, Value))
    variables = [each for each in storage if isinstance(each, Variable)]
    index_of: dict[object, int] = {variable: index for index, variable in enumerate(variables)}

    def key_of(meaning: object) -> object:
        if not isinstance(meaning, Value):
            return tuple(map(id, meaning)) if isinstance(meaning, list) else meaning
        if isinstance(meaning.content, dict):
            return meaning.type, *((offset, key_of(value)) for offset, value in meaning.content.items())
        targets = (index_of.get(target, target) for target in meaning.points_to)
        return meaning.type.unknown or meaning.type, meaning.key, _known_to_compiler(meaning), *targets

    def contents_of(variable: Variable) -> object:
        if variable.cached_key and variable.cached_key[0] is variable.slots:
            return variable.cached_key[1]
        key = frozenset((offset, key_of(value)) for offset, value in variable.slots.items())  # keeps its hash
        variable.cached_key = None if _points_to_variables(variable.slots) else (variable.slots, key)
        return key

    state.steps += len(meanings)
    situation = state.mask, state.mask_is_exact, state.recorder.is_probing, state.call_path
    contents = [(variable.mask, contents_of(variable)) for variable in variables]
    return (situation, *map(key_of, meanings), *contents), variables


def _known_to_compiler(value: Value) -> tuple[int, int] | None:
    """Only in outline, or a loop that uses `k % 2` would start differently on each trip of the loop over k."""
    return value.run_time.divisors if value.run_time else None


def _run(state: InterpreterState, node: Node) -> LoopRun:
    with LoopRecorder(state, node) as recorder:
        _run_trips(state, node, recorder)
    return recorder.loop


def _run_trips(state: InterpreterState, node: Node, recorder: LoopRecorder) -> None:
    with state.inside(Scope(state.scope)), flow.jump_target(state, Jump.BREAK) as done:
        if "initializer" in node.fields:
            state.evaluate(node["initializer"])
        watch = RunawayWatch(state, node)
        for trip in range(LIMITS["trips"] + 1):
            condition = _continues(state, node, trip, done)
            if condition.if_true:
                recorder.start_trip(is_certain=condition.is_constant and not _is_endless(node))
            if condition.unknown and condition.if_true:
                _run_unknown_trips(state, node, condition, condition.unknown, is_first=trip == 0)
                return
            done.arrive(condition.if_false)
            state.mask = condition.if_true
            if trip == 0 or state.mask:
                _run_trip(state, node)
            if not state.mask:
                return
            watch.after_trip(trip)
    raise InputError("kernel-trips", **state.place_of(node), limit=LIMITS["trips"])


def _continues(state: InterpreterState, node: Node, trip: int, done: JumpTarget) -> flow.Condition:
    """Which threads make this trip."""
    test = node.fields.get("condition")
    is_tested = trip > 0 or node.kind != "do_statement"
    condition = flow.evaluate_condition(state, test) if test and is_tested else flow.Condition(state.mask, 0)
    if trip and (test is None or test.unparenthesized.kind in ("true", "number_literal")):
        # An endless loop is left by a jump, whose condition is then the loop's.
        returned = state.jump_targets.get(Jump.RETURN)
        may_have_left = condition.if_true & (done.mask | (returned.mask if returned else 0))
        if may_have_left:
            return flow.Condition(condition.if_true, condition.if_true, state.last_undecided_jump, False)
    return condition


def _is_endless(loop: Node) -> bool:
    """Whether only a jump ends it."""
    test = loop.fields.get("condition")
    return test is None or test.unparenthesized.text in ("true", "1")


def _run_trip(state: InterpreterState, node: Node) -> None:
    with flow.jump_target(state, Jump.CONTINUE) if "continue" in node.names else nullcontext():
        execute(state, node["body"])
    if "update" in node.fields:
        state.evaluate(node["update"])


def _run_unknown_trips(
    state: InterpreterState, node: Node, condition: flow.Condition, reason: UnknownReason, is_first: bool
) -> None:
    """The loop's first trip is counted. Others are only probed, until all that any could change is unknown."""
    recorder = state.recorder
    was_probing, was_exact = recorder.is_probing, state.mask_is_exact
    accesses_before = recorder.access_count
    state.mask_is_exact = False
    try:
        for trip in range(_MOST_PROBES):
            recorder.is_probing = was_probing or trip > 0 or not is_first
            state.mask = condition.if_true
            lost_something = _run_optional_trip(state, node, reason, retests=recorder.is_probing)
            if recorder.is_probing and not lost_something:
                break
    finally:
        recorder.is_probing = was_probing
    state.mask = condition.if_true | condition.if_false
    state.mask_is_exact = was_exact and "return" not in node.names
    if recorder.access_count > accesses_before or not is_first:
        state.remark(node, DiagnosticKind.UNKNOWN_TRIP_COUNT, reason)


def _run_optional_trip(state: InterpreterState, node: Node, reason: UnknownReason, retests: bool) -> bool:
    """Leaves what holds with or without this trip. Returns whether anything became unknown."""
    start = state.steps
    with state.journaling() as before:
        _run_trip(state, node)
        if retests and "condition" in node.fields:
            state.mask = flow.evaluate_condition(state, node["condition"]).if_true
    lost_something = False
    for variable, slots in before.items():
        if variable.created_at > start:  # it ends with the trip
            continue
        variable.slots = memory.join(slots, variable.slots, reason)
        lost_something |= any(_is_vaguer(value, slots.get(offset)) for offset, value in variable.slots.items())
    return lost_something


def _is_vaguer(new: Value, old: Value | None) -> bool:
    """Whether it has become unknown, or may now point to another shared array."""
    if old is None or (new.unknown and not old.unknown):
        return True
    return not {*memory.shared_targets(new)} <= {*memory.shared_targets(old)}
