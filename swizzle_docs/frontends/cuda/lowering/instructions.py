"""What the passes work on: straight-line code, made of accesses and of the boundaries between them."""

from typing import NamedTuple

import numpy as np

from ....trace import INACTIVE
from ..machine.events import AccessEvent, Marker, Unrolling
from ..machine.memory import SharedArray
from ..machine.recorder import Pattern, SiteRecord


class BackEdge(NamedTuple):
    """The end of a trip of a loop that may stay rolled."""

    unrolling: Unrolling
    depth: int | None


Step = AccessEvent | Marker | BackEdge
# A site that has no instruction of its own for some access, and the site that does its work.
Service = tuple[SiteRecord, SiteRecord]


def is_load(site: SiteRecord) -> bool:
    return site.op.is_load


def is_ordinary(site: SiteRecord) -> bool:
    """Whether the compiler is free to change it."""
    return site.type is not None and site.array is not None and not (site.array.is_volatile or site.unknown)


def is_plain_assembly(site: SiteRecord) -> bool:
    """An ld.shared or st.shared that is not .volatile. The assembler merges these like any others."""
    if not site.is_assembly or site.op.kind not in ("load", "store") or site.unknown:
        return False
    return ".volatile" not in site.path[-1].text


def memory_of(access: AccessEvent) -> SharedArray | None:
    """Accesses can overlap only if this is the same. All dynamic arrays start at one address."""
    array = access.site.array
    return None if array and array.is_dynamic else array


def shifted(pattern: Pattern, distance: int) -> Pattern:
    if not distance:
        return pattern
    addresses = np.frombuffer(pattern, np.int32)
    return np.where(addresses == INACTIVE, addresses, addresses + np.int32(distance)).tobytes()


def covers(first: AccessEvent, later: AccessEvent) -> bool:
    """Whether each thread of the later access makes the first too."""
    return not later.mask & ~first.mask


def are_as_far_apart_as_known(first: AccessEvent, later: AccessEvent) -> bool:
    """Whether the real addresses bear out the symbolic ones, which overflow or a stale loop memo could belie."""
    expected = shifted(first.pattern, later.address.offset - first.address.offset)
    if expected == later.pattern:
        return True
    addresses = np.frombuffer(later.pattern, np.int32)
    return bool(((addresses == np.frombuffer(expected, np.int32)) | (addresses == INACTIVE)).all())
