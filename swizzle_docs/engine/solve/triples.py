"""Pricing XOR swizzles quickly, and trying every CuTe triple."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..access import Instructions
from ..basics import IDLE, Ints
from ..cost import CHUNK, Requests, phases
from ..layout import Layout, place
from ..tile import Tile
from ..xor import IDENTITY, Triple, Xor

Progress = Callable[[int, int], None]  # candidates done, candidates in all


def candidates(storage: int) -> Iterator[Triple]:
    """Every triple worth trying, simplest first.

    One that reaches past the highest offset bit either equals one with fewer bits or leaves the tile.
    """
    reach = (storage - 1).bit_length()
    for bits in range(1, reach // 2 + 1):
        for sign in (1, -1):
            for base in range(reach - 2 * bits + 1):
                for distance in range(bits, reach - bits - base + 1):
                    yield Triple(bits, base, sign * distance)


class _Workload:
    """One access, reduced so that a candidate is cheap to price."""

    def __init__(self, plain: Layout, instructions: Instructions) -> None:
        lanes, dtype = instructions.lanes, plain.tile.dtype
        rule = self._rule = instructions.access.rule
        # The start only turns the banks round, unless it changes which small elements share a word.
        self._tile = replace(plain.tile, start=plain.tile.start % rule.word if rule.width < rule.word else 0)
        self._word_bits = dtype.fitting(rule.word) - 1 if rule.width < rule.word else 0
        self._bank_bits = dtype.fitting(rule.line - rule.unit)
        offsets = plain.offsets[lanes]
        if not self._tile.start:
            # A swizzle is linear in XOR, so instructions that differ by a constant XOR cost the same under all.
            offsets ^= offsets[np.arange(len(lanes)), (lanes != IDLE).argmax(axis=1), None]
        offsets[lanes == IDLE] = IDLE
        rows, weights = np.unique(offsets.view(f"V{offsets[0].nbytes}"), return_counts=True)
        offsets = rows.view(np.int64).reshape(len(rows), -1)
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
        names = self._tile.address(offsets) // self._rule.word if self._word_bits else offsets
        return Requests(phase, names, self._rule)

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
    """Prices swizzles on offsets for all the accesses to one tile."""

    def __init__(self, tile: Tile, accesses: Sequence[Instructions]) -> None:
        plain = self._plain = place(tile)
        self._workloads = [_Workload(plain, each) for each in accesses]
        self._vectors = []
        for vector in {each.access.vector for each in accesses} - {1}:
            used = np.zeros(tile.count + 1, np.bool_)  # IDLE lands on the spare last entry
            for each in accesses:
                if each.access.vector == vector:
                    used[each.lanes] = True
            self._vectors.append(plain.offsets[np.flatnonzero(used[:-1])[:, None] + np.arange(vector)])
        self.ideal = sum(workload.ideal for workload in self._workloads)

    def total(self, xor: Xor) -> int:
        return sum(workload.total(xor) for workload in self._workloads)

    def allows(self, xor: Xor) -> bool:
        """Whether it keeps every vector whole and aligned, and every element inside the tile."""
        tile = self._plain.tile
        for stored in self._vectors:
            for sample in (stored[:: len(stored) // 61 + 1], stored):  # most failures show in a few vectors
                moved = xor(sample)
                if (np.diff(moved) != 1).any() or tile.misalignment(moved[:, 0], stored.shape[1]).any():
                    return False
        fills_its_periods = tile.storage % (1 << xor.changed.bit_length()) == 0
        return fills_its_periods or bool(xor(self._plain.offsets).max() < tile.storage)

    def best(self, progress: Progress | None = None) -> Triple | None:
        """The simplest of the cheapest, or None where nothing beats the plain layout."""
        winner = None
        least = self.total(IDENTITY.xor()) if self.allows(IDENTITY.xor()) else np.inf
        triples = list(candidates(self._plain.storage))
        # The access in most trouble is priced first, since it rules most candidates out.
        self._workloads.sort(key=lambda workload: workload.ideal - workload.total(IDENTITY.xor()))
        for done, triple in enumerate(triples):
            if least == self.ideal:
                break
            if progress:
                progress(done, len(triples))
            if self._beats(xor := triple.xor(), least) and self.allows(xor):
                winner, least = triple, self.total(xor)
        return winner

    def _beats(self, xor: Xor, least: float) -> bool:
        spare = least - self.ideal
        return all((spare := spare - each.total(xor) + each.ideal) > 0 for each in self._workloads)
