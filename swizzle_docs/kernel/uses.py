"""How an array is used in any launch. A cure must hold in every block, and whatever the arguments are."""

from dataclasses import replace
from typing import NamedTuple

from ..engine import Problem
from .launch import run
from .machine.trace import Trace
from .machine.values import Anchor
from .reading import Array, Reading
from .text.preprocess import Spot


class Uses(NamedTuple):
    anchors: list[Anchor | None]
    taken: set[Spot | None]  # the subscripts that serve other memory
    fixed: bool  # whether every launch takes the addresses that were seen, and no others


def in_any_launch(reading: Reading) -> dict[Array, Uses]:
    """For the arrays that may be cured, from one more run in which the block and the arguments are unknown."""
    if not (arrays := [array for array in reading.arrays if not array.obstacle]):
        return {}
    try:
        general = run(replace(reading.launch, block=reading.run.block, general=True)).trace
    except Problem:
        return {}
    return {array: _uses(array, reading.run.trace, general) for array in arrays}


def _uses(array: Array, seen: Trace, general: Trace) -> Uses:
    first = array.shared.declarator.first
    twins = [site for site in general.sites.values() if site.array and site.array.declarator.first == first]
    sites = [*array.uses, *twins]
    others = {*seen.sites.values(), *general.sites.values()} - {*sites}
    taken = {anchor.before.written for site in others for anchor in site.anchors if anchor}
    known = all(site.reached and not (site.varies or site.doubt) for site in sites)
    return Uses(
        [*dict.fromkeys(anchor for site in sites for anchor in site.anchors)],
        taken | seen.elsewhere | general.elsewhere,
        known and [site.patterns for site in array.uses] == [site.patterns for site in twins],
    )
