"""Integer sums, products and extremes. A predicate after the destination carries out, and a last one in."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from ..machine.state import Machine, Unmodelled
from ..machine.values import FALSE, WORD, RegisterValue, apply, select, sign_extended
from ..text.instruction import Instruction
from ..text.operands import Operand, Register, is_predicate
from .registry import implements, leading_predicates

_FIELD_TYPES = {"U32": "U32", "S32": "S32", "16x2": "U16", "U16x2": "U16", "S16x2": "S16"}


def _total(machine: Machine, operands: Sequence[Operand]) -> RegisterValue:
    return reduce(RegisterValue.__add__, map(machine.read, operands)) if operands else FALSE


def _write_sum(machine: Machine, destination: Operand, carries: Sequence[Operand], total: RegisterValue) -> None:
    """Three words can carry twice. Whatever uses the carries adds them up."""
    machine.write(destination, total)
    used = [carry for carry in carries if isinstance(carry, Register) and carry.number is not None]
    for earlier, carry in enumerate(used):
        machine.write(carry, apply(np.greater, total >> 32, FALSE + earlier))


@implements("IADD3 IADD IADD32I", "X 64")
def add(machine: Machine, instruction: Instruction) -> None:
    destination, *rest = instruction.operands
    carries, terms = leading_predicates(rest)
    if "64" not in instruction.modifiers:
        _write_sum(machine, destination, carries, _total(machine, terms))
        return
    uses_carries = any(isinstance(carry, Register) and carry.number is not None for carry in carries)
    if uses_carries or "X" in instruction.modifiers:
        raise Unmodelled
    machine.write_pair(destination, reduce(RegisterValue.__add__, map(machine.read_pair, terms)))


@implements("IMAD IMUL", "MOV IADD SHL U32 X WIDE HI")
def multiply_add(machine: Machine, instruction: Instruction) -> None:
    """MOV, IADD and SHL only tell the listing's reader what the factors amount to."""
    destination, *rest = instruction.operands
    carries, (first, second, *terms) = leading_predicates(rest)
    read = machine.read if "U32" in instruction.modifiers else machine.read_signed
    product = read(first) * read(second)
    if not instruction.modifiers & {"WIDE", "HI"}:
        _write_sum(machine, destination, carries, (product & WORD) + _total(machine, terms))
        return
    addend = machine.read_pair(terms[0]) if terms else FALSE
    low = (product & WORD) + (addend & WORD) + _total(machine, terms[1:])
    high = (product >> 32 & WORD) + (addend >> 32 & WORD) + (low >> 32)
    machine.write_words(destination, [low, high] if "WIDE" in instruction.modifiers else [high])
    for carry in carries:
        machine.write(carry, high >> 32)


@implements("LEA", "HI X SX32")
def shift_add(machine: Machine, instruction: Instruction) -> None:
    """Adds the low or the high word of a shifted 64-bit number. A sign on that number acts after the shift."""
    destination, *rest = instruction.operands
    carries, (shifted, addend, *rest) = leading_predicates(rest)
    number = machine.bits(shifted)
    if "SX32" in instruction.modifiers:
        number = sign_extended(number)
    elif "HI" in instruction.modifiers:
        number = number | machine.bits(rest.pop(0)) << 32
    distance, *carries_in = rest
    number = number << machine.read(distance)
    word = (number >> 32 if "HI" in instruction.modifiers else number) & WORD
    if shifted.prefix:
        word = (word ^ WORD) + (shifted.prefix == "-")
    _write_sum(machine, destination, carries, word + _total(machine, [addend, *carries_in]))


@implements("IABS")
def absolute(machine: Machine, instruction: Instruction) -> None:
    destination, source = instruction.operands
    machine.write(destination, apply(np.abs, machine.read_signed(source)))


def _packed_field(value: RegisterValue, index: int, type_name: str) -> RegisterValue:
    """For a type such as U16 or S8."""
    bits = int(type_name[1:])
    field = value >> index * bits & (1 << bits) - 1
    return sign_extended(field, bits) if type_name.startswith("S") else field


