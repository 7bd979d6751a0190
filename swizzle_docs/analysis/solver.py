"""Which layouts are tried, in which order, and which are worth offering.

The searches are in `model/solver`, and may go by a sample. Whatever they choose is priced in full here.
"""

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..data import LIMITS
from ..formats.examples.example import SwizzleKeyValue, stated_swizzle
from ..formats.formulas.parser import NO_NAMES
from ..formats.swizzles import tma
from ..formats.swizzles.spelling import StatedSwizzle
from ..model import Cost, Hardware, InputError, Instructions, Ints, Layout, Tile, Triple, Xor, place
from ..model.basics import ProgressCallback, is_power_of_two, power_of_two_factor
from ..model.cost import cost, cost_if_legal
from ..model.layout import offsets_under
from ..model.solver import budget, padding
from ..model.solver.floor import Floor, floor
from ..model.solver.line_xor import LineXor, best_line_xor
from ..model.solver.linear import best_xor
from ..model.solver.pricing import (
    AccessPattern,
    XorPricer,
    access_patterns,
    keeps_vectors_whole,
    sample_patterns,
    total_under,
)
from ..model.solver.triples import best_triple, triples_into_banks

_PADDINGS_TO_MIX = 2  # how many of the cheapest paddings are also tried with an XOR


class LayoutKind(StrEnum):
    """The kinds of fix, the simplest to write first."""

    TRIPLE = "triple"  # a CuTe triple or no swizzle at all, perhaps on other panels
    TMA = "tma"
    XOR = "xor"
    PADDING = "padding"
    MIXED = "mixed"  # padding and an XOR


class Price(NamedTuple):
    """What layouts are compared by: wavefronts first, and then memory."""

    wavefronts: int
    bytes: int


class Suggestion(NamedTuple):
    """What the best triple achieves on the unpadded tile, and what padding alone would."""

    triple: Triple | None
    total: int | None  # None where no unpadded layout keeps the vectors whole
    worst_access: int | None  # the number of the access that wastes most under the best triple
    padding: int | None  # the least that frees every access
    padding_bytes: int | None

    @property
    def conflict_free(self) -> bool:
        return self.worst_access is None


class Fix(NamedTuple):
    """A legal layout that the solver found, with the cost of each access."""

    kind: LayoutKind
    swizzle_key: SwizzleKeyValue  # as the value of an example's `swizzle` key
    stated: StatedSwizzle | None
    layout: Layout
    costs: list[Cost]

    @property
    def total(self) -> int:
        return sum(cost.total for cost in self.costs)

    @property
    def conflict_free(self) -> bool:
        return all(cost.conflict_free for cost in self.costs)

    @property
    def way(self) -> int:
        """The depth of its worst conflict."""
        return max(cost.way for cost in self.costs)

    @property
    def extra_bytes(self) -> int:
        tile = self.layout.tile
        return self.layout.bytes - tile.dtype.bytes(tile.count)

    @property
    def price(self) -> Price:
        return Price(self.total, self.layout.bytes)

    def beats(self, rivals: Sequence["Fix"]) -> bool:
        return all(self.price < rival.price for rival in rivals)


class _Candidate(NamedTuple):
    """A layout that has been priced by a sample only."""

    tile: Tile
    swizzle: SwizzleKeyValue
    sampled_total: int


class _PricedLayout(NamedTuple):
    layout: Layout
    costs: list[Cost | None]  # None for an access whose vectors it breaks


