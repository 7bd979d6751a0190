"""The solver, on a buffer's real addresses. A front end decides which of the layouts it can write down."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..model import IDLE, DType, Hardware, Ints, Tile, Xor, log2
from ..model.basics import ceil_div
from ..model.cost import cost_of_addresses
from ..model.solver import padding
from ..model.solver.linear import best_xor
from ..model.solver.pricing import AccessPattern, XorPricer, access_pattern, total_under
from ..model.solver.triples import candidate_triples
from .profile import BufferCost
from .warps import WarpAccesses

_BYTE = DType("char", 8)
_MOST_GROWTH = 0.5  # padding may add at most this share to a buffer


@dataclass(frozen=True)
class ByteLayout:
    """Where each byte of a buffer goes: first its rows change their pitch, and then an XOR acts."""

    pitch: int = 1
    extra: int = 0  # bytes added to each row, or taken from it if negative
    xor: Xor | None = None

    def __call__(self, offsets: Ints) -> Ints:
        padded = offsets + offsets // self.pitch * self.extra
        return self.xor(padded) if self.xor else padded


class Proposal(NamedTuple):
    layout: ByteLayout
    total: int  # wavefronts


class Outcome(NamedTuple):
    """What a buffer's counted accesses cost under a layout."""

    total: int
    conflicts: int


def _moved(buffer: BufferCost, warps: WarpAccesses, layout: ByteLayout) -> Ints:
    return np.where(warps.addresses == IDLE, IDLE, layout(warps.addresses - buffer.buffer.base))


def outcome_of(buffer: BufferCost, layout: ByteLayout) -> Outcome:
    """If the instructions stay as they are."""
    costs = [
        (cost_of_addresses(_moved(buffer, warps, layout), warps.rule), warps.counts) for warps in buffer.counted
    ]
    total = sum(int(cost.instruction_wavefronts @ counts) for cost, counts in costs)
    return Outcome(total, total - sum(int(cost.instruction_ideals @ counts) for cost, counts in costs))


def _patterns(buffer: BufferCost, layout: ByteLayout) -> list[AccessPattern]:
    return [
        access_pattern(warps.rule, warps.rule.width, _moved(buffer, warps, layout), warps.counts)
        for warps in buffer.counted
    ]


def swizzles(
    buffer: BufferCost, gpu: Hardware, vector_bytes: int, extent: int, before: ByteLayout
) -> Iterator[Proposal]:
    """The XORs that gain something once `before` has acted, best first. A CuTe triple wins a tie.

    Each keeps aligned runs of `vector_bytes` whole, and keeps every byte below `extent`.
    """
    tile = Tile(_BYTE, 1, extent, extent)
    patterns = _patterns(buffer, before)
    pricer = XorPricer(tile, patterns)
    unit = max(vector_bytes, *(warps.rule.unit_bytes for warps in buffer.counted))

    def is_legal(xor: Xor) -> bool:
        keeps_vectors = (xor.changed_mask | xor.read_mask) % unit == 0
        period = 1 << xor.changed_mask.bit_length()
        return bool(xor.terms) and keeps_vectors and period <= gpu.bank_row_bytes and extent % period == 0

    legal = sorted(filter(is_legal, (triple.xor() for triple in candidate_triples(extent))), key=pricer.total)
    if not legal or pricer.total(legal[0]) > pricer.ideal:
        general = best_xor(pricer, most_changed_bits=log2(gpu.bank_row_bytes))
        if general and is_legal(general):
            legal = sorted([*legal, general], key=pricer.total)
    for xor in legal:
        total = total_under(tile, patterns, xor)
        if total >= buffer.total:
            return
        yield Proposal(ByteLayout(before.pitch, before.extra, xor), total)


def paddings(
    buffer: BufferCost, gpu: Hardware, pitch: int, step: int, is_allowed: Callable[[int], bool]
) -> Iterator[Proposal]:
    """The paddings of each row that gain something, best first: multiples of `step` bytes that are allowed."""
    tile = Tile(_BYTE, ceil_div(buffer.extent, pitch), pitch, pitch)
    patterns = _patterns(buffer, ByteLayout())
    widest = max(warps.rule.width for warps in buffer.counted)
    most = min(gpu.bank_row_bytes, int(pitch * _MOST_GROWTH))
    choices = [
        extra
        for extra in range(step, most + 1, step)
        if extra % widest == 0 and pitch % widest == 0 and is_allowed(extra)
    ]
    ranked = padding.ranked_paddings(tile, patterns, choices)  # by a sample
    if least_conflict_free := padding.least_padding(tile, patterns, choices):
        ranked.insert(0, least_conflict_free)
    for extra in dict.fromkeys(ranked):
        layout = ByteLayout(pitch, extra)
        total = total_under(tile, patterns, layout)
        if total >= buffer.total:
            return
        yield Proposal(layout, total)


def xor_expression(xor: Xor, unit: int, index: str) -> str:
    """An XOR of byte offsets, as C on an index that counts `unit` bytes: `i ^ ((i >> 5) & 31)`."""
    terms = [index]
    for shift, mask in sorted(xor.terms):
        moved = f"{index} >> {shift}" if shift >= 0 else f"{index} << {-shift}"
        target = mask >> shift if shift >= 0 else mask << -shift
        terms.append(f"(({moved}) & {target // unit})")
    return " ^ ".join(terms)
