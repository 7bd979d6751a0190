"""Narrow loads or stores that a compiler may merge into one vector.

A thread that loads a[4 * tid + k] for k from 0 to 3, in one access's steps or in four accesses, has a run of 4.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..formats.lanes import is_addressed
from ..model import IDLE, Hardware, Instructions, Layout, Tile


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
    widest = {}
    vector = 2 * shape.vector
    while accesses and _can_move(tile, gpu, shape.kind, vector):
        numbers = _filling_vectors(accesses, vector, part_count=vector // shape.vector)
        for number in numbers:
            widest[number] = vector
        accesses = {number: accesses[number] for number in numbers}
        vector *= 2
    return widest


def _can_move(tile: Tile, gpu: Hardware, kind: str, vector: int) -> bool:
    """Whether the GPU has an instruction for such vectors, and the tile's panels and start leave them aligned."""
    width = tile.dtype.bytes(vector)
    return (kind, width) in gpu.rules and tile.panel % vector == 0 and tile.start % width == 0


def _filling_vectors(accesses: dict[int, Instructions], vector: int, part_count: int) -> list[int]:
    """The accesses whose every instruction is one part of a vector, of which the same warp takes all the parts."""
    parts_taken: dict[_WarpVectors, set[int]] = defaultdict(set)
    vectors_by_access: dict[int, list[_WarpVectors]] = {}
    for number, instructions in accesses.items():
        lanes = instructions.lanes
        is_active = lanes != IDLE
        # Each instruction's position within its vectors, which must be the same in every active lane.
        parts = lanes.max(axis=1, keepdims=True) % vector
        if instructions.slots is None or (is_active & (lanes % vector != parts)).any():
            continue
        warps = (instructions.slots % instructions.access.warps).tolist()
        vector_starts = lanes - is_active * parts
        vectors_by_access[number] = list(zip(warps, map(bytes, vector_starts), strict=True))
        for vectors, part in zip(vectors_by_access[number], parts.ravel().tolist(), strict=True):
            parts_taken[vectors].add(part)
    return [
        number
        for number, by_instruction in vectors_by_access.items()
        if all(len(parts_taken[vectors]) == part_count for vectors in by_instruction)
    ]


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
