"""The order of a run's shared accesses, with all else that bears on what a compiler can do to them."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from .symbolic import Symbolic

if TYPE_CHECKING:
    from .recorder import Pattern, SiteRecord


class AccessEvent(NamedTuple):
    site: "SiteRecord"
    pattern: "Pattern"
    mask: int  # the threads that make it
    address: Symbolic
    width: int
    start: int  # within the object, if that moves in several pieces
    absorbed: frozenset["SiteRecord"] = frozenset()  # once it is lowered, the sites that were merged into it


class Marker(Enum):
    FENCE = auto()  # a barrier, or code that may do anything to shared memory
    DETOUR = auto()  # control flow that no access moves across: a jump
    SLOW_PATH = auto()  # arithmetic that calls a subroutine in some cases, such as a float's division
    INTEGER_DIVISION = auto()  # by a run-time value
    INTRINSIC = auto()  # a shuffle, or one of the 16-bit floats' functions, which are inline assembly
    BRANCH = auto()  # the start of code that a run-time condition guards
    JOIN = auto()  # its end


class Unrolling(Enum):
    FULL = auto()
    BY_SIZE = auto()  # its trips are a constant, and no pragma says what to do
    POSSIBLE = auto()
    NONE = auto()


@dataclass(eq=False)
class LoopRun:
    """One run of a loop. A later run that starts in the same state is the same object."""

    trips: list[list["Event"]] = field(default_factory=list)  # of those that have any
    trip_count: int = 0
    unrolling: Unrolling = Unrolling.FULL
    depth: int | None = None  # among the loops whose counters are no constants, if it is one of them
    steps: int = 0  # of the interpreter, as a measure of the unrolled code's size

    @property
    def is_visible(self) -> bool:
        """Whether it bears on shared accesses: by its own, or by standing between others."""
        return any(self.trips) or self.depth is not None


Event = AccessEvent | Marker | LoopRun
