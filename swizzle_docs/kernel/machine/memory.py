"""Variables. Each is a run of bytes, held as slots: values by their offset, with gaps where nothing was written.

    int at[3] = {7};   at[2] = tid;      {0: 7,  4: four bytes of zeros,  8: [0, 1, 2...]}

Slots are never changed in place, so an earlier state costs nothing to keep. A struct's `n` is its slots.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, reduce
from itertools import pairwise

from ..text.syntax import Node
from .ctype import DATA, Doubt, Type, worse
from .values import Value, convert, unknown

Slots = dict[int, Value]
UNSET = Doubt("unset")
_INTEGERS = {"int", "uint", "pointer"}
_END = 1 << 62


@dataclass(eq=False)
class Variable:
    slots: Slots
    mask: int  # the threads that declared it
    constant: bool = False
    keyed: tuple[Slots, object] | None = None  # slots that point to no variable, and a key that stands for them


@dataclass(eq=False)
class Shared:
    """A __shared__ variable. It is taken to start in bank 0."""

    name: str
    type: Type
    declaration: Node
    declarator: Node
    dynamic: bool
    volatile: bool = False
    reckoned: bool = False  # whether the code computes with its addresses or its size, beyond indexing it
    aliases: set[str] = field(default_factory=set)  # the names of what points into it


@cache
def _bytes(size: int) -> Type:
    return Type("data", "", size, 1)


def filler(size: int, doubt: Doubt | None = None) -> Value:
    """Zeros, or with a doubt, unknown bytes."""
    return Value(_bytes(size), None if doubt else 0, (), doubt)


def cut(slots: Slots, low: int, high: int, shift: int = 0) -> Slots:
    """Those between two offsets. Of a value that is cut through, only zeros stay known."""
    found = {}
    for at, value in slots.items():
        first, end = max(at, low), min(at + value.type.size, high)
        if first < end:
            if end - first < value.type.size:
                value = filler(end - first) if value.zero else unknown(_bytes(end - first), value.doubt, value)
            found[first + shift] = value
    return found


def slots_of(value: Value) -> Slots:
    return value.n if isinstance(value.n, dict) else {0: value}


def read(slots: Slots, at: int, type: Type) -> Value:
    value = slots.get(at)
    if value is not None and value.type is type:
        return value
    if type.compound:
        return Value(type, cut(slots, at, at + type.size, -at))
    if value is not None and value.type.size == type.size and {value.type.kind, type.kind} <= _INTEGERS:
        return convert(value, type)
    parts = [*cut(slots, at, at + type.size).values()]
    zeros = sum(part.type.size for part in parts if part.zero)
    if zeros == type.size and type.scalar:
        return Value(type, 0.0 if type.kind == "float" else 0)
    return unknown(type, reduce(worse, (part.doubt for part in parts), None) or (DATA if parts else UNSET), *parts)


def write(slots: Slots, at: int, size: int, new: Slots) -> Slots:
    if len(new) == 1 and at in slots and 0 in new and slots[at].type.size == new[0].type.size == size:
        return slots | {at: new[0]}
    return cut(slots, 0, at) | {at + offset: value for offset, value in new.items()} | cut(slots, at + size, _END)


def combine(a: Slots, b: Slots, choose: Callable[[Value, Value], Value]) -> Slots:
    """Slot by slot. Where only one side has been written, it stands: C leaves a read of the other undefined."""
    if a.keys() != b.keys() or any(a[at].type.size != b[at].type.size for at in a):
        edges = sorted({edge for each in (a, b) for at in each for edge in (at, at + each[at].type.size)})
        a, b = (_split(each, edges) for each in (a, b))
    return a | b | {at: choose(a[at], b[at]) for at in a if at in b and a[at] is not b[at]}


def _split(slots: Slots, edges: list[int]) -> Slots:
    order, found = {edge: number for number, edge in enumerate(edges)}, Slots()
    for at, value in slots.items():
        for low, high in pairwise(edges[order[at] : order[at + value.type.size] + 1]):
            found |= cut({at: value}, low, high)
    return found


def agreed(a: Slots, b: Slots, doubt: Doubt | None) -> Slots:
    """What holds whichever of two ways was taken."""

    def choose(x: Value, y: Value) -> Value:
        if x.key == y.key and x.homes == y.homes and x.anchor == y.anchor:
            return x
        return unknown(y.type, worse(doubt, worse(x.doubt, y.doubt)), x, y)

    return combine(a, b, choose)


def forgotten(slots: Slots, doubt: Doubt, size: int = 0) -> Slots:
    """Nothing but where its pointers may point."""
    blank = {0: filler(size, doubt)} if size else {}
    lost = {at: unknown(value.type, doubt, value) for at, value in slots.items()}
    return combine(blank, lost, lambda _, value: value)
