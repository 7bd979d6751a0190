"""Which layouts are tried, in which order, and which are worth offering."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ..data import LIMITS
from ..formats.examples.example import Swizzle, stated_swizzle
from ..formats.formulas.parser import NO_NAMES
from ..formats.swizzles import tma
from ..formats.swizzles.spelling import StatedSwizzle
from ..model import Cost, Hardware, InputError, Instructions, Ints, Layout, Tile, Triple, Xor, place
from ..model.basics import is_power_of_two
from ..model.cost import cost, cost_if_legal
from ..model.layout import offsets_under
from ..model.solver import padding
from ..model.solver.floor import Floor, floor
from ..model.solver.linear import best_xor
from ..model.solver.pricing import BUDGET, AccessPattern, Search, access_patterns, sample_patterns, total_under
from ..model.solver.triples import Progress, best_triple, into_banks

KINDS = ("triple", "tma", "xor", "padding", "mixed")  # simplest first


class Suggestion(NamedTuple):
    triple: Triple | None
    total: int | None  # None where no unpadded layout keeps the vectors whole
    obstacle: int | None  # the access that wastes most under the best triple
    padding: int | None
    padding_bytes: int | None

    @property
    def conflict_free(self) -> bool:
        return self.obstacle is None


class Fix(NamedTuple):
    kind: str
    swizzle: Swizzle  # as the key
    stated: StatedSwizzle | None
    layout: Layout
    costs: list[Cost]

    @property
    def total(self) -> int:
        return sum(each.total for each in self.costs)

    @property
    def conflict_free(self) -> bool:
        return not any(each.conflicts for each in self.costs)

    @property
    def way(self) -> int:
        """The depth of its worst conflict."""
        return max(cost.way for cost in self.costs)

    @property
    def extra_bytes(self) -> int:
        return self.layout.bytes - self.layout.tile.dtype.bytes(self.layout.tile.count)

    @property
    def rank(self) -> tuple[int, int, int]:
        return self.total, self.layout.bytes, KINDS.index(self.kind)


class Solver:
    """For one tile and its accesses, whatever its swizzle. Each answer is worked out when first read."""

    def __init__(
        self, tile: Tile, gpu: Hardware, accesses: Sequence[Instructions], progress: Progress | None
    ) -> None:
        self.tile, self.unpadded, self.gpu, self.accesses = tile, tile.padded(0), gpu, accesses
        self.needs_tma = not all(each.access.op.is_counted for each in accesses)
        self._progress = progress

    @cached_property
    def _patterns(self) -> list[AccessPattern]:
        return access_patterns(self.accesses)

    @cached_property
    def search(self) -> Search:
        return Search(self.unpadded, self._patterns)

    @cached_property
    def floor(self) -> Floor | None:
        return floor(self.unpadded, self._patterns)

    @cached_property
    def _is_huge(self) -> bool:
        """Each layout that is offered must be priced in full, so fewer kinds are tried."""
        return not self.search.exact and sum(each.lanes.size for each in self.accesses) > BUDGET["huge"]

    def _triple_on(self, search: Search) -> Triple | None:
        among = tma.triples(search.tile, self.gpu) if self.needs_tma else None
        return best_triple(search, among, self._progress)

    @cached_property
    def triple(self) -> Triple | None:
        """For the unpadded tile."""
        return self._triple_on(self.search)

    @cached_property
    def auto(self) -> Triple | None:
        """For the tile with its own padding."""
        return self._triple_on(Search(self.tile, self._patterns)) if self.tile.padding else self.triple

    @cached_property
    def _paddings(self) -> list[int]:
        return [each for each in padding.paddings(self.unpadded, self._patterns) if not (each and self.needs_tma)]

    @cached_property
    def _least_padding(self) -> int | None:
        return padding.least_padding(self.unpadded, self._patterns, self._paddings)

    @cached_property
    def _under_triple(self) -> tuple[Layout, list[Cost | None]]:
        layout = place(self.unpadded, self.triple and self.triple.xor())
        return layout, [cost_if_legal(layout, each) for each in self.accesses]

    @cached_property
    def suggestion(self) -> Suggestion:
        """What the best triple achieves on the unpadded tile, and what padding alone would."""
        (layout, costs), least = self._under_triple, self._least_padding
        least = None if least and self.unpadded.strides else least  # that is another way to store the tile
        waste = [each.conflicts if each else np.inf for each in costs]
        return Suggestion(
            triple=self.triple,
            total=sum(each.total for each in costs if each) if all(costs) else None,
            obstacle=waste.index(max(waste)) if any(waste) else None,
            padding=least,
            padding_bytes=least and self.unpadded.dtype.bytes(self.unpadded.padded(least).storage) - layout.bytes,
        )

    @cached_property
    def fixes(self) -> list[Fix]:
        """The best of each kind, best first. A kind that is harder to write must earn its place."""
        if self.needs_tma:
            return [*self._box()]
        layout, costs = self._under_triple
        stated, legal = self.triple and self.triple._asdict(), [each for each in costs if each]
        triples = [Fix("triple", stated, stated_swizzle(stated, NO_NAMES), layout, legal)] if all(costs) else []
        searches = [self.search]
        for panel in () if self._is_huge else self._panels():
            if not self._is_settled(triples):
                searches.append(search := Search(self.unpadded.panelled(panel), sample_patterns(self._patterns)))
                triple = best_triple(search, into_banks(search.tile, self.gpu.bank_row_bytes))
                triples += self._better("triple", search.tile, triple and triple._asdict(), triples)
        found, xors = triples[-1:], list[Fix]()
        if is_power_of_two(self.unpadded.count) and self.unpadded.storage == self.unpadded.count:
            searches = [self.search]  # other panels are then just one more XOR
        for search in searches:
            enough = search.ideal + self._excess if search is self.search and search.exact else 0
            if not self._is_settled(found + xors) and (xor := best_xor(search, enough)):
                bases = [*xor.bases[: xor.read_mask.bit_length()]]
                xors += self._better("xor", search.tile, {"bases": bases} if bases else None, found + xors)
        for box in () if self._is_huge else self._box():
            same = any(np.array_equal(box.layout.offsets, each.layout.offsets) for each in found)
            found += [box] if not same and all(box.total <= each.total for each in found) else []
        found += xors[-1:]
        return sorted([*found, *self._padded(found)], key=lambda fix: fix.rank)

    @property
    def _excess(self) -> int:
        return self.floor.excess if self.floor else 0

    def is_unbeatable(self, costs: Sequence[Cost]) -> bool:
        conflicts = sum(each.conflicts for each in costs)
        return not conflicts or conflicts == self._excess

    def _is_settled(self, fixes: Sequence[Fix]) -> bool:
        return any(not fix.extra_bytes and self.is_unbeatable(fix.costs) for fix in fixes)

    def _better(self, kind: str, tile: Tile, swizzle: Swizzle, than: Sequence[Fix] = ()) -> list[Fix]:
        """Priced in full, whatever sample it was chosen by. Empty if it is illegal, or beats none of those."""
        stated = stated_swizzle(swizzle, NO_NAMES)
        try:
            tile.check()
            layout = place(tile, stated.lower(tile) if stated else None)
            fix = Fix(kind, swizzle, stated, layout, [cost(layout, each) for each in self.accesses])
        except InputError:
            return []
        return [fix] if all(fix.rank[:2] < other.rank[:2] for other in than) else []

    def _panels(self) -> list[int]:
        """Whole rows, and the widest power of two that divides them and fits the banks."""
        tile = self.unpadded
        narrow = min(tile.inner & -tile.inner, tile.dtype.fitting(self.gpu.bank_row_bytes))
        panels = dict.fromkeys([tile.inner, *([narrow] if narrow > 1 and tile.outer > 1 else [])])
        return [panel for panel in panels if tile.strides or panel != tile.panel]

    def _box(self) -> Iterator[Fix]:
        """The first of the cheapest layouts that TMA can write."""
        sample, priced = sample_patterns(self._patterns), list[tuple[int, int, Tile, str | None]]()
        for tile, mode in tma.boxes(self.unpadded, self.gpu):
            if all(each.is_whole(tile, tile.stored_at) for each in self._patterns):
                xor = tma.MODES[mode].lower(tile) if mode else None
                total = total_under(tile, sample, partial(_swizzled, tile, xor))
                priced.append((total, len(priced), tile, mode))
        for _, _, tile, mode in sorted(priced)[:1]:
            yield from self._better("tma", tile, mode)

    def _padded(self, found: Sequence[Fix]) -> list[Fix]:
        """Padding alone; and with an XOR, where that beats all else or mends the tile's own padding."""
        among = [
            each for each in self._paddings if each and self.unpadded.padded(each).storage <= LIMITS["elements"]
        ]
        if self.tile.count == self.tile.panel or not among:
            return []
        least, own = self._least_padding, self.tile.padding
        order = [least] if least in among and least else padding.ranked(self.unpadded, self._patterns, among)
        unswizzled = [fix for fix in found if fix.kind == "triple" and not fix.swizzle]
        alone = self._better("padding", self.unpadded.padded(order[0]), None, unswizzled)
        if self._is_huge:
            return alone
        settled = any(self.is_unbeatable(fix.costs) for fix in (*found, *alone))
        tiles = [
            self.unpadded.padded(each) for each in dict.fromkeys([own, *([] if settled else order[:2])]) if each
        ]
        sample, priced = sample_patterns(self._patterns), list[tuple[int, int, int, Tile, Swizzle]]()
        for tile in tiles:
            if all(each.is_whole(tile, tile.stored_at) for each in self._patterns) and (
                twist := padding.best_line_xor(tile, sample)
            ):
                total = total_under(tile, sample, partial(twist.stored, tile))
                priced.append((total, tile.padding, len(priced), tile, _twisted(twist, tile)))
        search = Search(self.tile, sample) if own and not settled else None
        if search and (triple := best_triple(search, into_banks(self.tile, self.gpu.bank_row_bytes))):
            priced.append((search.total(triple.xor()), own, len(priced), self.tile, triple._asdict()))
        for _, _, _, tile, swizzle in sorted(priced)[:1]:
            return alone + self._better("mixed", tile, swizzle, alone if tile.padding == own else (*found, *alone))
        return alone


def _swizzled(tile: Tile, xor: Xor | None, index: Ints) -> Ints:
    return offsets_under(tile, xor, tile.stored(index))


def _twisted(twist: padding.LineXor, tile: Tile) -> Swizzle:
    line, along = "yx" if tile.major == "row" else "xy"
    source, shift = line if twist.of_line else along, twist.shift
    source = f"({source} {'>>' if shift > 0 else '<<'} {abs(shift)})" if shift else source
    moved = f"{along} ^ ({source} & {twist.mask})"
    return {"formula": moved} if along == "x" else {"offset": f"i - y + ({moved})"}
