"""A run of the interpreter as a KernelTrace, in which nothing is left of the syntax."""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from ...model import InputError
from ...trace import (
    AccessSite,
    Buffer,
    Cause,
    Diagnostic,
    DiagnosticKind,
    KernelTrace,
    Location,
    SourceText,
)
from ...trace.records import LONGEST_OVERVIEW
from .execution import Run
from .lowering.sites import Buffers, emitted_sites, written_sites
from .machine.memory import SharedArray
from .source_diagnostics import source_diagnostics


def trace_of(run: Run) -> KernelTrace:
    """As the compiler would emit it. Its buffers are the run's shared arrays, in order. Raises InputError."""
    return _trace(run, lambda buffers: emitted_sites(run.state, buffers, run.program.target.architecture))


def trace_as_written(run: Run) -> KernelTrace:
    """The same, with an instruction for each access in the source."""
    return _trace(run, lambda buffers: written_sites(run.state, buffers).values())


def _trace(run: Run, sites_in: Callable[[Buffers], Iterable[AccessSite]]) -> KernelTrace:
    if run.program.unit.is_fragment and not run.state.recorder.sites:
        raise InputError("kernel-none")
    buffers = {array: _buffer(array) for array in run.state.shared_arrays.values()}
    sites = [*sites_in(buffers)]
    diagnostics = [*source_diagnostics(run), *_remarks(run), *_unreached(run)]
    files = run.program.unit.files
    source = SourceText(
        files.main, files.lines, [Location(run.program.kernel.file, line) for line in _overview(run)]
    )
    assert run.launch.block
    return KernelTrace(
        run.kernel.name, run.launch.block, run.state.gpu, sites, [*buffers.values()], diagnostics, source
    )


def _buffer(array: SharedArray) -> Buffer:
    element, row = array.type.element, array.type.row
    pitch = row.size if row and not row.unknown else None
    return Buffer(array.name, 0, array.size, array.declarator.location, element.name, element.alignment, pitch)


def _remarks(run: Run) -> Iterator[Diagnostic]:
    reported_functions = set()
    for (node, kind), reason in run.state.recorder.remarks.items():
        if kind in (DiagnosticKind.UNSEEN_FUNCTION, DiagnosticKind.UNFOLLOWED_CALL):
            if reason not in reported_functions:
                reported_functions.add(reason)
                yield Diagnostic(kind, node.location, None, {"detail": reason.names[0]})
            continue
        # What a fragment never declares is the data of the kernel that it was cut from.
        is_outside_data = run.program.unit.is_fragment and reason.cause is Cause.UNDECLARED_NAME
        if not (kind is DiagnosticKind.UNTRACED_POINTER and is_outside_data):
            yield Diagnostic(kind, node.location, reason)


def _unreached(run: Run) -> Iterator[Diagnostic]:
    records = run.state.recorder.sites.values()
    reached = {record.path[-1].location for record in records if record.is_reached}
    unreached = {record.path[-1].location for record in records} - reached
    for file in sorted({location.file for location in unreached}):
        lines = sorted(location.line for location in unreached if location.file == file)
        yield Diagnostic(DiagnosticKind.UNREACHED_ACCESS, Location(file, lines[0]), None, {"lines": lines})


def _overview(run: Run) -> list[int]:
    """The kernel's lines. In a short file, also those above it, but for other kernels and their comments."""
    kernel = run.program.kernel
    if kernel.lines[-1] > LONGEST_OVERVIEW:
        return [*kernel.lines] if len(kernel.lines) <= LONGEST_OVERVIEW else [kernel.lines.start]
    text = run.program.unit.files.lines(kernel.file)

    def is_blank_or_comment(line: int) -> bool:
        return text[line - 1].strip()[:2] in ("", "//")

    left_out = set()
    for other in run.program.unit.declarations:
        if other.is_kernel and other is not kernel and other.file == kernel.file:
            left_out |= {*other.lines, *takewhile(is_blank_or_comment, range(other.lines.start - 1, 0, -1))}
    return [line for line in range(1, kernel.lines.stop) if line in kernel.lines or line not in left_out]
