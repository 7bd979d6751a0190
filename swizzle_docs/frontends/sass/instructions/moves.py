"""Copies from registers, constants and special registers."""

from functools import lru_cache

from ..machine.state import Machine, Unmodelled
from ..machine.values import DATA, FALSE, select, sign_extended, unknown
from ..text.instruction import Instruction
from ..text.operands import Constant, Symbol
from .registry import implements, leading_predicates

_WIDTHS = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "128": 16, "256": 32}


@lru_cache(4096)
def width_of(instruction: Instruction) -> int:
    """The bytes that a load or a store moves for each thread."""
    return next((_WIDTHS[modifier] for modifier in instruction.modifiers if modifier in _WIDTHS), 4)


def is_signed_load(instruction: Instruction) -> bool:
    return bool(instruction.modifiers & {"S8", "S16"})


@implements("MOV MOV32I S2R S2UR", "64 32 SPILL")
def move(machine: Machine, instruction: Instruction) -> None:
    destination, source = instruction.operands
    if "64" in instruction.modifiers:
        machine.write_pair(destination, machine.read_pair(source))
    else:
        machine.write(destination, machine.read(source))


@implements("CS2R CS2UR", "32")
def read_counter(machine: Machine, instruction: Instruction) -> None:
    """A clock, or two zeros at once."""
    destination, source = instruction.operands
    value = FALSE if source == Symbol("SRZ") else unknown(DATA)
    machine.write_words(destination, [value] * (1 if "32" in instruction.modifiers else 2))


@implements("R2UR", "BROADCAST OR FILL")
def move_to_uniform(machine: Machine, instruction: Instruction) -> None:
    """Each thread keeps its own number. A predicate would tell those that differ from the warp's to come again."""
    differs, (destination, source) = leading_predicates(instruction.operands)
    machine.write(destination, machine.read(source))
    for predicate in () if "OR" in instruction.modifiers else differs:
        machine.write(predicate, FALSE)


@implements("SEL", "64")
def choose_by_predicate(machine: Machine, instruction: Instruction) -> None:
    destination, if_true, if_false, condition = instruction.operands
    is_wide = "64" in instruction.modifiers
    read, write = (machine.read_pair, machine.write_pair) if is_wide else (machine.read, machine.write)
    write(destination, select(machine.read(condition), read(if_true), read(if_false)))


@implements("LDC LDCU", "U8 S8 U16 S16 64 128")
def load_constant(machine: Machine, instruction: Instruction) -> None:
    destination, source = instruction.operands
    if not isinstance(source, Constant):
        raise Unmodelled
    width = width_of(instruction)
    words = [machine.load_constant(source, offset, min(width, 4)) for offset in range(0, width, 4)]
    if is_signed_load(instruction):
        words = [sign_extended(words[0], 8 * width)]
    machine.write_words(destination, words)
