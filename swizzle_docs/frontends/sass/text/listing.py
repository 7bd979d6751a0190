"""The kernels of a listing, each with what the binary says of its launch."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ....model import InputError
from ....model.basics import ceil_div
from .code import INSTRUCTION_LINE, Code, parse_code
from .linking import linked, placed_arrays
from .mangling import parameter_sizes, plain_name
from .sections import TEXT, Contents, ListingLine, Section, contents_of, split_sections
from .shared_arrays import SharedSymbol, shared_arrays

OLDEST_ARCHITECTURE = 75
_ATTRIBUTE = re.compile(r"//-+ nvinfo : (\w+)")
_SHARED_WINDOW = re.compile(r"SR_SWINHI|c\[0x0\]\[0x1[8c]\]")
_LOCAL_WINDOW = re.compile(r"c\[0x0\]\[0x(2[04]|2f[8c])\]")
_ATTRIBUTE_HEADER_BYTES = 4
_RESERVED_SHARED_BYTES = 1024


class ParameterSlot(NamedTuple):
    offset: int  # from the first parameter
    size: int


class Listing:
    """Raises InputError if the text holds no machine code."""

    def __init__(self, text: str) -> None:
        sections = split_sections(text)
        self._sections = {(section.architecture, section.name): section for section in sections}
        functions = (section for section in sections if section.name.startswith(TEXT))
        self.kernels = [Kernel(self, section) for section in functions if _is_kernel(section)]
        if not self.kernels:
            raise InputError("sass-empty")

    def every_line(self) -> Iterator[ListingLine]:
        return (line for section in self._sections.values() for line in section.lines)

    def lines(self, architecture: int | None, name: str) -> list[ListingLine]:
        """Of a section. Empty if there is none."""
        section = self._sections.get((architecture, name))
        return section.lines if section else []


def _is_kernel(section: Section) -> bool:
    """cuobjdump does not say which functions are kernels, so there they all count."""
    texts = [text for _, text in section.lines]
    is_marked = any(text.startswith(".type") for text in texts)
    is_entry = not is_marked or any("STO_CUDA_ENTRY" in text for text in texts)
    return is_entry and any(map(INSTRUCTION_LINE.match, texts))


@dataclass(eq=False)
class Kernel:
    """Only cuobjdump's and `nvdisasm -c`'s listings lack the sections that tell of the launch."""

    _listing: Listing
    _text: Section

    @property
    def symbol(self) -> str:
        return self._text.name.removeprefix(TEXT)

    @property
    def name(self) -> str:
        return plain_name(self.symbol)

    @cached_property
    def architecture(self) -> int:
        """Raises InputError."""
        if self._text.architecture is None:
            raise InputError("sass-target")
        if self._text.architecture < OLDEST_ARCHITECTURE:
            raise InputError("sass-old", architecture=self._text.architecture, oldest=OLDEST_ARCHITECTURE)
        return self._text.architecture

    @property
    def stated_architecture(self) -> int | None:
        return self._text.architecture

    @cached_property
    def code(self) -> Code:
        """Raises InputError."""
        return parse_code(linked(self._text.lines, self._unlinked_arrays))

    @cached_property
    def _unlinked_arrays(self) -> dict[str, SharedSymbol]:
        return placed_arrays(self._text.lines, self._listing.every_line(), self.first_shared_address)

    @cached_property
    def makes_shared_pointers(self) -> bool:
        """Whether it ever asks where shared memory lies among the generic addresses."""
        return any(_SHARED_WINDOW.search(instruction.text) for instruction in self.code.instructions)

    @cached_property
    def makes_local_pointers(self) -> bool:
        return any(_LOCAL_WINDOW.search(instruction.text) for instruction in self.code.instructions)

    def _lines(self, section: str) -> list[ListingLine]:
        return self._listing.lines(self._text.architecture, section)

    def _attributes(self, wanted: str, section: str | None = None) -> Iterator[Contents]:
        groups: list[tuple[str, list[ListingLine]]] = [("", [])]
        for line in self._lines(section or f".nv.info.{self.symbol}"):
            if attribute := _ATTRIBUTE.match(line.text):
                groups.append((attribute[1], []))
            groups[-1][1].append(line)
        return (contents_of(lines) for name, lines in groups if name == wanted)

    def _dimensions(self, attribute: str) -> tuple[int, ...] | None:
        found = next(self._attributes(attribute), None)
        if found is None:
            return None
        return tuple(found.integer(_ATTRIBUTE_HEADER_BYTES + 4 * axis, 4) for axis in range(3))

    @property
    def required_block(self) -> tuple[int, ...] | None:
        return self._dimensions("EIATTR_REQNTID")

    @property
    def largest_block(self) -> tuple[int, ...] | None:
        """From __launch_bounds__."""
        return self._dimensions("EIATTR_MAX_THREADS")

    @property
    def cluster(self) -> tuple[int, ...] | None:
        """In blocks, from __cluster_dims__."""
        return self._dimensions("EIATTR_CTA_PER_CLUSTER")

    @property
    def register_count(self) -> int | None:
        counts = self._attributes("EIATTR_REGCOUNT", ".nv.info")
        return next(
            (each.integer(8, 4) for each in counts if f"index@({self.symbol})" in each.symbolic.values()), None
        )

    @property
    def parameter_base(self) -> int:
        """Where the parameters begin in constant bank 0."""
        if bank := next(self._attributes("EIATTR_PARAM_CBANK"), None):
            return bank.integer(8, 2)
        if self.architecture < 90:
            return 0x160
        return 0x210 if self.architecture == 90 else 0x380

    @cached_property
    def parameters(self) -> list[ParameterSlot] | None:
        """None if neither the listing nor the kernel's mangled name tells."""
        if not self._lines(f".nv.info.{self.symbol}"):
            sizes = parameter_sizes(self.symbol)
            return None if sizes is None else _packed(sizes)
        # The first form keeps flags below the size.
        found = [
            ParameterSlot(each.integer(10, 2), each.integer(12, 4) >> 18)
            for each in self._attributes("EIATTR_KPARAM_INFO")
        ]
        found += [
            ParameterSlot(each.integer(10, 2), each.integer(12, 2))
            for each in self._attributes("EIATTR_KPARAM_INFO_V2")
        ]
        return sorted(found)

    def constant_bank(self, bank: int) -> Contents:
        return contents_of(self._lines(f".nv.constant{bank}.{self.symbol}") or self._lines(f".nv.constant{bank}"))

    @property
    def first_shared_address(self) -> int:
        """From sm_90 on, the system keeps the start of shared memory for itself."""
        return _RESERVED_SHARED_BYTES if self.architecture >= 90 else 0

    @cached_property
    def shared_arrays(self) -> list[SharedSymbol]:
        if self._unlinked_arrays:
            return [*self._unlinked_arrays.values()]
        ptx = contents_of(self._lines(".nv_debug_ptx_txt")).data.replace(b"\0", b"\n").decode(errors="replace")
        end = max(len(contents_of(self._lines(f".nv.shared.{self.symbol}")).data), self.first_shared_address)
        return shared_arrays(ptx, self.symbol, self.first_shared_address, end)


def _packed(sizes: list[int]) -> list[ParameterSlot]:
    parameters = []
    offset = 0
    for size in sizes:
        offset = ceil_div(offset, size) * size
        parameters.append(ParameterSlot(offset, size))
        offset += size
    return parameters
