"""The tile and the swizzle that a CuTe layout stands for."""

from typing import Any

from ...model import DType, InputError, Note
from ...model.tile import Strided
from ..swizzles import tma
from ..swizzles.cute import CuteSwizzle, as_formula, printed
from . import algebra
from .storage import storage_keys
from .values import LayoutValue, PastedLayout, SwizzleUnit, TileContext

_TMA_PERIOD_BYTES = 1024  # of the widest mode
_KNOWN_ADDRESS_BITS = 20  # cleanup.py keeps five hexadecimal digits of a printed pointer
_MAX_STAGES_COMPARED = 64


def lower(value: LayoutValue, context: TileContext, element: DType) -> PastedLayout:
    """Turns a CuTe layout into keys and a swizzle. Of several stages, it keeps the first. Raises InputError."""
    swizzle = _swizzle_of(value, context, element)
    keys: dict[str, Any] = {}
    if start := _start_within_period(value):
        keys["start"] = start
    layout = value.layout
    if not layout:
        return PastedLayout(keys, swizzle)

    notes = []
    if value.is_atom and context.shape and context.shape != layout.shape:
        notes.append(Note("atom-repeated", "atom-repeated", (), {"atom": printed(layout.shape)}))
        layout = algebra.tile_to_shape(layout, context.shape)
    rows, cols, stages = _rows_cols_and_stages(layout, notes)
    keys_by_stage: tuple[dict[str, Any], ...] = ()
    stage = algebra.concatenate([rows, cols])
    if stages.size > 1:
        offsets = _offsets_of_unlike_stages(stages, swizzle, element)
        notes.append(Note("one-stage", "stages-differ" if offsets else "stages", (), {"count": stages.size}))
        if offsets:
            start = keys.get("start", context.start)
            keys_by_stage = tuple(_stage_keys(stage, offset, swizzle, element, start) for offset in (0, *offsets))
    stored = storage_keys(rows, cols, element)
    return PastedLayout(
        {**keys, **stored.keys},
        swizzle,
        stored.strides,
        tuple(notes),
        keeps_padding=True,
        holds_other_stages=any(stride < algebra.cosize(stage) for _, stride in stages.modes),
        keys_by_stage=keys_by_stage,
    )


def _start_within_period(value: LayoutValue) -> int:
    """Reduces a pointer's address to the part that banks and swizzles can tell apart."""
    reach = min(value.triple.span_bits, _KNOWN_ADDRESS_BITS) if value.triple else 0
    return value.start % max(_TMA_PERIOD_BYTES, 1 << reach)


def _offsets_of_unlike_stages(stages: Strided, swizzle: CuteSwizzle | None, element: DType) -> list[int]:
    """Lists how far stages begin into the swizzle's pattern, or past a multiple of 16 bytes, where they do."""
    period = 1 << swizzle.triple.span_bits if swizzle else 1
    if swizzle and swizzle.on_bytes:
        period = element.elements_in(period) or period
    alignment = max(period, element.elements_in(tma.CHUNK_BYTES))
    offsets = dict.fromkeys(stages(stage) % alignment for stage in range(min(stages.size, _MAX_STAGES_COMPARED)))
    return [offset for offset in offsets if offset]


def _stage_keys(
    stage: Strided, offset: int, swizzle: CuteSwizzle | None, element: DType, start: int
) -> dict[str, Any]:
    """Lists what to write over the file's keys, to state the stage at that offset. None removes a key."""
    layout = f"{printed(stage.shape)}:{printed(stage.stride)}"
    keys: dict[str, Any] = {"dtype": element.name, "layout": layout, "unit": None, "start": start}
    if swizzle and not swizzle.on_bytes and offset:  # it does not see `start`, so a formula adds the offset
        return keys | {"swizzle": {"offset": as_formula(swizzle.triple, f"(i + {offset})")}}
    keys["start"] += element.bytes(offset)
    if swizzle:
        keys["swizzle"] = swizzle.triple._asdict() | {"unit": "bytes" if swizzle.on_bytes else "elements"}
    return keys


def _swizzle_of(value: LayoutValue, context: TileContext, element: DType) -> CuteSwizzle | None:
    """Settles what the swizzle acts on, from the text or else from the file's `unit`."""
    if not value.triple or not value.triple.bits:
        return None
    pasted_unit = value.unit
    if not pasted_unit and value.swizzle_name == "pycute" and value.layout:  # which has no pointers
        pasted_unit = SwizzleUnit.ELEMENTS
    if pasted_unit and context.unit not in (None, pasted_unit):
        raise InputError("layout-conflict", key="unit", value=context.unit, stated=pasted_unit)
    unit = pasted_unit or context.unit
    could_be_either = tma.is_mode_triple(value.triple) and element.bits != 8
    if not unit and could_be_either:
        raise InputError("layout-unit", triple=str(value.triple), dtype=element.name)
    return CuteSwizzle(value.triple, on_bytes=unit == SwizzleUnit.BYTES)


def _rows_cols_and_stages(layout: Strided, notes: list[Note]) -> tuple[Strided, Strided, Strided]:
    """Reads a layout's modes as a tile's axes, and adds a note where it regroups them."""
    modes = algebra.top_modes(layout)
    if len(modes) == 1:
        return algebra.UNIT_LAYOUT, modes[0], algebra.UNIT_LAYOUT
    first_mode = algebra.top_modes(modes[0])
    is_partitioned = len(first_mode) > 1 and len(modes) > 2
    covers_half_at_most = 2 * layout.size <= algebra.cosize(layout)
    if is_partitioned and covers_half_at_most:  # one thread's share of a tile
        raise InputError("layout-part")
    # An operand of tcgen05 is ((rows, cols) of one instruction, more rows, more columns, stages).
    has_repeats = len(modes) == 4 or (len(modes) == 3 and modes[1].shape == 1)
    if len(first_mode) == 2 and has_repeats:
        rows = algebra.concatenate([first_mode[0], modes[1]])
        cols = algebra.concatenate([first_mode[1], modes[2]])
        modes = [rows, cols, *modes[3:]]
        notes.append(Note("mma-modes", "mma-modes", (), {"rows": rows.size, "cols": cols.size}))
    if len(modes) > 3:
        raise InputError("layout-rank", rank=len(modes))
    return modes[0], modes[1], modes[2] if len(modes) == 3 else algebra.UNIT_LAYOUT
