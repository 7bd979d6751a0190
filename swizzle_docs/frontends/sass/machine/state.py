"""The machine as one instruction sees it: operands to read and write, for the threads that run it."""

import struct
from copy import copy
from functools import reduce

import numpy as np

from ....trace import DiagnosticKind
from ..text.instruction import Instruction
from ..text.operands import Address, Constant, Immediate, Operand, Register, Symbol
from .launch import Launch
from .path import UNSET, Path
from .recorder import AccessRecorder, RecordedAccess
from .values import (
    FALSE,
    TRUE,
    WORD,
    Guarded,
    RegisterValue,
    Threads,
    apply,
    choose,
    constant,
    select,
    sign_extended,
)

_SIGN_BIT = 1 << 31
_ADDRESS_SCALES = {"": 1, "U32": 1, "X4": 4, "X8": 8, "X16": 16}


class Unmodelled(Exception):
    """This form of an instruction is not one that the reader knows."""


class Machine:
    def __init__(self, launch: Launch, recorder: AccessRecorder, path: Path) -> None:
        self.launch = launch
        self.recorder = recorder
        self.path = path
        self.active: Threads = path.threads  # those that run the present instruction, or may
        self._guard: RegisterValue | None = None  # None where all of the path's threads run it
        # Its predicate, and whether that is inverted.
        self._undecided_guard: tuple[RegisterValue, bool] | None = None

    def begin(self, guard: Register | None) -> bool:
        """Returns whether any thread may run an instruction with this guard."""
        self.active, self._guard, self._undecided_guard = self.path.threads, None, None
        if guard is None:
            return True
        condition = self.read(guard)
        if not (self.path.threads & condition.may_be_false).any():
            return True
        self._guard = condition
        self.active = self.path.threads & condition.may_be_true
        if not condition.is_known_for(self.active):
            self._undecided_guard = self.register(guard.name), bool(guard.prefix)
        return bool(self.active.any())

    # ---- Registers ----

    def register(self, name: str) -> RegisterValue:
        value = self.path.registers.get(name, UNSET)
        has_same_guard = value.guarded and value.guarded[:2] == self._undecided_guard
        return value.guarded.value if value.guarded and has_same_guard else value

    def set_register(self, name: str, value: RegisterValue) -> None:
        self.path.registers[name] = self.guarded(value, self.path.registers.get(name))

    def guarded(self, new: RegisterValue, old: RegisterValue | None) -> RegisterValue:
        """What a place holds once the threads that run this instruction have written to it."""
        if self._guard is None or old is None:
            return new
        value = select(self._guard, new, old)
        if self._undecided_guard:
            value = copy(value)
            value.guarded = Guarded(*self._undecided_guard, new)
        return value

    # ---- Operands ----

    def read(self, operand: Operand) -> RegisterValue:
        """A predicate, or 32 bits. -x is ~x + 1, so that -0 carries as it does in the adder."""
        value = self.bits(operand)
        if operand.suffix or operand.is_absolute:
            raise Unmodelled
        match operand.prefix:
            case "!":
                return value ^ 1
            case "~":
                return value ^ WORD
            case "-":
                return (value ^ WORD) + 1
        return value

    def read_signed(self, operand: Operand) -> RegisterValue:
        return sign_extended(self.read(operand))

    def read_pair(self, operand: Operand) -> RegisterValue:
        """64 bits."""
        if isinstance(operand, Immediate) and isinstance(operand.value, int):
            return constant(operand.value)
        value = self.bits(operand) | self.bits(operand, word=1) << 32
        match operand.prefix:
            case "~":
                return value ^ -1
            case "-":
                return FALSE - value
        return value

    def read_float(self, operand: Operand) -> RegisterValue:
        """The bits of a 32-bit float."""
        if operand.suffix:
            raise Unmodelled
        value = self.bits(operand)
        if operand.is_absolute:
            value = value & _SIGN_BIT - 1
        return value ^ _SIGN_BIT if operand.prefix else value

    def bits(self, operand: Operand, word: int = 0) -> RegisterValue:
        """One word of an operand, without regard to its prefix and suffix."""
        match operand:
            case Register(number=None):
                return TRUE if operand.is_predicate else FALSE
            case Register():
                return self.register((operand.following(word) if word else operand).name)
            case Immediate(value=int(number)):
                return constant(number >> 32 * word & WORD)
            case Immediate(value=number) if abs(number) < 2.0**128 * (1 - 2.0**-25) or np.isinf(number):
                return constant(int.from_bytes(struct.pack("<f", number), "little"))
            case Constant():
                return self.load_constant(operand, 4 * word, 4)
            case Symbol(name=name) if name.startswith("SR"):
                return self.launch.special_register(name)
        raise Unmodelled

    def write(self, operand: Operand, value: RegisterValue) -> None:
        if not isinstance(operand, Register):
            raise Unmodelled
        if operand.number is not None:
            self.set_register(operand.name, value.low_word)

    def write_pair(self, operand: Operand, value: RegisterValue) -> None:
        self.write_words(operand, [value, value >> 32])

    def write_words(self, operand: Operand, values: list[RegisterValue]) -> None:
        if not isinstance(operand, Register):
            raise Unmodelled
        for word, value in enumerate(values):
            self.write(operand.following(word), value)

    # ---- Memory ----

    def address(self, operand: Operand, is_wide: bool = False) -> RegisterValue:
        """A register is 64 bits wide if it says so, or if the address is and it does not say otherwise."""
        if not isinstance(operand, Address):
            raise Unmodelled
        terms = [constant(operand.offset)]
        for register in operand.registers:
            if register.suffix == "64" or (is_wide and not register.suffix):
                terms.append(self.read_pair(register))
            elif register.suffix in _ADDRESS_SCALES:
                terms.append(self.bits(register) * _ADDRESS_SCALES[register.suffix])
            else:
                raise Unmodelled
        return reduce(RegisterValue.__add__, terms)

    def load_constant(self, operand: Constant, extra_offset: int, size: int) -> RegisterValue:
        if not operand.address.registers:
            return self.launch.constant_word(operand.bank, operand.address.offset + extra_offset, size)
        offsets = sign_extended(self.address(operand.address) + extra_offset)
        value = apply(np.zeros_like, offsets)
        for offset, threads in self.distinct(offsets):
            value = choose(threads, self.launch.constant_word(operand.bank, offset, size), value)
        return value

    def distinct(self, value: RegisterValue) -> list[tuple[int, Threads]]:
        """Each number that it is known to have for an active thread, with the threads that have it."""
        if value.reason is None and not value.bits.ndim:
            return [(int(value.bits), np.True_)]
        known = self.active & ~value.unknown
        numbers = np.unique(np.broadcast_to(value.bits, known.shape)[known]).tolist()
        return [(number, (value.bits == number) & ~value.unknown) for number in numbers]

    def local_words(self, to_write: bool) -> dict[int, RegisterValue]:
        return self.path.local_words

    def access_shared(
        self, instruction: Instruction, access: RecordedAccess, address: RegisterValue, threads: Threads
    ) -> None:
        if not threads.any():
            return
        self.recorder.record(instruction, access, address, threads)
        if access.uncounted:
            return
        for branch, reason in self.path.open_branches.items():
            self.recorder.remark(branch, DiagnosticKind.UNDECIDED_BRANCH, reason)
        if self._guard and self._guard.reason and self._undecided_guard:
            self.recorder.remark(instruction, DiagnosticKind.UNDECIDED_BRANCH, self._guard.reason)
