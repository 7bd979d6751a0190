"""The one result that pages, figures, exports and commands all read."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

from ..data import LIMITS
from ..engine import Access, Cost, Instructions, KeyPath, Layout, Note, Problem, Triple, gather, place
from ..engine.access import expand
from ..engine.cost import cost, cost_if_legal
from ..engine.solve import Suggestion, suggest
from ..engine.solve.triples import Progress, Search
from ..notation import cute, tma, triton
from ..notation.lanes import lower_access
from ..notation.spelling import Spelling, Stated
from ..spec.example import Example
from .merging import Run, runs
from .notes import notes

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
    stated: Stated | None  # the author's swizzle, or the solver's for `auto`
    layout: Layout
    plain: Layout  # with neither swizzle nor padding; the layout itself where that is no change
    accesses: list[AccessResult]
    progress: Progress | None

    def __post_init__(self) -> None:
        self.tile, self.gpu, self.keys = self.example.tile, self.example.gpu, self.example.keys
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
        return list(notes(self.layout, self.stated, self.gpu, self.accesses, self.runs, self._harmed))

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

    @cached_property
    def search(self) -> Search:
        return Search(self.plain.tile, self.accesses)

    @cached_property
    def suggestion(self) -> Suggestion:
        if self.example.keys.get("swizzle") == "auto" and not self.tile.padding:  # the search has been made
            return suggest(self.tile, self.accesses, self.stated_triple)
        return suggest(self.plain.tile, self.accesses, self.search.best(self.progress))


def analyse(example: Example, progress: Progress | None = None) -> Analysis:
    """Raises Refusal for an impossible example."""
    tile, stated = example.tile, example.swizzle
    tile.check()
    jobs: list[tuple[KeyPath, Callable[[], Any]]] = [
        (("swizzle",), lambda: _written(example)),
        ((), lambda: _instructions(example)),
    ]
    layout, instructions = gather(jobs)
    if example.keys.get("swizzle") == "auto" and (best := Search(tile, instructions).best(progress)):
        stated, layout = cute.Cute(best), place(tile, best.xor())
    plain = place(tile.padded(0)) if tile.padding or layout.moved else layout
    return Analysis(example, stated, layout, plain, _each(partial(_price, layout, plain), instructions), progress)


def _written(example: Example) -> Layout:
    """The layout that an `index` is written for. Under `auto` that has no swizzle yet."""
    return place(example.tile, example.swizzle.lower(example.tile) if example.swizzle else None)


def _instructions(example: Example) -> list[Instructions]:
    lower: Callable[[Any], Access] = partial(lower_access, tile=example.tile, gpu=example.gpu, let=example.let)
    total = 0
    for stated in example.keys["accesses"]:
        with suppress(Problem):  # it is raised again below, along with the faults of the others
            access = lower(stated)
            total += access.steps * access.warps
    if total > LIMITS["instructions"]:
        raise Problem("too-many-instructions", "accesses", count=total, limit=LIMITS["instructions"])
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
