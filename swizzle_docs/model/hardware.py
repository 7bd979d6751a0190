"""A GPU's shared memory, as a value that the rest of the engine takes as an argument.

A GPU serves an instruction's lanes in *phases*, and only lanes of one phase can conflict. For each kind and width
of instruction, a BankRule says which lanes make a phase and how many banks they share. For a 16-byte load:

    lane      0  1  2  3  4  5  6  7  8 ... 16 17 18 19 20 21 22 23
    NVIDIA    0  0  0  0  0  0  0  0  1 ...  2  2  2  2  2  2  2  2     runs of eight
    gfx942    0  0  0  0  1  1  1  1  2 ...  1  1  1  1  0  0  0  0     0-3 with 20-23

Every size here is a power of two.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..data.words import Text
from .basics import Ints, Number


class Op(NamedTuple):
    name: str
    kind: str  # load, store, cp.async, ldmatrix, stmatrix or tma
    widths: tuple[int, ...]  # the bytes that its name lets a lane move; empty for any
    address_lanes: (
        int | None
    )  # how many give an address, where that is not the whole warp: the rows of its matrices
    transposed: bool
    isa: str | None  # whose instruction it is, if anyone's

    @property
    def is_counted(self) -> bool:
        """TMA and a tensor core's descriptors have no lanes."""
        return self.kind != "tma"

    @property
    def is_load(self) -> bool:
        """Whether it reads shared memory into registers."""
        return self.kind in ("load", "ldmatrix")


class BankRule:
    """How a GPU serves one kind of instruction, at `width` bytes a lane, on `banks` banks of `word` bytes."""

    def __init__(self, width: int, banks: int, word: int, phase: Ints, merges: bool) -> None:
        self.width, self.banks, self.bank_bytes = width, banks, word
        self.phase_of_lane = phase  # of each lane
        self.merges_phases = merges  # whether two phases become one when the lanes read in pairs
        self.bank_row_bytes = banks * word  # the bytes after which the banks start again
        self.unit_bytes = max(width, word)  # the bytes that two lanes share whole or not at all


@dataclass(eq=False)
class Hardware:
    key: str | Mapping[str, int]  # as `gpu` states it: a name, or a toy's sizes
    label: Text
    isa: str
    lanes: int
    bank_bytes: int
    rules: Mapping[tuple[str, int], BankRule]  # by kind and width
    caveats: list[dict[str, Any]]  # where the rules are assumed or disputed

    def __post_init__(self) -> None:
        self.is_toy = not isinstance(self.key, str)
        self.banks = max(rule.banks for rule in self.rules.values())  # some instructions fold them into fewer
        self.bank_row_bytes = self.banks * self.bank_bytes

    def caveats_about(self, kind: str, width: int) -> list[dict[str, Any]]:
        return [doubt for doubt in self.caveats if kind in doubt["kinds"] and width in doubt.get("bytes", [width])]

    def bank(self, address: Number) -> Number:
        return address // self.bank_bytes % self.banks
