"""All the passes, over a whole run.

Loops are laid out as straight-line code, which is cut at each fence since nothing is carried across one. A
stretch that recurs, as a GEMM's does for each tile, is lowered only once.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..machine.events import AccessEvent, Event, LoopRun, Marker, Unrolling
from ..machine.recorder import Pattern, SiteRecord
from ..machine.state import InterpreterState
from .assembler import Assembler
from .assumptions import Assumptions
from .branches import with_arms_fused
from .instructions import BackEdge, Service, Step
from .narrowing import narrowed, used_fields
from .optimizer import Optimizer
from .reuse import without_redundant

_LONGEST_INLINED_LOOP = 8192  # in events. A longer one is lowered on its own, and then repeated
_LONGEST_STRETCH = 65536  # in events

_Stretch = tuple[Event | BackEdge, ...]


class LoweredInstruction(NamedTuple):
    site: SiteRecord  # on whose line it is shown
    width: int
    pattern: Pattern
    parts: frozenset[SiteRecord]  # all whose work it does


class Emission(NamedTuple):
    instructions: Counter[LoweredInstruction]
    services: set[Service]


def emit(state: InterpreterState, assumptions: Assumptions) -> Emission:
    return _Emitter(state, assumptions).emit()


class _Emitter:
    def __init__(self, state: InterpreterState, assumptions: Assumptions) -> None:
        self._events = state.recorder.events
        self._assumptions = assumptions
        self._used_fields = {site: used_fields(state, site) for site in state.recorder.sites.values()}
        self._lengths: dict[LoopRun, int] = {}
        self._stretches_of_loops: dict[LoopRun, Counter[_Stretch]] = {}

    def emit(self) -> Emission:
        emitted = Emission(Counter(), set())
        for stretch, times in self._stretches(self._events).items():
            code = without_redundant(self._straight_line(stretch), emitted.services)
            code = Optimizer(self._assumptions).run(with_arms_fused(code, self._assumptions))
            if self._assumptions.is_nvcc:
                code = Assembler(self._assumptions).run(code)
            for step in code:
                if isinstance(step, AccessEvent):
                    instruction = LoweredInstruction(
                        step.site, step.width, step.pattern, step.absorbed | {step.site}
                    )
                    emitted.instructions[instruction] += times
        return emitted

    def _length(self, event: Event | BackEdge) -> int:
        if not isinstance(event, LoopRun):
            return 1
        if event not in self._lengths:
            self._lengths[event] = sum(self._length(inner) for trip in event.trips for inner in trip)
        return self._lengths[event]

    def _stretches(self, events: Iterable[Event | BackEdge]) -> Counter[_Stretch]:
        """With how often each is run."""
        stretches: Counter[_Stretch] = Counter()
        current: list[Event | BackEdge] = []
        length = 0
        for event in events:
            is_long_loop = isinstance(event, LoopRun) and self._length(event) > _LONGEST_INLINED_LOOP
            if is_long_loop or event is Marker.FENCE or length > _LONGEST_STRETCH:
                stretches[tuple(current)] += 1
                current, length = [], 0
            if isinstance(event, LoopRun) and is_long_loop:
                if event not in self._stretches_of_loops:
                    self._stretches_of_loops[event] = self._stretches(self._trips_in_a_row(event))
                stretches.update(self._stretches_of_loops[event])
            else:
                current.append(event)
                length += self._length(event)
        stretches[tuple(current)] += 1
        return stretches

    def _straight_line(self, events: Iterable[Event | BackEdge]) -> Iterator[Step]:
        for event in events:
            if isinstance(event, LoopRun):
                yield from self._straight_line(self._trips_in_a_row(event))
            elif isinstance(event, AccessEvent) and (fields := self._used_fields[event.site]):
                yield from narrowed(event, fields)
            else:
                yield event

    def _trips_in_a_row(self, loop: LoopRun) -> Sequence[Event | BackEdge]:
        unrolling = self._assumptions.unrolling_of(loop)
        if unrolling is Unrolling.FULL:
            return [event for trip in loop.trips for event in trip]
        edge = BackEdge(unrolling, loop.depth)
        border = BackEdge(Unrolling.NONE if loop.depth else unrolling, loop.depth)
        return [border, *(event for trip in loop.trips for event in (*trip, edge)), border]
