"""One line of machine code."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from .operands import Operand, Register, parse_operand
from .signatures import split_at_commas

INSTRUCTION_BYTES = 16
_PARTS = re.compile(r"(?:@(?P<guard>!?U?P[T\d])\s+)?(?P<mnemonic>[A-Z][A-Z0-9_]*(?:\.\w+)*)(?P<operands>\s.*)?")
_BRANCH_TARGETS = re.compile(r'\(\*"BRANCH_TARGETS ([^"]*)"\*\)')
# Annotations follow the operands, and so may the scheduler's hints.
_ANNOTATION = re.compile(r'\(\*["“]|\s[&?]\w')
# RET and BRX have a space between their register and their target, where the others have a comma.
_SPACE_BEFORE_TARGET = re.compile(r"(?<=\d) (?=`|-?0x)")


class SourceLine(NamedTuple):
    file: str
    line: int


@dataclass(frozen=True, eq=False)
class Instruction:
    address: int
    listing_line: int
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


def parse_instruction(
    text: str, address: int, listing_line: int, source_lines: tuple[SourceLine, ...]
) -> Instruction | None:
    """Takes what stands between the address and the semicolon. None if that is no instruction."""
    targets = _BRANCH_TARGETS.search(text)
    text = " ".join(_ANNOTATION.split(text, maxsplit=1)[0].split())
    if (parts := _PARTS.fullmatch(text)) is None:
        return None
    opcode, *modifiers = parts["mnemonic"].split(".")
    guard = parse_operand(parts["guard"]) if parts["guard"] else None
    assert guard is None or isinstance(guard, Register)
    return Instruction(
        address,
        listing_line,
        text,
        guard,
        parts["mnemonic"],
        opcode,
        frozenset(modifiers),
        tuple(map(parse_operand, _split_operands(parts["operands"] or ""))),
        tuple(targets[1].split(",")) if targets else (),
        source_lines,
    )


def _split_operands(text: str) -> list[str]:
    text = _SPACE_BEFORE_TARGET.sub(",", text)
    pieces = split_at_commas(text) if "(" in text else text.split(",")  # a demangled name has commas of its own
    return [piece.strip() for piece in pieces if piece.strip()]
