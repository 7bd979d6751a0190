"""The floating point that integers pass through. The GPU has no integer division, and works one out this way."""

from collections.abc import Callable

import numpy as np

from ..machine.state import Machine, Unmodelled
from ..machine.values import Bits, apply, constant, select, sign_extended
from ..text.instruction import Instruction
from ..text.operands import Immediate, Register
from .predicates import COMPARISONS, write_comparison
from .registry import implements

_ROUNDINGS = "RN RP RM RZ"
_INTEGER_TYPES = "U8 S8 U16 S16 U32 S32 U64 S64"
_PARTS_OF_A_WORD = {"": 0, "B0": 0, "B1": 8, "B2": 16, "B3": 24, "H0": 0, "H1": 16}  # by their first bits
_TO_INTEGER: dict[str, Callable[[Bits], Bits]] = {"TRUNC": np.trunc, "FLOOR": np.floor, "CEIL": np.ceil}


def _as_float(bits: Bits) -> Bits:
    return bits.astype(np.uint32).view(np.float32).astype(np.float64)


def _rounded(exact: Bits, modifiers: frozenset[str]) -> Bits:
    """The bits of the 32-bit float: the nearest, or the next up (RP), down (RM) or towards zero (RZ)."""
    nearest = exact.astype(np.float32)
    if "RP" in modifiers:
        nearest = np.where(nearest < exact, np.nextafter(nearest, np.float32(np.inf)), nearest)
    elif "RM" in modifiers:
        nearest = np.where(nearest > exact, np.nextafter(nearest, np.float32(-np.inf)), nearest)
    elif "RZ" in modifiers:
        nearest = np.where(abs(nearest) > abs(exact), np.nextafter(nearest, np.float32(0)), nearest)
    return nearest.view(np.uint32)[()]


def _compute(machine: Machine, instruction: Instruction, source_count: int, function: Callable[..., Bits]) -> None:
    destination, *sources = instruction.operands
    if len(sources) != source_count:
        raise Unmodelled

    def on_bits(*bits: Bits) -> Bits:
        return _rounded(function(*map(_as_float, bits)), instruction.modifiers)

    machine.write(destination, apply(on_bits, *map(machine.read_float, sources)))


@implements("FADD", f"FTZ {_ROUNDINGS}")
def add(machine: Machine, instruction: Instruction) -> None:
    _compute(machine, instruction, 2, lambda a, b: a + b)


@implements("FMUL", f"FTZ {_ROUNDINGS}")
def multiply(machine: Machine, instruction: Instruction) -> None:
    _compute(machine, instruction, 2, lambda a, b: a * b)


@implements("FFMA", f"FTZ {_ROUNDINGS}")
def multiply_add(machine: Machine, instruction: Instruction) -> None:
    _compute(machine, instruction, 3, lambda a, b, c: a * b + c)


@implements("MUFU", "RCP")
def reciprocal(machine: Machine, instruction: Instruction) -> None:
    """The GPU's may be off in the last bit. A division corrects for that, and so comes out the same."""
    _compute(machine, instruction, 1, lambda a: 1 / a)


def _integer_type(instruction: Instruction) -> tuple[bool, int]:
    """Whether it is signed, and its bits."""
    (name,) = instruction.modifiers & {*_INTEGER_TYPES.split()} or {"S32"}
    return name.startswith("S"), int(name[1:])


@implements("I2F I2FP", f"F32 {_ROUNDINGS} {_INTEGER_TYPES}")
def integer_to_float(machine: Machine, instruction: Instruction) -> None:
    destination, source = instruction.operands
    is_signed, bits = _integer_type(instruction)
    if source.prefix or source.is_absolute or source.suffix not in _PARTS_OF_A_WORD:
        raise Unmodelled
    if bits == 64:
        number = machine.read_pair(source)
    else:
        number = machine.bits(source) >> _PARTS_OF_A_WORD[source.suffix] & (1 << bits) - 1
    if is_signed:
        number = sign_extended(number, bits)

    def convert(number: Bits) -> Bits:
        return _rounded(
            number.astype(np.int64 if is_signed else np.uint64).astype(np.float64), instruction.modifiers
        )

    machine.write(destination, apply(convert, number))


@implements("F2I", f"FTZ NTZ TRUNC FLOOR CEIL {_INTEGER_TYPES}")
def float_to_integer(machine: Machine, instruction: Instruction) -> None:
    """A number out of range becomes the nearest that is in it."""
    destination, source = instruction.operands
    is_signed, bits = _integer_type(instruction)
    to_integer = next((_TO_INTEGER[name] for name in instruction.modifiers if name in _TO_INTEGER), np.rint)
    lowest = -(2.0 ** (bits - 1)) if is_signed else 0.0
    highest = np.floor(np.nextafter(lowest + 2.0**bits, 0))

    def convert(float_bits: Bits) -> Bits:
        whole = np.clip(to_integer(np.nan_to_num(_as_float(float_bits))), lowest, highest)
        return whole.astype(np.int64 if is_signed else np.uint64)

    write = machine.write_pair if bits == 64 else machine.write
    write(destination, apply(convert, machine.read_float(source)))


@implements("FSETP", "LT LE EQ NE GE GT LTU LEU EQU NEU GEU GTU AND OR XOR FTZ")
def compare(machine: Machine, instruction: Instruction) -> None:
    """A comparison that ends in U also holds if either number is NaN."""
    _, _, left, right, other = instruction.operands
    (name,) = (modifier for modifier in instruction.modifiers if modifier[:2] in COMPARISONS)

    def holds(*bits: Bits) -> Bits:
        a, b = map(_as_float, bits)
        return np.where(np.isnan(a) | np.isnan(b), name.endswith("U"), COMPARISONS[name[:2]](a, b))[()]

    write_comparison(
        machine, instruction, apply(holds, machine.read_float(left), machine.read_float(right)), other
    )


@implements("FSEL", "FTZ")
def choose_by_predicate(machine: Machine, instruction: Instruction) -> None:
    destination, if_true, if_false, condition = instruction.operands
    machine.write(
        destination, select(machine.read(condition), machine.read_float(if_true), machine.read_float(if_false))
    )


@implements("HFMA2", "MMA")
def constant_from_halves(machine: Machine, instruction: Instruction) -> None:
    """-0 × 0 + (high, low) is how the compiler loads a constant while the integer units are busy."""
    match instruction.operands:
        case (destination, Register(number=None), Register(number=None), Immediate(high), Immediate(low)):
            halves = np.array([low, high], np.float16)
            machine.write(destination, constant(int.from_bytes(halves.tobytes(), "little")))
        case _:
            raise Unmodelled
