"""Values for all the threads at once. A set of threads is a mask: an int with a bit for each."""

from collections.abc import Iterable
from functools import lru_cache
from math import isfinite
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from ....model.basics import Bools
from ....trace import Cause, UnknownReason
from ....trace.diagnostics import combine_reasons
from . import symbolic
from .symbolic import Symbolic
from .types import BOOL, DATA, WIDEST_ACCESS, Type, TypeKind

if TYPE_CHECKING:
    from .memory import SharedArray, Variable

Storage: TypeAlias = "Variable | SharedArray"
SEVERAL_ARRAYS = UnknownReason(Cause.SEVERAL_ARRAYS)
_NUMPY_KINDS = {
    TypeKind.BOOL: "u",
    TypeKind.UNSIGNED: "u",
    TypeKind.SIGNED: "i",
    TypeKind.POINTER: "i",
    TypeKind.FLOAT: "f",
}


class Value:
    """`content` is one of these:

    - a number, where the threads agree;
    - an array with a number for each thread, where they do not;
    - None, where it is unknown, and `unknown` then says why;
    - for a struct or an array, its slots (see memory.py).

    A pointer's number is a byte offset into what it `points_to`. With nothing there, it points to global memory.
    An integer that was made from a pointer keeps its `points_to`.

    `run_time` is what a compiler knows of a number that is known here. One that the threads agree on is a
    compile-time constant unless it has that.
    """

    __slots__ = ("content", "points_to", "run_time", "type", "unknown")

    def __init__(
        self,
        type: Type,
        content: Any,
        points_to: tuple[Storage, ...] = (),
        unknown: UnknownReason | None = None,
        run_time: Symbolic | None = None,
    ) -> None:
        self.type = type
        self.content = content
        self.points_to = points_to
        self.unknown = (unknown or DATA) if content is None else None
        self.run_time = run_time

    @property
    def is_constant(self) -> bool:
        """At compile time."""
        return self.run_time is None and isinstance(self.content, int | float)

    @property
    def symbolic(self) -> Symbolic:
        """Of a number that is known."""
        if self.run_time:
            return self.run_time
        if isinstance(self.content, np.ndarray):
            self.run_time = symbolic.run_time(self.content.tobytes())
            return self.run_time
        return symbolic.constant(self.content if isinstance(self.content, int) else hash(self.content))

    def seen_as(self, run_time: Symbolic) -> "Value":
        """The same number, of which the compiler knows this."""
        is_folded = not run_time.base and self.is_uniform
        return Value(self.type, self.content, self.points_to, self.unknown, None if is_folded else run_time)

    @property
    def is_uniform(self) -> bool:
        """Whether it is one known integer for all the threads."""
        return isinstance(self.content, int)

    @property
    def is_zero(self) -> bool:
        return isinstance(self.content, int) and not self.content and not self.points_to

    @property
    def key(self) -> object:
        """Hashable, and equal for equal numbers."""
        return self.content.tobytes() if isinstance(self.content, np.ndarray) else self.unknown or self.content


class LValue(Value):
    """An object that can be read or written. `type` is the object's, and the rest is as for a pointer to it."""

    __slots__ = ("alignment_limit",)

    def __init__(
        self,
        type: Type,
        content: Any,
        points_to: tuple[Storage, ...] = (),
        unknown: UnknownReason | None = None,
        run_time: Symbolic | None = None,
        alignment_limit: int = WIDEST_ACCESS,
    ) -> None:
        super().__init__(type, content, points_to, unknown, run_time)
        self.alignment_limit = alignment_limit  # lower than its type's alignment inside a packed struct

    def address(self, pointee: Type | None = None) -> Value:
        return Value((pointee or self.type).pointer(), self.content, self.points_to, self.unknown, self.run_time)

    def as_type(self, type: Type) -> "LValue":
        return LValue(type, self.content, self.points_to, self.unknown, self.run_time)


