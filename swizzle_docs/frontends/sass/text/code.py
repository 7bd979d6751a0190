"""A function's instructions, with their labels and their lines in the source."""

import re
from dataclasses import dataclass

from ....model import InputError
from .instruction import INSTRUCTION_BYTES, Instruction, SourceLine, parse_instruction
from .lines import ADDRESSED_INSTRUCTION, ListingLine, bare_instruction, is_remark

_SOURCE_LINE = re.compile(r'"([^"]*)", line (\d{1,9})')


@dataclass
class Code:
    instructions: list[Instruction]
    labels: dict[str, int]


def has_addresses(lines: list[ListingLine]) -> bool:
    return any(ADDRESSED_INSTRUCTION.match(text) for _, text in lines)


def parse_code(lines: list[ListingLine]) -> Code:
    """Raises InputError, with the line of the listing."""
    code = Code([], {})
    texts = _addressed_instructions(lines) if has_addresses(lines) else _bare_instructions(lines)
    source_lines: tuple[SourceLine, ...] = ()
    continues_chain = False
    for number, text in lines:
        address = len(code.instructions) * INSTRUCTION_BYTES
        if text.startswith("//## File"):
            # Each line of a chain names a place and its caller, and the next line begins at that caller.
            named = tuple(SourceLine(file, int(line)) for file, line in _SOURCE_LINE.findall(text))
            source_lines = source_lines[:-1] + named if continues_chain else named
            continues_chain = len(named) > 1
        elif number in texts:
            instruction = parse_instruction(texts[number], address, number, source_lines)
            if instruction is None:
                raise InputError("sass-line", line=number)
            code.instructions.append(instruction)
            continues_chain = False
        elif text.endswith(":"):
            code.labels[text[:-1]] = address
            if not text.startswith(".L"):  # another function, which may have no line information
                source_lines = ()
    return code


def _addressed_instructions(lines: list[ListingLine]) -> dict[int, str]:
    """By their lines. Raises InputError."""
    texts: dict[int, str] = {}
    for number, line in lines:
        if match := ADDRESSED_INSTRUCTION.match(line):
            address = len(texts) * INSTRUCTION_BYTES
            if not match["end"]:
                raise InputError("sass-line", line=number)
            if int(match["address"], 16) != address:
                raise InputError("sass-gap", line=number, address=f"{address:04x}")
            texts[number] = match["text"]
    return texts


def _bare_instructions(lines: list[ListingLine]) -> dict[int, str]:
    """By their lines. Raises InputError for other text among them, which may stand for instructions."""
    texts = {number: text for number, line in lines if (text := bare_instruction(line))}
    first, last = min(texts, default=0), max(texts, default=0)
    for number, line in lines:
        if first < number < last and number not in texts and not is_remark(line):
            raise InputError("sass-stray", line=number)
    return texts
