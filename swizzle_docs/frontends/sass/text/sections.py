"""A listing's lines, sorted into the sections of the binary that it came from."""

import re
from dataclasses import dataclass, field
from itertools import count

from .generations import STACK_LOAD
from .lines import ListingLine, function_named_by, instruction_on, numbered_lines

_ARCHITECTURE = re.compile(r"(?:\.target\s+sm_|code\s+for\s+sm_|\.headerflags\s.*?\bEF_CUDA_SM)(\d{2,3})")
_SECTION = re.compile(r"\.section\s+([^\s,]+)")
_CUOBJDUMP_FUNCTION = re.compile(r"Function\s*:\s*(\S.*)")
_OFFSET = re.compile(r"/\*[0-9a-f]+\*/\s*")
_PLAIN_BYTES = re.compile(r"/\*[0-9a-f]+\*/\s*\.byte\s+(0x[0-9a-f]{2}(?:, 0x[0-9a-f]{2})*)")
_NUMBER = re.compile(r"0x[0-9a-fA-F]{1,16}|\d{1,9}")
_DIRECTIVE_BYTES = {".byte": 1, ".short": 2, ".word": 4, ".dword": 8}
_LARGEST_SECTION = 1 << 28
TEXT = ".text."
_NAMELESS = "kernel"  # for one that was copied without its name


@dataclass
class Section:
    name: str
    architecture: int | None  # 90 for sm_90
    lines: list[ListingLine] = field(default_factory=list)


@dataclass
class Contents:
    """The bytes of a section of data."""

    data: bytearray = field(default_factory=bytearray)
    labels: dict[str, int] = field(default_factory=dict)
    symbolic: dict[int, str] = field(default_factory=dict)  # words that the listing gives by a name, by offset

    def integer(self, offset: int, size: int) -> int:
        return int.from_bytes(self.data[offset : offset + size], "little")


def split_sections(text: str) -> list[Section]:
    """cuobjdump and Compiler Explorer print no sections, so each of their functions becomes one."""
    opening = Section("", None)
    sections = [opening]
    architecture = None
    for line in numbered_lines(text):
        current = sections[-1]
        if stated := _ARCHITECTURE.match(line.text):
            architecture = int(stated[1])
            if current.architecture is None and not _has_code(current):
                current.architecture = architecture  # cuobjdump's flags come after the function's name
        elif section := _SECTION.match(line.text):
            sections.append(Section(section[1], architecture))
        elif function := _CUOBJDUMP_FUNCTION.match(line.text):
            sections.append(Section(TEXT + function[1], architecture))
        else:
            current.lines.append(line)
    return [*_functions_in(opening), *sections[1:]]


def _has_code(section: Section) -> bool:
    return any(instruction_on(text) for _, text in section.lines)


def _functions_in(opening: Section) -> list[Section]:
    """Splits the lines that come before any heading, which for Compiler Explorer are all of them."""
    nameless = (f"{TEXT}{_NAMELESS}_{number}" for number in count(2))
    functions = [Section(TEXT + _NAMELESS, opening.architecture)]
    previous = ""  # the latest instruction of the function in hand
    for line in opening.lines:
        instruction = instruction_on(line.text)
        symbol = None if instruction else function_named_by(line.text)
        if symbol and (previous or TEXT + symbol != functions[-1].name):
            functions.append(Section(TEXT + symbol, opening.architecture))
            previous = ""
        elif instruction and STACK_LOAD.match(instruction) and previous.startswith(("NOP", "BRA")):
            # Compiler Explorer drops a name of one letter, so a kernel may follow the last one's padding directly.
            functions.append(Section(next(nameless), opening.architecture))
        functions[-1].lines.append(line)
        previous = instruction or previous
    return functions


def contents_of(lines: list[ListingLine]) -> Contents:
    contents = Contents()
    for _, text in lines:
        if plain_bytes := _PLAIN_BYTES.fullmatch(text):  # which is most of a listing, so it must be quick
            contents.data += bytes.fromhex(plain_bytes[1].replace("0x", "").replace(",", ""))
            continue
        directive, *rest = _OFFSET.sub("", text).split(maxsplit=1) or [""]
        argument = "".join(rest)
        if directive.endswith(":"):
            contents.labels[directive[:-1]] = len(contents.data)
        elif directive in _DIRECTIVE_BYTES:
            _append_numbers(contents, argument, _DIRECTIVE_BYTES[directive])
        elif directive == ".string":
            contents.data += argument.strip('"').encode(errors="replace") + b"\0"
        elif directive == ".zero" and _NUMBER.fullmatch(argument):
            contents.data += bytes(min(_number(argument), max(_LARGEST_SECTION - len(contents.data), 0)))
    return contents


def _number(text: str) -> int:
    return int(text, 16 if text.startswith("0x") else 10)


def _append_numbers(contents: Contents, text: str, size: int) -> None:
    for item in map(str.strip, text.split(",")):
        if _NUMBER.fullmatch(item):
            contents.data += _number(item).to_bytes(8, "little")[:size]
        else:
            contents.symbolic[len(contents.data)] = item
            contents.data += bytes(size)
