"""What the passes take the compiler to do, where compilers differ or the source does not settle it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..machine.events import LoopRun, Unrolling
from ..machine.memory import SharedArray
from ..machine.state import InterpreterState
from ..machine.symbolic import USUAL_UNROLLING
from .instructions import BackEdge
from .placement import Alignment, array_alignments

# Sizes of code, in the interpreter's steps. One step of a GEMM with 4 x 4 results to a thread is a short trip, and
# with 8 x 8 a long one. Before sm_90, nvcc may unroll even those.
_SHORT_TRIP = 650
_SHORT_TRIP_FOR_NEW_LLVM = 300
_LONG_TRIP = 1100
_SHORT_LOOP = 4000
_FIRST_FRUGAL_ARCHITECTURE = 90
_FIRST_WITH_NEW_LLVM = 100


@dataclass
class Assumptions:
    state: InterpreterState
    architecture: int | None  # the compute capability, such as 90. None for AMD
    is_optimistic: bool  # whether the compiler does all that it might, or only what it is sure to
    met_a_choice: bool = False  # whether the other assumption could give another result

    @property
    def is_nvcc(self) -> bool:
        return self.architecture is not None

    @property
    def has_old_llvm(self) -> bool:
        """nvcc has one optimizer for sm_100 and later, and another for the architectures before."""
        return self.is_nvcc and not self.is_nvcc_from(_FIRST_WITH_NEW_LLVM)

    @cached_property
    def array_alignments(self) -> Mapping[SharedArray, Alignment]:
        return dict(array_alignments(self.state, self.has_old_llvm))

    def is_nvcc_from(self, architecture: int) -> bool:
        return self.architecture is not None and self.architecture >= architecture

    def allows_merging_across(self, edge: BackEdge) -> bool:
        return edge.unrolling is not Unrolling.NONE and self.allows_uncertain()

    def unrolling_of(self, loop: LoopRun) -> Unrolling:
        """Short trips are put together by four or more, which is as good as unrolling them all."""
        if loop.unrolling is not Unrolling.BY_SIZE:
            return loop.unrolling
        short_trip = _SHORT_TRIP_FOR_NEW_LLVM if self.is_nvcc_from(_FIRST_WITH_NEW_LLVM) else _SHORT_TRIP
        if loop.steps <= _SHORT_LOOP:
            return Unrolling.FULL
        if loop.steps <= short_trip * loop.trip_count:
            # nvcc takes a number of trips that leaves no remainder: of 30, perhaps only 2.
            return Unrolling.POSSIBLE if loop.trip_count % USUAL_UNROLLING else Unrolling.FULL
        if not self.is_nvcc_from(_FIRST_FRUGAL_ARCHITECTURE):
            return Unrolling.POSSIBLE
        is_surely_rolled = loop.steps > max(2 * _SHORT_LOOP, _LONG_TRIP * loop.trip_count)
        return Unrolling.NONE if is_surely_rolled else Unrolling.POSSIBLE

    def allows_uncertain(self) -> bool:
        """To be asked about a transformation that the compiler may or may not make."""
        self.met_a_choice = True
        return self.is_optimistic
