"""One line of machine code."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from .operands import Operand, Register, parse_operand

INSTRUCTION_BYTES = 16
_PARTS = re.compile(r"(?:@(?P<guard>!?U?P[T\d])\s+)?(?P<mnemonic>[A-Z][A-Z0-9_]*(?:\.\w+)*)(?P<operands>\s.*)?")
_BRANCH_TARGETS = re.compile(r'\(\*"BRANCH_TARGETS ([^"]*)"\*\)')
# RET and BRX have a space between their register and their target, where the others have a comma.
_SEPARATOR = re.compile(r",|(?<=\d) (?=`|-?0x)")


class SourceLine(NamedTuple):
    file: str
    line: int


@dataclass(frozen=True, eq=False)
class Instruction:
    address: int
    text: str
    guard: Register | None  # the predicate after the @
    mnemonic: str  # LDS.U.128
    opcode: str  # LDS
    modifiers: frozenset[str]  # U and 128
    operands: tuple[Operand, ...]
    branch_targets: tuple[str, ...]  # the labels to which an indirect branch may go
    source_lines: tuple[SourceLine, ...]  # its own, and then each call that was inlined, innermost first

    @property
    def next_address(self) -> int:
        return self.address + INSTRUCTION_BYTES


def parse_instruction(text: str, address: int, source_lines: tuple[SourceLine, ...]) -> Instruction | None:
    """Takes what stands between the address and the semicolon. None if that is no instruction."""
    targets = _BRANCH_TARGETS.search(text)
    # Annotations follow the operands, and so may the scheduler's hints.
    text = " ".join(re.split(r"\(\*|\s[&?]", text, maxsplit=1)[0].split())
    if (parts := _PARTS.fullmatch(text)) is None:
        return None
    opcode, *modifiers = parts["mnemonic"].split(".")
    guard = parse_operand(parts["guard"]) if parts["guard"] else None
    assert guard is None or isinstance(guard, Register)
    operands = [each.strip() for each in _SEPARATOR.split(parts["operands"] or "")]
    return Instruction(
        address,
        text,
        guard,
        parts["mnemonic"],
        opcode,
        frozenset(modifiers),
        tuple(parse_operand(each) for each in operands if each),
        tuple(targets[1].split(",")) if targets else (),
        source_lines,
    )
