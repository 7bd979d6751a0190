"""What a run has done to shared memory so far, and what it has had to assume."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from ....data import LIMITS
from ....model import InputError, Op
from ....model.basics import Bools, ceil_div
from ....trace import INACTIVE, DiagnosticKind, UnknownReason
from ..source.syntax import Node
from .events import AccessEvent, Event, Marker
from .memory import SharedArray
from .symbolic import Symbolic
from .types import Type
from .values import Value, mask_of

CallPath = tuple[Node, ...]  # outermost first
Pattern = bytes  # each thread's address, as 32-bit integers
_ADDRESSES_KEPT = 16  # of each array
Remarks = dict[tuple[Node, DiagnosticKind], UnknownReason]


@dataclass(eq=False)
class SiteRecord:
    path: CallPath  # the calls that lead to the access, and then the access
    array: SharedArray | None
    op: Op
    width: int | None
    is_assembly: bool
    type: Type | None = None  # of the object that it moves, unless it is assembly
    patterns: dict[Pattern, Pattern] = field(default_factory=dict)  # each to itself, so that one copy is kept
    is_reached: bool = False
    has_constant_address: bool = True
    unknown: UnknownReason | None = None
    varies: bool = False  # whether trips that were not counted take other addresses


@dataclass(eq=False)
class ExecutionCounts:
    """How often each site took each pattern."""

    counts: Counter[tuple[SiteRecord, Pattern]] = field(default_factory=Counter)
    repeats: "Counter[ExecutionCounts]" = field(default_factory=Counter)  # of earlier loops, not yet added in

    def add_repeats(self) -> None:
        for repeated, times in self.repeats.items():
            for key, count in repeated.counts.items():
                self.counts[key] += count * times
        self.repeats.clear()


class Recorder:
    def __init__(self, warp_size: int) -> None:
        self._warp_size = warp_size
        self._distinct_instructions = 0
        self.sites: dict[tuple[object, ...], SiteRecord] = {}
        self.executed = ExecutionCounts()
        self.access_count = 0  # only to tell whether a piece of code made any
        self.events: list[Event] = []  # of the trip that is being run, or else of the kernel
        self.memory_operations = 0  # on any memory but variables, only to tell whether a piece of code made any
        self.first_addresses: dict[SharedArray | None, dict[int, Symbolic]] = defaultdict(dict)  # by their bases
        self.real_branches: set[tuple[Node, int]] = set()  # each way of a condition that has made any
        self.remarks: Remarks = {}
        self.pending_remarks: Remarks = {}  # which matter only if an access follows
        self.is_probing = False  # whether this is a look at loop trips that are not counted

    def site(
        self, path: CallPath, array: SharedArray | None, op: Op, width: int | None, is_assembly: bool
    ) -> SiteRecord:
        key = (path, array, op.name, width)
        if key not in self.sites:
            self.sites[key] = SiteRecord(path, array, op, width, is_assembly)
        return self.sites[key]

    @contextmanager
    def counting_separately(self) -> Iterator[ExecutionCounts]:
        """Yields the counts of the code inside, which are added to the whole as well."""
        outer = self.executed
        self.executed = ExecutionCounts()
        try:
            yield self.executed
        finally:
            self.executed.add_repeats()
            outer.counts.update(self.executed.counts)
            self.executed = outer

    def mark(self, marker: Marker) -> None:
        if not self.events or self.events[-1] is not marker:
            self.events.append(marker)

    def note_access(self) -> None:
        self.access_count += 1
        if self.pending_remarks:
            self.remarks |= self.pending_remarks
            self.pending_remarks = {}

    def record_unknown(self, site: SiteRecord, reason: UnknownReason, is_reached: bool) -> None:
        if is_reached:
            self.note_access()
            if site.op.kind != "load":
                self.mark(Marker.FENCE)
        if not site.unknown or (is_reached and not site.is_reached):
            site.unknown = reason
        site.is_reached |= is_reached

    def record(self, site: SiteRecord, address: Value, threads: Bools, pieces: int) -> None:
        """An access of several pieces is that many instructions, at consecutive addresses."""
        is_uncounted_trip = self.is_probing and bool(site.patterns)
        if address.unknown and is_uncounted_trip:
            site.varies = True
        elif address.unknown:
            self.record_unknown(site, address.unknown, is_reached=True)
        else:
            first = np.asarray(address.content).astype(np.int32)  # shared addresses are 32 bits wide
            width, mask = site.width or 0, mask_of(threads)
            for piece in range(pieces):
                start = piece * width
                pattern = np.where(threads, first + np.int32(start), INACTIVE).tobytes()
                if is_uncounted_trip:
                    site.varies |= pattern not in site.patterns
                else:
                    self._count(site, pattern, len(threads))
                    known = address.symbolic.plus(start)
                    self.events.append(AccessEvent(site, site.patterns[pattern], mask, known, width, start))
                    self._keep_if_early(site, known)

    def _keep_if_early(self, site: SiteRecord, address: Symbolic) -> None:
        kept = self.first_addresses[site.array]
        if address.base and not address.loop_depth and len(kept) < _ADDRESSES_KEPT:
            kept.setdefault(address.base, address)

    def _count(self, site: SiteRecord, pattern: Pattern, thread_count: int) -> None:
        site.is_reached = True
        self.note_access()
        if pattern not in site.patterns:
            site.patterns[pattern] = pattern
            self._distinct_instructions += ceil_div(thread_count, self._warp_size)
            if self._distinct_instructions > LIMITS["instructions"]:
                file, line, _ = site.path[-1].location
                raise InputError("kernel-instructions", file=file, line=line, limit=LIMITS["instructions"])
        self.executed.counts[site, site.patterns[pattern]] += 1
