"""Which lines a listing of a kernel shows, and the accesses on each."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...trace import KernelProfile, Location, SiteCost, SourceText

CONTEXT = 2  # lines on each side


class Row(NamedTuple):
    location: Location
    sites: list[SiteCost]
    follows_gap: bool


def sites_by_line(profile: KernelProfile) -> dict[Location, list[SiteCost]]:
    """An access in a function is shown on the kernel's line that calls it."""
    sites = defaultdict(list)
    for cost in profile.sites:
        sites[cost.site.location.outermost].append(cost)
    return dict(sites)


def with_context(location: Location, source: SourceText) -> list[Location]:
    last = min(location.line + CONTEXT, len(source.lines(location.file)))
    return [Location(location.file, line) for line in range(max(location.line - CONTEXT, 1), last + 1)]


def kernel_rows(profile: KernelProfile) -> list[Row]:
    """The kernel, with the lines around each array and each access that lies outside it."""
    source = profile.trace.source
    sites = sites_by_line(profile)
    marked = {*sites, *(cost.buffer.declared_at for cost in profile.buffers)}
    marked |= {cost.site.location.without_callers for cost in profile.sites}
    shown = {*source.overview}
    shown |= {near for location in marked - shown for near in with_context(location, source)}
    ordered = sorted(shown, key=lambda location: (location.file != source.main, location))
    return [
        Row(
            location,
            sites.get(location, []),
            index > 0 and Location(location.file, location.line - 1) not in shown,
        )
        for index, location in enumerate(ordered)
    ]


def chosen_rows(profile: KernelProfile, lines: Sequence[int]) -> list[Row]:
    """Some lines of the main file. A function's own lines get its accesses if no line that calls it is shown."""
    locations = [Location(profile.trace.source.main, line) for line in lines]
    sites = defaultdict(list)
    for cost in profile.sites:
        path = [*reversed(cost.site.location.called_from), cost.site.location.without_callers]
        sites[next((location for location in path if location in locations), None)].append(cost)
    return [Row(location, sites[location], False) for location in locations]
