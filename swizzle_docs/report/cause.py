"""Why one instruction costs what it does. web/figures/cause.js says the same in the browser."""

from itertools import pairwise

from ..data.words import Translator
from ..model import Schedule, TileSchedule


def banks_text(first: int, span: int) -> str:
    return str(first) if span == 1 else f"{first}–{first + span - 1}"


def fullest_bank(served: Schedule) -> int:
    """Where the costliest phase ends."""
    return max(served.costliest, key=lambda turn: turn.wavefront).bank


def _lead(served: Schedule, is_evenly_spaced: bool, elements: int, apart: int) -> str:
    """What the sentence blames, where neighbouring lanes are this many elements and bytes apart."""
    if isinstance(served, TileSchedule):
        tile = served.layout.tile
        if served.layout.moved_count:  # a swizzle can space lanes evenly too, but that says nothing of the rows
            return "moved"
        if is_evenly_spaced and elements == tile.inner and apart * 8 == tile.pitch * tile.dtype.bits:
            return tile.major
    return "lanes" if is_evenly_spaced else "other"


def cause(served: Schedule, translate: Translator) -> str:
    """Speaks of the costliest phase."""
    rule, lane_accesses = served.rule, served.costliest
    span, bank = rule.unit_bytes // rule.bank_bytes, fullest_bank(served)
    firsts = [*{turn.address // rule.unit_bytes: turn for turn in reversed(lane_accesses)}.values()]
    queue = sorted((turn for turn in firsts if turn.bank == bank), key=lambda turn: turn.wavefront)
    steps = {(b.lane - a.lane, b.element - a.element, b.address - a.address) for a, b in pairwise(lane_accesses)}
    lanes, elements, apart = steps.pop() if len(steps) == 1 and len(firsts) == len(lane_accesses) else (0, 0, 0)
    lead = _lead(served, is_evenly_spaced=lanes == 1 and apart > 0, elements=elements, apart=apart)
    params: dict[str, object] = {
        "lanes": len(lane_accesses),
        "depth": len(queue),
        "all": len(queue) == len(lane_accesses) > 2,
        "requests": len(firsts),
        "apart": apart,
        "line": rule.bank_row_bytes,
        "span": span,
        "banks": banks_text(bank, span),
        "idle": rule.banks - span * len({turn.bank for turn in lane_accesses}),
    }
    if len(queue) > 1:
        gap = abs(queue[1].address - queue[0].address)
        params |= {"first": queue[0].lane, "second": queue[1].lane, "gap": gap}
        meeting = (
            ("near" if gap % rule.bank_row_bytes else "meet") if lead in ("moved", "other") else f"{lead}-wait"
        )
        keys = [meeting, "idle" if params["idle"] else ""]
    elif len(lane_accesses) == 1:
        keys = ["alone"]
    elif len(firsts) == 1:
        keys = ["broadcast"]
    else:
        keys = ["shared" if len(firsts) < len(lane_accesses) else f"{lead}-free"]
    phase = (
        translate("cause.phase", phase=lane_accesses[0].phase + 1, phases=served.ideal) if served.ideal > 1 else ""
    )
    return translate.join([phase, *(translate(f"cause.{key}", **params) for key in keys if key)])
