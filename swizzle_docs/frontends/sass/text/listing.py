"""The kernels of a listing, each with what the binary says of its launch."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ....model import InputError
from ....model.basics import ceil_div
from .code import Code, has_addresses, parse_code
from .completeness import check_is_whole
from .generations import BEFORE_HOPPER, STACK_LOAD, Generation, evident_generation, generation_of, is_before_volta
from .lines import ADDRESSED_INSTRUCTION, ListingLine, instruction_on, numbered_lines
from .linking import linked, placed_arrays
from .mangling import parameter_sizes, plain_name
from .sections import TEXT, Contents, Section, contents_of, split_sections
from .shared_arrays import SharedSymbol, shared_arrays

OLDEST_ARCHITECTURE = BEFORE_HOPPER.oldest
_COMMENT_OR_STRING = re.compile(r'//[^\r\n]*|/\*.*?(?:\*/|\Z)|"[^"\r\n]*"', re.DOTALL)
_ONLY_IN_SOURCE = re.compile(r"\b(?:__global__|__device__|__shared__|threadIdx)\b|#(?:include|define|if)")
_ONLY_IN_SASS = re.compile(r"\bc\[0x|\bSR_|\bU?RZ\b|\[U?R\d|\bU?R\d+, +-?0x")
_ATTRIBUTE = re.compile(r"//-+ nvinfo : (\w+)")
_SHARED_WINDOW = re.compile(r"SR_SWINHI|c\[0x0\]\[0x1[8c]\]")
_LOCAL_WINDOW = re.compile(r"c\[0x0\]\[0x(2[04]|2f[8c])\]")
_ATTRIBUTE_HEADER_BYTES = 4
_RESERVED_SHARED_BYTES = 1024


class ParameterSlot(NamedTuple):
    offset: int  # from the first parameter
    size: int


def is_listing(text: str) -> bool:
    """Whether it is machine code, whole or not. Source is source even if it quotes some."""
    code = _COMMENT_OR_STRING.sub(" ", text)
    if _ONLY_IN_SOURCE.search(code):
        return False
    instructions = (instruction_on(line.text) for line in numbered_lines(code))
    return any(instruction and _ONLY_IN_SASS.search(instruction) for instruction in instructions)


class Listing:
    """`architecture` is the user's, for kernels that state none. Raises InputError if there is no kernel."""

    def __init__(self, text: str, architecture: int | None = None) -> None:
        self.given_architecture = architecture
        sections = split_sections(text)
        self._sections = {(section.architecture, section.name): section for section in sections}
        functions = (section for section in sections if section.name.startswith(TEXT))
        candidates = [section for section in functions if _may_be_kernel(section)]
        if not candidates:
            raise InputError("sass-empty")
        # A copy may begin in the tail of another function. If that is all there is, reading it gives the error.
        if candidates[0] is sections[0] and len(candidates) > 1 and not _has_its_start(candidates[0]):
            del candidates[0]
        self.kernels = [Kernel(self, section) for section in candidates]

    def every_line(self) -> Iterator[ListingLine]:
        return (line for section in self._sections.values() for line in section.lines)

    def lines(self, architecture: int | None, name: str) -> list[ListingLine]:
        """Of a section. Empty if there is none."""
        section = self._sections.get((architecture, name))
        return section.lines if section else []


def _instructions(section: Section) -> Iterator[str]:
    return filter(None, (instruction_on(text) for _, text in section.lines))


def _has_its_start(section: Section) -> bool:
    first = next(text for _, text in section.lines if instruction_on(text))
    addressed = ADDRESSED_INSTRUCTION.match(first)
    return int(addressed["address"], 16) == 0 if addressed else bool(STACK_LOAD.match(first))


def _may_be_kernel(section: Section) -> bool:
    """Only nvdisasm marks its kernels. Elsewhere, a device function is one that returns before it exits."""
    if not any(_instructions(section)):
        return False
    texts = [text for _, text in section.lines]
    declared = f"{section.name.removeprefix(TEXT)},"
    if any(
        text.startswith(".type") and text.removeprefix(".type").lstrip().startswith(declared) for text in texts
    ):
        return any("STO_CUDA_ENTRY" in text for text in texts)
    for text in _instructions(section):
        if STACK_LOAD.match(text) or text.startswith("EXIT"):
            return True
        if text.startswith("RET"):
            return False
    return True


@dataclass(eq=False)
class Kernel:
    """Only nvdisasm's whole listing has the sections that tell of the launch."""

    _listing: Listing
    _text: Section

    @property
    def symbol(self) -> str:
        """As the listing writes it, which may be demangled."""
        return self._text.name.removeprefix(TEXT)

    @property
    def name(self) -> str:
        return plain_name(self.symbol)

    @cached_property
    def generation(self) -> Generation:
        """Raises InputError."""
        self._check_is_not_old()
        architecture = self.architecture
        evident = None if self.stated_architecture else evident_generation([*_instructions(self._text)])
        if architecture is None:
            if evident is None:
                raise InputError("sass-target", "gpu")
            return evident
        generation = generation_of(architecture)
        if evident and (generation != evident or architecture < OLDEST_ARCHITECTURE):
            raise InputError("sass-other-target", "gpu", architecture=architecture, evident=str(evident))
        if architecture < OLDEST_ARCHITECTURE:
            raise InputError("sass-old", "gpu", architecture=architecture, oldest=OLDEST_ARCHITECTURE)
        return generation

    def _check_is_not_old(self) -> None:
        stated = self.stated_architecture
        if stated is None and is_before_volta([*_instructions(self._text)]):
            raise InputError("sass-old-code", oldest=OLDEST_ARCHITECTURE)
        if stated is not None and stated < OLDEST_ARCHITECTURE:
            raise InputError("sass-old", architecture=stated, oldest=OLDEST_ARCHITECTURE)

    @property
    def architecture(self) -> int | None:
        """90 for sm_90. None if neither the listing nor the user says."""
        return self.stated_architecture or self._listing.given_architecture

    @property
    def stated_architecture(self) -> int | None:
        return self._text.architecture

    @cached_property
    def code(self) -> Code:
        """Raises InputError."""
        self._check_is_not_old()  # first, since such code has other addresses, which are no fault of the copy
        code = parse_code(linked(self._text.lines, self._unlinked_arrays))
        if not has_addresses(self._text.lines):
            check_is_whole(code)
        return code

    @cached_property
    def _unlinked_arrays(self) -> dict[str, SharedSymbol]:
        if self.stated_architecture is None:  # the copy then lacks the symbols too
            return {}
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
        return self.generation.parameter_base

    @cached_property
    def parameters(self) -> list[ParameterSlot] | None:
        """None if neither the listing nor the kernel's name tells."""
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
        return _RESERVED_SHARED_BYTES if self.generation != BEFORE_HOPPER else 0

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
