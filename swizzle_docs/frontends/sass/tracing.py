"""A run of machine code as a KernelTrace."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import numpy as np

from ...model import Hardware, InputError
from ...trace import (
    INACTIVE,
    AccessSite,
    Buffer,
    Diagnostic,
    DiagnosticKind,
    KernelTrace,
    Location,
    SourceText,
    UnknownReason,
)
from ...trace.records import LONGEST_OVERVIEW
from .execution import run
from .locations import ListingFile, Locator, SourceReader
from .machine.launch import Launch
from .machine.recorder import AccessRecord, AccessRecorder, Pattern, RecordedAccess
from .text.instruction import Instruction
from .text.shared_arrays import SharedSymbol

UNNAMED = "smem"  # stands for all the shared memory to which the binary gives no name


class AccessOrigin(Enum):
    """What wrote an access, going by the files that its instruction came through."""

    CUTE = "/include/cute/"
    WMMA = "/crt/mma.hpp"
    TRITON = ".py"


class CompiledTrace(NamedTuple):
    trace: KernelTrace
    libraries: dict[AccessSite, AccessOrigin]


class _SiteKey(NamedTuple):
    """The copies of an access in an unrolled loop make one site."""

    location: Location
    mnemonic: str
    access: RecordedAccess
    array: SharedSymbol | None
    unknown: UnknownReason | None


@dataclass
class _Site:
    counts: Counter[Pattern] = field(default_factory=Counter)
    assembly: list[str] = field(default_factory=list)
    varies: bool = False
    library: AccessOrigin | None = None


def trace_of(
    launch: Launch, gpu: Hardware, read_source: SourceReader, listing: ListingFile | None = None
) -> CompiledTrace:
    """Raises InputError."""
    locator = Locator(launch.kernel, read_source, listing)
    try:
        recorder = run(launch)
    except InputError as error:
        if isinstance(instruction := error.params.get("at"), Instruction):
            file, line, _ = locator.of_path((instruction,)).outermost
            error.params |= {"file": file, "line": line}
        raise
    grouped = _grouped(recorder, locator, launch.kernel.shared_arrays)
    buffers: dict[SharedSymbol | None, Buffer] = {}
    sites, libraries = [], {}
    for key, group in grouped.items():
        if key.array and key.array not in buffers:
            buffers[key.array] = Buffer(*key.array, declared_at=key.location.outermost)
        site = _site(key, group, buffers.get(key.array), launch.thread_count)
        sites.append(site)
        if group.library:
            libraries[site] = group.library
    diagnostics = [*_remarks(recorder, locator)]
    source = _source_text(launch, locator, sites)
    ordered = sorted(buffers.values(), key=lambda buffer: buffer.base)
    trace = KernelTrace(launch.kernel.name, tuple(launch.block), gpu, sites, ordered, diagnostics, source)
    return CompiledTrace(trace, libraries)


def _grouped(recorder: AccessRecorder, locator: Locator, arrays: Sequence[SharedSymbol]) -> dict[_SiteKey, _Site]:
    sites: dict[_SiteKey, _Site] = {}
    for path, record in recorder.accesses.items():
        instruction = path[-1]
        unknown = record.access.uncounted or record.unknown
        key = _SiteKey(
            locator.of_path(path), instruction.mnemonic, record.access, _array_of(record, arrays), unknown
        )
        site = sites.setdefault(key, _Site())
        site.counts += record.counts
        site.assembly.append(instruction.text)
        site.varies |= record.varies
        site.library = site.library or _library_of(instruction)
    return sites


def _library_of(instruction: Instruction) -> AccessOrigin | None:
    files = [line.file.replace("\\", "/") for line in instruction.source_lines]
    for library in AccessOrigin:
        if any(
            library.value in file if library is AccessOrigin.CUTE else file.endswith(library.value)
            for file in files
        ):
            return library
    return None


def _array_of(record: AccessRecord, arrays: Sequence[SharedSymbol]) -> SharedSymbol | None:
    """None if no address is known. An instruction that reaches several arrays is put down to them together."""
    addresses = np.frombuffer(b"".join(record.counts), np.int32)
    addresses = addresses[addresses != INACTIVE]
    if not addresses.size:
        return None
    lowest, end = int(addresses.min()), int(addresses.max()) + (record.access.width or 1)
    reached = [
        each for each in arrays if each.base < end and (each.size is None or lowest < each.base + each.size)
    ]
    if not reached:
        return SharedSymbol(UNNAMED, 0, None)
    first, last = reached[0], reached[-1]
    size = None if last.size is None else last.base + last.size - first.base
    return SharedSymbol(" + ".join(each.name for each in reached), first.base, size)


def _site(key: _SiteKey, site: _Site, buffer: Buffer | None, thread_count: int) -> AccessSite:
    addresses = np.frombuffer(b"".join(site.counts), np.int32).astype(np.int64).reshape(-1, thread_count)
    counts = np.array([*site.counts.values()], np.int64)
    op, width, _ = key.access
    return AccessSite(
        key.location,
        op,
        width,
        buffer,
        addresses,
        counts,
        key.unknown,
        site.varies,
        instruction=key.mnemonic,
        assembly=tuple(site.assembly),
    )


def _remarks(recorder: AccessRecorder, locator: Locator) -> Iterator[Diagnostic]:
    for (instruction, kind), reason in recorder.remarks.items():
        if kind is DiagnosticKind.UNDECIDED_BRANCH and instruction in recorder.undecided_loop_exits:
            continue
        params = {"detail": reason.names[0]} if kind is DiagnosticKind.UNFOLLOWED_CALL else {}
        yield Diagnostic(kind, locator.of_path((instruction,)).outermost, reason, params)


def _source_text(launch: Launch, locator: Locator, sites: Sequence[AccessSite]) -> SourceText:
    """The main file is the one that holds most of the accesses. Its overview spans the kernel's own lines."""
    first = locator.of_path((launch.kernel.code.instructions[0],)).outermost
    files = Counter(site.location.outermost.file for site in sites) or Counter([first.file])
    ((main, _),) = files.most_common(1)
    if not locator.is_source(main):
        return SourceText(main, locator.lines, [])
    distinct = {instruction.source_lines[-1:]: instruction for instruction in launch.kernel.code.instructions}
    places = (locator.of_path((instruction,)).outermost for instruction in distinct.values())
    lines = [place.line for place in places if place.file == main] or [1]
    span = range(min(lines), max(lines) + 1)
    return SourceText(
        main, locator.lines, [Location(main, line) for line in span] if len(span) <= LONGEST_OVERVIEW else []
    )
