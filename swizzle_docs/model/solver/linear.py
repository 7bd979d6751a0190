"""The search for a general XOR layout: any invertible linear map of an offset's bits, over GF(2).

The *difference* of two lanes is the XOR of their offsets. The lanes conflict if the map sends their difference
to a number whose bank bits are all zero. Everything that is sent to such a number forms the *null space*. So the
task is to choose a null space that holds no difference of two lanes.

Take a 4x4 tile on 4 banks, read by rows and by columns. An offset has four bits, and the low two pick the bank.

    lanes in a row differ by       0001, 0010 or 0011
    lanes in a column differ by    0100, 1000 or 1100

With no swizzle, the null space is 0100, 1000 and 1100, so a whole column conflicts. A better one is built from two
basis vectors. The first can be 0101, which is in neither list. The second can be 1010, since neither it nor
0101 ^ 1010 = 1111 is in a list. Nothing conflicts now, and the map is Swizzle<2, 0, 2>.

This always works for two accesses whose differences each form a subspace, as a row's and a column's do. Two proper
subspaces never cover the whole space, so a next basis vector is always left. Zhou and others give the idea in
"Linear Layouts" (2025). Three subspaces can cover it, so the search makes several attempts, and prices each.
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

    The search ends early once no access conflicts, or the total is down to `enough_wavefronts`.
    The XOR changes only the lowest `most_changed_bits` of an offset.
    """
    target = max(enough_wavefronts, pricer.ideal)
    best = None
    best_score = _Score(math.inf, 0)
    for attempts in _series_of_attempts(pricer, most_changed_bits):
        last_improving_number = 0
        for number, xor in enumerate(attempts):
            score = _Score(pricer.total(xor), len(xor.terms))
            if score < best_score and pricer.allows(xor):
                best = xor
                best_score = score
                last_improving_number = number
            # Once the cost is low enough, a few more attempts look for a shorter expression.
            wants_fewer_terms = best_score.terms > _SHORT_EXPRESSION_TERMS and number < budget.POLISHING_ATTEMPTS
            if best_score.wavefronts <= target and not wants_fewer_terms:
                return best
            if number - last_improving_number >= budget.MOST_FRUITLESS_ATTEMPTS:
                break
    return best


def _series_of_attempts(pricer: XorPricer, most_changed_bits: int) -> Iterator[Iterator[Xor]]:
    """Yields the attempts on the offsets as they are stored, and then those on lifted offsets.

    A *lift* is a first XOR that lets a narrow access use the low bits which a wider one normally pins.
    lift.py explains it.
    """
    storage = pricer.tile.storage
    offset_bits = bits_to_index(storage)
    # A change to any higher bit could send an element past the end of the storage.
    free_bits = min(most_changed_bits, log2(power_of_two_factor(storage)))
    differences = lane_differences(pricer.tile.dtype, pricer.distinct)
    yield _attempts(differences, offset_bits, free_bits)

    # A lift writes to the bits below the bank bits, so all of those must be free to change.
    can_lift = all(bank_bits.start <= free_bits for bank_bits in differences)
    lift = find_lift(pricer, differences, offset_bits) if can_lift else None
    if lift:
        lifted = {
            bank_bits: Differences(lift(values), weights) for bank_bits, (values, weights) in differences.items()
        }
        yield (_compose(xor, lift) for xor in _attempts(lifted, offset_bits, free_bits))


def _attempts(differences: DifferencesByBankBits, offset_bits: int, free_bits: int) -> Iterator[Xor]:
    # An attempt lists the stored offsets that go to 1, 2, 4 and so on. That is the inverse of the XOR.
    for preimages in preimage_attempts(differences, offset_bits, free_bits):
        yield Xor(inverse(preimages))


def _compose(second: Xor, first: Xor) -> Xor:
    return Xor(tuple(second(base) for base in first.bases))
