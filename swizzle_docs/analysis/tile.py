"""The one result that pages, figures, exports and commands all read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

from ..data import LIMITS
from ..formats.examples.example import Example, SwizzleKeyValue, read_example
from ..formats.examples.keys import Keys
from ..formats.examples.swizzle_key import SEARCHES
from ..formats.examples.text import Document
from ..formats.lanes import lower_access
from ..formats.swizzles import cute, tma, triton
from ..formats.swizzles.spelling import Bases, Spelling, StatedSwizzle
from ..model import Access, Cost, InputError, InputErrors, Instructions, Layout, Note, Triple, place, run_all
from ..model.access import expand
from ..model.basics import ProgressCallback
from ..model.cost import cost, cost_if_legal
from .merging import MergeableRun, mergeable_runs
from .notes import notes
from .readings import Reading, find_readings, suits
from .solver import Fix, Price, Solver, Suggestion

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True, eq=False)
class AccessResult(Instructions):
    """An access's instructions, with their cost in the example's layout and in the plain one."""

    cost: Cost
    plain_cost: Cost | None  # None where the plain layout would break a vector

    @property
    def representative(self) -> int:
        """The instruction to draw: the one that conflicts, or else the one that did."""
        if self.plain_cost and self.cost.conflict_free:
            return self.plain_cost.representative
        return self.cost.representative


class _Interest(NamedTuple):
    """How much an access has to show. These are compared in order, so the last access wins a tie."""

    way: int
    plain_way: int
    conflicts: int
    number: int


@dataclass(eq=False)
class TileAnalysis:
    """Get one from `analyse_tile`. Spellings, notes and the solver's answer are worked out when first read."""

    example: Example
    stated_swizzle: StatedSwizzle | None  # the author's swizzle, or the solver's for `auto` and `best`
    layout: Layout
    plain_layout: Layout  # with neither swizzle nor padding; the layout itself where that is no change
    accesses: list[AccessResult]
    solver: Solver
    chosen_fix: Fix | None = None  # for `best`
    document: Document = field(default_factory=Document)  # for the lines of its keys

    def __post_init__(self) -> None:
        self.tile = self.layout.tile
        self.gpu = self.example.gpu
        self.keys = self.example.keys
        self.name = self.tile.name
        self.is_counted = any(result.access.op.is_counted for result in self.accesses)
        self.differs_from_plain = self.plain_layout is not self.layout
        self.conflict_free = all(result.cost.conflict_free for result in self.accesses)
        self.extra_bytes = self.layout.bytes - self.plain_layout.bytes
        self.occupied_bytes = _occupied_bytes(self.example, self.layout)
        self.total = sum(result.cost.total for result in self.accesses)

    @property
    def main_access(self) -> int:
        """The number of the access to show: the worst that still conflicts, else the one that gained most."""
        interests = [
            _Interest(
                result.cost.way, result.plain_cost.way if result.plain_cost else 0, result.cost.conflicts, number
            )
            for number, result in enumerate(self.accesses)
        ]
        return max(interests).number

    @cached_property
    def _distinct_readings(self) -> list[Reading]:
        return find_readings(self, _analyse_keys)

    @property
    def readings(self) -> list[Reading]:
        """Where the example can be read in ways whose counts differ, each of them. The first has these counts."""
        return self._distinct_readings if len(self._distinct_readings) > 1 else []

    @property
    def settled(self) -> "TileAnalysis":
        """The analysis of the example as the manual reads it, with the keys that say so where it needs any."""
        return self.readings[0].analysis if self.readings else self

    @cached_property
    def notes(self) -> list[Note]:
        return notes(self)

    @cached_property
    def tma_obstacle(self) -> str:
        """Why TMA cannot use this layout, if an access says that it must. Otherwise empty."""
        return tma.spell(self.layout, self.stated_swizzle, self.gpu).why_not if self.solver.needs_tma else ""

    @cached_property
    def mergeable_runs(self) -> list[MergeableRun]:
        """The accesses that a compiler may merge."""
        return mergeable_runs(self.tile, self.gpu, self.accesses)

    @cached_property
    def stated_triple(self) -> Triple | None:
        """The triple on elements that the swizzle states or stands for; a formula states none."""
        if isinstance(self.stated_swizzle, triton.TritonSwizzle):
            return self.stated_swizzle.as_triple(self.layout)
        if isinstance(self.stated_swizzle, cute.CuteSwizzle):
            return self.stated_swizzle.on_elements(self.tile)
        return None

    @cached_property
    def element_triple(self) -> Spelling[Triple]:
        """The triple on elements that gives this very layout."""
        return cute.spell_elements(self.layout, self.stated_swizzle, self.stated_triple)

    @cached_property
    def spellings(self) -> dict[str, Spelling[Any]]:
        """The layout in each notation, or why that cannot express it."""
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
        if self.readings:  # a fix for one reading could harm the code that the author really has
            return []
        wastes_memory = self.occupied_bytes > self.tile.dtype.bytes(self.tile.count)
        if self.conflict_free and not wastes_memory and not self.tma_obstacle:
            return []
        return [fix for fix in self.solver.fixes if self.is_improved_by(fix)]

    def is_improved_by(self, fix: Fix) -> bool:
        """Whether it takes fewer wavefronts, or as few in less memory, and leaves no conflict deeper."""
        lookalikes = self._distinct_readings[0].lookalikes
        if not all(suits(fix.layout, fix.total, self, other) for other in lookalikes):
            return False  # it could harm the code that the author really has
        if self.tma_obstacle:  # any layout that TMA can write is better than one that it cannot
            return True
        is_cheaper = fix.price < Price(self.total, self.occupied_bytes)
        return is_cheaper and fix.way <= max(access.cost.way for access in self.accesses)

    def keys_for_fix(self, fix: Fix) -> Keys:
        """The keys to write in the example to get that fix."""
        return keys_for_fix(self.example, self.solver, fix)

    def keys_to_vary(self, *, keeps_pasted_text: bool = False) -> Keys:
        """The example's keys, so written that its layout can be changed without changing what is accessed."""
        if self.example.pasted and not keeps_pasted_text:
            return self.spelled_out()  # it sets several keys, and only one of them may change
        return self.example.to_data() | {"accesses": self.example.pinned_accesses()}

    def spelled_out(self) -> Keys:
        """The example, with ordinary keys in place of a search or a pasted text, so that they can be varied."""
        data = self.keys_to_vary(keeps_pasted_text=True)
        if self.chosen_fix:
            return data | self.keys_for_fix(self.chosen_fix)
        if data.get("swizzle") not in SEARCHES and not self.example.pasted:
            return data

        stated = self.stated_swizzle
        swizzle: SwizzleKeyValue
        if stated is None:
            swizzle = None
        elif isinstance(stated, cute.CuteSwizzle):
            swizzle = stated.triple._asdict()
            if stated.on_bytes:
                swizzle["unit"] = "bytes"
        elif isinstance(stated, Bases):
            swizzle = {"bases": list(stated.bases)}
        elif isinstance(stated, triton.TritonSwizzle):
            swizzle = stated._asdict()
        else:  # a formula, which stays as it was pasted
            return data
        return data | self.example.keys_for(self.tile, swizzle)


