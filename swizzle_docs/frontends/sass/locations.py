"""An instruction's place in the user's own source, or failing that, in the machine code."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...trace import Location
from .machine.recorder import CallPath
from .text.instruction import INSTRUCTION_BYTES, Instruction, SourceLine
from .text.listing import Kernel

# Takes a path from the line table. Gives the name to show and the file's lines, or None if it cannot be read.
SourceReader = Callable[[str], tuple[str, Sequence[str]] | None]

_LIBRARY_FILE = re.compile(
    r"/include/(cute|cutlass|cub|thrust|cccl|cuda|crt|cooperative_groups)/|/triton/(language|experimental)/"
    r"|/include/(cuda_\w+|sm_\d+_\w+|device_\w+|mma|cooperative_groups)\.h(pp)?$|^/usr/include/"
)


class ListingFile(NamedTuple):
    """A listing as the user gave it."""

    name: str
    lines: Sequence[str]


class Locator:
    """A binary has no `listing`, so one is made up for it, with a line for each instruction."""

    def __init__(self, kernel: Kernel, read_source: SourceReader, listing: ListingFile | None) -> None:
        self._kernel = kernel
        self._read_source = read_source
        self._has_own_listing = listing is not None
        self._listing_name = listing.name if listing else f"{kernel.name}.sass"
        self._lines: dict[str, Sequence[str]] = {listing.name: listing.lines} if listing else {}

    def lines(self, file: str) -> Sequence[str]:
        if file == self._listing_name and file not in self._lines:
            self._lines[file] = [*map(_as_listed, self._kernel.code.instructions)]
        return self._lines[file]

    def is_source(self, file: str) -> bool:
        return file != self._listing_name

    def of_path(self, path: CallPath) -> Location:
        """A library's lines are passed over, unless the whole kernel is the library's."""
        chain = [line for instruction in reversed(path) for line in instruction.source_lines]
        own = [line for line in chain if not _LIBRARY_FILE.search(line.file.replace("\\", "/"))]
        readable = [*filter(None, map(self._in_source, own or chain))]
        if not readable:
            return self._in_listing(path[-1])
        return readable[0]._replace(called_from=tuple(readable[1:]))

    def _in_listing(self, instruction: Instruction) -> Location:
        if self._has_own_listing:
            return Location(self._listing_name, instruction.listing_line)
        return Location(self._listing_name, instruction.address // INSTRUCTION_BYTES + 1)

    def _in_source(self, place: SourceLine) -> Location | None:
        if (source := self._read_source(place.file)) is None:
            return None
        name, self._lines[name] = source
        return Location(name, place.line) if 1 <= place.line <= len(self._lines[name]) else None


def _as_listed(instruction: Instruction) -> str:
    origin = "".join(f"  // {file}:{line}" for file, line in instruction.source_lines[-1:])
    return f"/*{instruction.address:04x}*/ {instruction.text}{origin}\n"
