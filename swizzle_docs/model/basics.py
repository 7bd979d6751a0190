"""Array types and small arithmetic."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Number = TypeVar("Number", int, Ints)

IDLE = -1  # in place of a lane's element or address


def log2(value: int) -> int:
    """Rounded down."""
    return value.bit_length() - 1


def ceil_div(value: int, step: int) -> int:
    return -(-value // step)


def is_power_of_two(value: int) -> bool:
    return value > 0 and value & (value - 1) == 0


def first(mask: Bools) -> int | None:
    """The flat index of the first true entry."""
    return int(mask.argmax()) if mask.any() else None
