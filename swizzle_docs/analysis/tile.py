"""The one result that pages, figures, exports and commands all read."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

from ..data import LIMITS
from ..formats.examples.example import Example, Swizzle
from ..formats.examples.keys import Data
from ..formats.examples.text import Document
from ..formats.lanes import lower_access
from ..formats.swizzles import cute, tma, triton
from ..formats.swizzles.spelling import Bases, Spelling, StatedSwizzle
from ..model import Access, Cost, InputError, Instructions, KeyPath, Layout, Note, Triple, place, run_all
from ..model.access import expand
from ..model.cost import cost, cost_if_legal
from ..model.solver.triples import Progress
from .logical import logical
from .merging import MergeableRun, runs
from .notes import notes, remarks
from .solver import Fix, Solver, Suggestion

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class AccessResult(Instructions):
    cost: Cost
    plain: Cost | None  # None where the plain layout would break a vector

    @property
    def representative(self) -> int:
        """The instruction to draw: the one that conflicts, or else the one that did."""
        return (self.plain if self.plain and self.cost.conflict_free else self.cost).representative


@dataclass(eq=False)
class TileAnalysis:
    """Get one from `analyse`. Spellings, notes and the solver's answer are worked out when first read."""

    example: Example
    stated_swizzle: StatedSwizzle | None  # the author's swizzle, or the solver's for `auto` and `best`
    layout: Layout
    plain: Layout  # with neither swizzle nor padding; the layout itself where that is no change
    accesses: list[AccessResult]
    solver: Solver
    chosen_fix: Fix | None = None  # for `best`
    document: Document = field(default_factory=Document)  # for the lines of its keys

    def __post_init__(self) -> None:
        self.tile, self.gpu, self.keys = self.layout.tile, self.example.gpu, self.example.keys
        self.is_counted = any(each.access.op.is_counted for each in self.accesses)
        self.name = self.tile.name
        self.differs_from_plain = self.plain is not self.layout
        self.conflict_free = all(each.cost.conflict_free for each in self.accesses)
        self.extra_bytes = self.layout.bytes - self.plain.bytes
        self.total = sum(each.cost.total for each in self.accesses)

    @property
    def main_access(self) -> int:
        """The access that tells the story: the worst that still conflicts, else the one that gained most."""

        def interest(number: int) -> tuple[int, ...]:
            each = self.accesses[number]
            return each.cost.way, each.plain.way if each.plain else 0, each.cost.conflicts, number

        return max(range(len(self.accesses)), key=interest)

    @cached_property
    def notes(self) -> list[Note]:
        found = notes(self.layout, self.stated_swizzle, self.gpu, self.accesses, self.mergeable_runs, self._harmed)
        return [*remarks(self.example, self.layout, self.tma_obstacle), *found]

    @cached_property
    def tma_obstacle(self) -> str:
        """Why TMA cannot use this layout, if an access says that it must."""
        return tma.spell(self.layout, self.stated_swizzle, self.gpu).why_not if self.solver.needs_tma else ""

    @property
    def _harmed(self) -> list[bool]:
        return [bool(each.plain and each.plain.total < each.cost.total) for each in self.accesses]

    @cached_property
    def mergeable_runs(self) -> list[MergeableRun]:
        """The accesses that a compiler may merge."""
        return runs(self.tile, self.gpu, self.accesses)

    @cached_property
    def stated_triple(self) -> Triple | None:
        """The triple on elements that the swizzle states or stands for; a formula states none."""
        if isinstance(self.stated_swizzle, triton.Triton):
            return self.stated_swizzle.as_triple(self.layout)
        return self.stated_swizzle.on_elements(self.tile) if isinstance(self.stated_swizzle, cute.Cute) else None

    @cached_property
    def element_triple(self) -> Spelling[Triple]:
        """The triple on elements that gives this very layout."""
        return cute.spell_elements(self.layout, self.stated_swizzle, self.stated_triple)

    @cached_property
    def spellings(self) -> dict[str, Spelling[Any]]:
        return {
            "elements": self.element_triple,
            "bytes": cute.spell_bytes(self.layout, self.stated_swizzle, self.element_triple),
            "tma": tma.spell(self.layout, self.stated_swizzle, self.gpu),
            "triton": triton.spell(self.layout, self.stated_swizzle),
        }

    @property
    def suggestion(self) -> Suggestion:
        return self.solver.suggestion

    @cached_property
    def fixes(self) -> list[Fix]:
        """The solver's layouts that are worth offering in place of this one, best first."""
        if self.conflict_free and not self.layout.has_gaps and not self.tma_obstacle:
            return []
        return [fix for fix in self.solver.fixes if self.is_improved_by(fix)]

    def is_improved_by(self, fix: Fix) -> bool:
        """Whether it takes fewer wavefronts, or as few in less memory, and leaves no conflict deeper."""
        if self.tma_obstacle:  # any layout that TMA can write is better than one that it cannot
            return True
        is_cheaper = (fix.total, fix.layout.bytes) < (self.total, self.layout.bytes)
        return is_cheaper and fix.way <= max(access.cost.way for access in self.accesses)

    def keys_of(self, fix: Fix) -> Data:
        """An index holds the old layout, so it is rewritten where it can be."""
        keys, accesses = self.example.keys_for(fix.layout.tile, fix.swizzle), self.example.to_data()["accesses"]
        if (
            any("index" in each for each in accesses)
            and not self.example.swizzle
            and not self.example.tile.strides
        ):
            keys["accesses"] = [logical(each, self.example.tile) for each in accesses]
        return keys

    def spelled_out(self) -> Data:
        """The example with what a search or a pasted text came to as ordinary keys, for a variation to change."""
        data, stated = self.example.to_data(), self.stated_swizzle
        if self.chosen_fix:
            return data | self.keys_of(self.chosen_fix)
        if data.get("swizzle") not in ("auto", "best") and not self.example.pasted:
            return data
        swizzle: Swizzle = None
        if isinstance(stated, cute.Cute):
            swizzle = stated.triple._asdict() | ({"unit": "bytes"} if stated.on_bytes else {})
        elif isinstance(stated, triton.Triton | Bases):
            swizzle = {key: [*each] if key == "bases" else each for key, each in stated._asdict().items()}
        elif stated:  # a formula, which stays as it was pasted
            return data
        return data | self.example.keys_for(self.tile, swizzle)


