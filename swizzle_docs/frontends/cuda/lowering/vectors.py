"""Neighbouring accesses as one wider access: they are a constant distance apart, and fill an aligned run.

nvcc does this twice, in its optimizer and in its assembler. Each says which accesses it can bring together.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ....trace import INACTIVE
from ..machine.events import AccessEvent
from ..machine.types import WIDEST_ACCESS
from .assumptions import Assumptions
from .branches import may_sink_into_branch
from .instructions import Step, are_as_far_apart_as_known, covers, is_load, shifted

_WORD = 4


class VectorCandidate(NamedTuple):
    access: AccessEvent
    position: int  # in the code
    branches: tuple[int, ...] = ()  # the positions of those that guard it, outermost first


class Vectorizer(ABC):
    def __init__(self, assumptions: Assumptions) -> None:
        self.assumptions = assumptions

    @abstractmethod
    def windows(self, code: list[Step]) -> Iterable[list[VectorCandidate]]:
        """Sets of loads, or of stores, with nothing between them that keeps them apart."""

    @abstractmethod
    def widest(self, access: AccessEvent) -> int:
        """The most bytes into which it may be merged, if its address allows."""

    def shown_store(self, stores: list[AccessEvent]) -> AccessEvent:
        """The one whose line a merged store gets."""
        return stores[-1]

    def run(self, code: list[Step]) -> list[Step]:
        """A merged load takes the place of its first part, and a merged store that of its last."""
        result: list[Step | None] = [*code]
        for window in self.windows(code):
            for family in _families(window):
                for parts, vector in self._vectors_in(family):
                    for part in parts:
                        result[part.position] = None
                    result[parts[0 if is_load(vector.site) else -1].position] = vector
        return [step for step in result if step is not None]

    def _vectors_in(self, family: list[VectorCandidate]) -> Iterator[tuple[list[VectorCandidate], AccessEvent]]:
        """The widest are made first."""
        width = min(self._provable_alignment(candidate.access) for candidate in family)
        while family and width > min(candidate.access.width for candidate in family):
            runs = defaultdict(list)
            for candidate in family:
                access = candidate.access
                if access.width < width <= self.widest(access) and self._stays_in_place(access):
                    runs[access.address.offset // width].append(candidate)
            merged = set()
            for parts in (parts for run in runs.values() for parts in _made_together(run)):
                if vector := self._vector([part.access for part in parts], width):
                    merged |= {part.position for part in parts}
                    yield parts, vector
            family = [candidate for candidate in family if candidate.position not in merged]
            width //= 2

    def _provable_alignment(self, access: AccessEvent) -> int:
        address = access.address
        may_be_better_aligned = address.alignment < min(address.possible_alignment, WIDEST_ACCESS)
        takes_possible = may_be_better_aligned and self.assumptions.allows_uncertain()
        return min(address.possible_alignment if takes_possible else address.alignment, WIDEST_ACCESS)

    def _stays_in_place(self, access: AccessEvent) -> bool:
        """Fields that differ in size may be moved one by one, and a load may sink into a branch."""
        site = access.site
        field_sizes = {field.type.element.size for field in site.type.fields.values()} if site.type else ()
        is_doubtful = len(field_sizes) > 1 or (is_load(site) and may_sink_into_branch(site))
        return not is_doubtful or self.assumptions.allows_uncertain()

    def _vector(self, parts: list[AccessEvent], width: int) -> AccessEvent | None:
        first, *others = parts
        element = min(part.width for part in parts)
        places = width // element
        filled = {part.address.offset + start for part in parts for start in range(0, part.width, element)}
        may_have_a_gap = self.assumptions.is_nvcc and is_load(first.site) and places == 4
        if len(filled) < (places - 1 if may_have_a_gap else places):
            return None
        distance = -(first.address.offset % width)
        pattern = shifted(first.pattern, distance)
        addresses = np.frombuffer(pattern, np.int32)
        is_aligned = not (addresses[addresses != INACTIVE] % width).any()
        size = first.site.array.size if first.site.array else None
        stays_inside = size is None or addresses.max() + width <= size
        if not (is_aligned and stays_inside and all(are_as_far_apart_as_known(first, each) for each in others)):
            return None
        return first._replace(
            site=(first if is_load(first.site) else self.shown_store(parts)).site,
            pattern=pattern,
            address=first.address.plus(distance),
            width=width,
            absorbed=frozenset(site for part in parts for site in (part.site, *part.absorbed)),
        )


def _families(window: list[VectorCandidate]) -> Iterator[list[VectorCandidate]]:
    """Several accesses from one base, to elements of one size. A pair of words can join single ones."""
    families = defaultdict(list)
    for candidate in window:
        access = candidate.access
        families[access.site.array, access.address.base, min(access.width, _WORD)].append(candidate)
    return (family for family in families.values() if len(family) > 1)


def _made_together(candidates: list[VectorCandidate]) -> list[list[VectorCandidate]]:
    """A load under a condition can join an earlier one that is made in any case, but not a later one."""
    groups: list[list[VectorCandidate]] = []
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
