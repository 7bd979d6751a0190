"""Array types and small arithmetic.

In WebAssembly numpy's default integer has 32 bits, and so do the results of argsort, flatnonzero and bincount.
So an array whose products, shifts or sums may need more is made with `dtype=np.int64`, or goes through `int64`.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Number = TypeVar("Number", int, Ints)
ProgressCallback = Callable[[int, int], None]  # candidates done, candidates in all

IDLE = -1  # in place of a lane's element or address


def log2(value: int) -> int:
    """Rounded down, so also the position of the highest set bit."""
    return value.bit_length() - 1


def bits_to_index(count: int) -> int:
    """How many bits the numbers from 0 to count - 1 need."""
    return (count - 1).bit_length()


def ceil_div(value: int, step: int) -> int:
    return -(-value // step)


def is_power_of_two(value: int) -> bool:
    return value > 0 and (value & (value - 1)) == 0


def floor_div(dividend: Number, divisor: int) -> Number:
    """`dividend // divisor`, by a shift where it can be. In WebAssembly, numpy divides seven times as slowly."""
    return dividend >> log2(divisor) if is_power_of_two(divisor) else dividend // divisor


def power_of_two_factor(value: int) -> int:
    """The largest power of two that divides it."""
    return value & -value


def shift_right(value: Number, shift: int) -> Number:
    """A negative shift goes left."""
    return value >> shift if shift >= 0 else value << -shift


def first_true(mask: Bools) -> int | None:
    """The flat index of the first true entry, or None if there is none."""
    return int(mask.argmax()) if mask.any() else None


def int64(values: NDArray[Any]) -> Ints:
    """The same values in 64 bits. They are copied only if they had another type."""
    return values.astype(np.int64, copy=False)


def histogram(values: Ints, length: int = 0) -> NDArray[np.intp]:
    """How often each of 0, 1, 2... occurs. np.bincount itself refuses 64-bit values on a 32-bit platform."""
    return np.bincount(values.astype(np.intp, copy=False), minlength=length)


def sum_by_group(groups: NDArray[np.intp], weights: Ints) -> Ints:
    """The total weight of each of the groups 0, 1, 2..., given the group of each weight."""
    return int64(np.bincount(groups, weights))  # it adds in doubles, which are exact up to 2**53
