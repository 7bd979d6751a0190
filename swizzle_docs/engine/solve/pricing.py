"""Pricing many layouts quickly, for all the accesses to one tile."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...data import FORMAT
from ..access import Instructions
from ..basics import IDLE, Ints
from ..cost import CHUNK, Requests, count, phases
from ..hardware import Rule
from ..tile import Tile
from ..xor import IDENTITY, Xor

BUDGET: dict[str, int] = FORMAT["search"]


class Demand(NamedTuple):
    """What an access asks of any layout."""

    rule: Rule
    vector: int
    lanes: Ints  # a row of indices for each instruction
    weights: Ints  # how often each is issued
    starts: Ints  # every index at which a vector begins; none for single elements

    def thinned(self, most: int) -> "Demand":
        """An odd step, since loops come in powers of two."""
        step = (len(self.lanes) - 1) // most + 1 | 1
        return self._replace(lanes=self.lanes[::step], weights=self.weights[::step] * step)

    def is_whole(self, tile: Tile, offset_of: Callable[[Ints], Ints]) -> bool:
        """Whether its vectors are aligned and unbroken, in a layout that keeps the order within a row."""
        firsts, lasts = offset_of(self.starts), offset_of(self.starts + (self.vector - 1))
        return not ((lasts - firsts != self.vector - 1) | (tile.misalignment(firsts, self.vector) != 0)).any()


def demand(rule: Rule, vector: int, lanes: Ints, weights: Ints | None = None) -> Demand:
    starts = np.flatnonzero(np.bincount(lanes.ravel() + 1)[1:]) if vector > 1 else np.zeros(0, np.int64)
    return Demand(rule, vector, lanes, np.ones(len(lanes), np.int64) if weights is None else weights, starts)


def demands_of(accesses: Sequence[Instructions]) -> list[Demand]:
    return [demand(each.access.rule, each.access.vector, each.lanes) for each in accesses]


def glance(demands: Sequence[Demand]) -> list[Demand]:
    """Enough instructions to rank layouts by."""
    return [each.thinned(BUDGET["glance"]) for each in demands]


def total_under(
    tile: Tile, demands: Sequence[Demand], offset_of: Callable[[Ints], Ints], cap: float = np.inf
) -> int:
    """For any layout that keeps the vectors whole. It stops counting once it reaches the cap."""
    total = 0
    for each in demands:
        addresses = np.where(each.lanes == IDLE, IDLE, tile.address(offset_of(each.lanes)))
        if (total := total + int(count(addresses, each.rule).each @ each.weights)) >= cap:
            break
    return total


def _distinct(tile: Tile, stored: Ints, each: Demand) -> Demand:
    """With stored offsets for lanes. Instructions that differ by a constant XOR cost the same under every XOR."""
    lanes, rule = each.lanes, each.rule
    offsets = stored[lanes]
    # The start only turns the banks round, unless it changes which small elements share a word.
    if rule.width >= rule.word or tile.start % rule.word == 0:
        offsets ^= offsets[np.arange(len(lanes)), (lanes != IDLE).argmax(axis=1), None]
    offsets[lanes == IDLE] = IDLE
    _, firsts, which = np.unique(offsets.view(f"V{offsets[0].nbytes}").ravel(), True, True)
    order = np.argsort(firsts)
    weights = np.bincount(which, each.weights).astype(np.int64)
    return each._replace(lanes=offsets[firsts[order]], weights=weights[order])


class Workload:
    """One access, reduced so that an XOR is cheap to price."""

    def __init__(self, tile: Tile, distinct: Demand) -> None:
        self.offsets, self.weights, rule = distinct.lanes, distinct.weights, distinct.rule
        self.rule = rule
        self._tile = replace(tile, start=tile.start % rule.word if rule.width < rule.word else 0)
        self._word_bits = tile.dtype.fitting(rule.word) - 1 if rule.width < rule.word else 0
        self._bank_bits = tile.dtype.fitting(rule.line - rule.unit)
        self._parts = []
        self.ideal = 0
        for at in range(0, len(self.offsets), CHUNK):
            part, weight = self.offsets[at : at + CHUNK], self.weights[at : at + CHUNK]
            phase = phases(part, rule)
            requests = self._requests(phase, part)
            wanted = part.ravel()[requests.positions]
            self.ideal += int((requests.depths(wanted) > 0).sum(axis=1) @ weight)
            self._parts.append((part, weight, phase, requests, wanted))
        self._totals: dict[object, int] = {}

    def _requests(self, phase: Ints, offsets: Ints) -> Requests:
        names = self._tile.address(offsets) // self.rule.word if self._word_bits else offsets
        return Requests(phase, names, self.rule)

    def total(self, xor: Xor) -> int:
        """Total wavefronts, on the understanding that the swizzle keeps the vectors whole."""
        keeps_words = not self._tile.start and not xor.read & self._word_bits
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

    def __init__(self, tile: Tile, demands: Sequence[Demand]) -> None:
        self.tile, self._stored = tile, tile.stored.dense()
        distinct = [_distinct(tile, self._stored, each) for each in demands]
        self.exact = sum(each.lanes.size for each in distinct) <= BUDGET["exact"]
        if not self.exact:
            distinct = [each.thinned(BUDGET["sample"] // len(distinct)) for each in distinct]
        self.workloads = [Workload(tile, each) for each in distinct]
        self.ideal = sum(workload.ideal for workload in self.workloads)
        # The access in most trouble is priced first, since it rules most candidates out.
        self._neediest = sorted(self.workloads, key=lambda each: each.ideal - each.total(IDENTITY.xor()))
        self.vectors: dict[int, Ints] = {}  # by length, a row of stored offsets for each
        for vector in sorted({each.vector for each in demands} - {1}):
            starts = np.bincount(np.concatenate([each.starts for each in demands if each.vector == vector]))
            self.vectors[vector] = self._stored[np.flatnonzero(starts)[:, None] + np.arange(vector)]

    def total(self, xor: Xor) -> int:
        return sum(workload.total(xor) for workload in self.workloads)

    def beats(self, xor: Xor, least: float) -> bool:
        spare = least - self.ideal
        return all((spare := spare - each.total(xor) + each.ideal) > 0 for each in self._neediest)

    def allows(self, xor: Xor) -> bool:
        """Whether it keeps every vector whole and aligned, and every element inside the tile."""
        tile = self.tile
        for vector, stored in self.vectors.items():
            for sample in (stored[:: len(stored) // 61 + 1], stored):  # most failures show in a few vectors
                moved = xor(sample)
                if (np.diff(moved) != 1).any() or tile.misalignment(moved[:, 0], vector).any():
                    return False
        fills_its_periods = tile.storage % (1 << xor.changed.bit_length()) == 0
        ends = (self._stored[-1024:], self._stored)  # most failures show at the end
        return fills_its_periods or all(xor(part).max() < tile.storage for part in ends)
