"""What instructions cost. A phase takes a wavefront for each distinct word in its fullest bank.

Four lanes in one phase, on four banks of 4 bytes:

    address   0   16   16   4
    word      0    4    4   1      lanes 1 and 2 want the same word, so they make one request
    bank      0    0    0   1      bank 0 holds words 0 and 4: two wavefronts, where one is ideal
"""

import sys
from collections.abc import Iterator
from typing import Literal

import numpy as np

from .access import Instructions
from .basics import IDLE, Bools, Ints, floor_div, histogram, int64, log2
from .diagnostics import InputError
from .hardware import BankRule
from .layout import Layout
from .vectors import check_vectors

_INSTRUCTIONS_AT_ONCE = 1024  # few enough to stay in the CPU's cache
# numpy's usual sort is made for SIMD. In WebAssembly it is 30 times slower on these short rows than the other.
_QUICKEST_SORT: Literal["stable", "quicksort"] = "stable" if sys.platform == "emscripten" else "quicksort"


def chunks(instruction_count: int) -> Iterator[slice]:
    """Splits that many instructions into the runs that are counted together."""
    for start in range(0, instruction_count, _INSTRUCTIONS_AT_ONCE):
        yield slice(start, start + _INSTRUCTIONS_AT_ONCE)


def reads_in_pairs(lanes: Ints) -> Bools:
    """For each instruction: does every lane agree with lane ^ 1, or every lane with lane ^ 2?"""
    instruction_count, warp_size = lanes.shape
    is_paired = np.zeros(instruction_count, np.bool_)
    for distance in (1, 2):
        if distance < warp_size:  # a toy GPU may have only a lane or two
            partners = lanes[:, np.arange(warp_size) ^ distance]
            is_paired |= ((lanes == partners) | (lanes == IDLE) | (partners == IDLE)).all(axis=1)
    return is_paired


def phases(lanes: Ints, rule: BankRule) -> Ints:
    """The phase of each lane, or IDLE. Only equality matters in `lanes`, so every layout gives the same."""
    phase = rule.phase_of_lane
    if rule.merges_phases:
        phase = phase >> reads_in_pairs(lanes)[:, None]  # phases 0 and 1 become 0, and 2 and 3 become 1
    return np.where(lanes == IDLE, IDLE, phase)


class Requests:
    """The lanes that cost something: of those that share a word in a phase, the first.

    An aligned vector covers a group of banks that it shares whole or not at all, so one request stands for it.
    Finding the requests is the slow part of a count, and they can be reused for any layout that keeps words whole.
    """

    def __init__(self, phase: Ints, word_ids: Ints, rule: BankRule) -> None:
        """Both have a row for each instruction. `word_ids` are equal exactly where lanes touch the same word."""
        self._instruction_count, warp_size = phase.shape
        self._phase_count = int(rule.phase_of_lane.max()) + 1
        self._bank_groups = rule.bank_row_bytes // rule.unit_bytes
        self._unit_bits = log2(rule.unit_bytes)  # numpy shifts much faster than it divides
        lane_bits = log2(warp_size)

        # Sort each instruction's lanes by word, phase and lane. A request begins where the word or phase changes.
        keys = (int64(word_ids) * self._phase_count + phase) * warp_size + np.arange(warp_size)
        keys = np.sort(np.where(phase == IDLE, IDLE, keys), kind=_QUICKEST_SORT)
        beginnings = np.flatnonzero(np.diff(keys >> lane_bits, prepend=IDLE) != 0)
        instructions = beginnings >> lane_bits
        lanes = keys.ravel()[beginnings] & (warp_size - 1)
        self._positions = (instructions * warp_size + lanes).astype(np.intp, copy=False)  # or each pick converts

        # Requests are counted in bins by phase, bank group and instruction. Only the group depends on the layout.
        # Instructions run along the last axis, since numpy is slow to reduce a short one.
        self._bins_in_group_0 = self.pick(phase) * (self._bank_groups * self._instruction_count) + instructions

    def pick(self, by_lane: Ints) -> Ints:
        """From a value for each lane of each instruction, the value for each request."""
        picked: Ints = by_lane.ravel()[self._positions]
        return picked

    def depths(self, addresses: Ints) -> Ints:
        """Wavefronts by instruction and phase, given the byte address of each request."""
        groups = (addresses >> self._unit_bits) & (self._bank_groups - 1)
        bins = self._bins_in_group_0 + groups * self._instruction_count
        counts = histogram(bins, self._phase_count * self._bank_groups * self._instruction_count)
        counts = counts.reshape(self._phase_count, self._bank_groups, self._instruction_count)
        return int64(counts.max(axis=1).T)


class Cost:
    """Of all an access's instructions. The ideal is one wavefront for each phase that has an active lane."""

    def __init__(self, depths: Ints) -> None:
        self.depths = depths  # wavefronts by instruction and phase
        self.instruction_wavefronts: Ints = depths.sum(axis=1, dtype=np.int64)
        self.instruction_ideals: Ints = (depths > 0).sum(axis=1, dtype=np.int64)

        # The worst instruction has the most wavefronts, and among those the largest ideal.
        above_any_ideal = depths.shape[1] + 1
        self.worst = int((self.instruction_wavefronts * above_any_ideal + self.instruction_ideals).argmax())
        self.wavefronts = int(self.instruction_wavefronts[self.worst])
        self.ideal = int(self.instruction_ideals[self.worst])

        self.way = int(depths.max())  # the N of the deepest N-way conflict
        self.total = int(self.instruction_wavefronts.sum())
        self.conflicts = self.total - int(self.instruction_ideals.sum())  # wavefronts above the ideal
        self.conflict_free = self.conflicts == 0

        # The instruction to show: the worst, unless that is conflict-free and another is not.
        self.representative = self.worst
        if self.conflicts and self.wavefronts == self.ideal:
            self.representative = int((self.instruction_wavefronts - self.instruction_ideals).argmax())


def cost_of_addresses(addresses: Ints, rule: BankRule) -> Cost:
    """The cost of instructions given as rows of aligned byte addresses, with IDLE for an idle lane."""
    depths = []
    for chunk in chunks(len(addresses)):
        rows = addresses[chunk]
        requests = Requests(phases(rows, rule), floor_div(rows, rule.bank_bytes), rule)
        depths.append(requests.depths(requests.pick(rows)))
    return Cost(np.concatenate(depths))


def cost(layout: Layout, instructions: Instructions) -> Cost:
    """Their cost under the layout. Raises InputError if the hardware could not move some vector in one piece."""
    check_vectors(layout, instructions)
    return cost_of_addresses(layout.addresses(instructions.lanes), instructions.access.rule)


def cost_if_legal(layout: Layout, instructions: Instructions) -> Cost | None:
    """As `cost`, but None where that raises."""
    try:
        return cost(layout, instructions)
    except InputError:
        return None
