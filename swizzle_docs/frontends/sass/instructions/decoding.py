"""An instruction with the function that runs it, and the registers that this reads and writes."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..machine.launch import Launch
from ..machine.path import UNSET, Path
from ..machine.recorder import Access, Recorder
from ..machine.state import Machine, Unmodelled
from ..machine.values import Threads, Value
from ..text.instruction import Instruction
from .registry import SEMANTICS, Function
from .unmodelled import run_unmodelled

_LOCAL_MEMORY = "local memory"  # which counts as one register


class Step(NamedTuple):
    instruction: Instruction
    run: Function
    reads: set[str]
    writes: set[str]
    accesses_shared: bool

    @property
    def overwrites(self) -> set[str]:
        """The registers of which nothing earlier is left."""
        return set() if self.instruction.guard else self.writes - {_LOCAL_MEMORY}


class _Rehearsal(Machine):
    """Notes what an instruction touches, and does nothing."""

    def __init__(self, launch: Launch) -> None:
        super().__init__(launch, Recorder(), Path(np.ones(launch.thread_count, np.bool_)))
        self.reads: set[str] = set()
        self.writes: set[str] = set()
        self.accesses_shared = False

    def register(self, name: str) -> Value:
        self.reads.add(name)
        return UNSET

    def set_register(self, name: str, value: Value) -> None:
        self.writes.add(name)

    def local_words(self, to_write: bool) -> dict[int, Value]:
        (self.writes if to_write else self.reads).add(_LOCAL_MEMORY)
        return {}

    def access_shared(self, instruction: Instruction, access: Access, address: Value, threads: Threads) -> None:
        self.accesses_shared = True


def decode(instruction: Instruction, launch: Launch) -> Step:
    semantics = SEMANTICS.get(instruction.opcode) or SEMANTICS.get(instruction.opcode.removeprefix("U"))
    if semantics and (semantics.modifiers is None or instruction.modifiers <= semantics.modifiers):
        # The last two are what Python raises for too many operands, or too few.
        with suppress(Unmodelled, ValueError, IndexError):
            return rehearse(instruction, semantics.run, launch)
    return rehearse(instruction, run_unmodelled, launch)


def rehearse(instruction: Instruction, function: Function, launch: Launch) -> Step:
    machine = _Rehearsal(launch)
    if instruction.guard:
        machine.read(instruction.guard)
    function(machine, instruction)
    return Step(instruction, function, machine.reads, machine.writes, machine.accesses_shared)


def needed_steps(steps: Iterable[Step], live_after: set[str]) -> tuple[list[Step], set[str]]:
    """Those that access shared memory or lead to a live register, and the registers that are live before them."""
    needed = []
    live = set(live_after)
    for step in reversed([*steps]):
        if step.accesses_shared or not step.writes.isdisjoint(live):
            needed.append(step)
            live -= step.overwrites
            live |= step.reads
    return needed[::-1], live
