"""The table of opcodes."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from ..machine.state import Machine
from ..text.instruction import Instruction
from ..text.operands import Operand, is_predicate

Function = Callable[[Machine, Instruction], None]


class Semantics(NamedTuple):
    run: Function
    modifiers: frozenset[str] | None  # those that it understands. None where no modifier can change its meaning


SEMANTICS: dict[str, Semantics] = {}


def implements(opcodes: str, modifiers: str | None = "") -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        understood = None if modifiers is None else frozenset(modifiers.split())
        SEMANTICS.update(dict.fromkeys(opcodes.split(), Semantics(function, understood)))
        return function

    return register


def leading_predicates(operands: Sequence[Operand]) -> tuple[list[Operand], Sequence[Operand]]:
    """And the operands after them."""
    predicates = [*takewhile(is_predicate, operands)]
    return predicates, operands[len(predicates) :]
