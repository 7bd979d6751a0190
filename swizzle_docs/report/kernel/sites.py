"""What is said of one access."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from ...data import FORMAT
from ...data.words import Translator
from ...trace import Location, SiteCost
from ..cause import banks_text, fullest_bank
from ..text import ranges_text


class Verdict(StrEnum):
    BAD = "bad"
    GOOD = "good"
    UNKNOWN = "unknown"


class Collision(NamedTuple):
    """The lanes that wait at the fullest bank of a site's representative instruction."""

    warp: int
    lanes: list[int]
    banks: list[int]


def printable(text: str) -> str:
    """A line of source that can do nothing to a terminal or a page."""
    return re.sub(FORMAT["patterns"]["control"], "\ufffd", text.rstrip().lstrip("\ufeff")).expandtabs(4)


def place_facts(location: Location, main: str) -> dict[str, object]:
    """For a sentence that gives a line, with its file unless that is the main one."""
    return {"number": location.line, "name": location.file != main and printable(location.file)}


def verdict_of(sites: Sequence[SiteCost]) -> Verdict:
    if any(cost.conflicts for cost in sites):
        return Verdict.BAD
    return Verdict.GOOD if all(cost.warps for cost in sites) else Verdict.UNKNOWN


def op_text(cost: SiteCost, translate: Translator) -> str:
    if cost.site.assembly:
        return str(cost.site.instruction)
    op = cost.site.op
    width = cost.site.width or 0
    name = op.name if op.isa else translate(f"kernel.op-{op.name}" if op.kind == "other" else f"op.{op.name}")
    if width <= 4 or op.address_lanes:
        return name
    return translate("kernel.wide" if op.isa else "access.wide", name=name, width=width)


def label(cost: SiteCost, translate: Translator, times: int = 1) -> str:
    op = op_text(cost, translate)
    params = {"op": op if times == 1 else f"{op} × {times}", "array": cost.buffer_name or "?"}
    if cost.readings:
        first, second = (_reading_label(reading, translate) for reading in cost.readings)
        return translate("kernel.either", **params, first=first, second=second)
    if not cost.warps:
        return translate(
            "kernel.no-count" if cost.buffer_name or not cost.site.assembly else "kernel.no-count-bare", **params
        )
    worst = cost.warps.cost
    if worst.conflict_free:
        key = "count-free"
    elif worst.wavefronts > worst.ideal:
        key = "count"
    else:  # the instruction with the most wavefronts has no conflict, but a cheaper one has
        key = "count-way"
    return translate(f"kernel.{key}", **params, count=worst.wavefronts, ideal=worst.ideal, way=worst.way)


def _reading_label(reading: Sequence[SiteCost], translate: Translator) -> str:
    worst = max(reading, key=lambda cost: cost.conflicts)
    assert worst.warps
    cost = worst.warps.cost
    return translate("kernel.reading", instruction=worst.site.instruction, count=cost.wavefronts, ideal=cost.ideal)


def labelled_groups(sites: Sequence[SiteCost], translate: Translator) -> list[tuple[str, list[SiteCost]]]:
    """A line's labels, each with the accesses that it stands for."""
    groups: dict[str, list[SiteCost]] = {}
    for cost in sites:
        groups.setdefault(label(cost, translate), []).append(cost)
    return [(label(group[0], translate, len(group)), group) for group in groups.values()]


def totals_text(sites: Sequence[SiteCost], translate: Translator) -> str:
    counted = [cost.warps for cost in sites if cost.warps]
    return translate(
        "kernel.totals",
        instructions=sum(warps.instructions for warps in counted),
        total=sum(warps.total for warps in counted),
        conflicts=sum(warps.conflicts for warps in counted),
    )


def callee_text(cost: SiteCost, main: str, translate: Translator) -> str:
    """Where the access is written, if that is in a function which its line calls."""
    location = cost.site.location
    return translate("kernel.in-callee", **place_facts(location, main)) if location.called_from else ""


def collision(cost: SiteCost) -> Collision | None:
    if not cost.warps or cost.warps.cost.conflict_free:
        return None
    served = cost.warps.representative
    bank = fullest_bank(served)
    lanes = [turn.lane for turn in served.costliest if turn.bank == bank]
    span = served.rule.unit_bytes // served.rule.bank_bytes
    return Collision(cost.warps.representative_warp, lanes, [*range(bank, bank + span)])


def collision_text(cost: SiteCost, translate: Translator) -> str:
    if (collided := collision(cost)) is None:
        return ""
    span = len(collided.banks)
    banks = banks_text(collided.banks[0], span)
    return translate(
        "kernel.collide", warp=collided.warp, lanes=_lanes_text(collided.lanes), span=span, banks=banks
    )


def _lanes_text(lanes: list[int]) -> str:
    step = lanes[1] - lanes[0]
    is_long_even_stride = len(lanes) > 4 and step > 1 and lanes == [*range(lanes[0], lanes[-1] + 1, step)]
    return f"{lanes[0]}, {lanes[1]}, … {lanes[-1]}" if is_long_even_stride else ranges_text(lanes)
