"""Comparisons, and logic on predicates. False and unknown is false, as true or unknown is true."""

from collections.abc import Callable, Sequence

import numpy as np

from ..machine.state import Machine, Unmodelled
from ..machine.values import FALSE, Bits, RegisterValue, apply, both, constant, either, select
from ..text.instruction import Instruction
from ..text.operands import Operand, Register, Symbol
from .bitwise import truth_table
from .registry import implements

COMPARISONS: dict[str, Callable[[Bits, Bits], Bits]] = {
    "LT": np.less,
    "LE": np.less_equal,
    "EQ": np.equal,
    "NE": np.not_equal,
    "GE": np.greater_equal,
    "GT": np.greater,
}
_COMBINATIONS: dict[str, Callable[[RegisterValue, RegisterValue], RegisterValue]] = {
    "AND": both,
    "OR": either,
    "XOR": RegisterValue.__xor__,
}
_PREDICATE_COUNT = 7


def write_comparison(machine: Machine, instruction: Instruction, holds: RegisterValue, other: Operand) -> None:
    """The first predicate takes the comparison and the second its opposite, each combined with another."""
    (combination,) = instruction.modifiers & _COMBINATIONS.keys()
    combine, other_value = _COMBINATIONS[combination], machine.read(other)
    machine.write(instruction.operands[0], combine(other_value, holds))
    machine.write(instruction.operands[1], combine(other_value, holds ^ 1))


@implements("ISETP", "LT LE EQ NE GE GT AND OR XOR U32 S32 U64 S64 EX")
def compare_integers(machine: Machine, instruction: Instruction) -> None:
    """EX compares the high words of two numbers, and its last operand is the result for their low words."""
    _, _, left, right, other, *low_result = instruction.operands
    modifiers = instruction.modifiers
    (comparison,) = modifiers & COMPARISONS.keys()
    if modifiers & {"U64", "S64"}:
        bias = 1 << 63 if "U64" in modifiers else 0  # which orders unsigned numbers as signed ones
        numbers = [machine.read_pair(operand) ^ bias for operand in (left, right)]
    else:
        numbers = [*map(machine.read if "U32" in modifiers else machine.read_signed, (left, right))]
    holds = apply(COMPARISONS[comparison], *numbers)
    if "EX" in modifiers:
        holds = select(apply(np.equal, *numbers), machine.read(low_result[0]), holds)
    write_comparison(machine, instruction, holds, other)


def _look_up(table: int, inputs: Sequence[RegisterValue]) -> RegisterValue:
    if not inputs:
        return constant(table & 1)
    first, *others = inputs
    return select(first, _look_up(table >> (1 << len(others)), others), _look_up(table, others))


@implements("PLOP3", "LUT")
def predicate_logic(machine: Machine, instruction: Instruction) -> None:
    first, second, *sources, first_table, second_table = instruction.operands
    inputs = [machine.bits(each) >> 31 if each.suffix == "SIGN" else machine.read(each) for each in sources]
    machine.write(first, _look_up(truth_table(first_table), inputs))
    if isinstance(second, Register) and second.number is not None:
        machine.write(second, _look_up(truth_table(second_table), inputs))


def _masked_predicates(file: Operand, mask: Operand) -> list[tuple[int, Register]]:
    if file not in (Symbol("PR"), Symbol("UPR")):
        raise Unmodelled
    name = "P" if file == Symbol("PR") else "UP"
    return [(bit, Register(name, bit)) for bit in range(_PREDICATE_COUNT) if truth_table(mask) >> bit & 1]


@implements("P2R UP2UR", "B0 B1 B2 B3")
def predicates_to_register(machine: Machine, instruction: Instruction) -> None:
    destination, file, source, mask = instruction.operands
    first_bit = 8 * sum(int(byte[1]) for byte in instruction.modifiers)
    packed = FALSE
    for bit, predicate in _masked_predicates(file, mask):
        packed = packed | (machine.read(predicate) & 1) << bit
    machine.write(destination, machine.read(source) & ~(truth_table(mask) << first_bit) | packed << first_bit)


@implements("R2P UR2UP")
def register_to_predicates(machine: Machine, instruction: Instruction) -> None:
    file, source, mask = instruction.operands
    byte = machine.bits(source) >> 8 * int(source.suffix.removeprefix("B") or 0)
    for bit, predicate in _masked_predicates(file, mask):
        machine.write(predicate, byte >> bit & 1)
