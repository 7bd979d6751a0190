"""Swizzles that are linear in XOR: knowing where offsets 1, 2, 4... go, one knows where all go.

Swizzle<2, 0, 2> XORs bits 2-3 into bits 0-1, so it sends 1, 2, 4 and 8 to the *bases* 1, 2, 5 and 10.
Then 13, which is 8 ^ 4 ^ 1, goes to 10 ^ 5 ^ 1 = 14.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .basics import Number, log2, shift_right


class XorTerm(NamedTuple):
    """One term of an XOR's expression: `(offset & mask) >> shift`. A negative shift goes left."""

    shift: int
    mask: int


class Xor:
    """Sends 1 << n to bases[n]. Bits above the last base stay.

    With `on_bytes`, it acts on absolute byte addresses instead of offsets.
    """

    def __init__(self, bases: tuple[int, ...], on_bytes: bool = False) -> None:
        self.bases = bases
        self.on_bytes = on_bytes
        self.read_mask = 0  # the bits that flip others
        self.changed_mask = 0  # the bits that are flipped
        mask_by_shift: dict[int, int] = {}
        for source_bit, base in enumerate(bases):
            flipped = base ^ (1 << source_bit)
            if flipped:
                self.read_mask |= 1 << source_bit
                self.changed_mask |= flipped
            while flipped:
                target_bit = log2(flipped)
                shift = source_bit - target_bit
                mask_by_shift[shift] = mask_by_shift.get(shift, 0) | (1 << source_bit)
                flipped ^= 1 << target_bit
        # The result is the offset XORed with every term. A triple has one.
        self.terms = tuple(map(XorTerm._make, mask_by_shift.items()))

    def __call__(self, value: Number) -> Number:
        result = value
        for shift, mask in self.terms:
            result = result ^ shift_right(value & mask, shift)
        return result

    def moves_whole_runs(self, length: int) -> bool:
        """Whether it neither reads nor changes the bits inside an aligned run of that length, a power of two."""
        return (self.read_mask | self.changed_mask) % length == 0


def inverse(bases: Sequence[int]) -> tuple[int, ...]:
    """The bases of the map that undoes these. Empty where they are not one-to-one on their own bits."""
    size = len(bases)
    if max(bases, default=0) >= 1 << size:
        return ()
    # Gauss-Jordan elimination. A row's high half is an image, and its low half is the offset that goes there.
    rows = [(base << size) | (1 << bit) for bit, base in enumerate(bases)]
    for bit in range(size):
        column = 1 << (size + bit)
        pivot_row = next((number for number in range(bit, size) if rows[number] & column), None)
        if pivot_row is None:
            return ()
        pivot = rows[pivot_row]
        rows[pivot_row] = rows[bit]
        rows = [row ^ pivot if row & column else row for row in rows]
        rows[bit] = pivot
    return tuple(row % (1 << size) for row in rows)


class Triple(NamedTuple):
    """CuTe's Swizzle<bits, base, shift>, the simplest Xor: the field Y is XORed into the field Z.

    offset   . . Y Y Y . . Z Z Z . .
                 |<-shift->|     |<->| base          (a negative shift swaps Y and Z)
    """

    bits: int
    base: int
    shift: int

    @property
    def y_low(self) -> int:
        """The lowest bit of the field that is read."""
        return self.base + max(self.shift, 0)

    @property
    def z_low(self) -> int:
        """The lowest bit of the field that is changed."""
        return self.base - min(self.shift, 0)

    @property
    def mask(self) -> int:
        """As wide as either field, and not shifted."""
        return (1 << self.bits) - 1

    @property
    def span_bits(self) -> int:
        """How many low bits of an offset the rule spans."""
        return self.base + abs(self.shift) + self.bits

    @lru_cache(4096)  # noqa: B019 (every search tries the same few hundred, and a triple is only three numbers)
    def xor(self, on_bytes: bool = False) -> Xor:
        bases = [1 << bit for bit in range(self.y_low + self.bits)]
        for bit in range(self.bits):
            bases[self.y_low + bit] ^= 1 << (self.z_low + bit)
        return Xor(tuple(bases), on_bytes)

    def rebased(self, change: int) -> "Triple":
        """With both fields moved up by that many bits, as a change of unit needs. The base stops at 0."""
        return self._replace(base=max(self.base + change, 0))

    def __str__(self) -> str:
        return f"Swizzle<{self.bits}, {self.base}, {self.shift}>"


IDENTITY = Triple(0, 0, 0)
