"""Instructions by which the lanes of a warp exchange values."""

import numpy as np

from ..machine.launch import WARP_SIZE
from ..machine.state import Machine
from ..machine.values import DATA, WORD, Bits, RegisterValue, apply, choose, select, unknown
from ..text.instruction import Instruction
from .registry import implements


def _across_warp(machine: Machine, function: np.ufunc, value: RegisterValue, neutral: int) -> RegisterValue:
    """Each warp's active lanes, reduced to one number for all of them."""
    ranks = machine.launch.ranks.astype(np.intp)  # `reduceat` takes no wider indices
    starts, warps = ranks[::WARP_SIZE], ranks // WARP_SIZE
    bits = function.reduceat(np.where(machine.active, value.bits, neutral), starts)[warps]
    if value.is_known_for(machine.active):
        return RegisterValue(bits)
    return RegisterValue(bits, np.logical_or.reduceat(value.unknown & machine.active, starts)[warps], value.reason)


def any_in_warp(machine: Machine, predicate: RegisterValue) -> RegisterValue:
    return _across_warp(machine, np.maximum, predicate, 0)


def all_in_warp(machine: Machine, predicate: RegisterValue) -> RegisterValue:
    return _across_warp(machine, np.minimum, predicate, 1)


def _ballot(machine: Machine, predicate: RegisterValue) -> RegisterValue:
    return _across_warp(machine, np.bitwise_or, predicate << RegisterValue(machine.launch.lanes), 0)


@implements("VOTE VOTEU", "ALL ANY EQ")
def vote(machine: Machine, instruction: Instruction) -> None:
    *ballots, verdict, source = instruction.operands
    predicate = machine.read(source)
    if "ALL" in instruction.modifiers:
        result = all_in_warp(machine, predicate)
    elif "ANY" in instruction.modifiers:
        result = any_in_warp(machine, predicate)
    else:
        result = apply(np.equal, all_in_warp(machine, predicate), any_in_warp(machine, predicate))
    for ballot in ballots:
        machine.write(ballot, _ballot(machine, predicate))
    machine.write(verdict, result)


@implements("REDUX CREDUX", "SUM MIN MAX AND OR XOR S32")
def reduce_across_warp(machine: Machine, instruction: Instruction) -> None:
    destination, source = instruction.operands
    reductions = {
        "SUM": (np.add, 0),
        "MIN": (np.minimum, WORD),
        "MAX": (np.maximum, -WORD),
        "AND": (np.bitwise_and, WORD),
        "OR": (np.bitwise_or, 0),
        "XOR": (np.bitwise_xor, 0),
    }
    (name,) = instruction.modifiers & reductions.keys() or {"AND"}
    function, neutral = reductions[name]
    number = machine.read_signed(source) if "S32" in instruction.modifiers else machine.read(source)
    machine.write(destination, _across_warp(machine, function, number, neutral))


@implements("ELECT")
def elect(machine: Machine, instruction: Instruction) -> None:
    """Picks one of the active lanes, which is taken to be the first."""
    is_elected, leader, _ = instruction.operands
    lanes = machine.launch.lanes
    first = _across_warp(machine, np.minimum, RegisterValue(lanes), WARP_SIZE).bits
    machine.write(is_elected, RegisterValue((first == lanes).astype(np.int64)))
    machine.write(leader, RegisterValue(first))


def _source_lane(
    mode: str, lane: RegisterValue, operand: RegisterValue, control: RegisterValue
) -> tuple[RegisterValue, RegisterValue]:
    """And whether it is in range, as PTX defines shfl."""
    segment_mask = control >> 8 & 31
    first = lane & segment_mask
    bound = first | control & 31 & (segment_mask ^ 31)
    if mode == "UP":
        return lane - operand, apply(np.greater_equal, lane - operand, bound)
    sources = {"DOWN": lane + operand, "BFLY": lane ^ operand, "IDX": first | operand & (segment_mask ^ 31)}
    return sources[mode], apply(np.less_equal, sources[mode], bound)


@implements("SHFL", "IDX UP DOWN BFLY")
def shuffle(machine: Machine, instruction: Instruction) -> None:
    was_in_range, destination, source, operand, control = instruction.operands
    (mode,) = instruction.modifiers
    lane = RegisterValue(machine.launch.lanes)
    wanted, is_in_range = _source_lane(mode, lane, machine.read(operand) & 31, machine.read(control))
    source_lane = select(is_in_range, wanted, lane)
    machine.write(destination, _from_lane(machine, machine.read(source), source_lane))
    machine.write(was_in_range, is_in_range)


def _from_lane(machine: Machine, value: RegisterValue, lane: RegisterValue) -> RegisterValue:
    """Unknown where that lane is not active."""
    ranks = machine.launch.ranks
    sources = ranks - machine.launch.lanes + (lane.bits & 31)
    exists = sources < len(ranks)
    sources = np.where(exists, sources, ranks)

    def gathered(numbers: Bits) -> Bits:
        return numbers[sources] if numbers.ndim else numbers

    moved = RegisterValue(
        gathered(value.bits), gathered(value.unknown), value.reason, gathered(value.may_point_to_shared)
    )
    moved = choose((exists & machine.active[sources]) | ~machine.active, moved, unknown(DATA))
    return apply(lambda number, _: number, moved, lane)
