"""Narrow loads or stores that a compiler may merge into one vector.

A thread that loads a[4 * tid + k] for k from 0 to 3, in one access's steps or in four accesses, has a run of 4.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..formats.examples.keys import Keys
from ..formats.lanes import is_addressed
from ..model import IDLE, Access, Hardware, Instructions, Ints, Layout, Tile

_PART_COUNTS = (16, 8, 4, 2)  # of the accesses that one instruction can replace


class MergeableRun(NamedTuple):
    vector: int  # the elements in each merged vector
    access_numbers: list[int]  # of the accesses that make it


class _Shape(NamedTuple):
    """What accesses must have in common to be merged."""

    kind: str
    vector: int
    threads: int


# One warp's vectors: the warp's number, and the index at which each lane's vector begins, as bytes for hashing.
_WarpVectors = tuple[int, bytes]


def mergeable_runs(tile: Tile, gpu: Hardware, accesses: Sequence[Instructions]) -> list[MergeableRun]:
    """The accesses that could be merged, grouped by the widest vector that they could make."""
    by_shape: dict[_Shape, dict[int, Instructions]] = defaultdict(dict)
    for number, instructions in enumerate(accesses):
        access = instructions.access
        # An instruction that is named has been chosen already, and a pattern is no one's code.
        if is_addressed(access.keys) and not access.op.isa:
            by_shape[_Shape(access.op.kind, access.vector, access.threads)][number] = instructions

    runs = []
    for shape, alike in by_shape.items():
        numbers_by_vector = defaultdict(list)
        for number, vector in _widest_vectors(tile, gpu, shape, alike).items():
            numbers_by_vector[vector].append(number)
        runs += [MergeableRun(vector, numbers) for vector, numbers in numbers_by_vector.items()]
    return runs


def _widest_vectors(tile: Tile, gpu: Hardware, shape: _Shape, accesses: dict[int, Instructions]) -> dict[int, int]:
    """By the number of each access that can be merged, the widest vector that it can be a part of."""
    widest: dict[int, int] = {}
    for part_count in _PART_COUNTS:
        vector = part_count * shape.vector
        if _can_move(tile, gpu, shape.kind, vector):
            unmerged = {number: access for number, access in accesses.items() if number not in widest}
            widest |= dict.fromkeys(_filling_vectors(unmerged, shape, vector), vector)
    return widest


def _can_move(tile: Tile, gpu: Hardware, kind: str, vector: int) -> bool:
    """Whether the GPU has an instruction for such vectors, and the tile's panels and start leave them aligned."""
    width = tile.dtype.bytes(vector)
    return (kind, width) in gpu.rules and tile.panel % vector == 0 and tile.start % width == 0


def _filling_vectors(accesses: dict[int, Instructions], shape: _Shape, vector: int) -> list[int]:
    """The accesses whose every instruction is one part of a vector that the same warp takes whole."""
    parts_taken: dict[_WarpVectors, set[int]] = defaultdict(set)
    vectors_by_access: dict[int, list[_WarpVectors]] = {}
    for number, instructions in accesses.items():
        lanes = instructions.lanes
        is_active = lanes != IDLE
        parts = _parts(instructions, vector)[:, None]  # which must be the same in every active lane
        if instructions.slots is None or (is_active & (lanes % vector != parts)).any():
            continue
        warps = (instructions.slots % instructions.access.warps).tolist()
        vector_starts = lanes - is_active * parts
        vectors_by_access[number] = list(zip(warps, map(bytes, vector_starts), strict=True))
        for vectors, part in zip(vectors_by_access[number], parts.ravel().tolist(), strict=True):
            parts_taken[vectors].add(part)

    part_count = vector // shape.vector

    def is_whole(parts: set[int]) -> bool:
        # As in a kernel, three loads out of four are enough.
        is_nearly_whole = shape.kind == "load" and (len(parts), part_count) == (3, 4) and 0 in parts
        return len(parts) == part_count or is_nearly_whole

    return [
        number
        for number, by_instruction in vectors_by_access.items()
        if all(is_whole(parts_taken[vectors]) for vectors in by_instruction)
    ]


def _parts(instructions: Instructions, vector: int) -> Ints:
    """Each instruction's position within its vectors."""
    parts: Ints = instructions.lanes.max(axis=1) % vector
    return parts


def merged_instructions(tile: Tile, gpu: Hardware, instructions: Instructions, vector: int) -> Instructions:
    """Those of an access's instructions that begin a vector, widened to move all of it."""
    access = instructions.access
    widened = replace(access, vector=vector, rule=gpu.rules[access.op.kind, tile.dtype.bytes(vector)])
    return Instructions(widened, instructions.lanes[_parts(instructions, vector) == 0])


def merged_access_keys(tile: Tile, instructions: Instructions, vector: int) -> Keys | None:
    """What to write over an access's keys, so that it moves whole vectors. None if other accesses move them.

    The instructions that begin a vector stay, and the rest go.
    """
    begins_a_vector = _parts(instructions, vector) == 0
    if not begins_a_vector.any():
        return None
    if begins_a_vector.all():
        return {"vector": vector}

    access = instructions.access
    assert instructions.slots is not None
    part_count = vector // access.vector
    steps = instructions.slots // access.warps
    if np.array_equal(begins_a_vector, steps % part_count == 0):
        condition = f"step % {part_count} == 0"
    else:
        condition = _is_aligned(tile, access, vector)
    if "when" in access.keys:
        condition = f"({access.keys['when']}) && {condition}"
    return {"vector": vector, "when": condition}


def _is_aligned(tile: Tile, access: Access, vector: int) -> str:
    """A condition that holds where the access's own formula gives the start of a vector."""
    keys = access.keys
    if "row" in access.formulas:
        position = f"({keys.get('col' if tile.is_row_major else 'row', 0)})"
    else:
        position = f"({keys.get('index') or keys['offset']})"
        if access.written_for is None and not tile.is_row_major:
            position += f" / {tile.cols}"
    return f"{position} % {tile.dtype.bytes(vector) if access.on_bytes else vector} == 0"


def splits_run(layout: Layout, run: MergeableRun, accesses: Sequence[Instructions]) -> bool:
    """Whether some vector of the run would be in pieces, out of order or misaligned."""
    for number in run.access_numbers:
        lanes = accesses[number].lanes
        indices = lanes[lanes != IDLE]
        within_vector = indices % run.vector
        vector_offsets = layout.offsets[indices - within_vector]
        if (layout.offsets[indices] != vector_offsets + within_vector).any():
            return True
        if layout.tile.misalignment(vector_offsets, run.vector).any():
            return True
    return False
