"""Signs that an access may be made by other instructions than those that are counted."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...formats.examples.keys import Keys
from ...formats.fragment_names import MATRIX_ELEMENT_BITS
from ...model import Access, Hardware
from ...model.cost import cost
from ..merging import MergeableRun, merged_access_keys, merged_instructions, splits_run
from .meaning import Meaning, naming_accesses

if TYPE_CHECKING:
    from ..tile import TileAnalysis


def axes_of_operand_b(analysis: TileAnalysis) -> list[Meaning]:
    """A matrix instruction moves a column-major B, which is K × N to PTX and N × K to CuTe.

    The second would need a transposition, and those instructions have one only for elements of 16 bits.
    """
    if analysis.tile.is_row_major or analysis.tile.dtype.bits == MATRIX_ELEMENT_BITS:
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

        if copies.is_source(access.keys["copy"]):  # which names its atom
            continue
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
