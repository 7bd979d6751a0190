"""Logic, shifts and bit fields."""

from functools import partial

import numpy as np

from ..machine.state import Machine, Unmodelled
from ..machine.values import (
    Bits,
    RegisterValue,
    apply,
    apply_to_each_bit,
    both,
    constant,
    either,
    is_nonzero,
    select,
    sign_extended,
)
from ..text.instruction import Instruction
from ..text.operands import Immediate, Operand
from .registry import implements, leading_predicates


def truth_table(operand: Operand) -> int:
    """Bit 4a + 2b + c is the result for the inputs a, b and c."""
    if not isinstance(operand, Immediate) or not isinstance(operand.value, int):
        raise Unmodelled
    return operand.value


def _look_up(table: int, a: Bits, b: Bits, c: Bits) -> Bits:
    by_c = (np.int64(0), ~c, c, np.int64(-1))  # for each two bits of the table
    if_a = b & by_c[table >> 6 & 3] | ~b & by_c[table >> 4 & 3]
    if_not_a = b & by_c[table >> 2 & 3] | ~b & by_c[table & 3]
    return a & if_a | ~a & if_not_a


@implements("LOP3", "LUT PAND")
def logic(machine: Machine, instruction: Instruction) -> None:
    """A first predicate takes whether the result is not zero, combined with the last."""
    tests, (destination, a, b, c, table, *others) = leading_predicates(instruction.operands)
    result = apply_to_each_bit(partial(_look_up, truth_table(table)), *map(machine.read, (a, b, c))).low_word
    combine = both if "PAND" in instruction.modifiers else either
    for test in tests:
        machine.write(test, combine(machine.read(others[0]), is_nonzero(result)))
    machine.write(destination, result)


def _at_most(value: RegisterValue, limit: int) -> RegisterValue:
    return apply(np.minimum, value, constant(limit))


def _logical_shift_right(number: RegisterValue, distance: RegisterValue) -> RegisterValue:
    return number >> distance & (constant(1) << constant(64) - distance) - 1


@implements("SHF", "L R W U32 S32 U64 S64 HI")
def funnel_shift(machine: Machine, instruction: Instruction) -> None:
    """Shifts two words as one number. W wraps a distance that is too long, which is otherwise cut short."""
    destination, low, by, high = instruction.operands
    modifiers = instruction.modifiers
    width = 64 if modifiers & {"U64", "S64"} else 32
    distance = machine.read(by) & width - 1 if "W" in modifiers else _at_most(machine.read(by), width)
    number = machine.read(low) | machine.read(high) << 32
    if "L" in modifiers:
        number = number << distance
    elif modifiers & {"S32", "S64"}:
        number = number >> distance
    else:
        number = _logical_shift_right(number, distance)
    machine.write(destination, number >> 32 if "HI" in modifiers else number)


@implements("PRMT")
def permute_bytes(machine: Machine, instruction: Instruction) -> None:
    """Each nibble of the selector picks one of eight bytes, or with its top bit set, that byte's sign."""
    destination, low, selector, high = instruction.operands
    words, nibbles = (machine.read(low), machine.read(high)), machine.read(selector)
    result = constant(0)
    for place in range(4):
        nibble = nibbles >> 4 * place
        byte = select(nibble & 4, words[1], words[0]) >> (nibble & 3) * 8 & 0xFF
        result = result | select(nibble & 8, (byte >> 7) * 0xFF, byte) << 8 * place
    machine.write(destination, result)


def _bit_count(machine: Machine, instruction: Instruction, operand: Operand) -> RegisterValue:
    return machine.read(operand) & 31 if "W" in instruction.modifiers else _at_most(machine.read(operand), 32)


@implements("SGXT", "U32 W")
def extend(machine: Machine, instruction: Instruction) -> None:
    destination, source, length = instruction.operands
    unused = constant(64) - _bit_count(machine, instruction, length)
    raised = machine.read(source) << unused
    is_unsigned = "U32" in instruction.modifiers
    machine.write(destination, _logical_shift_right(raised, unused) if is_unsigned else raised >> unused)


@implements("BMSK", "W")
def bit_mask(machine: Machine, instruction: Instruction) -> None:
    destination, start, length = instruction.operands
    ones = (constant(1) << _bit_count(machine, instruction, length)) - 1
    machine.write(destination, ones << _bit_count(machine, instruction, start))


@implements("POPC")
def count_ones(machine: Machine, instruction: Instruction) -> None:
    destination, source = instruction.operands
    machine.write(destination, apply(np.bitwise_count, machine.read(source)))


@implements("BREV")
def reverse_bits(machine: Machine, instruction: Instruction) -> None:
    destination, source = instruction.operands
    machine.write(
        destination,
        apply(lambda word: sum((word >> bit & 1) << 31 - bit for bit in range(32)), machine.read(source)),
    )


@implements("FLO", "U32 SH")
def find_leading_one(machine: Machine, instruction: Instruction) -> None:
    """Its position, or with SH its distance from the top. -1 if there is none."""
    destination, source = instruction.operands
    number = machine.read(source)
    if "U32" not in instruction.modifiers:  # the leading bit that is not the sign
        number = sign_extended(number) ^ sign_extended(number) >> 63
    position = apply(lambda word: np.frexp(word)[1] - 1, number)
    if "SH" in instruction.modifiers:
        position = select(number, constant(31) - position, position)
    machine.write(destination, position)
