"""What instructions cost. A phase takes a wavefront for each distinct word in its fullest bank.

Four lanes in one phase, on four banks of 4 bytes:

    address   0   16   16   4
    word      0    4    4   1      lanes 1 and 2 want the same word, so they make one request
    bank      0    0    0   1      bank 0 holds words 0 and 4: two wavefronts, where one is ideal
"""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from .access import Instructions
from .basics import IDLE, Bools, Ints, first, log2
from .diagnostics import InputError
from .hardware import BankRule
from .layout import Layout
from .tile import Tile
from .xor import Xor

CHUNK = 1024  # instructions at a time: small enough to stay in the CPU's cache


def paired(lanes: Ints) -> Bools:
    """For each instruction: does every lane agree with lane ^ 1, or every lane with lane ^ 2?"""
    result, size = np.zeros(len(lanes), np.bool_), lanes.shape[1]
    for k in (1, 2)[: size // 2]:
        partner = lanes[:, np.arange(size) ^ k]
        result |= ((lanes == partner) | (lanes == IDLE) | (partner == IDLE)).all(axis=1)
    return result


def phases(lanes: Ints, rule: BankRule) -> Ints:
    """The phase of each lane, or IDLE. Only equality matters in `lanes`, so every layout gives the same."""
    return np.where(
        lanes == IDLE,
        IDLE,
        rule.phase_of_lane >> paired(lanes)[:, None] if rule.merges_phases else rule.phase_of_lane,
    )


class Requests:
    """The lanes that cost something: of those that share a word in a phase, the first.

    An aligned vector covers a group of banks that it shares whole or not at all, so one request stands for it.
    """

    def __init__(self, phase: Ints, names: Ints, rule: BankRule) -> None:
        """`names` are equal exactly where two lanes touch the same word."""
        count, size = phase.shape
        self._shape = (int(rule.phase_of_lane.max()) + 1, rule.bank_row_bytes // rule.unit_bytes, count)
        self._unit_bits, lane_bits = log2(rule.unit_bytes), log2(size)  # numpy shifts much faster than it divides
        keys = np.sort(np.where(phase == IDLE, IDLE, (names * self._shape[0] + phase) * size + np.arange(size)))
        firsts = np.flatnonzero(np.diff(keys >> lane_bits, prepend=IDLE) != 0)
        rows = firsts >> lane_bits
        self.positions = rows * size + (keys.ravel()[firsts] & (size - 1))
        self._bins = phase.ravel()[self.positions] * (self._shape[1] * count) + rows

    def depths(self, addresses: Ints) -> Ints:
        """Wavefronts by instruction and phase, given the byte address of each request."""
        phase_count, groups, count = self._shape
        group = (addresses >> self._unit_bits) & (groups - 1)
        # Instructions run along the last axis, since numpy is slow to reduce a short one.
        counts = np.bincount(self._bins + group * count, minlength=phase_count * groups * count)
        depths: Ints = counts.reshape(self._shape).max(axis=1).T
        return depths


class Cost:
    """Of all an access's instructions. `wavefronts` and `ideal` are the worst instruction's."""

    def __init__(self, depths: Ints) -> None:
        self.depths = depths  # wavefronts by instruction and phase
        self.instruction_wavefronts: Ints = depths.sum(axis=1)
        self.instruction_ideals: Ints = (depths > 0).sum(axis=1)
        # The most wavefronts, and among those the larger ideal.
        self.worst = int((self.instruction_wavefronts * (depths.shape[1] + 1) + self.instruction_ideals).argmax())
        self.wavefronts, self.ideal = (
            int(self.instruction_wavefronts[self.worst]),
            int(self.instruction_ideals[self.worst]),
        )
        self.way, self.total = int(depths.max()), int(self.instruction_wavefronts.sum())
        self.conflicts = self.total - int(self.instruction_ideals.sum())
        self.conflict_free = self.conflicts == 0
        # The instruction to show: the worst, unless that is conflict-free and another is not.
        misleads = self.conflicts and self.wavefronts == self.ideal
        self.representative = (
            int((self.instruction_wavefronts - self.instruction_ideals).argmax()) if misleads else self.worst
        )


def count(addresses: Ints, rule: BankRule) -> Cost:
    """The cost of instructions given as rows of aligned byte addresses, with IDLE for an idle lane."""
    parts = []
    for at in range(0, len(addresses), CHUNK):
        part = addresses[at : at + CHUNK]
        requests = Requests(phases(part, rule), part // rule.bank_bytes, rule)
        parts.append(requests.depths(part.ravel()[requests.positions]))
    return Cost(np.concatenate(parts))


def cost(layout: Layout, instructions: Instructions) -> Cost:
    """Raises InputError for the first lane whose vector the hardware could not move in one piece."""
    if instructions.access.vector > 1:
        _check_vectors(layout, instructions)
    return count(layout.addresses(instructions.lanes), instructions.access.rule)


def cost_if_legal(layout: Layout, instructions: Instructions) -> Cost | None:
    try:
        return cost(layout, instructions)
    except InputError:
        return None


def _check_vectors(layout: Layout, instructions: Instructions) -> None:
    tile, offsets, vector = layout.tile, layout.offsets, instructions.access.vector
    broken, bad = layout.vector_faults(vector)
    if (at := first(bad[instructions.lanes] & (instructions.lanes != IDLE))) is None:
        return
    number, lane = divmod(at, instructions.lanes.shape[1])
    index = int(instructions.lanes[number, lane])
    landed = offsets[index : index + vector].tolist()
    params = {"lane": lane, "instruction": number, "element": tile.element_name(index), "vector": vector}
    width, swizzle, stored = instructions.access.rule.width, layout.swizzle, layout.stored[index : index + vector]
    crosses, least, before = bool((np.diff(stored) != 1).any()), 0, False
    if broken[index] and isinstance(swizzle, Xor) and not crosses:
        # A swizzle that moves whole vectors can only break one that was out of place already.
        unit = width if swizzle.on_bytes else vector
        least = log2(unit) if (swizzle.read_mask | swizzle.changed_mask) % unit else 0
        before = not least and bool(tile.misalignment(stored[0], vector))
    params["blame"] = "swizzle" if least else _key_at_fault(tile, index, stored, width)
    if broken[index] and not before:
        params |= {"offsets": ", ".join(map(str, landed)), "least": least, "crosses": crosses}
        raise InputError(
            "vector-reordered" if max(landed) - min(landed) == vector - 1 else "vector-split", **params
        )
    offset = int(stored[0]) if before else landed[0]
    address = tile.address(offset) + (0.5 if offset * tile.dtype.bits % 8 else 0)
    raise InputError("vector-misaligned", address=address, width=width, before=before, **params)


def _key_at_fault(tile: Tile, index: int, stored: Ints, width: int) -> str:
    """Which key of the layout spoils the vector that is stored there. Empty if the access itself does."""
    vector = len(stored)
    was_whole = (np.diff(stored) == 1).all() and not tile.misalignment(stored[0], vector)
    if was_whole:
        return "swizzle"
    if index % vector:
        return ""
    if tile.padding % vector:
        return "padding"
    return "start" if tile.start % width else ""


class LaneAccess(NamedTuple):
    """One active lane: its element, where that is, and when it is served. Empty phases are not counted."""

    lane: int
    element: int
    address: int
    bank: int  # the first of those that it covers
    phase: int
    wavefront: int
    collides: bool  # whether its bank takes more than one wavefront in its phase


@dataclass(frozen=True)
class Schedule:
    """How the banks serve one instruction."""

    rule: BankRule
    lane_accesses: list[LaneAccess]  # by phase, then lane
    wavefronts: int
    ideal: int

    @property
    def costliest(self) -> list[LaneAccess]:
        """The turns of the first phase that takes the most wavefronts."""
        groups = [list(group) for _, group in groupby(self.lane_accesses, lambda turn: turn.phase)]
        return max(groups, key=lambda group: len({turn.wavefront for turn in group}))


@dataclass(frozen=True)
class TileSchedule(Schedule):
    """Of an instruction whose lanes take the elements of a tile."""

    layout: Layout


def schedule_addresses(addresses: Ints, rule: BankRule) -> Schedule:
    """Each turn's element is its byte address. The order inside a phase is our own choice."""
    phase = phases(addresses[None], rule)[0]
    lane_accesses, begins, used = [], 0, sorted(set(phase.tolist()) - {IDLE})
    for at, which in enumerate(used):
        queues: dict[int, list[int]] = {}
        words = {lane: int(addresses[lane]) // rule.bank_bytes for lane in np.flatnonzero(phase == which).tolist()}
        for word in dict.fromkeys(words.values()):
            queues.setdefault(word % rule.banks, []).append(word)
        for lane, word in words.items():
            address, bank = int(addresses[lane]), word % rule.banks
            queue = queues[bank]
            lane_accesses.append(
                LaneAccess(lane, address, address, bank, at, begins + queue.index(word), len(queue) > 1)
            )
        begins += max(map(len, queues.values()))
    return Schedule(rule, lane_accesses, begins, len(used))


def schedule(layout: Layout, instructions: Instructions, number: int) -> TileSchedule:
    elements = instructions.lanes[number]
    served = schedule_addresses(layout.addresses(elements), instructions.access.rule)
    lane_accesses = [turn._replace(element=int(elements[turn.lane])) for turn in served.lane_accesses]
    return TileSchedule(served.rule, lane_accesses, served.wavefronts, served.ideal, layout)
