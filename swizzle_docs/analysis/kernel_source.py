"""A kernel as the reader of source sees it."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from ..frontends.cuda.execution import Run, run_as_requested
from ..frontends.cuda.patches.search import ArrayFixes, Patcher
from ..frontends.cuda.program import KernelRequest, Program
from ..frontends.cuda.source.files import SourceFiles
from ..frontends.cuda.tracing import trace_of
from ..model import InputError
from ..trace import BufferCost, Diagnostic, DiagnosticKind, KernelProfile, Location, cost
from .kernel import KernelAnalysis, worst_on


class SourceAnalysis(KernelAnalysis):
    def __init__(self, keys: Mapping[str, Any], run: Run, profile: KernelProfile, from_example: bool) -> None:
        super().__init__(keys, run.program.unit.files, profile, from_example)
        self._patcher = Patcher(run, profile)
        self.replaced_names = run.state.overriding_values  # the constants and aliases for which values were given

    @property
    def as_written(self) -> KernelProfile:
        """With an instruction for each access in the source."""
        return self._patcher.as_written

    @cached_property
    def fixes(self) -> dict[BufferCost, ArrayFixes]:
        return self._patcher.fixes()

    @cached_property
    def fixed(self) -> "SourceAnalysis":
        return SourceAnalysis(self.keys, *self._patcher.patched(self.best_fixes), self.from_example)

    def check_expectation(self, line: int, expected: int) -> None:
        """The count of the line's accesses one by one, as they are written, earns only a note."""
        actual = self.worst_on(line)
        if expected == actual or expected != worst_on(self.as_written, line):
            super().check_expectation(line, expected)
            return
        location = Location(self.files.main, line)
        params = {"expected": expected, "found": actual}
        self.remarks.append(Diagnostic(DiagnosticKind.OUTDATED_EXPECTATION, location, None, params))


def kernel_request(keys: Mapping[str, Any], files: SourceFiles) -> KernelRequest:
    given = keys.get("let", {})
    return KernelRequest(
        files,
        keys.get("gpu"),
        keys.get("entry"),
        keys.get("block"),
        values={**files.build_macros, **given},
        from_build=files.build_macros.keys() - given.keys(),
    )


def analyse_source(
    keys: Mapping[str, Any], files: SourceFiles, from_example: bool, checked_names: Collection[str]
) -> SourceAnalysis:
    """A value for one of `checked_names` raises InputError if it is misspelt, or cannot take effect."""
    run = run_as_requested(Program(kernel_request(keys, files)))
    analysis = SourceAnalysis(keys, run, cost(trace_of(run)), from_example)
    for diagnostic in analysis.profile.diagnostics:
        name = diagnostic.params.get("name")
        nearest = diagnostic.params.get("nearest")
        if diagnostic.kind is not DiagnosticKind.UNUSED_VALUE or name not in checked_names:
            continue
        if name in run.state.irreplaceable_values:
            raise InputError("kernel-irreplaceable", "let", str(name), name=name)
        if nearest:
            raise InputError("kernel-unused", "let", str(name), name=name, nearest=nearest)
    return analysis
