"""A trace with its costs: for each site, for each buffer and for the whole block."""

from collections.abc import Iterator, Sequence

from .diagnostics import Diagnostic, DiagnosticKind, Location
from .records import Buffer, KernelTrace
from .warps import SiteCost, site_cost


class BufferCost:
    def __init__(self, buffer: Buffer, sites: Sequence[SiteCost]) -> None:
        self.buffer = buffer
        self.sites = sites
        self.counted = [cost.warps for cost in sites if cost.warps]
        self.total = sum(warps.total for warps in self.counted)
        self.conflicts = sum(warps.conflicts for warps in self.counted)
        self.instructions = sum(warps.instructions for warps in self.counted)
        self.all_counted = len(self.counted) == len(sites)

    @property
    def extent(self) -> int:
        """Its size, or where that is unknown, the bytes up to the last that is accessed."""
        return self.buffer.size or max((warps.end - self.buffer.base for warps in self.counted), default=0)

    def out_of_bounds(self) -> Iterator[tuple[SiteCost, int]]:
        """Each site that leaves the buffer, with the offset of its farthest byte."""
        base = self.buffer.base
        for cost in self.sites:
            if cost.warps and cost.warps.lowest < base:
                yield cost, cost.warps.lowest - base
            elif cost.warps and cost.warps.end > base + self.extent:
                yield cost, cost.warps.end - 1 - base


class KernelProfile:
    """`sites` are in the order of the source, and `diagnostics` include the front end's."""

    def __init__(self, trace: KernelTrace, sites: Sequence[SiteCost], buffers: Sequence[BufferCost]) -> None:
        self.trace = trace
        self.sites = sites
        self.buffers = buffers
        self.total = sum(cost.warps.total for cost in sites if cost.warps)
        self.conflicts = sum(cost.conflicts for cost in sites)
        self.diagnostics = [*trace.diagnostics, *_on_sites(sites), *_on_buffers(buffers)]
        self.partial = any(diagnostic.kind.makes_partial for diagnostic in self.diagnostics)
        self.conflict_free = not self.conflicts and not self.partial

    def on_line(self, line: int) -> list[SiteCost]:
        """The instructions on a line of the main file, or else of its calls, or else those that do its work."""
        wanted = Location(self.trace.source.main, line)
        written = [cost for cost in self.sites if cost.site.location.without_callers == wanted]
        called = [cost for cost in self.sites if wanted in cost.site.location.called_from]
        return written or called or [cost for cost in self.sites if _serves(cost, wanted)]


def _serves(cost: SiteCost, line: Location) -> bool:
    return any(line in (served.without_callers, *served.called_from) for served in cost.site.also_serves)


def cost(trace: KernelTrace) -> KernelProfile:
    def source_order(cost: SiteCost) -> tuple[bool, str, int]:
        file, line, _ = cost.site.location.outermost
        return file != trace.source.main, file, line

    sites = sorted((site_cost(site, trace.gpu) for site in trace.sites), key=source_order)
    buffers = [
        BufferCost(buffer, own_sites)
        for buffer in trace.buffers
        if (own_sites := [cost for cost in sites if cost.site.buffer is buffer])
    ]
    return KernelProfile(trace, sites, buffers)


def _on_sites(sites: Sequence[SiteCost]) -> Iterator[Diagnostic]:
    for cost in sites:
        location = cost.site.location.outermost
        params = {"array": cost.buffer_name}
        if cost.readings:
            readings = [[_summary(alternative) for alternative in reading] for reading in cost.readings]
            yield Diagnostic(DiagnosticKind.SEVERAL_READINGS, location, None, params | {"readings": readings})
        elif cost.is_bulk:
            yield Diagnostic(DiagnosticKind.BULK_ACCESS, location, None, {"detail": cost.site.op.name})
        elif cost.unknown:
            yield Diagnostic(DiagnosticKind.UNCOUNTED_ACCESS, location, cost.unknown, params)
        elif cost.site.varies:
            yield Diagnostic(DiagnosticKind.VARYING_ADDRESSES, location, None, params)


def _summary(cost: SiteCost) -> dict[str, object]:
    assert cost.warps
    return {
        "instruction": cost.site.instruction,
        "count": cost.warps.cost.wavefronts,
        "ideal": cost.warps.cost.ideal,
    }


def _on_buffers(buffers: Sequence[BufferCost]) -> Iterator[Diagnostic]:
    for buffer_cost in buffers:
        for cost, offset in buffer_cost.out_of_bounds():
            params = {"array": buffer_cost.buffer.name, "byte": offset, "bytes": buffer_cost.buffer.size}
            yield Diagnostic(DiagnosticKind.OUT_OF_BOUNDS, cost.site.location.outermost, None, params)
