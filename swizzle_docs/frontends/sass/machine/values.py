"""A number for each thread of the block, which may be unknown for some of them."""

import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from itertools import product, starmap
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ....trace import Cause, UnknownReason
from ....trace.diagnostics import combine_reasons

# Each is an array with an entry for each thread, or one numpy scalar where the threads agree.
Bits: TypeAlias = Any
Threads: TypeAlias = Any
Operator: TypeAlias = Callable[[Bits, Bits], Bits]

WORD = 0xFFFFFFFF
DATA = UnknownReason(Cause.DATA)
ALL: Threads = np.True_
NONE: Threads = np.False_
_ZERO = np.int64(0)
_EVERY_BIT = -1


class Guarded(NamedTuple):
    """What a register holds for the threads that ran an instruction, where it is not known which did."""

    predicate: "RegisterValue"
    is_inverted: bool
    value: "RegisterValue"


class RegisterValue:
    """`bits` are 64-bit integers, which wrap. A predicate is 0 or 1.

    `reason` is None if no thread is `unknown`. Otherwise `known_bits` masks the bits that are right even for those
    threads. The compiler packs small numbers and predicates into registers that hold data beside them.
    """

    __slots__ = ("bits", "guarded", "known_bits", "may_point_to_shared", "reason", "unknown")

    def __init__(
        self,
        bits: Bits,
        unknown: Threads = NONE,
        reason: UnknownReason | None = None,
        may_point_to_shared: Threads = NONE,
        known_bits: int = 0,
    ) -> None:
        if known_bits == _EVERY_BIT:
            unknown, reason = NONE, None
        self.bits = bits
        self.unknown = unknown
        self.reason = reason
        self.known_bits = known_bits if reason else _EVERY_BIT
        self.may_point_to_shared = may_point_to_shared  # where it was made from shared memory's generic address
        self.guarded: Guarded | None = None

    def is_known_for(self, threads: Threads) -> bool:
        return self.reason is None or not (self.unknown & threads).any()

    def is_as_known_as(self, other: "RegisterValue", threads: Threads) -> bool:
        has_lost_bits = other.reason is not None and other.known_bits & ~self.known_bits
        return self.is_known_for(threads & ~other.unknown) and not has_lost_bits

    @property
    def may_be_true(self) -> Threads:
        return (self.bits != 0) | self.unknown

    @property
    def may_be_false(self) -> Threads:
        return (self.bits == 0) | self.unknown

    @property
    def low_word(self) -> "RegisterValue":
        return self if self.unknown is ALL and not self.known_bits else self & WORD

    def __add__(self, other: "RegisterValue | int") -> "RegisterValue":
        return _binary(operator.add, self, other, _arithmetic)

    def __sub__(self, other: "RegisterValue | int") -> "RegisterValue":
        return _binary(operator.sub, self, other, _arithmetic)

    def __mul__(self, other: "RegisterValue | int") -> "RegisterValue":
        return _binary(operator.mul, self, other, _arithmetic)

    def __and__(self, other: "RegisterValue | int") -> "RegisterValue":
        return _binary(operator.and_, self, other, apply_to_each_bit)

    def __or__(self, other: "RegisterValue | int") -> "RegisterValue":
        return _binary(operator.or_, self, other, apply_to_each_bit)

    def __xor__(self, other: "RegisterValue | int") -> "RegisterValue":
        return _binary(operator.xor, self, other, apply_to_each_bit)

    def __lshift__(self, distance: "RegisterValue | int") -> "RegisterValue":
        return _binary(operator.lshift, self, distance, _shift)

    def __rshift__(self, distance: "RegisterValue | int") -> "RegisterValue":
        return _binary(operator.rshift, self, distance, _shift)


@lru_cache(4096)
def constant(number: int) -> RegisterValue:
    """Takes any 64 bits, signed or not."""
    return RegisterValue(np.int64((number + (1 << 63)) % (1 << 64) - (1 << 63)))


def _binary(
    function: Operator,
    left: RegisterValue,
    operand: RegisterValue | int,
    with_unknowns: Callable[[Operator, RegisterValue, RegisterValue], RegisterValue],
) -> RegisterValue:
    """Nearly every operation is on known numbers, so that case takes the shortest way."""
    right = operand if isinstance(operand, RegisterValue) else constant(operand)
    if left.reason or right.reason:
        return with_unknowns(function, left, right)
    return RegisterValue(function(left.bits, right.bits), NONE, None, _pointing_to_shared(left, right))


def unknown(reason: UnknownReason) -> RegisterValue:
    return RegisterValue(_ZERO, ALL, reason)