class Solver:
    """For one tile and its accesses, whatever its swizzle. Each answer is worked out when first read."""

    def __init__(
        self, tile: Tile, gpu: Hardware, accesses: Sequence[Instructions], progress: ProgressCallback | None
    ) -> None:
        self.tile = tile
        self.unpadded = tile.padded(0)
        self.gpu = gpu
        self.accesses = accesses
        self.needs_tma = not all(instructions.access.op.is_counted for instructions in accesses)
        self._progress = progress

    @cached_property
    def pricer(self) -> XorPricer:
        """Prices XORs of the unpadded tile."""
        return XorPricer(self.unpadded, self._patterns)

    @cached_property
    def floor(self) -> Floor | None:
        """The conflicts that no layout can avoid, where some are proved."""
        return floor(self.unpadded, self._patterns)

    @cached_property
    def unpadded_triple(self) -> Triple | None:
        """The best triple for the unpadded tile. None where none helps."""
        return self._best_triple(self.pricer)

    @cached_property
    def auto_triple(self) -> Triple | None:
        """What `swizzle: auto` stands for: the best triple for the tile with its own padding."""
        return (
            self._best_triple(XorPricer(self.tile, self._patterns)) if self.tile.padding else self.unpadded_triple
        )

    @cached_property
    def suggestion(self) -> Suggestion:
        layout, costs = self._under_triple
        legal_costs = [cost for cost in costs if cost]
        conflicts = [cost.conflicts if cost else math.inf for cost in costs]

        least_padding = self._least_padding
        if least_padding and self.unpadded.strides:
            least_padding = None  # it would replace the tile's strides, which is more than adding padding
        padding_bytes = None
        if least_padding is not None:
            padding_bytes = self.unpadded.dtype.bytes(self.unpadded.padded(least_padding).storage) - layout.bytes

        return Suggestion(
            triple=self.unpadded_triple,
            total=sum(cost.total for cost in legal_costs) if all(costs) else None,
            worst_access=conflicts.index(max(conflicts)) if any(conflicts) else None,
            padding=least_padding,
            padding_bytes=padding_bytes,
        )

    @cached_property
    def fixes(self) -> list[Fix]:
        """At most one fix of each kind, best first. A kind that is harder to write must earn its place:

        - a TMA layout must cost no more than the triple, and differ from it;
        - a general XOR must beat the triple;
        - padding must beat the unswizzled tile, where no triple does;
        - padding with an XOR must beat all the others, or just padding alone if it keeps the author's padding.
        """
        if self.needs_tma:
            return _present(self.tma_fix())

        triple, searches = self._triple_fix()
        xor = self._xor_fix(searches, triple)
        tma_fix = None if self._is_huge else self.tma_fix()
        if tma_fix and triple and not _is_worth_listing_beside(tma_fix, triple):
            tma_fix = None
        unpadded = _present(triple, tma_fix, xor)

        padded = self._padding_fix(triple)
        mixed = self._mixed_fix(unpadded, padded)
        return sorted([*unpadded, *_present(padded, mixed)], key=_price_then_simplicity)

    def is_unbeatable(self, costs: Sequence[Cost]) -> bool:
        """Whether no layout at all can take fewer wavefronts."""
        conflicts = sum(cost.conflicts for cost in costs)
        return conflicts == 0 or conflicts == self._unavoidable_conflicts

    # What all the kinds share.

    @cached_property
    def _patterns(self) -> list[AccessPattern]:
        return access_patterns(self.accesses)

    @cached_property
    def _sample(self) -> list[AccessPattern]:
        return sample_patterns(self._patterns)

    @cached_property
    def _is_huge(self) -> bool:
        """Whether pricing a layout in full is so slow that fewer kinds are tried."""
        addresses = sum(instructions.lanes.size for instructions in self.accesses)
        return not self.pricer.exact and addresses > budget.HUGE_ADDRESSES

    @property
    def _unavoidable_conflicts(self) -> int:
        return self.floor.excess if self.floor else 0

    def _is_perfect(self, fix: Fix | None) -> bool:
        """Whether nothing can beat it, in wavefronts or in memory."""
        return fix is not None and not fix.extra_bytes and self.is_unbeatable(fix.costs)

    def _priced_fix(
        self, kind: LayoutKind, tile: Tile, swizzle: SwizzleKeyValue, must_beat: Sequence[Fix]
    ) -> Fix | None:
        """Prices a layout in full. None if it is illegal, or fails to beat one of those."""
        stated = stated_swizzle(swizzle, NO_NAMES)
        try:
            tile.check()
            layout = place(tile, stated.lower(tile) if stated else None)
            costs = [cost(layout, instructions) for instructions in self.accesses]
        except InputError:
            return None
        fix = Fix(kind, swizzle, stated, layout, costs)
        return fix if fix.beats(must_beat) else None

    # Triples.

    def _best_triple(self, pricer: XorPricer) -> Triple | None:
        among = tma.fitting_triples(pricer.tile, self.gpu) if self.needs_tma else None
        return best_triple(pricer, among, self._progress)

    @cached_property
    def _under_triple(self) -> _PricedLayout:
        layout = place(self.unpadded, self.unpadded_triple.xor() if self.unpadded_triple else None)
        return _PricedLayout(layout, [cost_if_legal(layout, instructions) for instructions in self.accesses])

    def _triple_fix(self) -> tuple[Fix | None, list[XorPricer]]:
        """The best triple on the tile's own panels or on others, and a search for each storage that was tried."""
        best = self._triple_fix_on_own_panels()
        searches = [self.pricer]
        if self._is_huge:
            return best, searches
        for panel in self._other_panels():
            if self._is_perfect(best):
                break
            tile = self.unpadded.panelled(panel)
            pricer = XorPricer(tile, self._sample)
            searches.append(pricer)
            triple = best_triple(pricer, triples_into_banks(tile, self.gpu.bank_row_bytes))
            best = self._priced_fix(LayoutKind.TRIPLE, tile, _triple_key(triple), must_beat=_present(best)) or best
        return best, searches

    def _triple_fix_on_own_panels(self) -> Fix | None:
        layout, costs = self._under_triple
        legal_costs = [cost for cost in costs if cost]
        if len(legal_costs) < len(costs):
            return None
        swizzle = _triple_key(self.unpadded_triple)
        return Fix(LayoutKind.TRIPLE, swizzle, stated_swizzle(swizzle, NO_NAMES), layout, legal_costs)

    def _other_panels(self) -> list[int]:
        """The widths to try: whole lines, and the widest power of two that divides them and fits the banks."""
        tile = self.unpadded
        panels = [tile.inner]
        narrow = min(power_of_two_factor(tile.inner), tile.dtype.elements_in(self.gpu.bank_row_bytes))
        if 1 < narrow < tile.inner and tile.outer > 1:
            panels.append(narrow)
        return [panel for panel in panels if tile.strides or panel != tile.panel]

    # General XORs.

    def _xor_fix(self, searches: Sequence[XorPricer], triple: Fix | None) -> Fix | None:
        """The best general XOR on any of those storages, if it beats the triple."""
        tile = self.unpadded
        if is_power_of_two(tile.count) and tile.storage == tile.count:
            searches = [self.pricer]  # other panels are then just one more XOR
        best = None
        for pricer in searches:
            if self._is_perfect(triple) or self._is_perfect(best):
                break
            # The floor is for all the instructions, so it says nothing of a sample.
            floor_applies = pricer is self.pricer and pricer.exact
            xor = best_xor(
                pricer, enough_wavefronts=pricer.ideal + self._unavoidable_conflicts if floor_applies else 0
            )
            if xor:
                rivals = _present(triple, best)
                best = self._priced_fix(LayoutKind.XOR, pricer.tile, _bases_key(xor), must_beat=rivals) or best
        return best

    # TMA.

    def tma_fix(self) -> Fix | None:
        """The first of the cheapest layouts that TMA can write."""
        best = min(self._tma_candidates(), key=lambda candidate: candidate.sampled_total, default=None)
        return self._priced_fix(LayoutKind.TMA, best.tile, best.swizzle, must_beat=[]) if best else None

    def _tma_candidates(self) -> Iterator[_Candidate]:
        for tile, mode in tma.boxes(self.unpadded, self.gpu):
            if keeps_vectors_whole(tile, self._patterns):
                xor = tma.MODES[mode].lower(tile) if mode else None
                yield _Candidate(tile, mode, total_under(tile, self._sample, partial(_offsets, tile, xor)))

    # Padding, alone or with an XOR.

    @cached_property
    def _legal_paddings(self) -> list[int]:
        legal = padding.legal_paddings(self.unpadded, self._patterns)
        if self.needs_tma:  # TMA cannot pad
            return [amount for amount in legal if amount == 0]
        return legal

    @cached_property
    def _least_padding(self) -> int | None:
        return padding.least_padding(self.unpadded, self._patterns, self._legal_paddings)

    @cached_property
    def _best_paddings(self) -> list[int]:
        """The least padding that frees every access. Failing that, all the legal ones but 0, cheapest first."""
        is_one_line = self.tile.count == self.tile.panel
        if is_one_line:
            return []
        usable = [
            amount
            for amount in self._legal_paddings
            if amount > 0 and self.unpadded.padded(amount).storage <= LIMITS["elements"]
        ]
        if not usable:
            return []
        if self._least_padding is not None and self._least_padding in usable:
            return [self._least_padding]
        return padding.ranked_paddings(self.unpadded, self._patterns, usable)

    def _padding_fix(self, triple: Fix | None) -> Fix | None:
        """The best padding with no swizzle."""
        if not self._best_paddings:
            return None
        unswizzled = [triple] if triple and not triple.swizzle_key else []
        tile = self.unpadded.padded(self._best_paddings[0])
        return self._priced_fix(LayoutKind.PADDING, tile, None, must_beat=unswizzled)

    def _mixed_fix(self, unpadded: Sequence[Fix], padded: Fix | None) -> Fix | None:
        """The best padding with an XOR, given the fixes that have only one of the two."""
        if not self._best_paddings or self._is_huge:
            return None
        simpler = [*unpadded, *_present(padded)]
        # Whether any layout could take fewer wavefronts than the simpler fixes.
        can_gain = not any(self.is_unbeatable(fix.costs) for fix in simpler)
        best = min(
            self._mixed_candidates(can_gain),
            key=lambda candidate: (candidate.sampled_total, candidate.tile.padding),
            default=None,
        )
        if best is None:
            return None
        # To keep the author's padding is a smaller change, so that need not beat the unpadded layouts.
        keeps_own_padding = best.tile.padding == self.tile.padding
        rivals = _present(padded) if keeps_own_padding else simpler
        return self._priced_fix(LayoutKind.MIXED, best.tile, best.swizzle, must_beat=rivals)

    def _mixed_candidates(self, can_gain: bool) -> Iterator[_Candidate]:
        """An XOR inside the author's padded lines. With `can_gain`, other paddings and triples too."""
        own_padding = self.tile.padding
        paddings = [own_padding] if own_padding else []
        if can_gain:
            paddings += [amount for amount in self._best_paddings[:_PADDINGS_TO_MIX] if amount != own_padding]
        for amount in paddings:
            tile = self.unpadded.padded(amount)
            line_xor = best_line_xor(tile, self._sample) if keeps_vectors_whole(tile, self._patterns) else None
            if line_xor:
                total = total_under(tile, self._sample, partial(line_xor.offsets, tile))
                yield _Candidate(tile, _line_xor_key(line_xor, tile), total)

        if own_padding and can_gain:
            pricer = XorPricer(self.tile, self._sample)
            triple = best_triple(pricer, triples_into_banks(self.tile, self.gpu.bank_row_bytes))
            if triple:
                yield _Candidate(self.tile, _triple_key(triple), pricer.total(triple.xor()))