def all_targets(values: Iterable[Value]) -> tuple[Storage, ...]:
    return tuple(dict.fromkeys(storage for value in values for storage in value.points_to))


def unknown_value(type: Type, reason: UnknownReason | None, *sources: Value) -> Value:
    """It may point wherever its sources may."""
    return Value(type, None, all_targets(sources) if sources else (), reason)


@lru_cache(4096)
def threads_of(mask: int, thread_count: int) -> Bools:
    packed = np.frombuffer(mask.to_bytes(thread_count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=thread_count, bitorder="little").view(np.bool_)


def mask_of(truth: Any) -> int:
    """The threads for which a known number is not zero. -1 has every bit."""
    if isinstance(truth, np.ndarray):
        return int.from_bytes(np.packbits(truth != 0, bitorder="little").tobytes(), "little")
    return -1 if truth else 0


@lru_cache(256)
def _numpy_type(type: Type) -> np.dtype[Any]:
    return np.dtype(f"{_NUMPY_KINDS[type.kind]}{type.size}")


@lru_cache(256)
def _integer_range(type: Type) -> tuple[int, int]:
    """Its lowest value, and a mask of its bits."""
    bits = type.size * 8
    return 0 if type.kind is TypeKind.UNSIGNED else -(1 << bits - 1), (1 << bits) - 1


def wrap(number: Any, type: Type) -> Any:
    """A number as a scalar type holds it."""
    if isinstance(number, np.ndarray):
        return (number != 0 if type is BOOL else number).astype(_numpy_type(type), copy=False)
    if not type.is_integer and not type.is_pointer:
        return float(_numpy_type(type).type(number))
    if type is BOOL or (isinstance(number, float) and not isfinite(number)):
        return int(number != 0)
    lowest, bits = _integer_range(type)
    return ((int(number) - lowest) & bits) + lowest


def convert(value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    if type is BOOL and value.points_to:
        return Value(BOOL, 1)  # an address in an array is never null, though its offset may be 0
    if value.content is None or not (type.is_scalar and value.type.is_scalar):
        return Value(type, None, value.points_to, value.unknown or type.unknown)
    run_time = value.run_time
    if run_time and not (_holds_an_address(type) and (value.type.is_integer or value.type.is_pointer)):
        run_time = symbolic.opaque(type.name, (run_time,))
    return Value(type, wrap(value.content, type), value.points_to, None, run_time)


def _holds_an_address(type: Type) -> bool:
    return type.is_pointer or (type.is_integer and type.size >= 4)


def blend(old: Value, new: Value, threads: Bools) -> Value:
    """`new` for those threads, and `old` for the others."""
    targets = {value.points_to for value in (old, new) if not value.is_zero}  # null has no say
    if old.content is None or new.content is None or len(targets) > 1:
        return unknown_value(new.type, combine_reasons(old.unknown, new.unknown) or SEVERAL_ARRAYS, old, new)
    new_is_filler = new.is_zero and new.type.kind is TypeKind.DATA
    type = old.type if new_is_filler else new.type
    types_agree = all(value.type is type or value.is_zero for value in (old, new))
    if type.kind is TypeKind.DATA or not types_agree:
        return new if old.is_zero and new.is_zero else unknown_value(type, DATA, old, new)
    chosen, others = (np.asarray(value.content, _numpy_type(type)) for value in (new, old))
    run_time = symbolic.either(old.symbolic, new.symbolic)
    return Value(type, np.where(threads, chosen, others), new.points_to or old.points_to, None, run_time)


def chosen_at_run_time(taken: Value, other: Value | None) -> Value:
    """Every thread has taken one value here, but for all the compiler knows it may be the other."""
    if not taken.type.is_scalar or taken.content is None or other is None:
        return taken
    if not other.type.is_scalar or other.content is None:
        return taken.seen_as(symbolic.opaque("?", (taken.symbolic,)))
    return taken.seen_as(symbolic.either(taken.symbolic, other.symbolic))
