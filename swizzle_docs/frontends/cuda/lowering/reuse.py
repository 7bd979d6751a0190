"""Accesses that need no instruction: a load of what a register holds, and a store that only such loads read.

So `s[i] += x` in a loop is one load and one store. Code whose result is never used at all is left as it is, since
it is more likely an excerpt than a mistake.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..machine.events import AccessEvent, Marker
from ..machine.memory import SharedArray
from ..machine.types import WIDEST_ACCESS
from .instructions import (
    BackEdge,
    Service,
    Step,
    are_as_far_apart_as_known,
    covers,
    is_load,
    is_ordinary,
    memory_of,
)


class _Entry(NamedTuple):
    access: AccessEvent
    position: int  # in the code


class _Accesses:
    """Earlier accesses, by array, base and offset."""

    def __init__(self) -> None:
        self._arrays: dict[SharedArray | None, dict[int, dict[int, _Entry]]] = defaultdict(dict)
        self._in_order: list[_Entry] = []
        self._by_loop_depth: dict[int, list[_Entry]] = defaultdict(list)

    def _bases(self, access: AccessEvent) -> dict[int, dict[int, _Entry]]:
        return self._arrays[memory_of(access)]

    def add(self, entry: _Entry) -> None:
        address = entry.access.address
        self._bases(entry.access).setdefault(address.base, {})[address.offset] = entry
        self._in_order.append(entry)
        self._by_loop_depth[address.loop_depth].append(entry)

    def at_address_of(self, access: AccessEvent) -> _Entry | None:
        entry = self._bases(access).get(access.address.base, {}).get(access.address.offset)
        is_same = entry is not None and entry.access.width == access.width
        return entry if entry and is_same and entry.access.site.array is access.site.array else None

    def drop_aliases_of(self, access: AccessEvent) -> None:
        """All but those that are a known distance away from it."""
        bases, (base, start, *_) = self._bases(access), access.address
        offsets = bases.get(base, {})
        bases.clear()
        bases[base] = offsets
        for offset in range(start - WIDEST_ACCESS + 1, start + access.width):
            if offset in offsets and offset + offsets[offset].access.width > start:
                del offsets[offset]

    def drop_since(self, position: int) -> None:
        while self._in_order and self._in_order[-1].position >= position:
            self._drop(self._in_order.pop())

    def drop_varying(self, depth: int) -> None:
        """Those whose addresses change with the trips of a loop this deep, or deeper."""
        for deep in [each for each in self._by_loop_depth if each >= depth]:
            for entry in self._by_loop_depth.pop(deep):
                self._drop(entry)

    def _drop(self, entry: _Entry) -> None:
        address = entry.access.address
        offsets = self._bases(entry.access).get(address.base, {})
        if offsets.get(address.offset) is entry:
            del offsets[address.offset]

    def clear(self) -> None:
        self._arrays.clear()
        self._in_order.clear()
        self._by_loop_depth.clear()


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
        if isinstance(step, AccessEvent):
            if self._is_in_a_register(step):
                return
            self._access(step)
        elif isinstance(step, BackEdge):
            self._end_trip(step)
        else:
            self._marker(step)
        self.code.append(step)

    def _is_in_a_register(self, access: AccessEvent) -> bool:
        if not (is_load(access.site) and is_ordinary(access.site)):
            return False
        entry = self._in_registers.at_address_of(access)
        if entry and covers(entry.access, access) and are_as_far_apart_as_known(entry.access, access):
            self._services.add((access.site, entry.access.site))
            self._forwarded.add(entry.position)
            return True
        return False

    def _access(self, access: AccessEvent) -> None:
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

    def _remove_overwritten(self, store: AccessEvent) -> None:
        earlier = self._unread_stores.at_address_of(store)
        if earlier and earlier.position in self._forwarded and earlier.access.pattern == store.pattern:
            self.code[earlier.position] = None
            self._services.add((earlier.access.site, store.site))

    def _end_trip(self, edge: BackEdge) -> None:
        """Only what is at the same address on every trip stays in a register."""
        if edge.depth is not None:
            self._in_registers.drop_varying(edge.depth)
            self._unread_stores.drop_varying(edge.depth)

    def _marker(self, marker: Marker) -> None:
        if marker not in (Marker.FENCE, Marker.BRANCH, Marker.JOIN):
            return
        self._unread_stores.clear()
        if marker is Marker.FENCE:
            self._in_registers.clear()
        elif marker is Marker.BRANCH:
            self._branches.append(len(self.code))
        else:  # what was loaded under the condition is not there for those who passed it by
            self._in_registers.drop_since(self._branches.pop() if self._branches else 0)
