"""Why one instruction costs what it does. web/figures/cause.js says the same in the browser."""

from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from ..data.words import Translator
from ..model import BankRule, Schedule, TileSchedule
from ..model.schedule import LaneAccess


def banks_per_unit(rule: BankRule) -> int:
    """How many banks one lane covers."""
    return rule.unit_bytes // rule.bank_bytes


def units_per_bank_row(rule: BankRule) -> int:
    """How many lanes' worth of data go once across all the banks."""
    return rule.bank_row_bytes // rule.unit_bytes


def banks_text(first: int, span: int) -> str:
    """Name `span` banks from the first: 4, or 4–7."""
    return str(first) if span == 1 else f"{first}–{first + span - 1}"


def fullest_bank(schedule: Schedule) -> int:
    """The bank that is served last in the costliest phase."""
    return max(schedule.costliest, key=lambda access: access.wavefront).bank


class _Spacing(StrEnum):
    """What sets the lanes' addresses apart. The values begin keys of the catalogue's `cause` section."""

    ROWS = "row"  # each lane is one row further
    COLUMNS = "column"  # or one column, in a column-major tile
    EVEN = "lanes"  # some other constant stride
    SWIZZLED = "moved"
    IRREGULAR = "other"


class _Stride(NamedTuple):
    """From one active lane to the next."""

    lanes: int
    elements: int
    bytes: int


_NO_STRIDE = _Stride(0, 0, 0)


def cause_text(schedule: Schedule, translate: Translator) -> str:
    """Explain the costliest phase: which lanes wait at which bank and why, or why none has to."""
    rule = schedule.rule
    accesses = schedule.costliest
    requests = _requests(accesses, rule)
    lanes_share = len(requests) < len(accesses)
    stride = _NO_STRIDE if lanes_share else _constant_stride(accesses)
    spacing = _spacing(schedule, stride)

    bank = fullest_bank(schedule)
    queue = [request for request in requests if request.bank == bank]
    queue.sort(key=lambda request: request.wavefront)
    span = banks_per_unit(rule)
    idle_banks = rule.banks - span * len({access.bank for access in accesses})
    params: dict[str, object] = {
        "lanes": len(accesses),
        "depth": len(queue),
        "all": len(queue) == len(accesses) and len(queue) > 2,
        "requests": len(requests),
        "apart": stride.bytes,
        "line": rule.bank_row_bytes,
        "span": span,
        "banks": banks_text(bank, span),
        "idle": idle_banks,
    }

    sentences = []
    if schedule.ideal > 1:
        sentences.append(translate("cause.phase", phase=accesses[0].phase + 1, phases=schedule.ideal))
    if len(queue) > 1:
        first, second = queue[:2]
        gap = abs(second.address - first.address)
        params |= {"first": first.lane, "second": second.lane, "gap": gap}
        sentences.append(translate(_conflict_key(spacing, gap, rule), **params))
        if idle_banks:
            sentences.append(translate("cause.idle", **params))
    else:
        sentences.append(translate(_conflict_free_key(spacing, len(accesses), len(requests)), **params))
    return translate.join(sentences)


def _requests(accesses: list[LaneAccess], rule: BankRule) -> list[LaneAccess]:
    """The lanes that cost something: of those that share a word or a vector, the first."""
    first_by_unit: dict[int, LaneAccess] = {}
    for access in accesses:
        first_by_unit.setdefault(access.address // rule.unit_bytes, access)
    return list(first_by_unit.values())


def _constant_stride(accesses: list[LaneAccess]) -> _Stride:
    strides = {
        _Stride(later.lane - earlier.lane, later.element - earlier.element, later.address - earlier.address)
        for earlier, later in pairwise(accesses)
    }
    return strides.pop() if len(strides) == 1 else _NO_STRIDE


def _spacing(schedule: Schedule, stride: _Stride) -> _Spacing:
    layout = schedule.layout if isinstance(schedule, TileSchedule) else None
    if layout and layout.moved_count:  # a swizzle can space lanes evenly too, but that says nothing of the rows
        return _Spacing.SWIZZLED
    is_evenly_spaced = stride.lanes == 1 and stride.bytes > 0
    if not is_evenly_spaced:
        return _Spacing.IRREGULAR
    if layout:
        tile = layout.tile
        is_one_pitch = stride.bytes * 8 == tile.pitch * tile.dtype.bits
        if stride.elements == tile.inner and is_one_pitch:
            return _Spacing.ROWS if tile.is_row_major else _Spacing.COLUMNS
    return _Spacing.EVEN


def _conflict_key(spacing: _Spacing, gap: int, rule: BankRule) -> str:
    """Blame the stride where there is one. Otherwise point at two lanes that are `gap` bytes apart."""
    if spacing not in (_Spacing.SWIZZLED, _Spacing.IRREGULAR):
        return f"cause.{spacing}-wait"
    are_whole_bank_rows_apart = gap % rule.bank_row_bytes == 0
    return "cause.meet" if are_whole_bank_rows_apart else "cause.near"


def _conflict_free_key(spacing: _Spacing, lane_count: int, request_count: int) -> str:
    if lane_count == 1:
        return "cause.alone"
    if request_count == 1:
        return "cause.broadcast"
    if request_count < lane_count:
        return "cause.shared"
    return f"cause.{spacing}-free"
