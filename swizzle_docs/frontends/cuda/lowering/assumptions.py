"""What the passes take the compiler to do, where compilers differ or the source does not settle it."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..machine.memory import SharedArray


@dataclass
class Assumptions:
    is_nvcc: bool
    array_alignments: Mapping[SharedArray, int]
    is_optimistic: bool  # whether the compiler does all that it might, or only what it is sure to
    met_a_choice: bool = False  # whether the other assumption could give another result

    def allows_uncertain(self) -> bool:
        """To be asked about a transformation that the compiler may or may not make."""
        self.met_a_choice = True
        return self.is_optimistic
