"""Swizzles that are linear in XOR: knowing where offsets 1, 2, 4... go, one knows where all go.

Swizzle<2, 0, 2> XORs bits 2-3 into bits 0-1, so it sends 1, 2, 4 and 8 to the *bases* 1, 2, 5 and 10.
Then 13, which is 8 ^ 4 ^ 1, goes to 10 ^ 5 ^ 1 = 14.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from .basics import Number


class Xor:
    """Bits above the last base stay. With `on_bytes`, it acts on absolute byte addresses instead of offsets."""

    def __init__(self, bases: tuple[int, ...], on_bytes: bool = False) -> None:
        self.bases, self.on_bytes = bases, on_bytes
        self.read_mask = self.changed_mask = 0  # masks of the bits that flip others, and of those that are flipped
        masks: dict[int, int] = {}
        for bit, base in enumerate(bases):
            flips = base ^ 1 << bit
            while flips:
                target = flips.bit_length() - 1
                masks[bit - target] = masks.get(bit - target, 0) | 1 << bit
                self.read_mask, self.changed_mask, flips = (
                    self.read_mask | 1 << bit,
                    self.changed_mask | flips,
                    flips ^ 1 << target,
                )
        self.terms = tuple(masks.items())  # each XORs in the masked bits, shifted right; a triple has one

    def __call__(self, value: Number) -> Number:
        result = value
        for shift, mask in self.terms:
            result = result ^ ((value & mask) >> shift if shift >= 0 else (value & mask) << -shift)
        return result


def reduced(value: int, basis: Mapping[int, int]) -> int:
    """What is left of it once the vectors of a basis, kept by their highest bits, are XORed out."""
    for bit in sorted(basis, reverse=True):
        value = min(value, value ^ basis[bit])
    return value


def inverse(bases: Sequence[int]) -> tuple[int, ...]:
    """The bases of the map that undoes these. Empty where they are not one-to-one on their own bits."""
    size = len(bases)
    rows = [base << size | 1 << bit for bit, base in enumerate(bases)]  # the low half records what is XORed in
    for bit in range(size):
        mark = 1 << size + bit
        if (at := next((n for n in range(bit, size) if rows[n] & mark), None)) is None:
            return ()
        pivot, rows[at] = rows[at], rows[bit]
        rows = [row ^ pivot if row & mark else row for row in rows]
        rows[bit] = pivot
    return tuple(row % (1 << size) for row in rows) if max(bases, default=0) < 1 << size else ()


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
        return self.base + max(self.shift, 0)

    @property
    def z_low(self) -> int:
        return self.base - min(self.shift, 0)

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1

    @property
    def reach(self) -> int:
        """How many low bits of an offset the rule spans."""
        return self.base + abs(self.shift) + self.bits

    @lru_cache(4096)  # noqa: B019 (every search tries the same few hundred, and a triple is only three numbers)
    def xor(self, on_bytes: bool = False) -> Xor:
        bases = [1 << bit for bit in range(self.y_low + self.bits)]
        for n in range(self.bits):
            bases[self.y_low + n] ^= 1 << (self.z_low + n)
        return Xor(tuple(bases), on_bytes)

    def rebased(self, change: int) -> "Triple":
        return self._replace(base=max(self.base + change, 0))

    def __str__(self) -> str:
        return f"Swizzle<{self.bits}, {self.base}, {self.shift}>"


IDENTITY = Triple(0, 0, 0)
