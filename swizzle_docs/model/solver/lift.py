"""A first step for a general XOR, where wide vectors cover only a part of the tile.

The bits inside the widest vector normally stay as they are, so narrow lanes cannot use them to reach more banks.
But they need stay only in the subspace that the wide vectors span. A *lift* is an XOR that is the identity on that
subspace, and that copies the narrow lanes' other differences down into the bits inside a vector.
"""

import numpy as np

from .. import gf2
from ..xor import Xor
from .differences import DifferencesByBankBits
from .pricing import XorPricer


def find_lift(pricer: XorPricer, differences: DifferencesByBankBits, offset_bits: int) -> Xor | None:
    """None where the accesses have one width, or the narrow lanes have nothing to gain."""
    narrow_bits = min(bank_bits.start for bank_bits in differences)
    wide_bits = max(bank_bits.start for bank_bits in differences)
    within_vector = (1 << wide_bits) - 1
    wide_starts = [
        vectors[:, 0] for length, vectors in pricer.vectors_by_length.items() if length > (1 << narrow_bits)
    ]
    if not wide_starts:
        return None

    wide_basis = gf2.basis_of(np.concatenate(wide_starts) & ~within_vector)
    basis = wide_basis
    for bank_bits, narrow_differences in differences.items():
        if bank_bits.start == narrow_bits:
            basis = gf2.extend(basis, narrow_differences.values.tolist())

    # Pair each difference that leaves the wide subspace with a bank bit that no narrow difference leads with yet.
    movable_bits = sorted(bit for bit in basis if bit >= wide_bits and bit not in wide_basis)
    unused_bits = [bit for bit in range(narrow_bits, wide_bits) if bit not in basis]
    moves = list(zip(movable_bits, unused_bits, strict=False))
    if not moves:
        return None

    # Each row has a basis vector's high bits, and below them the flips that the lift must give that vector: none,
    # or those that leave just its unused bit set. Reducing an offset by the rows then adds up its flips.
    rows = {bit: vector & ~within_vector for bit, vector in basis.items() if bit >= wide_bits}
    for bit, unused_bit in moves:
        rows[bit] = basis[bit] ^ (1 << unused_bit)
    bases = [1 << bit for bit in range(offset_bits)]
    for bit in range(wide_bits, offset_bits):
        bases[bit] ^= gf2.reduce_by(1 << bit, rows) & within_vector
    return Xor(tuple(bases))
