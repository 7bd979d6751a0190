"""A number for each thread of the block, which may be unknown for some of them."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ....trace import Cause, UnknownReason
from ....trace.diagnostics import combine_reasons

# Each is an array with an entry for each thread, or one numpy scalar where the threads agree.
Bits: TypeAlias = Any
Threads: TypeAlias = Any

WORD = 0xFFFFFFFF
DATA = UnknownReason(Cause.DATA)
ALL: Threads = np.True_
NONE: Threads = np.False_
_ZERO = np.int64(0)


class Guarded(NamedTuple):
    """What a register holds for the threads that ran an instruction, where it is not known which did."""

    predicate: "Value"
    is_inverted: bool
    value: "Value"


def _binary(function: Callable[[Bits, Bits], Bits]) -> Callable[["Value", "Value | int"], "Value"]:
    return lambda left, right: apply(function, left, right if isinstance(right, Value) else constant(right))


class Value:
    """`bits` are 64-bit integers, which wrap. A predicate is 0 or 1. `reason` is None if no thread is `unknown`."""

    __slots__ = ("bits", "guarded", "may_point_to_shared", "reason", "unknown")

    def __init__(
        self,
        bits: Bits,
        unknown: Threads = NONE,
        reason: UnknownReason | None = None,
        may_point_to_shared: bool = False,
    ) -> None:
        self.bits = bits
        self.unknown = unknown
        self.reason = reason
        self.may_point_to_shared = may_point_to_shared  # whether it was made from shared memory's generic address
        self.guarded: Guarded | None = None

    def is_known_for(self, threads: Threads) -> bool:
        return self.reason is None or not (self.unknown & threads).any()

    @property
    def may_be_true(self) -> Threads:
        return (self.bits != 0) | self.unknown

    @property
    def may_be_false(self) -> Threads:
        return (self.bits == 0) | self.unknown

    __add__ = _binary(operator.add)
    __sub__ = _binary(operator.sub)
    __mul__ = _binary(operator.mul)
    __and__ = _binary(operator.and_)
    __or__ = _binary(operator.or_)
    __xor__ = _binary(operator.xor)
    __lshift__ = _binary(operator.lshift)
    __rshift__ = _binary(operator.rshift)


def constant(number: int) -> Value:
    """Takes any 64 bits, signed or not."""
    return Value(np.int64((number + (1 << 63)) % (1 << 64) - (1 << 63)))


def unknown(reason: UnknownReason) -> Value:
    return Value(_ZERO, ALL, reason)


FALSE = constant(0)
TRUE = constant(1)


def apply(function: Callable[..., Bits], *values: Value) -> Value:
    """The result is unknown for each thread for which any of the values is."""
    unknown_threads, reason, may_point_to_shared = NONE, None, False
    for value in values:
        may_point_to_shared |= value.may_point_to_shared
        if value.reason:
            unknown_threads = unknown_threads | value.unknown
            reason = combine_reasons(reason, value.reason)
    bits = _ZERO if unknown_threads is ALL else function(*(value.bits for value in values))
    return Value(bits.astype(np.int64, copy=False), unknown_threads, reason, may_point_to_shared)


def choose(threads: Threads, chosen: Value, other: Value) -> Value:
    """`chosen` for those threads, and `other` for the rest."""
    if chosen is other:
        return chosen
    if not threads.ndim:
        return chosen if threads else other
    bits = np.where(threads, chosen.bits, other.bits)
    may_point_to_shared = chosen.may_point_to_shared or other.may_point_to_shared
    reason = combine_reasons(_reason_for(chosen, threads), _reason_for(other, ~threads))
    unknown_threads = np.where(threads, chosen.unknown, other.unknown) if reason else NONE
    return Value(bits, unknown_threads, reason, may_point_to_shared)


def _reason_for(value: Value, threads: Threads) -> UnknownReason | None:
    return None if value.is_known_for(threads) else value.reason


def join(first: Value, second: Value, reason: UnknownReason | None) -> Value:
    """What holds whichever of the two it is. `reason` is why that is not known."""
    if first is second:
        return first
    unknown_threads = first.unknown | second.unknown | (first.bits != second.bits)
    may_point_to_shared = first.may_point_to_shared or second.may_point_to_shared
    if not unknown_threads.any():
        return Value(first.bits, NONE, None, may_point_to_shared)
    reason = combine_reasons(reason, combine_reasons(first.reason, second.reason)) or DATA
    return Value(first.bits, unknown_threads, reason, may_point_to_shared)


def select(condition: Value, if_true: Value, if_false: Value) -> Value:
    """Known where the condition is unknown, too, if it makes no difference."""
    decided = choose(condition.bits != 0, if_true, if_false)
    if condition.reason is None:
        return decided
    return choose(condition.unknown, join(if_true, if_false, condition.reason), decided)


def both(first: Value, second: Value) -> Value:
    return select(first, second, FALSE)


def either(first: Value, second: Value) -> Value:
    return select(first, TRUE, second)


def sign_extended(value: Value, bits: int = 32) -> Value:
    return apply(lambda number: number << (64 - bits) >> (64 - bits), value)


def is_nonzero(value: Value) -> Value:
    return apply(lambda number: number != 0, value)
