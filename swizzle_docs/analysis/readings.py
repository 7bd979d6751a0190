"""The readings of an example that can be read in several ways, each worked out in full."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ..formats.examples.keys import Keys
from ..model import InputErrors
from .ambiguities import Meaning, first_ambiguity

if TYPE_CHECKING:
    from .tile import TileAnalysis

Analyser = Callable[[Keys], "TileAnalysis"]


class Reading(NamedTuple):
    meanings: tuple[Meaning, ...]  # one for each thing that the file leaves open
    keys: Keys  # written over the file's own, they leave this reading alone
    analysis: TileAnalysis


def find_readings(analysis: TileAnalysis, analyse: Analyser) -> list[Reading]:
    """The readings whose counts differ, with the manual's first. Empty if there is one, or if they all agree."""
    readings = _readings(analysis, analyse)
    return readings if len(readings) > 1 else []


def _readings(analysis: TileAnalysis, analyse: Analyser) -> list[Reading]:
    """Settles the first ambiguity in each of its ways, and then does the same for what each way leaves open."""
    data = analysis.example.to_data()
    meanings = first_ambiguity(analysis)
    by_meaning = []
    for meaning in meanings:
        edits = meaning.edits(data["accesses"])
        with suppress(InputErrors):  # an impossible example is not what its author meant
            by_meaning.append((meaning, edits, _readings(analyse(data | edits), analyse)))
    if not by_meaning or by_meaning[0][0] is not meanings[0]:
        return [Reading((), {}, analysis)]

    _, _, documented = by_meaning[0]
    all_counts = {tuple(_counts(reading) for reading in readings) for _, _, readings in by_meaning}
    if len(all_counts) == 1:  # no count depends on this ambiguity, so it need not be settled
        return documented
    return [
        Reading((meaning, *reading.meanings), edits | reading.keys, reading.analysis)
        for meaning, edits, readings in by_meaning
        for reading in readings
    ]


def _counts(reading: Reading) -> tuple[tuple[int, ...], ...]:
    costs = [result.cost for result in reading.analysis.accesses]
    return tuple((cost.wavefronts, cost.ideal, cost.total, cost.conflicts) for cost in costs)
