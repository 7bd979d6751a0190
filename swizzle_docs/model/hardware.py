"""A GPU's shared memory, as a value that the rest of the model takes as an argument.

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

MATRIX_ROWS = 8  # of each matrix that ldmatrix or stmatrix moves. One lane gives each row's address


class Op(NamedTuple):
    name: str
    kind: str  # load, store, cp.async, ldmatrix, stmatrix or tma
    widths: tuple[int, ...]  # the bytes that its name lets a lane move; empty for any
    address_lanes: int | None  # how many lanes give an address, one for each matrix row; None if all do
    transposed: bool
    isa: str | None  # the instruction set that it belongs to; None for a plain load or store

    @property
    def is_counted(self) -> bool:
        """Whether it has wavefronts to count. TMA and a tensor core's descriptors have no lanes."""
        return self.kind != "tma"

    @property
    def is_load(self) -> bool:
        """Whether it reads shared memory into registers."""
        return self.kind in ("load", "ldmatrix")


class BankRule:
    """How a GPU serves one kind of instruction, at `width` bytes a lane."""

    def __init__(self, width: int, banks: int, bank_bytes: int, phase_of_lane: Ints, merges_phases: bool) -> None:
        self.width = width
        self.banks = banks
        self.bank_bytes = bank_bytes  # a *word*: what one bank serves in one wavefront
        self.phase_of_lane = phase_of_lane
        self.merges_phases = merges_phases  # whether two phases become one when the lanes read in pairs
        self.bank_row_bytes = banks * bank_bytes  # the bytes after which the banks start again
        self.unit_bytes = max(width, bank_bytes)  # a *unit*: the bytes that two lanes share whole or not at all

    @property
    def warp_size(self) -> int:
        return len(self.phase_of_lane)

    @property
    def is_subword(self) -> bool:
        """Whether a lane moves less than a word, so that lanes with different addresses can share one."""
        return self.width < self.bank_bytes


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
        """Those that cover this kind of instruction. A caveat that lists no widths covers them all."""
        return [
            caveat for caveat in self.caveats if kind in caveat["kinds"] and width in caveat.get("bytes", [width])
        ]

    def bank(self, address: Number) -> Number:
        return (address // self.bank_bytes) % self.banks
