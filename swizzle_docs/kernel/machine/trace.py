"""What a run did to shared memory, and what it had to assume."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from ...data import LIMITS
from ...engine import Op, Problem
from ...engine.basics import Bools, ceil_div
from ..text.preprocess import Spot
from ..text.syntax import Node
from .ctype import Doubt
from .memory import Shared
from .values import Anchor, Value

NOWHERE = np.iinfo(np.int32).min  # in place of an idle thread's address, since a stray one may be -1


@dataclass(eq=False)
class Site:
    """One access in the source, to one array."""

    node: Node
    array: Shared | None
    op: Op
    width: int | None
    stretch: Node | None  # the barrier that came last before it
    patterns: dict[bytes, bytes] = field(default_factory=dict)  # each thread's address, for each distinct pass
    anchors: dict[Anchor | None, None] = field(default_factory=dict)  # in order, so that cures repeat
    reached: bool = False
    doubt: Doubt | None = None  # why it has no count
    varies: bool = False  # whether trips that were not counted take other addresses


@dataclass(eq=False)
class Tally:
    """How often each site took each pattern."""

    passes: Counter[tuple[Site, bytes]] = field(default_factory=Counter)
    repeats: "Counter[Tally]" = field(default_factory=Counter)  # of earlier loops, not yet added in

    def settle(self) -> None:
        for other, times in self.repeats.items():
            for key, count in other.passes.items():
                self.passes[key] += count * times
        self.repeats.clear()


class Trace:
    def __init__(self, lanes: int) -> None:
        self._lanes, self._stored = lanes, 0
        self.sites: dict[tuple[object, ...], Site] = {}
        self.tally = Tally()
        self.events = 0
        self.stretch: Node | None = None
        self.remarks: dict[tuple[Node, str], Doubt] = {}
        self.pending: dict[tuple[Node, str], Doubt] = {}  # remarks that matter only if an access follows
        self.elsewhere: set[Spot | None] = set()  # subscripts that also index other memory
        self.probing = False  # whether this is a look at trips that are not counted

    def site(self, node: Node, array: Shared | None, op: Op, width: int | None) -> Site:
        key = (node, array, op.name, width)
        if key not in self.sites:
            self.sites[key] = Site(node, array, op, width, self.stretch)
        return self.sites[key]

    @contextmanager
    def apart(self) -> Iterator[Tally]:
        """Counts a stretch in a tally of its own as well."""
        outer, self.tally = self.tally, Tally()
        try:
            yield self.tally
        finally:
            self.tally.settle()
            outer.passes.update(self.tally.passes)
            self.tally = outer

    def happened(self) -> None:
        self.events += 1
        if self.pending:
            self.remarks |= self.pending
            self.pending = {}

    def lose(self, site: Site, doubt: Doubt, reached: bool) -> None:
        if reached:
            self.happened()
        if not site.doubt or (reached and not site.reached):
            site.doubt = doubt
        site.reached |= reached

    def record(self, site: Site, address: Value, lanes: Bools | None, pieces: int) -> None:
        """With no lanes, the code is not reached, and only its text matters."""
        if address.anchor or not address.uniform or address.n:  # no cure moves the first element
            anchor = address.anchor and address.anchor.holding(address.type)
            site.anchors[anchor and anchor._replace(span=max(anchor.span, site.width or 1))] = None
        if lanes is None:
            return
        later = self.probing and bool(site.patterns)
        if address.doubt:
            site.varies |= later
            return None if later else self.lose(site, address.doubt, True)
        first = np.asarray(address.n).astype(np.int32)  # shared addresses are 32 bits wide
        steps = (np.int32(piece * (site.width or 0)) for piece in range(pieces))
        for pattern in (np.where(lanes, first + step, NOWHERE).tobytes() for step in steps):
            if later:
                site.varies |= pattern not in site.patterns
            else:
                self._count(site, pattern)
        return None

    def _count(self, site: Site, pattern: bytes) -> None:
        site.reached = True
        self.happened()
        if pattern not in site.patterns:
            site.patterns[pattern] = pattern
            self._stored += ceil_div(len(pattern) // 4, self._lanes)
            if self._stored > LIMITS["instructions"]:
                raise Problem("kernel-instructions", **site.node.at, limit=LIMITS["instructions"])
        self.tally.passes[site, site.patterns[pattern]] += 1
