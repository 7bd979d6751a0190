"""Signs that an example's accesses may be read in another way."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...formats.examples.addresses import LOGICAL, PHYSICAL
from ...formats.examples.keys import Keys
from ...formats.lanes import AccessKeys, is_addressed
from ...model import IDLE, Access, Hardware, Instructions, Ints, Layout, Tile
from ...model.basics import bits_to_index, ceil_div
from ...model.cost import cost, cost_if_legal
from ...model.expression import uses_operator
from ..merging import MergeableRun, merged_access_keys, merged_instructions, splits_run
from .meaning import Meaning, naming_accesses

if TYPE_CHECKING:
    from ..tile import TileAnalysis

_INSTRUCTIONS_TO_COMPARE = 64
_TRANSPOSABLE_BITS = 16


def logical_or_physical(analysis: TileAnalysis) -> list[Meaning]:
    """Logical addresses seem to hold the padding or the swizzle already, which is then applied again."""
    doubtful = {
        number: result.access.keys
        for number, result in enumerate(analysis.accesses)
        if is_addressed(result.access.keys)
        and not result.access.keys.keys() & {"index", "addresses"}
        and _seems_physical(analysis.example.written_layout, result)
    }
    if not doubtful:
        return []
    params = naming_accesses(list(doubtful))
    wording = "swizzle" if analysis.example.written_layout.moved_count else "padding"
    as_logical = {number: {"addresses": LOGICAL} for number in doubtful}
    as_physical = {number: _as_physical(keys) for number, keys in doubtful.items()}
    return [
        Meaning(f"without-{wording}", params, access_keys=as_logical),
        Meaning(f"with-{wording}", params, access_keys=as_physical),
    ]


def _as_physical(keys: AccessKeys) -> Keys:
    return {"index": keys["offset"], "offset": None} if "offset" in keys else {"addresses": PHYSICAL}


def _seems_physical(layout: Layout, instructions: Instructions) -> bool:
    if not layout.moved_count and not layout.has_gaps:
        return False
    access = instructions.access
    sample = instructions.lanes[:: ceil_div(len(instructions.lanes), _INSTRUCTIONS_TO_COMPARE)]
    logical = Instructions(access, sample)
    physical = _if_physical(layout, logical)
    if physical is None:
        return False

    # A layout scatters the lanes, so addresses that hold it are far more regular once it is undone.
    logical_strides = _count_strides(layout.tile, logical)
    physical_strides = _count_strides(layout.tile, physical)
    if 2 * physical_strides <= logical_strides or _steps_by_padded_row(layout.tile, instructions):
        return True
    if not layout.moved_count or not _has_xor(access):
        return False
    logical_cost = cost_if_legal(layout, logical)
    physical_cost = cost_if_legal(layout, physical)
    is_cheaper = (
        logical_cost is not None and physical_cost is not None and physical_cost.total < logical_cost.total
    )
    return is_cheaper or physical_strides == 1


def _if_physical(layout: Layout, logical: Instructions) -> Instructions | None:
    """What the same addresses name if they are physical. None if some lane would then find no element."""
    tile = layout.tile
    access = logical.access
    is_active = logical.lanes != IDLE
    indices = logical.lanes[is_active]
    offsets = layout.stored[indices] if "row" in access.formulas else _logical_offsets(tile, indices)
    if (offsets >= layout.storage).any():
        return None
    held = layout.index_at[offsets]
    if ((held == IDLE) | (held + access.vector > tile.count)).any():
        return None
    lanes = logical.lanes.copy()
    lanes[is_active] = held
    return Instructions(access, lanes)


def _count_strides(tile: Tile, instructions: Instructions) -> int:
    """How many different distances there are between the elements of neighbouring lanes. At least 1."""
    lanes = instructions.lanes
    both_are_active = (lanes[:, 1:] != IDLE) & (lanes[:, :-1] != IDLE)
    return len(set(np.diff(_logical_offsets(tile, lanes))[both_are_active].tolist())) or 1


def _logical_offsets(tile: Tile, indices: Ints) -> Ints:
    rows, columns = tile.coordinates(indices)
    return rows * tile.cols + columns


def _steps_by_padded_row(tile: Tile, instructions: Instructions) -> bool:
    """Whether some offsets are a whole number of padded rows apart, and no whole number of unpadded ones."""
    if "row" in instructions.access.formulas:
        return False
    pitch = tile.across.modes[0][1] if tile.across.modes else tile.pitch
    offsets = _logical_offsets(tile, instructions.lanes[instructions.lanes != IDLE])
    # Code takes a row from some bits of the thread or the step, so one of these is in the first one's column.
    powers_of_two = 1 << np.arange(bits_to_index(len(offsets)))
    strides = offsets[powers_of_two] - offsets[0]
    return bool(((strides % pitch == 0) & (strides % tile.panel != 0)).any())


def _has_xor(access: Access) -> bool:
    return any(uses_operator(expr, "^") for expr in access.formulas.values())


def axes_of_operand_b(analysis: TileAnalysis) -> list[Meaning]:
    """A matrix instruction moves a column-major B, which is K × N to PTX and N × K to CuTe.

    The second would need a transposition, and those instructions have one only for elements of 16 bits.
    """
    if analysis.tile.is_row_major or analysis.tile.dtype.bits == _TRANSPOSABLE_BITS:
        return []
    doubtful = {
        number: result.access
        for number, result in enumerate(analysis.accesses)
        if result.access.op.address_lanes and result.access.keys.get("pattern", "").endswith(".b")
    }
    if not doubtful:
        return []
    params = naming_accesses(list(doubtful))
    turned = {number: {"pattern": f"{access.keys['pattern']}.trans"} for number, access in doubtful.items()}
    plain = {number: {"op": "load" if access.op.is_load else "store"} for number, access in doubtful.items()}
    return [Meaning("k-by-n", params, access_keys=turned), Meaning("n-by-k", params, access_keys=plain)]


def width_of_copy(analysis: TileAnalysis) -> list[Meaning]:
    """A printed copy's atom moves one element. So does the print of an atom that vectorises by itself."""
    narrow: dict[int, Keys] = {}
    wide: dict[int, Keys] = {}
    for number, result in enumerate(analysis.accesses):
        access = result.access
        if "copy" not in access.keys or "vector" in access.keys or access.op.widths:
            continue
        from ...formats.paste import copies, tv_layout  # most examples need none of that package

        copy = copies.read_tiled_copy(access.keys["copy"], access.op, analysis.tile, analysis.example.let)
        widest = tv_layout.with_widest_vector(copy, analysis.tile).vector
        if copy.vector is None and widest and widest > access.vector:
            narrow[number] = {"vector": access.vector}
            wide[number] = {"vector": widest}
    if not narrow:
        return []
    params = naming_accesses(list(narrow))
    return [Meaning("scalar-copy", params, access_keys=narrow), Meaning("vector-copy", params, access_keys=wide)]


