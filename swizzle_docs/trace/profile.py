"""A trace with its costs: for each site, for each buffer and for the whole block."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ..engine import Hardware
from .diagnostics import Diagnostic, DiagnosticKind, Location
from .merging import MergedAccess, merged_accesses
from .records import Buffer, KernelTrace
from .warps import SiteCost, WarpAccesses, site_cost


class BufferCost:
    def __init__(self, buffer: Buffer, sites: Sequence[SiteCost], gpu: Hardware) -> None:
        self.buffer = buffer
        self.sites = sites
        self.merged = [*merged_accesses(sites, gpu)]
        self.as_written = [cost.warps for cost in sites if cost.warps]
        self.total = sum(warps.total for warps in self.as_written)
        self.conflicts = sum(warps.conflicts for warps in self.as_written)
        self.all_counted = len(self.as_written) == len(sites)

    @cached_property
    def as_merged(self) -> list[WarpAccesses]:
        """The instructions if the compiler merges all that it may. A fix must suit these, and not split them."""
        absorbed = {part for merged in self.merged for part in merged.parts}
        untouched = [cost.warps for cost in self.sites if cost.warps and cost.site not in absorbed]
        return untouched + [merged.warps for merged in self.merged]

    @property
    def merged_total(self) -> int:
        return sum(warps.total for warps in self.as_merged)

    @property
    def merged_conflicts(self) -> int:
        return sum(warps.conflicts for warps in self.as_merged)

    @property
    def extent(self) -> int:
        """Its size, or where that is unknown, the bytes up to the last that is accessed."""
        return self.buffer.size or max((warps.end - self.buffer.base for warps in self.as_written), default=0)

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
        """The accesses written on a line of the main file, or if there are none, those that its calls make."""
        wanted = Location(self.trace.source.main, line)
        written = [cost for cost in self.sites if cost.site.location.without_callers == wanted]
        return written or [cost for cost in self.sites if wanted in cost.site.location.called_from]


def cost(trace: KernelTrace) -> KernelProfile:
    def source_order(cost: SiteCost) -> tuple[bool, str, int]:
        file, line, _ = cost.site.location.outermost
        return file != trace.source.main, file, line

    sites = sorted((site_cost(site, trace.gpu) for site in trace.sites), key=source_order)
    buffers = [
        BufferCost(buffer, own_sites, trace.gpu)
        for buffer in trace.buffers
        if (own_sites := [cost for cost in sites if cost.site.buffer is buffer])
    ]
    return KernelProfile(trace, sites, buffers)


def _on_sites(sites: Sequence[SiteCost]) -> Iterator[Diagnostic]:
    for cost in sites:
        location, params = cost.site.location.outermost, {"array": cost.buffer_name}
        if cost.unknown:
            yield Diagnostic(DiagnosticKind.UNCOUNTED_ACCESS, location, cost.unknown, params)
        elif cost.site.varies:
            yield Diagnostic(DiagnosticKind.VARYING_ADDRESSES, location, None, params)


def _on_buffers(buffers: Sequence[BufferCost]) -> Iterator[Diagnostic]:
    for each in buffers:
        for cost, offset in each.out_of_bounds():
            params = {"array": each.buffer.name, "byte": offset, "bytes": each.buffer.size}
            yield Diagnostic(DiagnosticKind.OUT_OF_BOUNDS, cost.site.location.outermost, None, params)
        for merged in each.merged:
            yield _on_merging(each, merged)


def _on_merging(buffer: BufferCost, merged: MergedAccess) -> Diagnostic:
    first = merged.parts[0]
    lines = sorted({part.location.outermost.line for part in merged.parts})
    params = {
        "array": buffer.buffer.name,
        "has_conflicts": merged.warps.conflicts
        or any(cost.conflicts for cost in buffer.sites if cost.site in merged.parts),
        "more": ", ".join(map(str, lines[1:])),
        "narrow": first.width,
        "width": merged.warps.rule.width,
        "count": merged.warps.cost.wavefronts,
        "ideal": merged.warps.cost.ideal,
    }
    kind = DiagnosticKind.MERGEABLE_LOADS if first.op.kind == "load" else DiagnosticKind.MERGEABLE_STORES
    return Diagnostic(kind, first.location.outermost, None, params)
