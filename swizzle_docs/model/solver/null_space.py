"""Choosing, one basis vector at a time, the stored offsets that an XOR sends wholly above the bank bits.

A map is described here by its *preimages*: for each bit, the stored offset that goes to 1 << bit. The preimages of
the bits above the bank bits span the null space of the map from offsets to banks, and a difference in that space
is a conflict. So each is chosen greedily: the candidate that brings the least weight of differences into the span.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from .. import gf2
from ..basics import Ints, int64
from . import budget
from .differences import BankBits, Differences, DifferencesByBankBits

_HIGHEST_OFFSET_BIT = 20


def preimage_attempts(differences: DifferencesByBankBits, offset_bits: int, free_bits: int) -> Iterator[list[int]]:
    """The preimages of one invertible map after another. Only the lowest `free_bits` of an offset may change.

    The first attempt breaks ties towards a short expression, and the later ones partly at random.
    """
    unit_bits = max(bank_bits.start for bank_bits in differences)
    # Rules may have different numbers of banks, so a bit can be above the banks for some and not for others.
    stops = [min(max(bank_bits.stop, unit_bits), offset_bits) for bank_bits in differences]
    above_any = range(min(stops), offset_bits)
    above_all = range(max(stops), offset_bits)
    above_some_only = range(min(stops), max(stops))

    candidates = _candidates(range(unit_bits, min(max(stops), free_bits)), above_any, free_bits)
    seeds = _random_seeds()
    for attempt in range(budget.MOST_ATTEMPTS):
        space = _NullSpace(candidates, differences)
        for bit in (*above_all, *reversed(above_some_only)):
            tied = space.cheapest_candidates(bit, free_bits)
            seed = next(seeds)
            penalties = _penalties(candidates[tied], bit, space.used_shifts, seed if attempt else None)
            space.add(bit, int(tied[penalties.argmin()]))
        yield _completed(space.preimages, offset_bits)


def _candidates(bank_bits: range, high_bits: range, free_bits: int) -> Ints:
    """The offsets worth trying, in order: any set of bank bits with at most one high bit, and two high bits."""
    bank_bit_sets = np.arange(1 << len(bank_bits), dtype=np.int64) << bank_bits.start
    highs = [1 << bit for bit in high_bits]
    with_one_high = [high ^ bank_bit_sets for high in highs]
    two_highs = [lower | upper for lower, upper in combinations(highs, 2) if upper < (1 << free_bits)]
    return np.unique(np.concatenate([bank_bit_sets, *with_one_high, np.array(two_highs, np.int64)]))


class _Residues:
    """For one rule, the candidates and the differences modulo the null space and the bits inside a unit.

    Adding a candidate to the null space brings in just the differences whose residue equals its own.
    """

    def __init__(self, candidates: Ints, bank_bits: BankBits, differences: Differences) -> None:
        self.bank_bits = bank_bits
        self._candidates = candidates >> bank_bits.start
        self._differences = differences.values >> bank_bits.start
        self._weights = differences.weights

    def conflict_weights(self) -> Ints:
        """For each candidate, the weight of the differences that it would bring in."""
        order = self._differences.argsort()
        in_order = self._differences[order]
        weight_before = np.concatenate([[0], np.cumsum(self._weights[order], dtype=np.int64)])
        first_equal = np.searchsorted(in_order, self._candidates, "left")
        past_last_equal = np.searchsorted(in_order, self._candidates, "right")
        weights: Ints = weight_before[past_last_equal] - weight_before[first_equal]
        return weights

    def add(self, candidate_number: int) -> None:
        pivot = self._candidates[candidate_number]
        self._candidates = gf2.eliminate(self._candidates, pivot)
        self._differences = gf2.eliminate(self._differences, pivot)


class _NullSpace:
    """The preimages that one attempt has chosen so far."""

    def __init__(self, candidates: Ints, differences: DifferencesByBankBits) -> None:
        self.preimages: dict[int, int] = {}
        self.used_shifts = 0  # has bit _HIGHEST_OFFSET_BIT - n where the expression has a term that shifts by n
        self._candidates = candidates
        self._remainders = candidates  # modulo the preimages, so zero for a candidate that depends on them
        self._residues = [_Residues(candidates, bank_bits, values) for bank_bits, values in differences.items()]

    def cheapest_candidates(self, bit: int, free_bits: int) -> Ints:
        """The numbers of the candidates that can be this bit's preimage, and that tie for the fewest conflicts."""
        is_independent = self._remainders != 0
        keeps_fixed_bits = (self._candidates >> free_bits) == ((1 << bit) >> free_bits)
        is_usable = is_independent & keeps_fixed_bits
        conflicts = sum(
            residues.conflict_weights() for residues in self._residues if bit >= residues.bank_bits.stop
        )
        fewest = np.where(is_usable, conflicts, np.inf).min()
        return np.flatnonzero(is_usable & (conflicts == fewest))

    def add(self, bit: int, candidate_number: int) -> None:
        preimage = int(self._candidates[candidate_number])
        self.preimages[bit] = preimage
        self.used_shifts |= (preimage % (1 << bit)) << (_HIGHEST_OFFSET_BIT - bit)
        self._remainders = gf2.eliminate(self._remainders, self._remainders[candidate_number])
        for residues in self._residues:
            residues.add(candidate_number)


def _penalties(candidates: Ints, bit: int, used_shifts: int, seed: int | None) -> Ints:
    """How much each would complicate the expression, as this bit's preimage. A seed adds noise.

    Best is one whose highest bit is this bit, then one that adds few terms, and then one that flips few bits.
    """
    radix = 64  # above any count of bits, so that each criterion only breaks the ties of the one before
    flips = candidates ^ (1 << bit)
    leads_with_another_bit = (flips >> bit) != 0
    flips_in_existing_terms = used_shifts >> (_HIGHEST_OFFSET_BIT - bit)
    new_terms = int64(np.bitwise_count(flips & ~flips_in_existing_terms))
    penalties: Ints = leads_with_another_bit * radix + new_terms
    if seed is None:
        return int64(penalties * radix + np.bitwise_count(flips))
    return penalties + _noise(candidates, seed)


def _noise(candidates: Ints, seed: int) -> Ints:
    """A hash of each candidate. Its range depends on the seed, so that some choices stray further than others."""
    spread = 2 + (seed % 64) * (seed % 3)
    hashes = ((int64(candidates) + 1) * seed) % 8191  # a prime; the product takes up to 52 bits
    return hashes % spread


def _random_seeds() -> Iterator[int]:
    """The MINSTD generator, written out so that no version of a library can change the solver's answer."""
    seed = 1
    while True:
        seed = (seed * 48271) % (2**31 - 1)
        yield seed


def _completed(chosen: dict[int, int], offset_bits: int) -> list[int]:
    """Gives every other bit a preimage too, so that the map is invertible."""
    preimages = dict(chosen)
    basis = gf2.extend({}, chosen.values())
    displaced_bits = []
    # A bit stays where it is if it can.
    for bit in range(offset_bits):
        if bit in preimages:
            continue
        if gf2.reduce_by(1 << bit, basis):
            preimages[bit] = 1 << bit
            basis = gf2.extend(basis, [1 << bit])
        else:
            displaced_bits.append(bit)
    # Each of the rest takes the lowest bit that has no place yet.
    for bit in displaced_bits:
        preimages[bit] = next(1 << spare for spare in range(offset_bits) if gf2.reduce_by(1 << spare, basis))
        basis = gf2.extend(basis, [preimages[bit]])
    return [preimages[bit] for bit in range(offset_bits)]