def _present(*fixes: Fix | None) -> list[Fix]:
    return [fix for fix in fixes if fix is not None]


def _price_then_simplicity(fix: Fix) -> tuple[Price, int]:
    return fix.price, list(LayoutKind).index(fix.kind)


def _is_worth_listing_beside(tma_fix: Fix, triple: Fix) -> bool:
    return tma_fix.total <= triple.total and not np.array_equal(tma_fix.layout.offsets, triple.layout.offsets)


def _offsets(tile: Tile, xor: Xor | None, indices: Ints) -> Ints:
    return offsets_under(tile, xor, tile.stored(indices))


# Each of these writes a swizzle as the value of an example's `swizzle` key.


def _triple_key(triple: Triple | None) -> SwizzleKeyValue:
    return triple._asdict() if triple else None


def _bases_key(xor: Xor) -> SwizzleKeyValue:
    bases = list(xor.bases[: xor.read_mask.bit_length()])  # the higher bits stay, which goes without saying
    return {"bases": bases} if bases else None


def _line_xor_key(line_xor: LineXor, tile: Tile) -> SwizzleKeyValue:
    line_axis, position_axis = tile.axes
    source = line_axis if line_xor.reads_line else position_axis
    if line_xor.shift > 0:
        source = f"({source} >> {line_xor.shift})"
    elif line_xor.shift < 0:
        source = f"({source} << {-line_xor.shift})"
    position = f"{position_axis} ^ ({source} & {line_xor.mask})"
    if tile.is_row_major:
        return {"formula": position}
    return {"offset": f"i - y + ({position})"}  # `formula` can give a new column, but not a new row
