"""Accesses that need no instruction: a load of what a register holds, and a store that only such loads read.

So `s[i] += x` in a loop is one load and one store. Code whose result is never used at all is left as it is, since
it is more likely an excerpt than a mistake.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..machine.events import Access, Marker
from ..machine.memory import SharedArray
from ..machine.types import WIDEST_ACCESS
from .instructions import BackEdge, Service, Step, are_as_far_apart_as_known, covers, is_load, is_ordinary


class _Entry(NamedTuple):
    access: Access
    position: int  # in the code


class _Accesses:
    """Earlier accesses, by array, base and offset."""

    def __init__(self) -> None:
        self._arrays: dict[SharedArray | None, dict[int, dict[int, _Entry]]] = defaultdict(dict)

    def _bases(self, access: Access) -> dict[int, dict[int, _Entry]]:
        array = access.site.array
        return self._arrays[None if array and array.is_dynamic else array]  # which all start at one address

    def add(self, entry: _Entry) -> None:
        address = entry.access.address
        self._bases(entry.access).setdefault(address.base, {})[address.offset] = entry

    def at_address_of(self, access: Access) -> _Entry | None:
        entry = self._bases(access).get(access.address.base, {}).get(access.address.offset)
        is_same = entry is not None and entry.access.width == access.width
        return entry if entry and is_same and entry.access.site.array is access.site.array else None

    def drop_aliases_of(self, access: Access) -> None:
        """All but those that are a known distance away from it."""
        bases, (base, start, *_) = self._bases(access), access.address
        offsets = bases.get(base, {})
        bases.clear()
        bases[base] = offsets
        for offset in offsets.keys() & range(start - WIDEST_ACCESS + 1, start + access.width):
            if offset + offsets[offset].access.width > start:
                del offsets[offset]

    def drop_recent(self, position: int, should_drop: Callable[[Access], bool]) -> None:
        """Among those from a position on."""
        for bases in self._arrays.values():
            for base, offsets in [*bases.items()]:
                for offset, entry in [*offsets.items()]:
                    if entry.position >= position and should_drop(entry.access):
                        del offsets[offset]
                if not offsets:
                    del bases[base]

    def clear(self) -> None:
        self._arrays.clear()


def without_redundant(code: Iterable[Step], services: set[Service]) -> list[Step]:
    """Adds to `services` each site that loses an access."""
    reuse = _Reuse(services)
    for step in code:
        reuse.take(step)
    return [step for step in reuse.code if step is not None]


class _Reuse:
    def __init__(self, services: set[Service]) -> None:
        self._services = services
        self._in_registers = _Accesses()
        self._unread_stores = _Accesses()
        self._branches: list[int] = []  # where each that is still open began
        self._forwarded: set[int] = set()  # the positions of the accesses whose registers a load has used
        self.code: list[Step | None] = []

    def take(self, step: Step) -> None:
        if isinstance(step, Access):
            if self._is_in_a_register(step):
                return
            self._access(step)
        elif isinstance(step, BackEdge):
            self._end_trip(step)
        else:
            self._marker(step)
        self.code.append(step)

    def _is_in_a_register(self, access: Access) -> bool:
        if not (is_load(access.site) and is_ordinary(access.site)):
            return False
        entry = self._in_registers.at_address_of(access)
        if entry and covers(entry.access, access) and are_as_far_apart_as_known(entry.access, access):
            self._services.add((access.site, entry.access.site))
            self._forwarded.add(entry.position)
            return True
        return False

    def _access(self, access: Access) -> None:
        entry = _Entry(access, len(self.code))
        if is_load(access.site):
            self._unread_stores.drop_aliases_of(access)
        else:
            self._in_registers.drop_aliases_of(access)
            if is_ordinary(access.site):
                self._remove_overwritten(access)
                self._unread_stores.add(entry)
        if is_ordinary(access.site):
            self._in_registers.add(entry)

    def _remove_overwritten(self, store: Access) -> None:
        earlier = self._unread_stores.at_address_of(store)
        if earlier and earlier.position in self._forwarded and earlier.access.pattern == store.pattern:
            self.code[earlier.position] = None
            self._services.add((earlier.access.site, store.site))

    def _end_trip(self, edge: BackEdge) -> None:
        """Only what is at the same address on every trip stays in a register."""
        if (depth := edge.depth) is not None:
            for accesses in (self._in_registers, self._unread_stores):
                accesses.drop_recent(0, lambda access: access.address.loop_depth >= depth)

    def _marker(self, marker: Marker) -> None:
        if marker is Marker.SUBROUTINE:
            return
        self._unread_stores.clear()
        if marker is Marker.FENCE:
            self._in_registers.clear()
        elif marker is Marker.BRANCH:
            self._branches.append(len(self.code))
        else:  # what was loaded under the condition is not there for those who passed it by
            self._in_registers.drop_recent(self._branches.pop() if self._branches else 0, lambda _: True)