def apart_or_merged(analysis: TileAnalysis) -> list[Meaning]:
    """A thread's neighbouring accesses conflict, and would not if the compiler merged them into one vector.

    A tile's file cannot say whether it does, which depends on unrolling and on what alignment it can prove. So
    the rule for a kernel's source applies: they are counted apart, unless only one of the readings conflicts.
    """
    if analysis.conflict_free:
        return []
    apart: dict[int, Keys] = {}
    merged: dict[int, Keys | None] = {}
    decisive_runs = [run for run in analysis.mergeable_runs if _conflicts_only_apart(analysis, run)]
    for run in decisive_runs:
        for number in run.access_numbers:
            part = analysis.accesses[number]
            apart[number] = {"op": _machine_instruction(part.access, analysis.gpu)}
            merged[number] = merged_access_keys(analysis.tile, part, run.vector)
    if not apart:
        return []
    params = naming_accesses(sorted(apart))
    return [Meaning("apart", params, access_keys=apart), Meaning("merged", params, access_keys=merged)]


def _conflicts_only_apart(analysis: TileAnalysis, run: MergeableRun) -> bool:
    parts = [analysis.accesses[number] for number in run.access_numbers]
    if all(part.cost.conflict_free for part in parts) or splits_run(analysis.layout, run, analysis.accesses):
        return False
    merged = [merged_instructions(analysis.tile, analysis.gpu, part, run.vector) for part in parts]
    return all(cost(analysis.layout, vectors).conflict_free for vectors in merged if len(vectors.lanes))


def _machine_instruction(access: Access, gpu: Hardware) -> str:
    """The name of a load or a store of this width, such as LDS.64. What is so named is never merged."""
    bits = access.rule.width * 8
    is_load = access.op.kind == "load"
    if gpu.isa == "amd":
        return f"ds_read_{'u' if bits < 32 else 'b'}{bits}" if is_load else f"ds_write_b{bits}"
    width = {8: ".U8", 16: ".U16", 32: ""}.get(bits, f".{bits}")
    return ("LDS" if is_load else "STS") + width
