"""A better layout for shared memory that no patch can reach, in the terms of the library that addresses it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import partial
from math import gcd
from typing import NamedTuple

import numpy as np

from ...model import IDLE, Hardware, Triple, log2
from ...model.basics import ceil_div, is_power_of_two
from ...model.solver.triples import candidate_triples
from ...trace import AccessSite, Buffer, BufferCost, Location, SiteCost, WarpAccesses
from ...trace.layouts import ByteLayout, Outcome, outcome_of, paddings, swizzles, xor_expression
from .tracing import AccessOrigin

_WMMA_PITCH_BYTES = 16  # a leading dimension must be a multiple of this


class Remedy(StrEnum):
    """Each value is a key of the catalogues' section `remedy`."""

    PADDING = "padding"
    SWIZZLE = "swizzle"
    SECOND_SWIZZLE = "second-swizzle"
    WMMA_PADDING = "wmma"
    CUTE_SWIZZLE = "cute-swizzle"
    CUTE_PADDING = "cute-padding"
    TRITON_SWIZZLE = "triton-swizzle"
    TRITON_PADDING = "triton-padding"


class TileAdvice(NamedTuple):
    remedy: Remedy
    params: Mapping[str, object]  # what its sentence mentions
    tile: BufferCost
    outcome: Outcome

    @property
    def worst_place(self) -> Location:
        return max(self.tile.sites, key=lambda cost: cost.conflicts).site.location.outermost


class _Tile(NamedTuple):
    cost: BufferCost
    library: AccessOrigin | None
    element_bytes: int
    pitch: int | None  # in bytes
    # A new layout in CuTe or Gluon would take that swizzle's place, and so not give the predicted addresses.
    has_library_swizzle: bool


def advise(
    buffer: BufferCost, gpu: Hardware, libraries: Mapping[AccessSite, AccessOrigin], declared: Buffer | None
) -> Iterator[TileAdvice]:
    """For each tile of the buffer that can do better. `declared` is the buffer as the source declares it."""
    groups = _by_wmma_pitch(buffer, libraries)
    declared_pitch = declared.row_pitch if declared and len(groups) == 1 else None
    for cost in (tile for group in groups for tile in _tiles(group)):
        if not cost.conflicts:
            continue
        used = Counter(libraries[each.site] for each in cost.sites if each.site in libraries)
        library = AccessOrigin.WMMA if AccessOrigin.WMMA in used else max(used, key=used.__getitem__, default=None)
        offers_swizzles = library in (AccessOrigin.CUTE, AccessOrigin.TRITON)
        tile = _Tile(
            cost,
            library,
            _element_bytes(cost, library),
            declared_pitch or _apparent_pitch(cost),
            has_library_swizzle=offers_swizzles and _looks_swizzled(cost),
        )
        options = [*_padding_advice(tile, gpu), *_swizzle_advice(tile, gpu)]
        if offers_swizzles:  # then one is as easy to write as a padding, and it is free
            options.reverse()
        if best := min(options, key=lambda advice: advice.outcome.total, default=None):
            yield best


def _by_wmma_pitch(buffer: BufferCost, libraries: Mapping[AccessSite, AccessOrigin]) -> list[BufferCost]:
    """WMMA kernels often use the same bytes for their operands and then for their result, with other rows.

    Any other access goes with the WMMA access that it serves: a copy in with a load, a copy out with a store.
    """
    counted = [(cost, cost.warps) for cost in buffer.sites if cost.warps]
    by_wmma = [(cost, warps) for cost, warps in counted if libraries.get(cost.site) is AccessOrigin.WMMA]
    if not by_wmma:
        return [buffer]
    by_pitch: dict[int, list[SiteCost]] = defaultdict(list)
    for cost, warps in counted:
        if libraries.get(cost.site) is AccessOrigin.WMMA:
            wmma_access = warps
        else:
            opposite = [theirs for other, theirs in by_wmma if other.site.op.is_load != cost.site.op.is_load]
            wmma_access = max(opposite or [theirs for _, theirs in by_wmma], key=partial(_overlap, warps))
        by_pitch[gcd(*_row_distances(wmma_access))].append(cost)
    return [BufferCost(buffer.buffer, sites) for sites in by_pitch.values()]


def _overlap(first: WarpAccesses, second: WarpAccesses) -> float:
    """The share of their joint range of bytes that both cover. Negative if there is a gap between them."""
    common = min(first.end, second.end) - max(first.lowest, second.lowest)
    return common / (max(first.end, second.end) - min(first.lowest, second.lowest))


def _tiles(buffer: BufferCost) -> Iterator[BufferCost]:
    """One allocation often holds several tiles. Accesses belong to the same tile if their bytes overlap."""
    counted = [(cost, cost.warps) for cost in buffer.sites if cost.warps]
    groups: list[tuple[int, int, list[SiteCost]]] = []
    for cost, warps in sorted(counted, key=lambda pair: pair[1].lowest):
        start, end, sites = groups.pop() if groups and warps.lowest < groups[-1][1] else (warps.lowest, 0, [])
        groups.append((start, max(end, warps.end), [*sites, cost]))
    for start, end, sites in groups:
        if start >= 0:
            base = start - start % max(cost.warps.rule.width for cost in sites if cost.warps)
            yield BufferCost(replace(buffer.buffer, base=base, size=end - base), sites)


