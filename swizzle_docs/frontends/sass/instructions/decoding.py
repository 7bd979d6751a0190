"""An instruction with the function that runs it, and the registers that this reads and writes."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..machine.launch import Launch
from ..machine.path import UNSET, Path
from ..machine.recorder import AccessRecorder, RecordedAccess
from ..machine.state import Machine, Unmodelled
from ..machine.values import DATA, RegisterValue, Threads, unknown
from ..text.instruction import Instruction
from .registry import SEMANTICS, Function
from .unmodelled import run_unmodelled

_LOCAL_MEMORY = "local memory"  # which counts as one register
_NEEDS_EVERY_OPERAND = re.compile(r"F(ADD|MUL|FMA)|MUFU|I2FP?|F2I|IADD3?|VIADD|IMAD|LEA|SHF")


class Step(NamedTuple):
    instruction: Instruction
    run: Function
    reads: set[str]
    writes: set[str]
    accesses_shared: bool
    gives_data: bool  # whether all that it writes is unknown data, whatever it reads

    @property
    def overwrites(self) -> set[str]:
        """The registers of which nothing earlier is left."""
        return set() if self.instruction.guard else self.writes - {_LOCAL_MEMORY}


class _Rehearsal(Machine):
    """Notes what an instruction touches, and does nothing."""

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch, AccessRecorder(), Path(np.ones(launch.thread_count, np.bool_)))
        self.reads: set[str] = set()
        self.writes: set[str] = set()
        self.accesses_shared = False
        self.gives_data = True

    def register(self, name: str) -> RegisterValue:
        self.reads.add(name)
        return UNSET

    def set_register(self, name: str, value: RegisterValue) -> None:
        self.writes.add(name)
        self.gives_data &= value.reason is DATA

    def local_words(self, to_write: bool) -> dict[int, RegisterValue]:
        (self.writes if to_write else self.reads).add(_LOCAL_MEMORY)
        self.gives_data = False
        return {}

    def access_shared(
        self, instruction: Instruction, access: RecordedAccess, address: RegisterValue, threads: Threads
    ) -> None:
        self.accesses_shared = True


def decode(instruction: Instruction, launch: Launch) -> Step:
    semantics = SEMANTICS.get(instruction.opcode) or SEMANTICS.get(instruction.opcode.removeprefix("U"))
    if semantics and (semantics.modifiers is None or instruction.modifiers <= semantics.modifiers):
        # The others are what Python raises for too many operands, or too few.
        with suppress(Unmodelled, ValueError, IndexError, TypeError):
            return rehearse(instruction, semantics.run, launch)
    return rehearse(instruction, run_unmodelled, launch)


def rehearse(instruction: Instruction, function: Function, launch: Launch) -> Step:
    machine = _Rehearsal(launch)
    if instruction.guard:
        machine.read(instruction.guard)
    function(machine, instruction)
    return Step(instruction, function, machine.reads, machine.writes, machine.accesses_shared, machine.gives_data)


def with_data_cut_short(steps: Iterable[Step]) -> Iterator[Step]:
    """Arithmetic on what the same basic block has loaded gives data, whatever its other operands are."""
    data: set[str] = set()
    for step in steps:
        instruction = step.instruction
        is_arithmetic = step.run is run_unmodelled or _NEEDS_EVERY_OPERAND.fullmatch(instruction.opcode)
        is_plain = not step.accesses_shared and not instruction.guard
        if is_arithmetic and is_plain and not step.reads.isdisjoint(data):
            step = Step(instruction, _writer_of_data(step.writes), set(), step.writes, False, gives_data=True)
        data -= step.writes
        data |= step.overwrites if step.gives_data else set()
        yield step


def _writer_of_data(registers: set[str]) -> Function:
    values = dict.fromkeys(registers, unknown(DATA))
    return lambda machine, _: machine.path.registers.update(values)
