"""The order of a run's shared accesses, with all else that bears on what a compiler can do to them."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from .symbolic import Symbolic

if TYPE_CHECKING:
    from .recorder import Pattern, SiteRecord


class Access(NamedTuple):
    site: "SiteRecord"
    pattern: "Pattern"
    mask: int  # the threads that make it
    address: Symbolic
    width: int
    start: int  # within the object, if that moves in several pieces


class Marker(Enum):
    FENCE = auto()  # a barrier, or code that may do anything to shared memory
    SUBROUTINE = auto()  # arithmetic that has a slow path, such as a float's division
    BRANCH = auto()  # the start of code that a run-time condition guards
    JOIN = auto()  # its end


class Unrolling(Enum):
    FULL = auto()
    POSSIBLE = auto()
    NONE = auto()


@dataclass(eq=False)
class Loop:
    """One run of a loop. A later run that starts in the same state is the same object."""

    trips: list[list["Event"]] = field(default_factory=list)
    unrolling: Unrolling = Unrolling.FULL
    depth: int | None = None  # among the loops whose counters are no constants, if it is one of them
    steps: int = 0  # of the interpreter, as a measure of the unrolled code's size


Event = Access | Marker | Loop