def _element_bytes(tile: BufferCost, library: AccessOrigin | None) -> int:
    """Machine code has no types. The advice states the size that it counts in, so the user can check it."""
    matrix_moves = {cost.site.op.kind for cost in tile.sites if cost.site.op.address_lanes}
    if library is AccessOrigin.TRITON:  # which stores floats with stmatrix too
        matrix_moves.discard("stmatrix")
    return min(2 if matrix_moves else 4, *(warps.rule.width for warps in tile.counted))


def _apparent_pitch(tile: BufferCost) -> int | None:
    """The distance between the rows that the conflicting instructions reach into."""
    distances = [distance for warps in tile.counted if warps.conflicts for distance in _row_distances(warps)]
    return gcd(*distances) or None


def _row_distances(warps: WarpAccesses) -> Sequence[int]:
    """Between the runs of adjacent bytes in the worst instruction. A matrix has its eight rows in eight lanes."""
    lanes = warps.addresses[warps.cost.representative]
    phase = np.asarray(warps.rule.phase_of_lane)
    in_first_phase = lanes[(phase == phase[np.argmax(lanes != IDLE)]) & (lanes != IDLE)]
    addresses = np.unique(in_first_phase)
    run_starts = addresses[np.diff(addresses, prepend=-(1 << 32)) > warps.rule.width]
    distances: list[int] = np.diff(run_starts if len(run_starts) > 1 else addresses[:0]).tolist()
    return distances


def _looks_swizzled(tile: BufferCost) -> bool:
    """Whether two instructions differ by a constant XOR and not by a constant distance, which strides give."""
    addresses = np.vstack([warps.addresses for warps in tile.counted])
    is_active = addresses != IDLE
    offsets = addresses - tile.buffer.base
    first_offsets = np.take_along_axis(offsets, is_active.argmax(axis=1, keepdims=True), axis=1)
    by_xor = np.where(is_active, offsets ^ first_offsets, IDLE)
    by_distance = np.where(is_active, offsets - first_offsets, IDLE)
    return len(np.unique(np.hstack([by_xor, by_distance]), axis=0)) > len(np.unique(by_xor, axis=0))


def _padding_advice(tile: _Tile, gpu: Hardware) -> Iterator[TileAdvice]:
    if tile.pitch is None or tile.pitch % tile.element_bytes or tile.has_library_swizzle:
        return
    pitch = tile.pitch

    def can_be_written(extra: int) -> bool:
        if tile.library is AccessOrigin.TRITON:
            return is_power_of_two(pitch) and is_power_of_two(extra)
        return tile.library is not AccessOrigin.WMMA or (pitch + extra) % _WMMA_PITCH_BYTES == 0

    if proposal := next(paddings(tile.cost, gpu, pitch, tile.element_bytes, can_be_written), None):
        row, extra = pitch // tile.element_bytes, proposal.layout.extra // tile.element_bytes
        remedies = {
            AccessOrigin.WMMA: Remedy.WMMA_PADDING,
            AccessOrigin.CUTE: Remedy.CUTE_PADDING,
            AccessOrigin.TRITON: Remedy.TRITON_PADDING,
        }
        remedy = remedies[tile.library] if tile.library else Remedy.PADDING
        params = {"size": tile.element_bytes, "row": row, "extra": extra, "pitch": row + extra}
        params["extra_bytes"] = proposal.layout.extra
        yield TileAdvice(remedy, params, tile.cost, outcome_of(tile.cost, proposal.layout))


def _swizzle_advice(tile: _Tile, gpu: Hardware) -> Iterator[TileAdvice]:
    if tile.library is AccessOrigin.WMMA:  # which takes only a pointer and a pitch
        return
    extent = ceil_div(tile.cost.extent, gpu.bank_row_bytes) * gpu.bank_row_bytes
    widest = max(warps.rule.width for warps in tile.cost.counted)
    proposal = next(swizzles(tile.cost, gpu, widest, extent, ByteLayout()), None)
    if proposal is None or (xor := proposal.layout.xor) is None:
        return
    remedy, layout = Remedy.SWIZZLE, xor_expression(xor, tile.element_bytes, "i")
    triple = next((each for each in candidate_triples(extent) if each.xor().terms == xor.terms), None)
    if tile.has_library_swizzle:
        remedy = Remedy.SECOND_SWIZZLE
    elif triple and tile.library is AccessOrigin.CUTE:
        remedy, layout = (
            Remedy.CUTE_SWIZZLE,
            f"Swizzle<{triple.bits}, {triple.base - log2(tile.element_bytes)}, {triple.shift}>",
        )
    elif triple and tile.library is AccessOrigin.TRITON and (gluon := _gluon_layout(triple, tile)):
        remedy, layout = Remedy.TRITON_SWIZZLE, gluon
    params = {"size": tile.element_bytes, "layout": layout, "row": (tile.pitch or 0) // tile.element_bytes}
    yield TileAdvice(remedy, params, tile.cost, outcome_of(tile.cost, proposal.layout))


def _gluon_layout(on_bytes: Triple, tile: _Tile) -> str | None:
    """None unless the swizzle reads the row's number, and keeps each vector in its row."""
    vector, phase_bytes = 1 << on_bytes.base, 1 << on_bytes.y_low
    if tile.pitch is None or not is_power_of_two(tile.pitch):
        return None
    if on_bytes.shift < 0 or not vector << on_bytes.bits <= tile.pitch <= phase_bytes:
        return None
    numbers = vector // tile.element_bytes, phase_bytes // tile.pitch, 1 << on_bytes.bits
    return "SwizzledSharedLayout(vec={}, per_phase={}, max_phase={}, order=…)".format(*numbers)
