"""Refusing a loop that will pass a limit, without running it that far.

Put the loop's counters where they would be at the limit. If the two sides of each comparison that could end it are
linear, and stand in the same order then as now, that comparison gives the same answer on every trip between.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from ....model import InputError
from ..machine.access import reachable, value_of
from ..machine.arithmetic import arithmetic
from ..machine.memory import Slots, Variable
from ..machine.state import InterpreterState
from ..machine.types import INT
from ..machine.values import Value, wrap
from ..source.files import LIMITS
from ..source.syntax import Node
from . import flow
from .loop_shapes import COMPARISONS, LoopShape, comparisons_in, is_linear, shape_of

_LONG_RUN = 1024  # trips
_HEAVY_SHARE = 1 / 10  # of the limit on steps
_MARGIN = 4  # later trips may be cheaper than this one, so the limit on steps must be passed this many times over

Snapshot = dict[Variable, Slots]


class RunawayWatch:
    """Once a loop has run for long, compares two consecutive trips."""

    def __init__(self, state: InterpreterState, loop: Node) -> None:
        self._state = state
        self._loop = loop
        self._steps_at_start = state.steps
        self._next_look = 0
        self._previous: tuple[int, Snapshot] | None = None  # the steps and the variables, one trip ago

    def after_trip(self, trip: int) -> None:
        """Raises InputError."""
        state = self._state
        is_heavy = state.steps - self._steps_at_start > state.step_limit * _HEAVY_SHARE
        if trip < self._next_look or not (is_heavy or trip >= _LONG_RUN):
            return
        shape = shape_of(self._loop)
        present = self._tested_variables(shape) if shape else None
        if shape is None or present is None:
            self._next_look = LIMITS["trips"] + 1
        elif self._previous is None:
            self._previous = state.steps, present
        else:
            steps_before, before = self._previous
            self._previous, self._next_look = None, 2 * trip
            trips_to_step_limit = _MARGIN * state.step_limit // max(state.steps - steps_before, 1)
            if self._surely_lasts(shape, before, present, LIMITS["trips"] - trip):
                raise InputError("kernel-trips", **state.place_of(self._loop), limit=LIMITS["trips"])
            if self._surely_lasts(shape, before, present, trips_to_step_limit):
                raise InputError("kernel-work", **state.place_of(self._loop), limit=LIMITS["work"])

    def _reached_by(self, names: Iterable[str]) -> list[object]:
        meanings = map(self._state.scope.find, names)
        return [*reachable(meaning for meaning in meanings if isinstance(meaning, Value))]

    def _tested_variables(self, shape: LoopShape) -> Snapshot | None:
        """None if a test reads shared memory, or the loop can reach a tested variable under another name."""
        tested = self._reached_by(shape.tested_names)
        variables = {each: each.slots for each in tested if isinstance(each, Variable)}
        others = self._reached_by({"this", *self._loop.names} - shape.tested_names)
        return variables if len(variables) == len(tested) and variables.keys().isdisjoint(others) else None

    def _surely_lasts(self, shape: LoopShape, before: Snapshot, present: Snapshot, trips: int) -> bool:
        """Whether some thread is still in the loop after this many more trips."""
        state = self._state
        counters = self._reached_by(shape.counters)
        future: Snapshot = {}
        for variable, slots in present.items():
            if variable in before and _is_unchanged(before[variable], slots):
                continue
            if variable not in counters or (projected := _project(before[variable], slots, trips)) is None:
                return False
            future[variable] = projected

        staying = state.mask
        for test, leaves_if in shape.exits:
            if future and not all(self._keeps_its_answer(each, shape, future) for each in comparisons_in(test)):
                return False
            with state.with_mask(state.mask):
                result = flow.evaluate_condition(state, test)
            staying &= ~(result.if_true if leaves_if else result.if_false)
        return bool(staying)

    def _keeps_its_answer(self, comparison: Node, shape: LoopShape, future: Snapshot) -> bool:
        sides = comparison.children if comparison.operator in COMPARISONS else [comparison]
        if not all(is_linear(side, shape.counters) for side in sides):
            return False
        now = self._order_of(sides)
        with _holding(future):
            then = self._order_of(sides)
        return now is not None and then is not None and np.array_equal(now, then)

    def _order_of(self, sides: list[Node]) -> np.ndarray | None:
        """For each thread, -1, 0 or 1. A single side is compared with 0."""
        left, right = [*(value_of(self._state, side) for side in sides), Value(INT, 0)][:2]
        if not all(side.type.is_integer and side.content is not None for side in (left, right)):
            return None
        is_above, is_below = (np.asarray(arithmetic(operator, left, right).content, int) for operator in "><")
        return np.asarray(is_above - is_below)


@contextmanager
def _holding(values: Snapshot) -> Iterator[None]:
    present = {variable: variable.slots for variable in values}
    try:
        for variable, slots in values.items():
            variable.slots = slots
        yield
    finally:
        for variable, slots in present.items():
            variable.slots = slots


def _is_unchanged(before: Slots, after: Slots) -> bool:
    return before.keys() == after.keys() and all(before[offset].key == after[offset].key for offset in after)


def _project(before: Slots, present: Slots, trips: int) -> Slots | None:
    """A counter after more trips. None unless it is a known integer, and does not wrap on the way."""
    if not before.keys() == present.keys() == {0}:
        return None
    if not all(value.type.is_integer and value.content is not None for value in (before[0], present[0])):
        return None
    older, now = (np.asarray(value.content, dtype=object) for value in (before[0], present[0]))
    type = present[0].type
    projected = [int(number) for number in np.ravel(now + (now - older) * trips)]
    if any(wrap(number, type) != number for number in projected):
        return None
    return {0: Value(type, projected[0] if len(projected) == 1 else wrap(np.array(projected), type))}
