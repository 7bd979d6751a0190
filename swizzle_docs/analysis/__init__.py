"""The one result that pages, figures, exports and commands all read."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeVar

from ..data import LIMITS
from ..engine import Access, Cost, Instructions, KeyPath, Layout, Note, Problem, Triple, gather, place
from ..engine.access import expand
from ..engine.cost import cost, cost_if_legal
from ..engine.solve.triples import Progress
from ..notation import cute, tma, triton
from ..notation.lanes import lower_access
from ..notation.spelling import Bases, Spelling, Stated
from ..spec.example import Example, Swizzle
from ..spec.keys import Data
from ..spec.text import Document
from .logical import logical
from .merging import Run, runs
from .notes import notes, remarks
from .solver import Fix, Solver, Suggestion

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class AccessResult(Instructions):
    cost: Cost
    plain: Cost | None  # None where the plain layout would break a vector

    @property
    def shown(self) -> int:
        """The instruction to draw: the one that conflicts, or else the one that did."""
        return (self.plain if self.plain and self.cost.conflict_free else self.cost).telling


@dataclass(eq=False)
class Analysis:
    """Get one from `analyse`. Spellings, notes and the solver's answer are worked out when first read."""

    example: Example
    stated: Stated | None  # the author's swizzle, or the solver's for `auto` and `best`
    layout: Layout
    plain: Layout  # with neither swizzle nor padding; the layout itself where that is no change
    accesses: list[AccessResult]
    solver: Solver
    chosen: Fix | None = None  # for `best`
    document: Document = field(default_factory=Document)  # for the lines of its keys

    def __post_init__(self) -> None:
        self.tile, self.gpu, self.keys = self.layout.tile, self.example.gpu, self.example.keys
        self.is_counted = any(each.access.op.is_counted for each in self.accesses)
        self.name = self.tile.name
        self.changed = self.plain is not self.layout
        self.conflict_free = all(each.cost.conflict_free for each in self.accesses)
        self.extra_bytes = self.layout.bytes - self.plain.bytes
        self.total = sum(each.cost.total for each in self.accesses)

    @property
    def focus(self) -> int:
        """The access that tells the story: the worst that still conflicts, else the one that gained most."""

        def interest(number: int) -> tuple[int, ...]:
            each = self.accesses[number]
            return each.cost.way, each.plain.way if each.plain else 0, each.cost.conflicts, number

        return max(range(len(self.accesses)), key=interest)

    @cached_property
    def notes(self) -> list[Note]:
        found = notes(self.layout, self.stated, self.gpu, self.accesses, self.runs, self._harmed)
        return [*remarks(self.example, self.layout, self.unusable), *found]

    @cached_property
    def unusable(self) -> str:
        """Why TMA cannot use this layout, if an access says that it must."""
        return tma.spell(self.layout, self.stated, self.gpu).why_not if self.solver.needs_tma else ""

    @property
    def _harmed(self) -> list[bool]:
        return [bool(each.plain and each.plain.total < each.cost.total) for each in self.accesses]

    @cached_property
    def runs(self) -> list[Run]:
        """The accesses that a compiler may merge."""
        return runs(self.tile, self.gpu, self.accesses)

    @cached_property
    def stated_triple(self) -> Triple | None:
        """The triple on elements that the swizzle states or stands for; a formula states none."""
        if isinstance(self.stated, triton.Triton):
            return self.stated.as_triple(self.layout)
        return self.stated.on_elements(self.tile) if isinstance(self.stated, cute.Cute) else None

    @cached_property
    def elements(self) -> Spelling[Triple]:
        """The triple on elements that gives this very layout."""
        return cute.spell_elements(self.layout, self.stated, self.stated_triple)

    @cached_property
    def spellings(self) -> dict[str, Spelling[Any]]:
        return {
            "elements": self.elements,
            "bytes": cute.spell_bytes(self.layout, self.stated, self.elements),
            "tma": tma.spell(self.layout, self.stated, self.gpu),
            "triton": triton.spell(self.layout, self.stated),
        }

    @property
    def suggestion(self) -> Suggestion:
        return self.solver.suggestion

    @cached_property
    def fixes(self) -> list[Fix]:
        """Those that take fewer wavefronts than this layout, or as few in less memory."""
        if self.conflict_free and not self.layout.has_gaps and not self.unusable:
            return []
        return [
            fix for fix in self.solver.found if self.unusable or fix.rank[:2] < (self.total, self.layout.bytes)
        ]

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
        data, stated = self.example.to_data(), self.stated
        if self.chosen:
            return data | self.keys_of(self.chosen)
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


