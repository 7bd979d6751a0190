"""The readings of an example that can be read in several ways, each worked out in full."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ..formats.examples.keys import Keys
from ..formats.examples.swizzle_key import SEARCHES
from ..model import InputErrors, Layout
from ..model.cost import cost_if_legal
from .ambiguities import Meaning, first_ambiguity

if TYPE_CHECKING:
    from .tile import TileAnalysis

Analyser = Callable[[Keys], "TileAnalysis"]


class Reading(NamedTuple):
    meanings: tuple[Meaning, ...]  # one for each thing that the file leaves open
    keys: Keys  # written over the file's own, they leave this reading alone
    analysis: TileAnalysis
    lookalikes: tuple[TileAnalysis, ...] = ()  # other readings, which go unsaid since they have the same counts


def find_readings(analysis: TileAnalysis, analyse: Analyser) -> list[Reading]:
    """The readings whose counts differ, with the manual's first. There is only one if they all agree.

    The first ambiguity is settled in each of its ways, and then so is whatever each way leaves open.
    """
    data = analysis.example.to_data()
    meanings = first_ambiguity(analysis)
    by_meaning = []
    for meaning in meanings:
        edits = meaning.edits(data["accesses"])
        with suppress(InputErrors):  # an impossible example is not what its author meant
            by_meaning.append((meaning, edits, find_readings(analyse(data | edits), analyse)))
    possible = [meaning for meaning, _, _ in by_meaning]
    if not meanings or meanings[0] not in possible:  # the manual's reading must stay first
        return [Reading((), {}, analysis)]

    documented, *others = [readings for _, _, readings in by_meaning]
    if all(_all_agree(documented, readings) for readings in others):  # so this ambiguity need not be settled
        return [_as_one(*alike) for alike in zip(documented, *others, strict=True)]
    return [
        reading._replace(meanings=(meaning, *reading.meanings), keys=edits | reading.keys)
        for meaning, edits, readings in by_meaning
        for reading in readings
    ]


def _as_one(first: Reading, *others: Reading) -> Reading:
    lookalikes = [analysis for other in others for analysis in (other.analysis, *other.lookalikes)]
    return first._replace(lookalikes=(*first.lookalikes, *lookalikes))


def _all_agree(ours: list[Reading], theirs: list[Reading]) -> bool:
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(agree(first.analysis, second.analysis) for first, second in pairs)


def agree(first: TileAnalysis, second: TileAnalysis) -> bool:
    """Whether two readings have the same counts. A layout that the solver chose must suit both."""
    is_searched = first.keys.get("swizzle") in SEARCHES
    if _counts(first) != _counts(second):
        return False
    return not is_searched or suits(first.layout, first.total, first, second)


def suits(layout: Layout, total: int, ours: TileAnalysis, other: TileAnalysis) -> bool:
    """Whether a layout, which takes that total under our reading, takes no more under another of the same tile."""
    if other.example.tile != ours.example.tile:
        return True
    costs = [cost_if_legal(layout, result) for result in other.accesses]
    return all(costs) and sum(cost.total for cost in costs if cost) <= total


def _counts(analysis: TileAnalysis) -> list[tuple[int, ...]]:
    costs = [result.cost for result in analysis.accesses]
    return [(cost.wavefronts, cost.ideal, cost.total, cost.conflicts) for cost in costs]
