"""The order in which the banks serve one instruction, lane by lane. `cost.py` only counts; figures need this.

Four lanes in one phase, on four banks of 4 bytes:

    address     0   16   16   4
    bank        0    0    0   1
    wavefront   0    1    1   0      lanes 1 and 2 share a word, which waits behind that of lane 0
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from .access import Instructions
from .basics import IDLE, Ints
from .cost import phases
from .hardware import BankRule
from .layout import Layout


class LaneAccess(NamedTuple):
    """One active lane: its element, where that is, and when it is served."""

    lane: int
    element: int
    address: int
    bank: int  # the first of those that it covers
    phase: int  # numbered without the phases that have no active lane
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
        """The lanes of the first phase that takes the most wavefronts."""
        by_phase = [list(lanes) for _, lanes in groupby(self.lane_accesses, key=lambda lane: lane.phase)]
        return max(by_phase, key=lambda lanes: len({lane.wavefront for lane in lanes}))


@dataclass(frozen=True)
class TileSchedule(Schedule):
    """Of an instruction whose lanes take the elements of a tile."""

    layout: Layout


def schedule_addresses(addresses: Ints, rule: BankRule) -> Schedule:
    """The schedule of one instruction, given each lane's byte address, which also stands as its element.

    A bank serves its words in the order of the lanes that ask for them. That order is our own choice.
    """
    phase_of_lane = phases(addresses[None], rule)[0]
    active_phases = sorted(set(phase_of_lane.tolist()) - {IDLE})
    lane_accesses = []
    wavefronts = 0
    for phase_number, phase in enumerate(active_phases):
        queues: dict[int, list[int]] = defaultdict(list)  # each bank's distinct words
        lanes = np.flatnonzero(phase_of_lane == phase).tolist()
        words = [int(addresses[lane]) // rule.bank_bytes for lane in lanes]
        for word in dict.fromkeys(words):
            queues[word % rule.banks].append(word)
        for lane, word in zip(lanes, words, strict=True):
            address = int(addresses[lane])
            bank = word % rule.banks
            lane_accesses.append(
                LaneAccess(
                    lane=lane,
                    element=address,
                    address=address,
                    bank=bank,
                    phase=phase_number,
                    wavefront=wavefronts + queues[bank].index(word),
                    collides=len(queues[bank]) > 1,
                )
            )
        wavefronts += max(map(len, queues.values()))
    return Schedule(rule, lane_accesses, wavefronts, ideal=len(active_phases))


def schedule_instruction(layout: Layout, instructions: Instructions, number: int) -> TileSchedule:
    """The schedule of the instruction with that number."""
    elements = instructions.lanes[number]
    by_address = schedule_addresses(layout.addresses(elements), instructions.access.rule)
    lane_accesses = [access._replace(element=int(elements[access.lane])) for access in by_address.lane_accesses]
    return TileSchedule(by_address.rule, lane_accesses, by_address.wavefronts, by_address.ideal, layout)
