"""Narrow loads or stores that a compiler may merge, since each thread takes every part of an aligned vector."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..engine import Hardware
from .records import INACTIVE, AccessSite
from .warps import SiteCost, WarpAccesses

_VECTOR_WIDTHS = (16, 8)


class MergedAccess(NamedTuple):
    parts: list[AccessSite]
    warps: WarpAccesses  # as the wide instructions that would replace them


class _VectorPart(NamedTuple):
    starts: bytes  # where each thread's vector begins
    offset: int  # of this part within the vector


_Parts = dict[_VectorPart, int]  # with how often each is accessed


def merged_accesses(sites: Iterable[SiteCost], gpu: Hardware) -> Iterator[MergedAccess]:
    """For the sites of one buffer."""
    groups = defaultdict(list)
    for site, warps, _ in sites:
        if warps and site.merge_group is not None:
            groups[site.op.kind, warps.rule.width, site.merge_group].append(site)
    for (kind, narrow), candidates in ((key[:2], group) for key, group in groups.items()):
        for width in _VECTOR_WIDTHS:
            if width <= narrow or (kind, width) not in gpu.rules:
                continue
            if merging := _sites_that_fill_vectors(candidates, narrow, width):
                yield _as_vectors(merging, gpu, kind, width)
                candidates = [site for site in candidates if site not in merging]


def _vector_parts(site: AccessSite, width: int) -> _Parts | None:
    """None unless, in each pattern, all the threads take the same part of their vectors."""
    is_inactive = site.addresses == INACTIVE
    offsets = site.addresses.max(axis=1, keepdims=True) % width
    if not ((site.addresses % width == offsets) | is_inactive).all():
        return None
    starts = np.where(is_inactive, INACTIVE, site.addresses - offsets)
    parts = map(_VectorPart, map(bytes, starts), offsets.ravel().tolist())
    return dict(zip(parts, site.counts.tolist(), strict=True))


def _sites_that_fill_vectors(sites: list[AccessSite], narrow: int, width: int) -> dict[AccessSite, _Parts]:
    """A site joins only if every pattern of it does, since the compiler gives it one instruction for them all."""
    merging = {site: parts for site in sites if (parts := _vector_parts(site, width))}
    while True:
        accessed = {part for parts in merging.values() for part in parts}
        filled = {
            part.starts
            for part in accessed
            if all(_VectorPart(part.starts, offset) in accessed for offset in range(0, width, narrow))
        }
        remaining = {
            site: parts for site, parts in merging.items() if all(part.starts in filled for part in parts)
        }
        if len(remaining) == len(merging):
            return merging
        merging = remaining


def _as_vectors(merging: dict[AccessSite, _Parts], gpu: Hardware, kind: str, width: int) -> MergedAccess:
    counts = {part.starts: count for parts in merging.values() for part, count in parts.items() if not part.offset}
    addresses = np.stack([np.frombuffer(starts, np.int64) for starts in counts])
    return MergedAccess([*merging], WarpAccesses(addresses, np.array([*counts.values()]), gpu.rules[kind, width]))
