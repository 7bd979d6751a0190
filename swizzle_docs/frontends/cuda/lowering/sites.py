"""A run's sites for the trace: as they are written, and as the compiler would emit them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ....trace import AccessSite, Buffer, Cause, Location, UnknownReason
from ....trace.warps import site_cost
from ..machine.memory import SharedArray
from ..machine.recorder import Pattern, SiteRecord
from ..machine.state import InterpreterState
from .assumptions import Assumptions
from .emission import emit
from .mnemonics import mnemonic

Buffers = Mapping[SharedArray, Buffer]


def written_sites(state: InterpreterState, buffers: Buffers) -> dict[SiteRecord, AccessSite]:
    """With an instruction for each access in the source."""
    executed = state.recorder.executed
    executed.add_repeats()
    sites = {}
    for record in state.recorder.sites.values():
        if record.is_reached:
            counts = {pattern: executed.counts[record, pattern] for pattern in record.patterns}
            sites[record] = _site(state, buffers, record, record.width, counts)
    return sites


def emitted_sites(state: InterpreterState, buffers: Buffers, architecture: int | None) -> Iterator[AccessSite]:
    """The compiler is taken to do only what it is sure to. A site whose verdict hangs on that has two readings."""
    assumptions = Assumptions(state, architecture, is_optimistic=False)
    certain = _Lowered(state, buffers, assumptions)
    possible = certain
    if assumptions.met_a_choice:
        possible = _Lowered(state, buffers, replace(assumptions, is_optimistic=True))
    for record, written in written_sites(state, buffers).items():
        if not site_cost(written, state.gpu).warps:
            yield written
        elif possible is not certain and {certain.has_conflict(record), possible.has_conflict(record)} == {
            True,
            False,
        }:
            readings = tuple(certain.serving[record]), tuple(possible.serving[record])
            yield replace(
                written, unknown=UnknownReason(Cause.COMPILER_CHOICE), instruction=None, readings=readings
            )
        else:
            yield from certain.shown_at[record]


class _Lowered:
    def __init__(self, state: InterpreterState, buffers: Buffers, assumptions: Assumptions) -> None:
        self._gpu = state.gpu
        self.shown_at: dict[SiteRecord, list[AccessSite]] = defaultdict(list)
        self.serving: dict[SiteRecord, list[AccessSite]] = defaultdict(list)  # wherever they are shown

        instructions, services = emit(state, assumptions)
        counts: dict[tuple[SiteRecord, int], Counter[Pattern]] = defaultdict(Counter)
        parts: dict[tuple[SiteRecord, int], set[SiteRecord]] = defaultdict(set)
        for instruction, times in instructions.items():
            counts[instruction.site, instruction.width][instruction.pattern] += times
            parts[instruction.site, instruction.width] |= instruction.parts
        for record, width in sorted(counts, key=lambda key: key[1]):
            served = _with_those_served(parts[record, width], services) - {record}
            site = _site(state, buffers, record, width, counts[record, width])
            site = replace(site, also_serves=tuple(sorted(map(_location, served))))
            self.shown_at[record].append(site)
            for part in parts[record, width]:
                self.serving[part].append(site)

    def has_conflict(self, record: SiteRecord) -> bool | None:
        """None if it has no instruction, or one that has no count."""
        costs = [site_cost(site, self._gpu) for site in self.serving[record]]
        return any(cost.conflicts for cost in costs) if costs and all(cost.warps for cost in costs) else None


def _with_those_served(records: set[SiteRecord], services: set[tuple[SiteRecord, SiteRecord]]) -> set[SiteRecord]:
    """A load may take its value from a store that is itself overwritten."""
    while more := {served for served, server in services if server in records} - records:
        records = records | more
    return records


def _location(record: SiteRecord) -> Location:
    *calls, access = record.path
    return access.location._replace(called_from=tuple(call.location for call in reversed(calls)))


def _site(
    state: InterpreterState, buffers: Buffers, record: SiteRecord, width: int | None, counts: Mapping[Pattern, int]
) -> AccessSite:
    addresses = np.frombuffer(b"".join(counts), np.int32).astype(np.int64).reshape(-1, state.thread_count)
    return AccessSite(
        _location(record),
        record.op,
        width,
        buffers[record.array] if record.array else None,
        addresses,
        np.array([*counts.values()], np.int64),
        record.unknown,
        record.varies,
        mnemonic(record.op, width, state.gpu.isa),
    )
