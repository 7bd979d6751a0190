"""Threads that are at the same instruction, with their registers."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

from ....trace import Cause, UnknownReason
from ....trace.diagnostics import combine_reasons
from ..text.instruction import Instruction
from ..text.operands import Register
from .values import RegisterValue, Threads, choose, join, unknown

UNSET = unknown(UnknownReason(Cause.UNINITIALIZED))


class UndecidedBranch(NamedTuple):
    """A branch at which some threads were sent every way, since the condition is unknown."""

    reason: UnknownReason
    ways: int
    arrived: frozenset[int]  # the ways that have led here, by number

    @property
    def is_open(self) -> bool:
        return len(self.arrived) < self.ways


@dataclass
class Path:
    threads: Threads
    registers: dict[str, RegisterValue] = field(default_factory=dict)
    local_words: dict[int, RegisterValue] = field(default_factory=dict)  # each thread's own memory, by address
    branches: Mapping[Instruction, UndecidedBranch] = field(default_factory=dict)

    def fork(self, threads: Threads) -> "Path":
        return replace(self, threads=threads, registers=dict(self.registers), local_words=dict(self.local_words))

    def assume(self, guard: Register) -> None:
        """The guard holds for these threads, so each write that was made under it took place."""
        predicate = self.registers.get(guard.name), bool(guard.prefix)
        for name, value in self.registers.items():
            if value.guarded and value.guarded[:2] == predicate:
                self.registers[name] = value.guarded.value

    def knows_as_much_as(self, other: "Path") -> bool:
        """For a path into which the other was merged, and which can therefore only have forgotten things."""
        pairs = [(value, other.registers.get(name)) for name, value in self.registers.items()]
        pairs += [(value, other.local_words.get(address)) for address, value in self.local_words.items()]
        has_forgotten = any(old is None or not new.is_as_known_as(old, self.threads) for new, old in pairs)
        return not has_forgotten and bool((self.threads == other.threads).all())

    def forget_branches(self, instructions: Container[Instruction]) -> None:
        self.branches = {key: branch for key, branch in self.branches.items() if key not in instructions}

    @property
    def open_branches(self) -> dict[Instruction, UnknownReason]:
        """Those on which it depends whether the threads are here at all."""
        return {instruction: branch.reason for instruction, branch in self.branches.items() if branch.is_open}


def merge(first: Path, second: Path, live: Container[str], reason: UnknownReason | None = None) -> Path:
    """Keeps the `live` registers. A thread that may have come either way keeps what both ways agree on."""
    on_both = first.threads & second.threads
    is_ambiguous = bool(on_both.any())
    if is_ambiguous:
        reason = reason or _why_they_parted(first, second)

    def merged(one: RegisterValue | None, other: RegisterValue | None) -> RegisterValue:
        if one is None or other is None:  # no correct program reads what it has not written
            return one or other or UNSET
        value = choose(first.threads, one, other)
        return choose(on_both, join(one, other, reason), value) if is_ambiguous else value

    names = (name for name in first.registers | second.registers if name in live)
    addresses = first.local_words | second.local_words
    branches = dict(first.branches)
    for instruction, branch in second.branches.items():
        earlier = branches.setdefault(instruction, branch)
        if earlier is not branch:
            branches[instruction] = branch._replace(arrived=earlier.arrived | branch.arrived)
    return Path(
        first.threads | second.threads,
        {name: merged(first.registers.get(name), second.registers.get(name)) for name in names},
        {
            address: merged(first.local_words.get(address), second.local_words.get(address))
            for address in addresses
        },
        branches,
    )


def _why_they_parted(first: Path, second: Path) -> UnknownReason | None:
    """Two that left a loop on different trips went the same way at every branch."""
    branches = {**first.branches, **second.branches}
    differing = [key for key in branches if first.branches.get(key) != second.branches.get(key)]
    return reduce(combine_reasons, (branches[key].reason for key in differing or [*branches][-1:]), None)
