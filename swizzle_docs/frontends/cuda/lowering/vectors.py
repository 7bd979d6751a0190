"""Neighbouring accesses as one wider instruction.

They must be a constant distance apart, in an aligned run of two or four. Loads merge until a store to any shared
array comes between them, and stores until any other shared access or a branch does.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ....trace import INACTIVE
from ..machine.events import Access, Marker, Unrolling
from ..machine.recorder import Pattern, SiteRecord
from ..machine.types import WIDEST_ACCESS
from .assumptions import Assumptions
from .instructions import BackEdge, Step, are_as_far_apart_as_known, covers, is_load, is_ordinary, shifted

_MOST_NVCC_PARTS = 4


class Instruction(NamedTuple):
    site: SiteRecord  # on whose line it is shown
    width: int
    pattern: Pattern
    parts: frozenset[SiteRecord]  # all whose work it does


class _Candidate(NamedTuple):
    access: Access
    position: int
    branches: tuple[int, ...]  # the positions of those that guard it, outermost first


def vectorized(code: Iterable[Step], assumptions: Assumptions) -> Iterator[Instruction]:
    for window in _windows(code, assumptions):
        families = defaultdict(list)
        for candidate in window:
            access = candidate.access
            families[access.site.array, access.address.base, access.width].append(candidate)
        for family in families.values():
            yield from _merged(family, assumptions)


def _windows(code: Iterable[Step], assumptions: Assumptions) -> Iterator[list[_Candidate]]:
    """Runs of loads, or of stores, with nothing between them that keeps them apart."""
    window: list[_Candidate] = []
    branches: tuple[int, ...] = ()
    for position, step in enumerate(code):
        if window and _ends_window(window[-1].access, step, assumptions):
            yield window
            window = []
        if isinstance(step, Access):
            window.append(_Candidate(step, position, branches))
        elif step is Marker.BRANCH:
            branches = (*branches, position)
        elif step is Marker.JOIN:
            branches = branches[:-1]
    yield window


def _ends_window(last: Access, step: Step, assumptions: Assumptions) -> bool:
    if isinstance(step, BackEdge):
        return step.unrolling is Unrolling.NONE or not assumptions.allows_uncertain()
    if isinstance(step, Marker):
        return not is_load(last.site) or step in (Marker.FENCE, Marker.SUBROUTINE)
    if is_load(last.site) or is_load(step.site):
        return is_load(last.site) != is_load(step.site)
    is_near = abs(step.address.offset - last.address.offset) < WIDEST_ACCESS
    return not (step.site.array is last.site.array and step.address.base == last.address.base and is_near)


def _merged(family: list[_Candidate], assumptions: Assumptions) -> Iterator[Instruction]:
    """For accesses of one width, from one base. The widest vectors are made first."""
    remaining = []
    for candidate in family:
        if len(family) > 1 and _may_merge(candidate.access, assumptions):
            remaining.append(candidate)
        else:
            yield _alone(candidate.access)
    for width in _vector_widths(family[0].access, assumptions) if remaining else ():
        vectors = defaultdict(list)
        for candidate in remaining:
            vectors[candidate.access.address.offset // width].append(candidate)
        remaining = []
        for candidates in vectors.values():
            for parts in _made_together(candidates):
                if vector := _vector(parts, width, assumptions):
                    yield vector
                else:
                    remaining += parts
        remaining.sort(key=lambda candidate: candidate.position)
    yield from (_alone(candidate.access) for candidate in remaining)


def _alone(access: Access) -> Instruction:
    return Instruction(access.site, access.width, access.pattern, frozenset([access.site]))


def _may_merge(access: Access, assumptions: Assumptions) -> bool:
    site = access.site
    if not is_ordinary(site):
        return False
    if not assumptions.is_nvcc:
        return True
    assert site.type
    # A load that widens its value as well stays apart, and whether it does depends on what is done with the value.
    may_widen = is_load(site) and site.type.size == 2 and (site.type.is_integer or "bfloat" in site.type.name)
    return access.width > 1 and (not may_widen or assumptions.allows_uncertain())


def _vector_widths(access: Access, assumptions: Assumptions) -> Iterator[int]:
    assert access.site.array
    address = access.address
    alignment = address.alignment
    if alignment < min(address.unrolled_alignment, WIDEST_ACCESS) and assumptions.allows_uncertain():
        alignment = address.unrolled_alignment
    width = min(alignment, assumptions.array_alignments[access.site.array], WIDEST_ACCESS)
    if assumptions.is_nvcc:
        width = min(width, access.width * _MOST_NVCC_PARTS)
    while width > access.width:
        yield width
        width //= 2


def _made_together(candidates: list[_Candidate]) -> list[list[_Candidate]]:
    """A load under a condition can join an earlier one that is made in any case, but not a later one."""
    groups: list[list[_Candidate]] = []
    for candidate in candidates:
        for group in groups:
            first = group[0]
            is_dominated = candidate.branches[: len(first.branches)] == first.branches
            if is_dominated and covers(first.access, candidate.access):
                group.append(candidate)
                break
        else:
            groups.append([candidate])
    return groups


def _vector(parts: list[_Candidate], width: int, assumptions: Assumptions) -> Instruction | None:
    first, *others = accesses = [part.access for part in parts]
    places = width // first.width
    may_have_a_gap = assumptions.is_nvcc and is_load(first.site) and places == _MOST_NVCC_PARTS
    if len({access.address.offset for access in accesses}) < (places - 1 if may_have_a_gap else places):
        return None
    pattern = shifted(first.pattern, -(first.address.offset % width))
    addresses = np.frombuffer(pattern, np.int32)
    is_aligned = not (addresses[addresses != INACTIVE] % width).any()
    size = first.site.array.size if first.site.array else None
    stays_inside = size is None or addresses.max() + width <= size
    if not (is_aligned and stays_inside) or not all(are_as_far_apart_as_known(first, other) for other in others):
        return None
    shown = first if is_load(first.site) else accesses[-1]
    return Instruction(shown.site, width, pattern, frozenset(access.site for access in accesses))
