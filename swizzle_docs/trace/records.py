"""What a front end hands over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..model import Hardware, Ints, Op
from .diagnostics import Diagnostic, Location, UnknownReason

INACTIVE = int(np.iinfo(np.int32).min)  # in place of an inactive thread's address, since a stray one may be -1
LONGEST_OVERVIEW = 70  # lines. Of a longer kernel, a listing shows only the lines around the accesses


@dataclass(frozen=True, eq=False)
class Buffer:
    """One allocation in shared memory. The last three fields only help to draw it as a tile."""

    name: str
    base: int  # the address of its first byte
    size: int | None  # in bytes; None where the launch decides it
    declared_at: Location
    element_name: str = ""
    element_alignment: int = 16
    row_pitch: int | None = None  # in bytes, if it has rows


@dataclass(frozen=True, eq=False)
class AccessSite:
    """The instructions of one width that an access in the program becomes, reached by one path of calls."""

    location: Location
    op: Op
    width: int | None  # bytes for each thread
    buffer: Buffer | None
    addresses: Ints  # a row for each distinct pattern, with a byte address or INACTIVE for each thread
    counts: Ints  # how often the block ran each pattern
    unknown: UnknownReason | None = None  # why its addresses are not known
    varies: bool = False  # whether loop trips that were not counted take other addresses
    instruction: str | None = None  # in the GPU's own assembly, such as LDS.128
    assembly: tuple[str, ...] = ()  # each instruction with its operands, if it was read from machine code
    also_serves: tuple[Location, ...] = ()  # other accesses in the source, whose work these instructions do
    readings: tuple["Reading", ...] = ()  # what it may become, if that is not known. It then has no count


# The instructions that an access becomes, if the compiler makes one choice.
Reading = tuple[AccessSite, ...]


class SourceText(NamedTuple):
    """The text to which locations refer."""

    main: str
    lines: Callable[[str], Sequence[str]]  # of a file, with their endings
    overview: Sequence[Location]  # the lines that a listing of the whole kernel shows


@dataclass(frozen=True)
class KernelTrace:
    name: str
    block: tuple[int, ...]
    gpu: Hardware
    sites: Sequence[AccessSite]  # in the order in which the block first meets them
    buffers: Sequence[Buffer]
    diagnostics: Sequence[Diagnostic]
    source: SourceText
