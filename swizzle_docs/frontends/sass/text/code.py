"""A function's instructions, with their labels and their lines in the source."""

import re
from dataclasses import dataclass

from ....model import InputError
from .instruction import INSTRUCTION_BYTES, Instruction, SourceLine, parse_instruction
from .sections import ListingLine

INSTRUCTION_LINE = re.compile(r"/\*(?P<address>[0-9a-f]{4,8})\*/\s+(?P<text>[@A-Z][^;]*)(?P<end>;?)")
_SOURCE_LINE = re.compile(r'"([^"]*)", line (\d{1,9})')


@dataclass
class Code:
    instructions: list[Instruction]
    labels: dict[str, int]


def parse_code(lines: list[ListingLine]) -> Code:
    """Raises InputError, with the line of the listing."""
    code = Code([], {})
    source_lines: tuple[SourceLine, ...] = ()
    continues_chain = False
    for number, text in lines:
        address = len(code.instructions) * INSTRUCTION_BYTES
        if text.startswith("//## File"):
            # Each line of a chain names a place and its caller, and the next line begins at that caller.
            named = tuple(SourceLine(file, int(line)) for file, line in _SOURCE_LINE.findall(text))
            source_lines = source_lines[:-1] + named if continues_chain else named
            continues_chain = len(named) > 1
        elif match := INSTRUCTION_LINE.match(text):
            instruction = parse_instruction(match["text"], address, source_lines)
            if instruction is None or not match["end"]:
                raise InputError("sass-line", line=number)
            if int(match["address"], 16) != address:
                raise InputError("sass-gap", line=number, address=f"{address:04x}")
            code.instructions.append(instruction)
            continues_chain = False
        elif text.endswith(":"):
            code.labels[text[:-1]] = address
            if not text.startswith(".L"):  # another function, which may have no line information
                source_lines = ()
    return code
