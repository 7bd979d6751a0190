"""Any XOR layout: a linear map over GF(2), built to order.

Two lanes conflict when their *difference*, the XOR of their offsets, is sent wholly above the bank bits: that is,
when it lies in the null space of the map from offsets to banks. So the task is to choose a null space that holds
none of the differences. For a 4x4 tile on 4 banks, read by rows and by columns, it needs two basis vectors:

    differences     in a row 0001 0010 0011     in a column 0100 1000 1100
    no swizzle      the null space is 0100 1000 1100, so the whole column conflicts
    choose 0101     it is no difference
    choose 1010     nor is this, nor their XOR 1111, so nothing conflicts. This is Swizzle<2, 0, 2>

Two accesses whose lanes are linear each rule out a proper subspace, and two of those never cover the space, so
there is always a next vector that adds no conflict. Zhou and others give the idea in "Linear Layouts" (2025).
Three can cover it, so several attempts are made, and each is priced.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ..basics import bits_to_index, log2, power_of_two_factor
from ..xor import Xor, inverse
from . import budget
from .differences import Differences, DifferencesByBankBits, lane_differences
from .lift import find_lift
from .null_space import preimage_attempts
from .pricing import XorPricer

_SHORT_EXPRESSION_TERMS = 2


class _Score(NamedTuple):
    """The lower is the better."""

    wavefronts: float
    terms: int


def best_xor(pricer: XorPricer, enough_wavefronts: int = 0, most_changed_bits: int = 31) -> Xor | None:
    """The cheapest legal XOR that is found, and among those the one with the fewest terms.

    The search ends early at the ideal, or at `enough_wavefronts`. Only the lowest `most_changed_bits` may change.
    """
    target = max(enough_wavefronts, pricer.ideal)
    best = None
    best_score = _Score(math.inf, 0)
    for attempts in _series_of_attempts(pricer, most_changed_bits):
        last_gain = 0
        for number, xor in enumerate(attempts):
            score = _Score(pricer.total(xor), len(xor.terms))
            if score < best_score and pricer.allows(xor):
                best = xor
                best_score = score
                last_gain = number
            is_polished = best_score.terms <= _SHORT_EXPRESSION_TERMS or number >= budget.POLISHING_ATTEMPTS
            if best_score.wavefronts <= target and is_polished:
                return best
            if number - last_gain >= budget.MOST_FRUITLESS_ATTEMPTS:
                break
    return best


def _series_of_attempts(pricer: XorPricer, most_changed_bits: int) -> Iterator[Iterator[Xor]]:
    """First the attempts on the offsets as they are stored, and then those after a lift, if there is one."""
    storage = pricer.tile.storage
    offset_bits = bits_to_index(storage)
    # A change to any higher bit could send an element past the end of the storage.
    free_bits = min(most_changed_bits, log2(power_of_two_factor(storage)))
    differences = lane_differences(pricer.tile.dtype, pricer.distinct)
    yield _attempts(differences, offset_bits, free_bits)

    may_change_bits_in_a_unit = all(bank_bits.start <= free_bits for bank_bits in differences)
    lift = find_lift(pricer, differences, offset_bits) if may_change_bits_in_a_unit else None
    if lift:
        lifted = {
            bank_bits: Differences(lift(values), weights) for bank_bits, (values, weights) in differences.items()
        }
        yield (_compose(xor, lift) for xor in _attempts(lifted, offset_bits, free_bits))


def _attempts(differences: DifferencesByBankBits, offset_bits: int, free_bits: int) -> Iterator[Xor]:
    for preimages in preimage_attempts(differences, offset_bits, free_bits):
        yield Xor(inverse(preimages))


def _compose(second: Xor, first: Xor) -> Xor:
    return Xor(tuple(second(base) for base in first.bases))
