"""Variables. Each is a run of bytes, held as slots: values by their offset, with gaps where nothing was written.

    int at[3] = {7};   at[2] = tid;      {0: 7,  4: four bytes of zeros,  8: [0, 1, 2...]}

Slots are never changed in place, so an earlier state costs nothing to keep.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, reduce
from itertools import pairwise

from ....trace import Cause, UnknownReason
from ....trace.diagnostics import combine_reasons
from ..source.syntax import Node
from .observations import Observations
from .scope import Scope
from .types import DATA, Type, TypeKind
from .values import Value, convert, unknown_value

Slots = dict[int, Value]
UNINITIALIZED = UnknownReason(Cause.UNINITIALIZED)
_SAME_BITS = {TypeKind.SIGNED, TypeKind.UNSIGNED, TypeKind.POINTER}  # one can be read as another
_BEYOND_ANY_VARIABLE = 1 << 40


@dataclass(eq=False)
class Variable:
    slots: Slots
    mask: int  # the threads that declared it
    is_constant: bool = False
    initializer: Node | None = None
    created_at: int = 0  # in the run's steps
    is_temporary: bool = False  # whether it is a copy that a reference is bound to
    has_unfollowed_alias: bool = False  # whether code that is not followed may keep a reference to it
    cached_key: tuple[Slots, object] | None = None  # some slots of it, and what stands for them in a loop's memo


@dataclass(eq=False)
class SharedArray:
    """A __shared__ variable, which need not be an array. It is taken to start in bank 0."""

    name: str
    type: Type
    declaration: Node
    declarator: Node
    scope: Scope  # in which it is declared
    is_dynamic: bool
    is_volatile: bool
    observed: Observations = field(default_factory=Observations)
    call_paths: set[tuple[Node, ...]] = field(default_factory=set)  # by which its declaration is reached

    @property
    def most_copies(self) -> int:
        """Each instance of a template has its own, and each call may be of another instance."""
        return len(self.call_paths) if self.declaration.enclosing("template_declaration") else 1

    @property
    def size(self) -> int | None:
        """None where the launch decides it, or a value is missing."""
        return None if self.is_dynamic or self.type.unknown else self.type.size or None


def shared_targets(value: Value) -> list[SharedArray]:
    return [storage for storage in value.points_to if isinstance(storage, SharedArray)]


@cache
def _raw_bytes(size: int) -> Type:
    return Type(TypeKind.DATA, "", size, 1)


def zero_bytes(size: int) -> Value:
    return Value(_raw_bytes(size), 0)


def slots_of(value: Value) -> Slots:
    return value.content if isinstance(value.content, dict) else {0: value}


def between(slots: Slots, start: int, end: int, shift: int = 0) -> Slots:
    """The slots between two offsets, moved by `shift`. Of a value that is cut through, only zeros stay known."""
    kept = {}
    for offset, value in slots.items():
        first = max(offset, start)
        size = min(offset + value.type.size, end) - first
        if size == value.type.size and size:
            kept[first + shift] = value
        elif size > 0:
            cut = zero_bytes(size) if value.is_zero else unknown_value(_raw_bytes(size), value.unknown, value)
            kept[first + shift] = cut
    return kept


def read(slots: Slots, offset: int, type: Type) -> Value:
    value = slots.get(offset)
    if value is not None and value.type is type:
        return value
    if type.is_aggregate:
        return Value(type, between(slots, offset, offset + type.size, -offset))
    if value is not None and value.type.size == type.size and {value.type.kind, type.kind} <= _SAME_BITS:
        return convert(value, type)
    parts = [*between(slots, offset, offset + type.size).values()]
    if type.is_scalar and sum(part.type.size for part in parts if part.is_zero) == type.size:
        return Value(type, 0.0 if type.kind is TypeKind.FLOAT else 0)
    reason = reduce(combine_reasons, (part.unknown for part in parts), None)
    return unknown_value(type, reason or (DATA if parts else UNINITIALIZED), *parts)


def write(slots: Slots, offset: int, size: int, new: Slots) -> Slots:
    replaces_one_slot = len(new) == 1 and offset in slots and 0 in new
    if replaces_one_slot and slots[offset].type.size == new[0].type.size == size:
        return slots | {offset: new[0]}
    written = {offset + inner: value for inner, value in new.items()}
    return between(slots, 0, offset) | written | between(slots, offset + size, 2 * _BEYOND_ANY_VARIABLE)


def combine(first: Slots, second: Slots, choose: Callable[[Value, Value], Value]) -> Slots:
    """Slot by slot. Where only one side has been written, it stands: C leaves a read of the other undefined."""
    same_shape = first.keys() == second.keys() and all(
        value.type.size == second[offset].type.size for offset, value in first.items()
    )
    if not same_shape:
        everything = [*first.items(), *second.items()]
        edges = sorted({edge for offset, value in everything for edge in (offset, offset + value.type.size)})
        first = _split_at(edges, first)
        second = _split_at(edges, second)
    differing = (offset for offset in first if offset in second and first[offset] is not second[offset])
    return first | second | {offset: choose(first[offset], second[offset]) for offset in differing}


def _split_at(edges: list[int], slots: Slots) -> Slots:
    index_of = {edge: index for index, edge in enumerate(edges)}
    pieces: Slots = {}
    for offset, value in slots.items():
        for start, end in pairwise(edges[index_of[offset] : index_of[offset + value.type.size] + 1]):
            pieces |= between({offset: value}, start, end)
    return pieces


def join(first: Slots, second: Slots, reason: UnknownReason | None) -> Slots:
    """What holds whichever of two paths was taken. `reason` is why the path is not known."""

    def choose(one: Value, other: Value) -> Value:
        if one.key == other.key and one.points_to == other.points_to:
            return one
        reasons = combine_reasons(reason, combine_reasons(one.unknown, other.unknown))
        return unknown_value(other.type, reasons, one, other)

    return combine(first, second, choose)


def forget(slots: Slots, reason: UnknownReason) -> Slots:
    """Keeps nothing but where the pointers may point."""
    return {offset: unknown_value(value.type, reason, value) for offset, value in slots.items()}


def forget_with_gaps(slots: Slots, reason: UnknownReason) -> Slots:
    """The same, where bytes that were never written may have been written now."""
    blank = {0: unknown_value(_raw_bytes(_BEYOND_ANY_VARIABLE), reason)}
    return combine(blank, forget(slots, reason), lambda _, value: value)