FALSE = constant(0)
TRUE = constant(1)


def apply(function: Callable[..., Bits], *values: RegisterValue, known_bits: int = 0) -> RegisterValue:
    """But for its `known_bits`, the result is unknown for each thread for which any of the values is."""
    unknown_threads, reason = NONE, None
    for value in values:
        if value.reason:
            unknown_threads = unknown_threads | value.unknown
            reason = combine_reasons(reason, value.reason)
    is_wholly_unknown = unknown_threads is ALL and not known_bits
    bits = _ZERO if is_wholly_unknown else function(*(value.bits for value in values))
    return RegisterValue(
        bits.astype(np.int64, copy=False), unknown_threads, reason, _pointing_to_shared(*values), known_bits
    )


def _pointing_to_shared(*values: RegisterValue) -> Threads:
    threads = NONE
    for value in values:
        if value.may_point_to_shared is not NONE:
            threads = threads | value.may_point_to_shared
    return threads


def _arithmetic(function: Operator, left: RegisterValue, right: RegisterValue) -> RegisterValue:
    """Carries run upwards, so the bits below the lowest unknown one stay known."""
    unknown_bits = ~(left.known_bits & right.known_bits)
    return apply(function, left, right, known_bits=(unknown_bits & -unknown_bits) - 1)


def _shift(function: Operator, value: RegisterValue, distance: RegisterValue) -> RegisterValue:
    is_one_distance = distance.reason is None and not distance.bits.ndim
    known_bits = ~int(function(np.int64(~value.known_bits), distance.bits)) if is_one_distance else 0
    return apply(function, value, distance, known_bits=known_bits)


def apply_to_each_bit(function: Callable[..., Bits], *values: RegisterValue) -> RegisterValue:
    """A bit of the result is known if it comes out the same, whatever the unknown bits are."""
    if all(value.reason is None for value in values):
        return apply(function, *values)
    extremes = ([value.bits & value.known_bits, value.bits | ~value.known_bits] for value in values)
    first, *others = starmap(function, product(*extremes))
    differing = reduce(operator.or_, (first ^ other for other in others))
    return apply(function, *values, known_bits=~int(np.bitwise_or.reduce(differing, axis=None)))


def choose(threads: Threads, chosen: RegisterValue, other: RegisterValue) -> RegisterValue:
    """`chosen` for those threads, and `other` for the rest."""
    if chosen is other:
        return chosen
    if not threads.ndim:
        return chosen if threads else other
    bits = np.where(threads, chosen.bits, other.bits)
    may_point_to_shared = _pointing_to_shared(chosen, other)
    if may_point_to_shared is not NONE:
        may_point_to_shared = np.where(threads, chosen.may_point_to_shared, other.may_point_to_shared)
    reason = combine_reasons(_reason_for(chosen, threads), _reason_for(other, ~threads))
    unknown_threads = np.where(threads, chosen.unknown, other.unknown) if reason else NONE
    return RegisterValue(bits, unknown_threads, reason, may_point_to_shared, chosen.known_bits & other.known_bits)


def _reason_for(value: RegisterValue, threads: Threads) -> UnknownReason | None:
    return None if value.is_known_for(threads) else value.reason


def join(first: RegisterValue, second: RegisterValue, reason: UnknownReason | None) -> RegisterValue:
    """What holds whichever of the two it is. `reason` is why that is not known."""
    if first is second:
        return first
    unknown_threads = first.unknown | second.unknown | (first.bits != second.bits)
    may_point_to_shared = _pointing_to_shared(first, second)
    if not unknown_threads.any():
        return RegisterValue(first.bits, NONE, None, may_point_to_shared)
    reason = combine_reasons(reason, combine_reasons(first.reason, second.reason)) or DATA
    return RegisterValue(first.bits, unknown_threads, reason, may_point_to_shared)


def select(condition: RegisterValue, if_true: RegisterValue, if_false: RegisterValue) -> RegisterValue:
    """Known where the condition is unknown, too, if it makes no difference."""
    decided = choose(condition.bits != 0, if_true, if_false)
    if condition.reason is None:
        return decided
    return choose(condition.unknown, join(if_true, if_false, condition.reason), decided)


def both(first: RegisterValue, second: RegisterValue) -> RegisterValue:
    return select(first, second, FALSE)


def either(first: RegisterValue, second: RegisterValue) -> RegisterValue:
    return select(first, TRUE, second)


def sign_extended(value: RegisterValue, bits: int = 32) -> RegisterValue:
    return value << 64 - bits >> 64 - bits


def is_nonzero(value: RegisterValue) -> RegisterValue:
    return apply(lambda number: number != 0, value)
