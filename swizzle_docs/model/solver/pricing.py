"""Pricing many layouts quickly, for all the accesses to one tile. A layout's price is its total of wavefronts.

`total_under` prices any layout, by counting. An `XorPricer` prices hundreds of XORs, and saves work in three ways:

  - Instructions whose offsets differ by a constant XOR cost the same under every XOR, so one stands for them all.
  - An XOR that keeps words whole does not change which lanes share a word, so the requests are found once.
  - Such XORs cost the same if they do the same to the bank bits, so each price is remembered.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..access import Instructions
from ..basics import IDLE, Ints, ceil_div, histogram, int64, shift_right, sum_by_group
from ..cost import Requests, chunks, cost_of_addresses, phases
from ..hardware import BankRule
from ..layout import lane_addresses
from ..tile import Tile
from ..xor import IDENTITY, Xor
from . import budget

# Most illegal XORs are caught by a look at this many vectors, or at this many offsets at the end of the tile.
_QUICK_CHECK_VECTORS = 61
_QUICK_CHECK_OFFSETS = 1024


class AccessPattern(NamedTuple):
    """What an access asks of any layout."""

    rule: BankRule
    vector: int
    lanes: Ints  # a row of indices for each instruction
    weights: Ints  # how often each instruction is issued
    vector_starts: Ints  # every index at which a vector begins; none for single elements

    def sample(self, most: int) -> "AccessPattern":
        """At most that many instructions, evenly spaced, and weighted to stand for the rest."""
        step = ceil_div(len(self.lanes), most) | 1  # odd, since loops come in powers of two
        return self._replace(lanes=self.lanes[::step], weights=self.weights[::step] * step)


def access_pattern(rule: BankRule, vector: int, lanes: Ints, weights: Ints | None = None) -> AccessPattern:
    """Without weights, each instruction is issued once."""
    if weights is None:
        weights = np.ones(len(lanes), np.int64)
    vector_starts = _distinct_indices(lanes) if vector > 1 else np.zeros(0, np.int64)
    return AccessPattern(rule, vector, int64(lanes), int64(weights), vector_starts)


def _distinct_indices(indices: Ints) -> Ints:
    """In order, and without IDLE. This is much faster than np.unique."""
    uses = histogram(indices.ravel() - IDLE)[1:]  # IDLE is counted in bin 0
    return int64(np.flatnonzero(uses))


def access_patterns(accesses: Sequence[Instructions]) -> list[AccessPattern]:
    return [
        access_pattern(instructions.access.rule, instructions.access.vector, instructions.lanes)
        for instructions in accesses
    ]


def sample_patterns(patterns: Sequence[AccessPattern]) -> list[AccessPattern]:
    """Enough instructions of each to rank layouts by."""
    return [pattern.sample(budget.SAMPLE_INSTRUCTIONS) for pattern in patterns]


def keeps_vectors_whole(tile: Tile, patterns: Sequence[AccessPattern]) -> bool:
    """Whether every vector is contiguous and aligned in the tile as it is stored, with no swizzle."""
    for pattern in patterns:
        firsts = tile.stored(pattern.vector_starts)
        lasts = tile.stored(pattern.vector_starts + (pattern.vector - 1))
        if (lasts - firsts != pattern.vector - 1).any() or tile.misalignment(firsts, pattern.vector).any():
            return False
    return True


def total_under(tile: Tile, patterns: Sequence[AccessPattern], offset_of: Callable[[Ints], Ints]) -> int:
    """The wavefronts of the layout that sends indices to those offsets. It must keep the vectors whole."""
    total = 0
    for pattern in patterns:
        addresses = lane_addresses(tile, pattern.lanes, offset_of(pattern.lanes))
        total += int(cost_of_addresses(addresses, pattern.rule).instruction_wavefronts @ pattern.weights)
    return total


def totals_under(tile: Tile, patterns: Sequence[AccessPattern], offsets_of: Callable[[Ints], Ints]) -> Ints:
    """`total_under` for many layouts at once, whose offsets `offsets_of` stacks along a first axis."""
    by_pattern = []
    for pattern in patterns:
        addresses = lane_addresses(tile, pattern.lanes, offsets_of(pattern.lanes))
        layout_count, instruction_count, warp_size = addresses.shape
        wavefronts = cost_of_addresses(addresses.reshape(-1, warp_size), pattern.rule).instruction_wavefronts
        by_pattern.append(wavefronts.reshape(layout_count, instruction_count) @ pattern.weights)
    totals: Ints = np.sum(by_pattern, axis=0)
    return totals


class XorPricer:
    """Prices XORs of a tile's stored offsets. Past the budget it goes by a sample, and is no longer `exact`."""

    def __init__(self, tile: Tile, patterns: Sequence[AccessPattern]) -> None:
        self.tile = tile
        self._stored = tile.stored.dense()

        # The lanes of these hold stored offsets, not indices.
        self.distinct = [_distinct_instructions(tile, self._stored, pattern) for pattern in patterns]
        is_skewed = any(_is_skewed(tile, pattern.rule) for pattern in patterns)
        address_weight = budget.SKEWED_ADDRESS_WEIGHT if is_skewed else 1
        self.exact = (
            address_weight * sum(pattern.lanes.size for pattern in self.distinct) <= budget.EXACT_ADDRESSES
        )
        if not self.exact:
            one_of_each = address_weight * len(patterns) * patterns[0].rule.warp_size
            instructions = max(budget.SAMPLED_ADDRESSES // one_of_each, 1)
            self.distinct = [pattern.sample(instructions) for pattern in self.distinct]

        self._workloads = _workloads(tile, self.distinct)
        self.ideal = sum(workload.ideal for workload in self._workloads)

        self.vectors_by_length = _stored_vectors(self._stored, patterns)
        # The lengths whose vectors are legal as stored, and also begin on a multiple of their length.
        self._aligned_lengths = {
            length
            for length, vectors in self.vectors_by_length.items()
            if self._are_legal(vectors) and not (vectors[:, 0] % length).any()
        }

    def total(self, xor: Xor) -> int:
        """The wavefronts of all the accesses. It means nothing unless the XOR keeps the vectors whole."""
        return sum(workload.total(xor) for workload in self._workloads)

    def beats(self, xor: Xor, total: float) -> bool:
        """Whether it takes fewer wavefronts than that. It stops pricing as soon as it cannot."""
        conflicts_to_spare = total - self.ideal
        for workload in self._workloads:
            conflicts_to_spare -= workload.conflicts(xor)
            if conflicts_to_spare <= 0:
                return False
        return True

    def allows(self, xor: Xor) -> bool:
        """Whether it keeps every vector whole and aligned, and every element inside the tile."""
        return self._keeps_vectors_legal(xor) and self._stays_inside(xor)

    def _keeps_vectors_legal(self, xor: Xor) -> bool:
        for length, vectors in self.vectors_by_length.items():
            if length in self._aligned_lengths and xor.moves_whole_runs(length):
                continue
            a_few = vectors[:: len(vectors) // _QUICK_CHECK_VECTORS + 1]
            if not self._are_legal(xor(a_few)) or not self._are_legal(xor(vectors)):
                return False
        return True

    def _are_legal(self, vectors: Ints) -> bool:
        """Whether each row of offsets is contiguous and aligned."""
        if (np.diff(vectors) != 1).any():
            return False
        return not self.tile.misalignment(vectors[:, 0], vectors.shape[1]).any()

    def _stays_inside(self, xor: Xor) -> bool:
        """An XOR keeps each offset in its aligned block, so only a last, partial block can lose an element."""
        storage = self.tile.storage
        block_length = 1 << xor.changed_mask.bit_length()
        partial_length = storage % block_length
        if not partial_length:
            return True
        last_block = self._stored_in_order[np.searchsorted(self._stored_in_order, storage - partial_length) :]
        its_end = last_block[-_QUICK_CHECK_OFFSETS:]
        return all(xor(offsets).max(initial=0) < storage for offsets in (its_end, last_block))

    @cached_property
    def _stored_in_order(self) -> Ints:
        return np.sort(self._stored, kind="stable")


def _stored_vectors(stored: Ints, patterns: Sequence[AccessPattern]) -> dict[int, Ints]:
    """For each length of vector, a row of stored offsets for every vector that is accessed."""
    vectors_by_length = {}
    for length in sorted({pattern.vector for pattern in patterns} - {1}):
        starts = np.concatenate([pattern.vector_starts for pattern in patterns if pattern.vector == length])
        vectors_by_length[length] = stored[_distinct_indices(starts)[:, None] + np.arange(length)]
    return vectors_by_length


def _skew(tile: Tile, rule: BankRule) -> int:
    """The part of the tile's start that affects the cost.

    A start only turns the banks round, unless it changes which small elements share a word.
    """
    return tile.start % rule.bank_bytes if rule.is_subword else 0


def _is_skewed(tile: Tile, rule: BankRule) -> bool:
    return _skew(tile, rule) != 0


def _distinct_instructions(tile: Tile, stored: Ints, pattern: AccessPattern) -> AccessPattern:
    """Merges the instructions that cost the same under every XOR. The result's lanes hold stored offsets."""
    lanes = pattern.lanes
    if lanes.size > budget.HUGE_ADDRESSES // 2:
        # If even a sample has too many that differ, the search will be sampled anyway, so the rest can be skipped.
        sample = pattern.sample(4 * budget.EXACT_ADDRESSES // pattern.rule.warp_size)
        distinct_in_sample = _distinct_instructions(tile, stored, sample)
        if distinct_in_sample.lanes.size > budget.EXACT_ADDRESSES:
            return distinct_in_sample

    offsets = stored[lanes]
    if not _is_skewed(tile, pattern.rule):
        # Relative to their first active lanes, instructions that differ by a constant XOR are equal.
        first_active_lanes = (lanes != IDLE).argmax(axis=1)
        offsets ^= offsets[np.arange(len(lanes)), first_active_lanes, None]
    offsets[lanes == IDLE] = IDLE

    rows_as_bytes = offsets.view(f"V{offsets[0].nbytes}").ravel()  # far faster than np.unique along an axis
    _, first_rows, class_of_row = np.unique(rows_as_bytes, return_index=True, return_inverse=True)
    weights = sum_by_group(class_of_row, pattern.weights)
    issue_order = np.argsort(first_rows)
    return pattern._replace(lanes=offsets[first_rows[issue_order]], weights=weights[issue_order])


class _Chunk(NamedTuple):
    """Some of a workload's instructions, with their requests before any XOR."""

    offsets: Ints
    weights: Ints
    phases: Ints
    requests: Requests
    requested_offsets: Ints


class _Workload:
    """The instructions of all the accesses that have one rule, prepared so that an XOR is cheap to price."""

    def __init__(self, tile: Tile, patterns: Sequence[AccessPattern]) -> None:
        rule = patterns[0].rule
        self._rule = rule
        self._tile = replace(tile, start=_skew(tile, rule))
        # Masks of an offset's bits. The first is empty where a lane takes whole words.
        self._within_word_mask = tile.dtype.elements_in(rule.bank_bytes) - 1 if rule.is_subword else 0
        self._bank_mask = tile.dtype.elements_in(rule.bank_row_bytes - rule.unit_bytes)
        self._known_totals: dict[object, int] = {}

        offsets = np.concatenate([pattern.lanes for pattern in patterns])
        weights = np.concatenate([pattern.weights for pattern in patterns])
        self._chunks = [self._prepare(offsets[rows], weights[rows]) for rows in chunks(len(offsets))]
        self.ideal = 0
        for chunk in self._chunks:
            is_active_phase = chunk.requests.depths(chunk.requested_offsets) > 0  # whatever the addresses are
            self.ideal += int(is_active_phase.sum(axis=1) @ chunk.weights)

    def _prepare(self, offsets: Ints, weights: Ints) -> _Chunk:
        lane_phases = phases(offsets, self._rule)
        requests = self._requests(lane_phases, offsets)
        return _Chunk(offsets, weights, lane_phases, requests, requests.pick(offsets))

    def _requests(self, lane_phases: Ints, offsets: Ints) -> Requests:
        word_ids = self._tile.address(offsets) // self._rule.bank_bytes if self._within_word_mask else offsets
        return Requests(lane_phases, word_ids, self._rule)

    def conflicts(self, xor: Xor) -> int:
        return self.total(xor) - self.ideal

    def total(self, xor: Xor) -> int:
        keeps_words = not self._tile.start and not (xor.read_mask & self._within_word_mask)
        key = (keeps_words, self._effect_on_banks(xor) if keeps_words else xor.terms)
        if key not in self._known_totals:
            self._known_totals[key] = self._count(xor, keeps_words)
        return self._known_totals[key]

    def _effect_on_banks(self, xor: Xor) -> tuple[tuple[int, int], ...]:
        """The shift of each term that flips bank bits, with the bits that it flips."""
        effect = []
        for shift, mask in xor.terms:
            flipped_bank_bits = shift_right(mask, shift) & self._bank_mask
            if flipped_bank_bits:
                effect.append((shift, flipped_bank_bits))
        return tuple(effect)

    def _count(self, xor: Xor, keeps_words: bool) -> int:
        total = 0
        for chunk in self._chunks:
            if keeps_words:
                requests = chunk.requests
                offsets = xor(chunk.requested_offsets)
            else:
                swizzled = xor(chunk.offsets)
                requests = self._requests(chunk.phases, swizzled)
                offsets = requests.pick(swizzled)
            total += int(requests.depths(self._tile.address(offsets)).sum(axis=1) @ chunk.weights)
        return total


def _workloads(tile: Tile, patterns: Sequence[AccessPattern]) -> list[_Workload]:
    """One for each rule. That with the most conflicts comes first, since it rules most candidates out."""
    by_rule: dict[BankRule, list[AccessPattern]] = {}
    for pattern in patterns:
        by_rule.setdefault(pattern.rule, []).append(pattern)
    workloads = [_Workload(tile, same_rule) for same_rule in by_rule.values()]
    return sorted(workloads, key=lambda workload: workload.conflicts(IDENTITY.xor()), reverse=True)