def _for_each_field(
    instruction: Instruction, function: Callable[..., RegisterValue], words: Sequence[RegisterValue]
) -> RegisterValue:
    """A word holds one number, or with a modifier such as U16x2, two that are worked on apart."""
    (name,) = instruction.modifiers & _FIELD_TYPES.keys() or {"S32"}
    type_name = _FIELD_TYPES[name]
    bits = int(type_name[1:])
    result = FALSE
    for index in range(32 // bits):
        field = function(type_name, *(_packed_field(word, index, type_name) for word in words))
        result = result | (field & (1 << bits) - 1) << index * bits
    return result


def _extreme(
    instruction: Instruction, wants_least: RegisterValue, numbers: Sequence[RegisterValue]
) -> RegisterValue:
    least = apply(lambda *each: reduce(np.minimum, each), *numbers)
    greatest = apply(lambda *each: reduce(np.maximum, each), *numbers)
    extreme = select(wants_least, least, greatest)
    return apply(np.maximum, extreme, FALSE) if "RELU" in instruction.modifiers else extreme


def _without_unused_predicates(operands: Sequence[Operand]) -> list[Operand]:
    """Blackwell's forms may also tell which operand was chosen."""
    numbers = [operand for operand in operands if not is_predicate(operand)]
    last = max(index for index, operand in enumerate(operands) if not is_predicate(operand))
    results = (operand for operand in operands[:last] if is_predicate(operand))
    if any(isinstance(result, Register) and result.number is not None for result in results):
        raise Unmodelled
    return [*numbers, operands[last + 1]]


@implements("IMNMX VIMNMX VIMNMX3", "U32 S32 U16x2 S16x2 RELU U64 S64")
def minimum_or_maximum(machine: Machine, instruction: Instruction) -> None:
    destination, *sources, predicate = _without_unused_predicates(instruction.operands)
    wants_least = machine.read(predicate)
    if instruction.modifiers & {"U64", "S64"}:
        bias = 1 << 63 if "U64" in instruction.modifiers else 0  # which orders unsigned numbers as signed ones
        numbers = [machine.read_pair(source) ^ bias for source in sources]
        machine.write_pair(destination, _extreme(instruction, wants_least, numbers) ^ bias)
        return

    def extreme(_: str, *numbers: RegisterValue) -> RegisterValue:
        return _extreme(instruction, wants_least, numbers)

    machine.write(destination, _for_each_field(instruction, extreme, [*map(machine.read, sources)]))


@implements("VIADDMNMX", "U32 S32 U16x2 S16x2 RELU")
def add_then_minimum_or_maximum(machine: Machine, instruction: Instruction) -> None:
    destination, *sources, predicate = instruction.operands

    def extreme(
        type_name: str, first: RegisterValue, second: RegisterValue, other: RegisterValue
    ) -> RegisterValue:
        return _extreme(instruction, machine.read(predicate), [_packed_field(first + second, 0, type_name), other])

    machine.write(destination, _for_each_field(instruction, extreme, _packed_words(machine, instruction, sources)))


@implements("VIADD", "U32 S32 16x2 U16x2 S16x2")
def add_fields(machine: Machine, instruction: Instruction) -> None:
    destination, *sources = instruction.operands
    words = _packed_words(machine, instruction, sources)
    machine.write(destination, _for_each_field(instruction, lambda _, first, second: first + second, words))


def _packed_words(machine: Machine, instruction: Instruction, sources: Sequence[Operand]) -> list[RegisterValue]:
    is_packed = any(modifier.endswith("x2") for modifier in instruction.modifiers)
    if is_packed and any(source.prefix for source in sources):
        raise Unmodelled
    return [*map(machine.read, sources)]


@implements("IDP", "2A 4A LO HI U8 S8 U16 S16")
def dot_product(machine: Machine, instruction: Instruction) -> None:
    """The compiler also uses it to multiply small numbers."""
    destination, first, second, addend = instruction.operands
    *_, first_type, second_type = instruction.mnemonic.split(".")
    first_byte = 2 if "HI" in instruction.modifiers else 0
    total = machine.read(addend)
    for index in range(4 if "4A" in instruction.modifiers else 2):
        factor = _packed_field(machine.read(first), index, first_type)
        total = total + factor * _packed_field(machine.read(second), first_byte + index, second_type)
    machine.write(destination, total)