def analyse_tile(example: Example, progress: ProgressCallback | None = None) -> TileAnalysis:
    """Lays the tile out and prices its accesses. Raises InputErrors for an impossible example."""
    tile = example.tile
    layout = example.written_layout
    instructions = _instructions(example)
    solver = Solver(tile, example.gpu, instructions, progress)

    stated = example.swizzle
    chosen_fix = None
    if example.keys.get("swizzle") == "auto":
        triple = solver.auto_triple
        stated = cute.CuteSwizzle(triple) if triple else None
        layout = place(tile, triple.xor() if triple else None)
    elif example.keys.get("swizzle") == "best":
        chosen_fix = _best_fix(example, solver, layout, stated)
        if chosen_fix:
            stated = chosen_fix.stated
            layout = chosen_fix.layout

    keeps_padding = example.pasted is not None and example.pasted.keeps_padding and not chosen_fix
    plain = _plain_layout(layout, keeps_padding)
    results = _map_accesses(partial(_access_result, layout, plain), instructions)
    return TileAnalysis(example, stated, layout, plain, results, solver, chosen_fix)


def _analyse_keys(data: Keys) -> TileAnalysis:
    analysis = analyse_tile(read_example(data))
    analysis.document = Document(data)
    return analysis


def solver_for(example: Example, progress: ProgressCallback | None = None) -> Solver:
    """For an example whose own layout may be illegal. Raises InputErrors if its tile or its accesses are."""
    example.tile.check()
    return Solver(example.tile, example.gpu, _instructions(example), progress)


