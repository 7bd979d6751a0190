"""Whether the compiler unrolls a loop, and what it knows of the variables of one that it does not."""

import re
from functools import lru_cache

from ..machine import symbolic
from ..machine.access import value_of
from ..machine.events import Event, LoopRun, Unrolling
from ..machine.memory import Variable
from ..machine.state import InterpreterState
from ..machine.symbolic import USUAL_UNROLLING, Symbolic
from ..machine.values import LValue, Value
from ..source.files import line_starts
from ..source.syntax import Node

# At the end of the text before a loop. Libraries spell it as a macro, such as CUTE_UNROLL.
_PRAGMA = re.compile(
    r"(?:(?:#\s*pragma\s+|_Pragma\s*\(\s*\")(?P<no>no)?unroll\b(?P<count>[^\n\"/]*)(?:\"\s*\))?"
    r"|\b[A-Z_]*?(?P<macro_no>NO_?)?UNROLL)(?:\s|//.*)*\Z"
)
_LINES_SEARCHED = 3
_ALL_TRIPS = 1 << 30
_STEPS = ("++", "--", "+=", "-=")


@lru_cache(1024)
def requested_unrolling(loop: Node) -> int | None:
    """The trips that a pragma asks to have put together. None if there is none, or its number is not plain."""
    token = loop.token
    text = token.region.file_text
    starts = line_starts(text)
    is_in_place = token.written and not token.expanded_from
    end = token.written.offset if token.written and is_in_place else starts[token.line - 1]
    if (pragma := _PRAGMA.search(text, starts[max(token.line - 1 - _LINES_SEARCHED, 0)], end)) is None:
        return None
    if pragma["no"] or pragma["macro_no"]:
        return 1
    count = (pragma["count"] or "").strip("() \t\r")
    if not count:
        return _ALL_TRIPS
    return int(count) if re.fullmatch(r"[0-9]{1,9}", count) else None


@lru_cache(1024)
def _writes(loop: Node) -> dict[str, list[Node]]:
    """The assignments to each name, or to a member of it."""
    writes: dict[str, list[Node]] = {}
    for part in filter(None, map(loop.fields.get, ("condition", "body", "update"))):
        for node in part.walk():
            if node.kind in ("assignment_expression", "update_expression"):
                target = (node.fields.get("left") or node.fields.get("argument") or node).unparenthesized
                while target.kind == "field_expression" and target.operator == ".":
                    target = target["argument"]
                if target.kind == "identifier":
                    writes.setdefault(target.text, []).append(node)
    return writes


class LoopRecorder:
    """Gathers one run of a loop as a Loop event. Used as a context manager."""

    def __init__(self, state: InterpreterState, node: Node) -> None:
        self._state = state
        self._node = node
        self._outer_events: list[Event] = state.recorder.events
        self._outer_depth = state.rolled_loops
        self._first_step = state.steps + state.replayed_steps
        self._irregular: list[Variable] = []
        self._trip_count = 0
        self.loop = LoopRun()

    def __enter__(self) -> "LoopRecorder":
        return self

    def start_trip(self, is_certain: bool) -> None:
        """`is_certain` says whether the compiler can tell that the trip is made."""
        state = self._state
        self._trip_count += 1
        if not self.loop.trips or self.loop.trips[-1]:
            self.loop.trips.append([])
        state.recorder.events = self.loop.trips[-1]
        stays_rolled = not is_certain or requested_unrolling(self._node) == 1
        if stays_rolled and self.loop.depth is None and state.mask:
            self.loop.depth = state.rolled_loops = self._outer_depth + 1
            self._hide_counters()
        for variable in self._irregular:
            self._hide(variable)

    def __exit__(self, *_: object) -> None:
        state = self._state
        state.recorder.events = self._outer_events
        state.rolled_loops = self._outer_depth
        self.loop.steps = state.steps + state.replayed_steps - self._first_step
        self.loop.unrolling = self._unrolling()
        self.loop.trip_count = self._trip_count
        if self.loop.is_visible:
            self._outer_events.append(self.loop)

    def _unrolling(self) -> Unrolling:
        requested = requested_unrolling(self._node)
        if requested == 1:
            return Unrolling.NONE
        if self.loop.depth is not None:
            return Unrolling.POSSIBLE
        if requested:
            return Unrolling.FULL if self._trip_count <= requested else Unrolling.POSSIBLE
        return Unrolling.BY_SIZE

    def _hide_counters(self) -> None:
        """A counter becomes its value plus an unknown number of steps. Of any other variable, nothing is known."""
        state = self._state
        trips = symbolic.run_time(f"trips {self._node.first}".encode(), state.rolled_loops)
        unrolling = 1 if requested_unrolling(self._node) == 1 else USUAL_UNROLLING
        trips = trips._replace(possible_alignment=unrolling, is_induction=True)
        for name, writes in _writes(self._node).items():
            named = state.scope.find(name)
            if not (isinstance(named, LValue) and named.is_uniform):
                continue
            if not isinstance(variable := named.points_to[0], Variable):
                continue
            value = variable.slots.get(named.content)
            is_counter = value is not None and value.type is named.type and value.content is not None
            if value and is_counter and (step := self._step(value, writes)):
                hidden = symbolic.add(value.symbolic, symbolic.apply("*", trips, step))
                state.update(variable, variable.slots | {named.content: value.seen_as(hidden)})
            else:
                self._irregular.append(variable)

    def _step(self, counter: Value, writes: list[Node]) -> Symbolic | None:
        """What the loop's one write adds to a counter, if that is the same on every trip."""
        if len(writes) > 1 or writes[0].operator not in _STEPS:
            return None
        unit = counter.type.target.size if counter.type.is_pointer else 1
        if (amount := writes[0].fields.get("right")) is None:
            return symbolic.constant(unit)
        names = amount.arithmetic_operands
        if names is None or not all(map(self._is_invariant, names)):
            return None
        step = value_of(self._state, amount)
        return symbolic.scale(step.symbolic, unit) if step.type.is_integer and not step.unknown else None

    def _is_invariant(self, name: str) -> bool:
        """Whether it can be read before the loop, with no access to shared memory, and stays as it is."""
        meaning = self._state.scope.find(name)
        if not isinstance(meaning, Value) or name in _writes(self._node):
            return False
        return all(isinstance(storage, Variable) for storage in meaning.points_to)

    def _hide(self, variable: Variable) -> None:
        trip = symbolic.run_time(f"trip {self._node.first}".encode(), self._state.rolled_loops)
        hidden = {
            offset: value.seen_as(symbolic.opaque("loop", (value.symbolic, trip)))
            for offset, value in variable.slots.items()
            if value.content is not None and value.type.is_scalar
        }
        if hidden:
            self._state.update(variable, variable.slots | hidden)