def analyse_tile(example: Example, progress: Progress | None = None) -> TileAnalysis:
    """Raises InputErrors for an impossible example."""
    tile, stated = example.tile, example.swizzle
    tile.check()
    jobs: list[tuple[KeyPath, Callable[[], Any]]] = [
        ((example.layout_key,), lambda: _written(example)),
        ((), lambda: _instructions(example)),
    ]
    layout, instructions = run_all(jobs)
    solver, chosen = Solver(tile, example.gpu, instructions, progress), None
    if example.keys.get("swizzle") == "auto":
        stated = solver.auto and cute.Cute(solver.auto)
        layout = place(tile, solver.auto and solver.auto.xor())
    elif example.keys.get("swizzle") == "best" and (chosen := _best(solver, layout, stated)):
        stated, layout = chosen.stated, chosen.layout
    keeps_padding = example.pasted and example.pasted.keeps_padding and not chosen
    bare = layout.tile if keeps_padding else layout.tile.padded(0)
    plain = place(bare) if bare != layout.tile or layout.moved_count else layout
    return TileAnalysis(
        example, stated, layout, plain, _each(partial(_price, layout, plain), instructions), solver, chosen
    )


def solver_for(example: Example, progress: Progress | None = None) -> Solver:
    """For an example whose own layout may be illegal. Raises InputErrors if its tile or its accesses are."""
    example.tile.check()
    return Solver(example.tile, example.gpu, _instructions(example), progress)


def _best(solver: Solver, layout: Layout, stated: StatedSwizzle | None) -> Fix | None:
    """The first of the fixes. Any will do where the layout as it stands cannot be used."""
    costs = [cost for each in solver.accesses if (cost := cost_if_legal(layout, each))]
    usable = len(costs) == len(solver.accesses) and not (
        solver.needs_tma and tma.spell(layout, stated, solver.gpu).why_not
    )
    present = (sum(each.total for each in costs), layout.bytes)
    return next((fix for fix in solver.fixes if not usable or fix.rank[:2] < present), None)


def _written(example: Example) -> Layout:
    """The layout that an `index` is written for. That is before any search."""
    return place(example.tile, example.swizzle.lower(example.tile) if example.swizzle else None)


def _instructions(example: Example) -> list[Instructions]:
    lower: Callable[[Any], Access] = partial(lower_access, tile=example.tile, gpu=example.gpu, let=example.let)
    total = evaluations = 0
    for stated in example.keys["accesses"]:
        with suppress(InputError):  # it is raised again below, along with the faults of the others
            access = lower(stated)
            total += access.steps * access.warps
            evaluations += access.evaluations
    if total > LIMITS["instructions"]:
        raise InputError("too-many-instructions", "accesses", count=total, limit=LIMITS["instructions"])
    if evaluations > LIMITS["evaluations"]:
        raise InputError("too-many-terms", "accesses")
    layout, accesses = None, example.keys["accesses"]
    if any("index" in stated for stated in accesses):
        try:
            layout = _written(example)
        except InputError:  # the swizzle is at fault, and no index can be judged until it is mended
            accesses = [{"offset": "0"} if "index" in stated else stated for stated in accesses]
    return _each(lambda stated: expand(example.tile, lower(stated), layout), accesses)


def _price(layout: Layout, plain: Layout, each: Instructions) -> AccessResult:
    found, expected = cost(layout, each), each.access.keys.get("expect")
    if expected not in (None, found.wavefronts):
        raise InputError("expect", "expect", expected=expected, found=found.wavefronts)
    before = found if plain is layout else cost_if_legal(plain, each)
    return AccessResult(each.access, each.lanes, found, before, slots=each.slots)


def _each(work: Callable[[_Item], _Result], accesses: Sequence[_Item]) -> list[_Result]:
    return run_all((("accesses", number), partial(work, each)) for number, each in enumerate(accesses))
