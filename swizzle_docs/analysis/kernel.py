"""The one result of reading a kernel. This module alone imports a front end, and only when there is a kernel."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ..engine import Problem, gather
from ..frontends.cuda.execution import Run, run_as_requested
from ..frontends.cuda.patches.diff import UnifiedDiff, unified_diff
from ..frontends.cuda.patches.search import ArrayFixes, Fix, Patcher
from ..frontends.cuda.program import KernelRequest, Program
from ..frontends.cuda.source.files import SourceFiles, split_lines
from ..frontends.cuda.tracing import trace_of
from ..spec.example import read_example
from ..spec.text import Document
from ..trace import BufferCost, Diagnostic, DiagnosticKind, KernelProfile, Location, cost, tiles
from . import Analysis, analyse
from .notes import assumption


class KernelAnalysis:
    """Fixes are worked out when they are first asked for.

    `from_example` says whether advice must name the kernel's values as an example's keys or as flags.
    """

    def __init__(self, keys: Mapping[str, Any], run: Run, profile: KernelProfile, from_example: bool) -> None:
        self.keys = keys
        self.profile = profile
        self.from_example = from_example
        self.trace = profile.trace
        self.gpu = profile.trace.gpu
        self.name = profile.trace.name
        self.conflict_free = profile.conflict_free
        self.files = run.program.unit.files
        self.document = Document()  # the example's text, for the lines in errors
        self._patcher = Patcher(run, profile)
        self._outdated_expectations: list[Diagnostic] = []

    @property
    def as_written(self) -> KernelProfile:
        """With an instruction for each access in the source."""
        return self._patcher.as_written

    @cached_property
    def fixes(self) -> dict[BufferCost, ArrayFixes]:
        return self._patcher.fixes()

    @property
    def best_fixes(self) -> list[Fix]:
        """Each array's first."""
        return [array.fixes[0] for array in self.fixes.values() if array.fixes]

    @cached_property
    def fixed(self) -> "KernelAnalysis":
        """Of the source with the best fixes applied."""
        return KernelAnalysis(self.keys, *self._patcher.patched(self.best_fixes), self.from_example)

    def patched_lines(self, fixes: list[Fix]) -> tuple[str, ...]:
        return split_lines(self._patcher.patched_text(fixes))

    def patch(self) -> UnifiedDiff:
        before = self.files.text(self.files.main)
        return unified_diff(self.files.path, before, self._patcher.patched_text(self.best_fixes))

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the source, and each only once."""

        def source_order(diagnostic: Diagnostic) -> tuple[bool, str, int]:
            file, line, _ = diagnostic.location or ("", 0, ())
            return file != self.files.main, file, line

        everything = [*self.profile.diagnostics, *self._assumed_rules(), *self._outdated_expectations]
        return sorted({repr(diagnostic): diagnostic for diagnostic in everything}.values(), key=source_order)

    def _assumed_rules(self) -> list[Diagnostic]:
        """Each at the first line that depends on it."""
        found: dict[str, Diagnostic] = {}
        for site, warps, *_ in self.profile.sites:
            if warps and (claim := assumption(self.gpu, site.op, warps.rule.width, warps.addresses)):
                diagnostic = Diagnostic(
                    DiagnosticKind.ASSUMED_RULE, site.location.outermost, None, {"claim": claim}
                )
                found.setdefault(str(claim), diagnostic)
        return [*found.values(), *([Diagnostic(DiagnosticKind.TOY_GPU)] if self.gpu.is_toy else [])]

    def worst_on(self, line: int) -> int:
        """Raises Problem where the line has no count."""
        return _worst_on(self.profile, line)

    def check_expectation(self, line: int, expected: int) -> None:
        """Raises Problem. The count of the line's accesses one by one, as they are written, earns only a note."""
        if (found := self.worst_on(line)) == expected:
            return
        if expected != _worst_on(self.as_written, line):
            raise Problem("kernel-expected", number=line, name=self.files.main, expected=expected, found=found)
        location, params = Location(self.files.main, line), {"expected": expected, "found": found}
        self._outdated_expectations.append(Diagnostic(DiagnosticKind.OUTDATED_EXPECTATION, location, None, params))

    def check_budget(self) -> None:
        """Raises Problem if `max_conflicts` is given, and the block is not known to stay within it."""
        budget = self.keys.get("max_conflicts")
        if budget is not None and self.profile.conflicts > budget:
            raise Problem("kernel-over-budget", "max_conflicts", conflicts=self.profile.conflicts, limit=budget)
        if budget is not None and self.profile.partial:
            raise Problem("kernel-partial", "max_conflicts", limit=budget)

    def as_tile(self, buffer: BufferCost, name_of: tiles.AccessNamer) -> Analysis:
        return analyse(read_example(tiles.as_example(buffer, self.gpu, name_of)))


def analyse_kernel(
    keys: Mapping[str, Any], files: SourceFiles, from_example: bool, checked_names: Collection[str]
) -> KernelAnalysis:
    """A value for one of `checked_names` is an error if its name looks like a slip for another. Raises Refusal."""
    try:
        if files.read(files.main) is None:
            raise Problem("kernel-file", "kernel", name=keys["kernel"])
        request = KernelRequest(files, keys.get("gpu"), keys.get("entry"), keys.get("block"), keys.get("let", {}))
        run = run_as_requested(Program(request))
    except OSError as error:
        raise Problem("unreadable", "kernel", detail=error.strerror) from None
    analysis = KernelAnalysis(keys, run, cost(trace_of(run)), from_example)
    for diagnostic in analysis.profile.diagnostics:
        name, nearest = diagnostic.params.get("name"), diagnostic.params.get("nearest")
        if diagnostic.kind is DiagnosticKind.UNUSED_VALUE and nearest and name in checked_names:
            raise Problem("kernel-unused", "let", str(name), name=name, nearest=nearest)
    expected = keys.get("expect", {})
    gather((("expect", str(line)), partial(analysis.check_expectation, line, expected[line])) for line in expected)
    return analysis


def source_files(keys: Mapping[str, Any], folder: Path, fenced: bool, flagged_includes: list[str]) -> SourceFiles:
    """An example may read nothing outside its `folder`, but for the folders that the command line adds."""
    flagged = [Path(name) for name in flagged_includes]
    own = [folder / name.replace("\\", "/") for name in keys.get("include", [])]
    for name, path in zip([*flagged_includes, *keys.get("include", [])], [*flagged, *own], strict=True):
        is_outside = fenced and path not in flagged and not path.resolve().is_relative_to(folder.resolve())
        if is_outside or not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            raise Problem("kernel-include", "include", name=name, fenced=fenced and path not in flagged)
    path = folder / keys["kernel"].replace("\\", "/")
    return SourceFiles(path, [*flagged, *own], [folder, *flagged] if fenced else None)


def _worst_on(profile: KernelProfile, line: int) -> int:
    sites = [cost for site in profile.on_line(line) for cost in site.first_reading]
    if not sites:
        locations = (each.site.location.outermost for each in profile.sites)
        lines = sorted({location.line for location in locations if location.file == profile.trace.source.main})
        raise Problem("kernel-line", number=line, lines=", ".join(map(str, lines)))
    if not all(each.is_complete for each in sites):
        raise Problem("kernel-uncounted", number=line)
    return max(each.warps.cost.wavefronts for each in sites if each.warps)
