"""Refusing a loop that will pass a limit, without running it that far.

A loop that has no way out but its condition, and whose counters move by a steady step, can be tested ahead: put
the counters where they would be at the limit, and see whether the condition still holds.
"""

import numpy as np

from ....engine import Problem
from ..machine.access import reachable
from ..machine.memory import Slots, Variable
from ..machine.state import InterpreterState
from ..machine.values import Value, wrap
from ..source.effects import is_assignment_operator
from ..source.files import LIMITS
from ..source.syntax import Node
from . import flow

_LONG_RUN = 1024  # trips
_HEAVY_SHARE = 1 / 10  # of the limit on steps
_MARGIN = 4  # later trips may be cheaper than these, so the limit on steps must be passed this many times over
_EXITS = {"break", "return", "goto"}
_NOT_MONOTONIC = {"!=", "==", "%", "&", "^", "|", "["}
_BRANCHES = ("if_statement", "switch_statement", "conditional_expression")

Snapshot = dict[Variable, Slots]


class RunawayWatch:
    def __init__(self, state: InterpreterState, loop: Node) -> None:
        self._state = state
        self._loop = loop
        self._steps_at_start = state.steps
        self._next_look = 0
        self._snapshots: list[tuple[int, Snapshot]] = []  # the steps and the variables, after consecutive trips

    def after_trip(self, trip: int) -> None:
        """Raises Problem."""
        state = self._state
        is_heavy = state.steps - self._steps_at_start > state.step_limit * _HEAVY_SHARE
        if trip < self._next_look or not (is_heavy or trip >= _LONG_RUN):
            return
        condition = self._loop.fields.get("condition")
        meanings = [state.scope.find(name) for name in condition.names] if condition else []
        storage = reachable(meaning for meaning in meanings if isinstance(meaning, Value))
        self._snapshots.append((state.steps, {each: each.slots for each in storage if isinstance(each, Variable)}))
        if len(self._snapshots) == 3:
            if _ends_only_by_condition(self._loop):
                self._refuse_if_too_long(trip)
            self._snapshots = []
            self._next_look = 2 * trip

    def _refuse_if_too_long(self, trip: int) -> None:
        state = self._state
        first, second, third = (steps for steps, _ in self._snapshots)
        steps_per_trip = max(min(second - first, third - second), 1)
        if self._holds_after(LIMITS["trips"] - trip):
            raise Problem("kernel-trips", **state.place_of(self._loop), limit=LIMITS["trips"])
        if self._holds_after(_MARGIN * state.step_limit // steps_per_trip):
            raise Problem("kernel-work", **state.place_of(self._loop), limit=LIMITS["work"])

    def _holds_after(self, trips: int) -> bool:
        """Whether the condition surely holds for some thread after this many more trips."""
        condition = self._loop.fields.get("condition")
        if condition is None:
            return True
        first, second, present = (variables for _, variables in self._snapshots)
        if not first.keys() == second.keys() == present.keys():
            return False
        moving = [variable for variable in present if not _is_unchanged(second[variable], present[variable])]
        if moving and not _NOT_MONOTONIC.isdisjoint(condition.words):
            return False
        projected = {each: _project(first[each], second[each], present[each], trips) for each in moving}
        if None in projected.values():
            return False
        for variable, slots in projected.items():
            variable.slots = slots or {}
        with self._state.with_mask(self._state.mask):
            result = flow.test(self._state, condition)
        for variable in projected:
            variable.slots = present[variable]
        return bool(result.if_true) and not result.unknown


def _ends_only_by_condition(loop: Node) -> bool:
    """And whether each trip changes the condition's variables in the same way."""
    if not _EXITS.isdisjoint(loop.names):
        return False
    condition = loop.fields.get("condition")
    if condition is None:
        return True
    if any(map(is_assignment_operator, condition.words)):
        return False
    for node in loop["body"].walk():
        target = node.fields.get("argument" if node.kind == "update_expression" else "left")
        is_assignment = node.kind in ("update_expression", "assignment_expression")
        if is_assignment and target and target.words[0] in condition.names:
            branch = node.enclosing(*_BRANCHES)
            if branch and branch.first > loop.first:
                return False
    return True


def _is_unchanged(before: Slots, after: Slots) -> bool:
    return before.keys() == after.keys() and all(before[offset].key == after[offset].key for offset in after)


def _project(first: Slots, second: Slots, present: Slots, trips: int) -> Slots | None:
    """An integer after more trips. None unless it moves by a steady step, and does not wrap on the way."""
    if not first.keys() == second.keys() == present.keys() == {0}:
        return None
    values = first[0], second[0], present[0]
    if not all(value.type.is_integer and value.content is not None for value in values):
        return None
    oldest, older, now = (np.asarray(value.content, dtype=object) for value in values)
    if np.any(now - older != older - oldest):
        return None
    type = present[0].type
    projected = [int(number) for number in np.ravel(now + (now - older) * trips)]
    if any(wrap(number, type) != number for number in projected):
        return None
    return {0: Value(type, projected[0] if len(projected) == 1 else wrap(np.array(projected), type))}