def keys_for_fix(example: Example, solver: Solver, fix: Fix) -> Keys:
    """The keys to write in an example to get that fix, with any that are needed to leave it one reading."""
    keys = example.keys_for(fix.layout.tile, fix.swizzle_key)
    # The fix has its costs already, so the fixed example is not analysed again.
    results = [
        AccessResult(instructions.access, instructions.lanes, fixed_cost, None, slots=instructions.slots)
        for instructions, fixed_cost in zip(solver.accesses, fix.costs, strict=True)
    ]
    fixed_example = read_example(example.to_data() | keys)
    readings = TileAnalysis(fixed_example, fix.stated, fix.layout, fix.layout, results, solver).readings
    return keys | readings[0].keys if readings else keys


def _best_fix(example: Example, solver: Solver, layout: Layout, stated: StatedSwizzle | None) -> Fix | None:
    """What `swizzle: best` stands for: the first fix that beats the layout, or any if that cannot be used."""
    costs = [cost_if_legal(layout, instructions) for instructions in solver.accesses]
    defeats_tma = solver.needs_tma and bool(tma.spell(layout, stated, solver.gpu).why_not)
    if not all(costs) or defeats_tma:
        return next(iter(solver.fixes), None)
    price = Price(sum(cost.total for cost in costs if cost), _occupied_bytes(example, layout))
    return next((fix for fix in solver.fixes if fix.price < price), None)


def _occupied_bytes(example: Example, layout: Layout) -> int:
    """The memory that a tile takes. Gaps count, unless other stages of its pasted layout lie in them."""
    tile = layout.tile
    shares_gaps = example.pasted is not None and example.pasted.holds_other_stages and tile == example.tile
    return tile.dtype.bytes(tile.count) if shares_gaps else layout.bytes


def _plain_layout(layout: Layout, keeps_padding: bool) -> Layout:
    """The layout to compare with: no swizzle, and as a rule no padding. The same object if that is no change."""
    tile = layout.tile if keeps_padding else layout.tile.padded(0)
    if tile == layout.tile and not layout.moved_count:
        return layout
    return place(tile)


def _instructions(example: Example) -> list[Instructions]:
    """Expands every access. Raises InputErrors with the errors of them all."""
    accesses = [_lower_or_error(example, keys) for keys in example.keys["accesses"]]
    _check_amount_of_work([access for access in accesses if isinstance(access, Access)])

    def expand_or_raise(access: Access | InputErrors) -> Instructions:
        if isinstance(access, InputErrors):
            raise access
        return expand(example.tile, access)

    return _map_accesses(expand_or_raise, accesses)


def _check_amount_of_work(accesses: Sequence[Access]) -> None:
    """Raises InputError if the accesses are too large to expand."""
    instructions = sum(access.steps * access.warps for access in accesses)
    if instructions > LIMITS["instructions"]:
        raise InputError("too-many-instructions", "accesses", count=instructions, limit=LIMITS["instructions"])
    if sum(access.evaluations for access in accesses) > LIMITS["evaluations"]:
        raise InputError("too-many-terms", "accesses")


def _lower_or_error(example: Example, access_keys: Keys) -> Access | InputErrors:
    """An error waits, so that it is raised along with those that expanding the other accesses finds."""
    try:
        written_for = example.layout_of_addresses(access_keys)
        return lower_access(access_keys, example.tile, example.gpu, example.let, written_for)
    except InputErrors as errors:
        return errors


def _access_result(layout: Layout, plain: Layout, instructions: Instructions) -> AccessResult:
    """Raises InputError if the layout breaks a vector, or the count is not the one that the author expects."""
    actual = cost(layout, instructions)
    expected = instructions.access.keys.get("expect")
    if expected is not None and expected != actual.wavefronts:
        raise InputError("expect", "expect", expected=expected, found=actual.wavefronts, readings=0)
    plain_cost = actual if plain is layout else cost_if_legal(plain, instructions)
    return AccessResult(instructions.access, instructions.lanes, actual, plain_cost, slots=instructions.slots)


def _map_accesses(work: Callable[[_Item], _Result], accesses: Sequence[_Item]) -> list[_Result]:
    """Does the work for every access, under its key, and raises all their errors together."""
    return run_all((("accesses", number), partial(work, access)) for number, access in enumerate(accesses))