def analyse(example: Example, progress: Progress | None = None) -> Analysis:
    """Raises Refusal for an impossible example."""
    tile, stated = example.tile, example.swizzle
    tile.check()
    jobs: list[tuple[KeyPath, Callable[[], Any]]] = [
        ((example.source,), lambda: _written(example)),
        ((), lambda: _instructions(example)),
    ]
    layout, instructions = gather(jobs)
    solver, chosen = Solver(tile, example.gpu, instructions, progress), None
    if example.keys.get("swizzle") == "auto":
        stated = solver.auto and cute.Cute(solver.auto)
        layout = place(tile, solver.auto and solver.auto.xor())
    elif example.keys.get("swizzle") == "best" and (chosen := _best(solver, layout, stated)):
        stated, layout = chosen.stated, chosen.layout
    keeps_padding = example.pasted and example.pasted.keeps_padding and not chosen
    bare = layout.tile if keeps_padding else layout.tile.padded(0)
    plain = place(bare) if bare != layout.tile or layout.moved else layout
    return Analysis(
        example, stated, layout, plain, _each(partial(_price, layout, plain), instructions), solver, chosen
    )


def _best(solver: Solver, layout: Layout, stated: Stated | None) -> Fix | None:
    """The first of the fixes. Any will do where the layout as it stands cannot be used."""
    costs = [cost for each in solver.accesses if (cost := cost_if_legal(layout, each))]
    usable = len(costs) == len(solver.accesses) and not (
        solver.needs_tma and tma.spell(layout, stated, solver.gpu).why_not
    )
    present = (sum(each.total for each in costs), layout.bytes)
    return next((fix for fix in solver.found if not usable or fix.rank[:2] < present), None)


def _written(example: Example) -> Layout:
    """The layout that an `index` is written for. That is before any search."""
    return place(example.tile, example.swizzle.lower(example.tile) if example.swizzle else None)


def _instructions(example: Example) -> list[Instructions]:
    lower: Callable[[Any], Access] = partial(lower_access, tile=example.tile, gpu=example.gpu, let=example.let)
    total = evaluations = 0
    for stated in example.keys["accesses"]:
        with suppress(Problem):  # it is raised again below, along with the faults of the others
            access = lower(stated)
            total += access.steps * access.warps
            evaluations += access.evaluations
    if total > LIMITS["instructions"]:
        raise Problem("too-many-instructions", "accesses", count=total, limit=LIMITS["instructions"])
    if evaluations > LIMITS["evaluations"]:
        raise Problem("too-many-terms", "accesses")
    layout, accesses = None, example.keys["accesses"]
    if any("index" in stated for stated in accesses):
        try:
            layout = _written(example)
        except Problem:  # the swizzle is at fault, and no index can be judged until it is mended
            accesses = [{"offset": "0"} if "index" in stated else stated for stated in accesses]
    return _each(lambda stated: expand(example.tile, lower(stated), layout), accesses)


def _price(layout: Layout, plain: Layout, each: Instructions) -> AccessResult:
    found, expected = cost(layout, each), each.access.stated.get("expect")
    if expected not in (None, found.wavefronts):
        raise Problem("expect", "expect", expected=expected, found=found.wavefronts)
    before = found if plain is layout else cost_if_legal(plain, each)
    return AccessResult(each.access, each.lanes, found, before, slots=each.slots)


def _each(work: Callable[[_Item], _Result], accesses: Sequence[_Item]) -> list[_Result]:
    return gather((("accesses", number), partial(work, each)) for number, each in enumerate(accesses))
