"""One thread block in the middle of a run: which threads are active, what is in scope, and loads and stores."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ...engine import Hardware, Op
from ...engine.basics import Bools
from ...notation.names import operation
from ..text.syntax import Node, Unreadable
from . import memory
from .ctype import DATA, VOID, Doubt, Type
from .memory import Shared, Slots, Variable
from .scope import Scope
from .trace import Trace
from .values import UNDEFINED, Place, Value, blend, convert, lanes_of, unknown

LOAD, STORE = operation("load"), operation("store")
OTHER = Op("other", "other", (), None, False, None)
ATOMIC = OTHER._replace(name="atomic")
Handler = Callable[["Block", Node], Any]
Journal = dict[Variable, Slots]  # what each variable held before it was changed


@dataclass
class Exit:
    """The threads that have left a loop, one trip of it, or a function."""

    lanes: int = 0
    unsure: bool = False  # whether some left in two ways, on a branch that could not be decided
    value: Value | None = None
    type: Type | None = None


class Block:
    def __init__(self, handlers: Mapping[str, Handler], gpu: Hardware, given: Mapping[str, Node]) -> None:
        self._handlers, self.gpu, self.given = handlers, gpu, given
        self.library = Scope()
        self.scope = self.globals = Scope(self.library)
        self.trace = Trace(gpu.lanes)
        self.threads = self.everyone = self.mask = 1
        self.exits: dict[str, Exit] = {}
        self.journal = Journal()
        self.calls: list[Node] = []
        self.blame: Node | None = None  # the user's call, while a function of the prelude runs
        self.doubt = DATA  # of the last branch that was left by a jump without being decided
        self.shared: dict[object, Shared] = {}
        self.memos: dict[Node, dict[object, Any]] = {}
        self.sums: dict[Node, tuple[list[object], int, Value]] = {}  # inputs, mask and result
        self.visited: set[object] = set()  # the statements that were gone through with no thread
        self.taken: set[str] = set()  # the given values that something has used
        self.work = 0

    @property
    def lanes(self) -> Bools:
        return lanes_of(self.mask, self.threads)

    def eval(self, node: Node) -> Any:
        """An expression gives a Value or a Place."""
        self.work += 1
        if (handler := self._handlers.get(node.kind)) is None:
            raise Unreadable
        return handler(self, node)

    def value(self, node: Node) -> Value:
        if type(found := self.eval(node)) is Value:
            return found
        if type(found) is not Place:
            raise Unreadable
        return self.load(found, node)

    def remark(self, node: Node, code: str, doubt: Doubt) -> None:
        if self.mask:
            self.trace.remarks.setdefault((self.blame or node, code), doubt)

    @contextmanager
    def within(self, scope: Scope, mask: int | None = None) -> Iterator[None]:
        """A constant is worked out with every thread, even where none is active."""
        outer, self.scope, active = self.scope, scope, self.mask
        self.mask = active if mask is None else mask
        try:
            yield
        finally:
            self.scope, self.mask = outer, self.mask if mask is None else active

    @contextmanager
    def watching(self) -> Iterator[Journal]:
        outer, self.journal = self.journal, Journal()
        try:
            yield self.journal
        finally:
            for variable, slots in self.journal.items():
                outer.setdefault(variable, slots)
            self.journal = outer

    def change(self, variable: Variable, slots: Slots) -> None:
        self.work += len(slots) >> 4
        self.journal.setdefault(variable, variable.slots)
        variable.slots = slots

    def hold(self, value: Value, constant: bool = False) -> Place:
        """A new variable."""
        return Place(value.type, 0, (Variable(memory.slots_of(value), self.mask, constant),))

    def load(self, place: Value, node: Node) -> Value:
        if not isinstance(place, Place):
            return place
        type, homes = place.type, place.homes
        if type.kind == "array":
            return place.address(type.of)
        if len(homes) == 1 and isinstance(homes[0], Variable):
            if place.uniform:
                return memory.read(homes[0].slots, place.n, type)
            return self._gather(place, homes[0].slots)
        self.touch(place, LOAD, node)
        return unknown(type, DATA)

    def _gather(self, place: Place, slots: Slots) -> Value:
        if place.n is None or not self.mask or place.type.compound:
            return unknown(place.type, place.doubt, *slots.values())
        offsets = np.unique(place.n[self.lanes]).tolist()
        self.work += len(offsets)
        first, *others = (memory.read(slots, at, place.type) for at in offsets)
        return reduce(lambda a, b: blend(a, b[1], place.n == b[0]), zip(offsets[1:], others, strict=True), first)

    def store(self, place: Value, value: Value, node: Node) -> None:
        if not isinstance(place, Place) and place.type.kind != "opaque":  # unseen code may return a reference
            raise Unreadable
        value, variables = convert(value, place.type), [home for home in place.homes if isinstance(home, Variable)]
        if len(variables) != len(place.homes) or not variables:
            self.touch(place, STORE, node)
            self.hand_over(value, node, Doubt("stored"))
        if not self.mask:
            return
        for variable in variables:
            if not place.uniform:
                self.forget(variable, place.doubt or DATA, value)
                continue
            new, size = memory.slots_of(value), place.type.size
            if variable.mask & ~self.mask:
                old, lanes = memory.cut(variable.slots, place.n, place.n + size, -place.n), self.lanes
                new = memory.combine(old, new, lambda a, b, lanes=lanes: blend(a, b, lanes))  # type: ignore[misc]
            self.change(variable, memory.write(variable.slots, place.n, size, new))

    def forget(self, variable: Variable, doubt: Doubt, *sources: Value) -> None:
        if self.mask and not variable.constant:
            lost = memory.forgotten(variable.slots, doubt, 1 << 40)
            self.change(variable, {at: unknown(each.type, doubt, each, *sources) for at, each in lost.items()})

    def touch(self, place: Value, op: Op, node: Node, width: int | None = None) -> None:
        """An access to memory that may be shared. What is too large for one instruction goes in aligned pieces."""
        type, arrays = place.type, [home for home in place.homes if isinstance(home, Shared)]
        if not place.homes and place.doubt and place.doubt.why in ("name", "call", "syntax"):
            self.remark(node, "pointer", place.doubt)
        pieces = 1 if width else type.size // min(type.align, 16)
        for array in arrays:
            sized = width or (None if type.doubt else min(type.align, 16))
            site = self.trace.site(self.blame or node, array, op, sized)
            address = place if sized and pieces <= 64 else unknown(type, place.doubt or type.doubt or UNDEFINED)
            address = Value(VOID, place.n, (), place.doubt, place.anchor) if width else address
            lanes = self.lanes if self.mask else None
            if op.lanes and lanes is not None:
                lanes = lanes & (np.arange(self.threads) % self.gpu.lanes < op.lanes)
            self.work += pieces
            self.trace.record(site, address, lanes, pieces)

    def reachable(self, *values: Value) -> list[Any]:
        """Every variable and shared array that these point to, however indirectly."""
        found, waiting = dict[Any, None](), [*values]
        for value in waiting:
            waiting += value.n.values() if isinstance(value.n, dict) else ()
            waiting += value.type.scope.names.get("[captures]", ()) if value.type.scope else ()
            for home in value.homes:
                if home not in found:
                    found[home] = None
                    waiting += home.slots.values() if isinstance(home, Variable) else ()
        return [*found]

    def note_aliases(self, node: Node) -> None:
        """At the end of a scope, once for each call that leads to it."""
        if (key := ("aliases", *self.calls[-2:], node)) not in self.visited:
            self.visited.add(key)
            for name, found in self.scope.names.items():
                for home in self.reachable(found) if isinstance(found, Value) else ():
                    if isinstance(home, Shared):
                        home.aliases.add(name)

    def lose(self, node: Node, array: Shared | None, op: Op, doubt: Doubt, width: int | None = None) -> None:
        """Lists an access that has no count."""
        self.trace.lose(self.trace.site(self.blame or node, array, op, width), doubt, bool(self.mask))

    def hand_over(self, value: Value, node: Node, doubt: Doubt, op: Op = OTHER) -> None:
        """Lists each shared array that code which is not followed can now reach."""
        for home in self.reachable(value) if value.homes or value.type.compound else ():
            if isinstance(home, Shared):
                self.lose(node, home, op, doubt)

    def give_up(self, value: Value, node: Node, doubt: Doubt, op: Op = OTHER) -> None:
        """For code that is not followed, and may change what it can reach."""
        self.hand_over(value, node, doubt, op)
        for home in self.reachable(value):
            if isinstance(home, Variable):
                self.forget(home, doubt)
