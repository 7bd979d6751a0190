"""Pricing many layouts quickly, for all the accesses to one tile."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...data import FORMAT
from ..access import Instructions
from ..basics import IDLE, Ints
from ..cost import CHUNK, Requests, count, phases
from ..hardware import BankRule
from ..tile import Tile
from ..xor import IDENTITY, Xor

BUDGET: dict[str, int] = FORMAT["search"]


class AccessPattern(NamedTuple):
    """What an access asks of any layout."""

    rule: BankRule
    vector: int
    lanes: Ints  # a row of indices for each instruction
    weights: Ints  # how often each is issued
    starts: Ints  # every index at which a vector begins; none for single elements

    def thinned(self, most: int) -> "AccessPattern":
        """An odd step, since loops come in powers of two."""
        step = (len(self.lanes) - 1) // most + 1 | 1
        return self._replace(lanes=self.lanes[::step], weights=self.weights[::step] * step)

    def is_whole(self, tile: Tile, offset_of: Callable[[Ints], Ints]) -> bool:
        """Whether its vectors are aligned and unbroken, in a layout that keeps the order within a row."""
        firsts, lasts = offset_of(self.starts), offset_of(self.starts + (self.vector - 1))
        return not ((lasts - firsts != self.vector - 1) | (tile.misalignment(firsts, self.vector) != 0)).any()


def access_pattern(rule: BankRule, vector: int, lanes: Ints, weights: Ints | None = None) -> AccessPattern:
    starts = np.flatnonzero(np.bincount(lanes.ravel() + 1)[1:]) if vector > 1 else np.zeros(0, np.int64)
    return AccessPattern(
        rule, vector, lanes, np.ones(len(lanes), np.int64) if weights is None else weights, starts
    )


def access_patterns(accesses: Sequence[Instructions]) -> list[AccessPattern]:
    return [access_pattern(each.access.rule, each.access.vector, each.lanes) for each in accesses]


def sample_patterns(patterns: Sequence[AccessPattern]) -> list[AccessPattern]:
    """Enough instructions to rank layouts by."""
    return [each.thinned(BUDGET["glance"]) for each in patterns]


def total_under(tile: Tile, patterns: Sequence[AccessPattern], offset_of: Callable[[Ints], Ints]) -> int:
    """For any layout that keeps the vectors whole."""
    addresses = (np.where(each.lanes == IDLE, IDLE, tile.address(offset_of(each.lanes))) for each in patterns)
    return sum(
        int(count(rows, each.rule).instruction_wavefronts @ each.weights)
        for rows, each in zip(addresses, patterns, strict=True)
    )


def _is_skewed(tile: Tile, rule: BankRule) -> bool:
    """The start only turns the banks round, unless it changes which small elements share a word."""
    return rule.width < rule.bank_bytes and tile.start % rule.bank_bytes != 0


def _distinct(tile: Tile, stored: Ints, each: AccessPattern) -> AccessPattern:
    """With stored offsets for lanes. Instructions that differ by a constant XOR cost the same under every XOR."""
    lanes, rule = each.lanes, each.rule
    if lanes.size > BUDGET["huge"] // 2:  # a sample shows soon enough that most differ
        probe = _distinct(tile, stored, each.thinned(4 * BUDGET["exact"] // lanes.shape[1]))
        if probe.lanes.size > BUDGET["exact"]:
            return probe
    offsets = stored[lanes]
    if not _is_skewed(tile, rule):
        offsets ^= offsets[np.arange(len(lanes)), (lanes != IDLE).argmax(axis=1), None]
    offsets[lanes == IDLE] = IDLE
    _, firsts, which = np.unique(offsets.view(f"V{offsets[0].nbytes}").ravel(), True, True)
    order = np.argsort(firsts)
    weights = np.bincount(which, each.weights).astype(np.int64)
    return each._replace(lanes=offsets[firsts[order]], weights=weights[order])


class _Workload:
    """The accesses of one rule, reduced so that an XOR is cheap to price."""

    def __init__(self, tile: Tile, distinct: Sequence[AccessPattern]) -> None:
        offsets = np.concatenate([each.lanes for each in distinct])
        weights = np.concatenate([each.weights for each in distinct])
        rule = self._rule = distinct[0].rule
        self._tile = replace(tile, start=tile.start % rule.bank_bytes if rule.width < rule.bank_bytes else 0)
        self._word_bits = tile.dtype.fitting(rule.bank_bytes) - 1 if rule.width < rule.bank_bytes else 0
        self._bank_bits = tile.dtype.fitting(rule.bank_row_bytes - rule.unit_bytes)
        self._parts = []
        self.ideal = 0
        for at in range(0, len(offsets), CHUNK):
            part, weight = offsets[at : at + CHUNK], weights[at : at + CHUNK]
            phase = phases(part, rule)
            requests = self._requests(phase, part)
            wanted = part.ravel()[requests.positions]
            self.ideal += int((requests.depths(wanted) > 0).sum(axis=1) @ weight)
            self._parts.append((part, weight, phase, requests, wanted))
        self._totals: dict[object, int] = {}

    def _requests(self, phase: Ints, offsets: Ints) -> Requests:
        names = self._tile.address(offsets) // self._rule.bank_bytes if self._word_bits else offsets
        return Requests(phase, names, self._rule)

    def total(self, xor: Xor) -> int:
        """Total wavefronts, on the understanding that the swizzle keeps the vectors whole."""
        keeps_words = not self._tile.start and not xor.read_mask & self._word_bits
        key = xor.terms
        if keeps_words:  # then only what lands in the bank bits can change the cost
            landing = ((shift, (mask << 32 >> 32 + shift) & self._bank_bits) for shift, mask in xor.terms)
            key = tuple(term for term in landing if term[1])
        if (keeps_words, key) not in self._totals:
            total = 0
            for part, weight, phase, requests, wanted in self._parts:
                if not keeps_words:
                    requests = self._requests(phase, xor(part))
                    wanted = part.ravel()[requests.positions]
                total += int(requests.depths(self._tile.address(xor(wanted))).sum(axis=1) @ weight)
            self._totals[keeps_words, key] = total
        return self._totals[keeps_words, key]


class Search:
    """Prices XORs of a tile's stored offsets. Past the budget it goes by a sample, and is no longer `exact`."""

    def __init__(self, tile: Tile, patterns: Sequence[AccessPattern]) -> None:
        self.tile, self._stored = tile, tile.stored.dense()
        self.distinct = [_distinct(tile, self._stored, each) for each in patterns]
        weight = BUDGET["skewed"] if any(_is_skewed(tile, each.rule) for each in patterns) else 1
        self.exact = weight * sum(each.lanes.size for each in self.distinct) <= BUDGET["exact"]
        if not self.exact:
            most = max(BUDGET["sample"] // (weight * len(patterns) * len(patterns[0].rule.phase_of_lane)), 1)
            self.distinct = [each.thinned(most) for each in self.distinct]
        rules = dict.fromkeys(each.rule for each in patterns)
        workloads = (_Workload(tile, [each for each in self.distinct if each.rule is rule]) for rule in rules)
        # The one in most trouble is priced first, since it rules most candidates out.
        self._workloads = sorted(workloads, key=lambda each: each.ideal - each.total(IDENTITY.xor()))
        self.ideal = sum(workload.ideal for workload in self._workloads)
        self.vectors: dict[int, Ints] = {}  # by length, a row of stored offsets for each
        for vector in sorted({each.vector for each in patterns} - {1}):
            starts = np.bincount(np.concatenate([each.starts for each in patterns if each.vector == vector]))
            self.vectors[vector] = self._stored[np.flatnonzero(starts)[:, None] + np.arange(vector)]
        self._aligned = {n for n, rows in self.vectors.items() if self._keeps(rows) and not (rows[:, 0] % n).any()}

    def total(self, xor: Xor) -> int:
        return sum(workload.total(xor) for workload in self._workloads)

    def beats(self, xor: Xor, least: float) -> bool:
        spare = least - self.ideal
        return all((spare := spare - each.total(xor) + each.ideal) > 0 for each in self._workloads)

    def allows(self, xor: Xor) -> bool:
        """Whether it keeps every vector whole and aligned, and every element inside the tile."""
        for vector, rows in self.vectors.items():
            untouched = vector in self._aligned and not (xor.read_mask | xor.changed_mask) % vector
            # Most failures show in a few vectors.
            if not untouched and not all(self._keeps(xor(some)) for some in (rows[:: len(rows) // 61 + 1], rows)):
                return False
        # Only a last, partial run of the changed bits can lose an element, and most do at its end.
        storage, run = self.tile.storage, 1 << xor.changed_mask.bit_length()
        if storage % run == 0:
            return True
        last = self._sorted[np.searchsorted(self._sorted, storage - storage % run) :]
        return all(xor(some).max(initial=0) < storage for some in (last[-1024:], last))

    @cached_property
    def _sorted(self) -> Ints:
        return np.sort(self._stored, kind="stable")

    def _keeps(self, rows: Ints) -> bool:
        return not ((np.diff(rows) != 1).any() or self.tile.misalignment(rows[:, 0], rows.shape[1]).any())
