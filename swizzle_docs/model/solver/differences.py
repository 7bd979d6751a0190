"""The differences between lanes, which are all that matters to an XOR layout.

The *difference* of two lanes in one phase is the XOR of their offsets. A linear map keeps differences: the lanes'
new offsets differ by the image of their old difference. They conflict when that image has no bank bit.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..basics import IDLE, Ints, int64, log2, sum_by_group
from ..cost import phases
from ..hardware import BankRule
from ..tile import DType
from . import budget
from .pricing import AccessPattern, sample_patterns

_PHASE_WEIGHT = 64  # shared among a phase's lanes, of which there are no more than this


class BankBits(NamedTuple):
    """The bits of an offset that pick a bank, for one rule: from `start` up to, but without, `stop`.

    Those below lie inside a unit: a word, or a vector that is wider. Those above pick a row of the banks.
    """

    start: int
    stop: int

    @classmethod
    def of(cls, dtype: DType, rule: BankRule) -> "BankBits":
        return cls(log2(dtype.elements_in(rule.unit_bytes)), log2(dtype.elements_in(rule.bank_row_bytes)))


class Differences(NamedTuple):
    values: Ints
    weights: Ints  # in proportion to the wavefronts that are lost if lanes with that difference conflict


DifferencesByBankBits = dict[BankBits, Differences]


def lane_differences(dtype: DType, patterns: Sequence[AccessPattern]) -> DifferencesByBankBits:
    """The weightiest differences in a sample of the instructions, whose lanes must hold stored offsets."""
    parts_by_bank_bits = defaultdict(list)
    for pattern in sample_patterns(patterns):
        bank_bits = BankBits.of(dtype, pattern.rule)
        parts_by_bank_bits[bank_bits].append(_of_every_pair(pattern, bank_bits))
    most = budget.MOST_DIFFERENCES // len(parts_by_bank_bits)
    return {bank_bits: _weightiest(parts, most) for bank_bits, parts in parts_by_bank_bits.items()}


def _of_every_pair(pattern: AccessPattern, bank_bits: BankBits) -> Differences:
    """One entry for each pair of lanes that are served in the same phase and want different units."""
    phase = phases(pattern.lanes, pattern.rule)
    units = (pattern.lanes >> bank_bits.start) << bank_bits.start
    # These are by instruction, lane and other lane.
    differences = units[:, :, None] ^ units[:, None, :]
    same_phase = (phase[:, :, None] == phase[:, None, :]) & (phase[:, :, None] != IDLE)

    # Of the lanes that share a unit, only the first makes a request.
    is_request = ~np.tril(same_phase & (differences == 0), -1).any(axis=2)
    compete = same_phase & is_request[:, :, None] & is_request[:, None, :]

    # Where lanes are linear, a difference occurs once for every two requests, and a conflict on it costs about one
    # wavefront. So each pair has its share of the phase's weight.
    requests_in_phase = np.maximum(compete.sum(axis=2), 1)
    pair_weights = (_PHASE_WEIGHT // requests_in_phase) * pattern.weights[:, None]
    instructions, lanes, other_lanes = np.nonzero(np.tril(compete, -1))
    return Differences(differences[instructions, lanes, other_lanes], int64(pair_weights[instructions, lanes]))


def _weightiest(parts: Sequence[Differences], most: int) -> Differences:
    """Adds up the weights of equal differences, and keeps at most that many."""
    values, value_numbers = np.unique(np.concatenate([part.values for part in parts]), return_inverse=True)
    weights = sum_by_group(value_numbers, np.concatenate([part.weights for part in parts]))
    kept = np.argsort(-weights, kind="stable")[:most]
    return Differences(values[kept], weights[kept])
