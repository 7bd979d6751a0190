"""What a run must admit about the text that it read: headers, #if lines, and the user's values."""

from collections.abc import Iterator, Sequence

from ...formats.names import nearest
from ...trace import Cause, Diagnostic, DiagnosticKind, UnknownReason
from .conditionals import conditionals_bearing_on, used_declarations
from .execution import Run
from .source.files import FACTS
from .source.unit import Declaration

_ARCHITECTURE_MACROS = {"__CUDA_ARCH__", "__CUDA_ARCH_LIST__"}


def source_diagnostics(run: Run) -> Iterator[Diagnostic]:
    preprocessor = run.program.unit.preprocessor
    used = used_declarations(run)
    for diagnostic in preprocessor.diagnostics:
        if diagnostic.kind is DiagnosticKind.UNREAD_HEADER and _is_inside_a_function(run, diagnostic, used):
            yield Diagnostic(DiagnosticKind.UNREAD_CODE, diagnostic.location, None, diagnostic.params)
        else:
            yield diagnostic
    for location in dict.fromkeys(preprocessor.macros.misused):
        yield Diagnostic(DiagnosticKind.MALFORMED_DIRECTIVE, location)
    yield from _on_conditionals(run, used)
    yield from _on_unused_values(run)
    for name in run.launch.unlaunched_defaults:
        reason = UnknownReason(Cause.MISSING_VALUE, (name,))
        yield Diagnostic(DiagnosticKind.UNLAUNCHED_DEFAULT, run.kernel.node.location, reason, {"name": name})


def _is_inside_a_function(run: Run, diagnostic: Diagnostic, used: Sequence[Declaration]) -> bool:
    assert diagnostic.location
    file, line, _ = diagnostic.location
    return not run.program.unit.is_fragment and any(each.file == file and line in each.lines for each in used)


def _on_conditionals(run: Run, used: Sequence[Declaration]) -> Iterator[Diagnostic]:
    unit, target = run.program.unit, run.program.target
    assumes_architecture = target.architecture_is_assumed and "__CUDA_ARCH__" not in unit.values_as_macros
    for conditional in conditionals_bearing_on(run, used):
        tests_architecture = assumes_architecture and not _ARCHITECTURE_MACROS.isdisjoint(conditional.tested_names)
        if conditional.unknown_names:
            reason = UnknownReason(Cause.UNDECLARED_NAME, tuple(dict.fromkeys(conditional.unknown_names)))
            yield Diagnostic(DiagnosticKind.UNDECIDED_DIRECTIVE, conditional.location, reason)
        if tests_architecture:
            params = {"detail": str(FACTS["usual_architecture"])}
            yield Diagnostic(DiagnosticKind.ASSUMED_ARCHITECTURE, conditional.location, None, params)


def _on_unused_values(run: Run) -> Iterator[Diagnostic]:
    unit, given = run.program.unit, run.program.request.user_values
    for name in given:
        if name in unit.values_as_macros:
            is_used = name in unit.words
        else:
            is_used = name in run.state.wanted_values or name in unit.preprocessor.names_in_conditions
        if not is_used:
            meant = nearest(name, _settable_names(run) - {*given})
            params = {"name": name, "nearest": meant, "is_in_source": name.partition(".")[0] in unit.words}
            yield Diagnostic(DiagnosticKind.UNUSED_VALUE, None, None, params)


def _settable_names(run: Run) -> set[str]:
    preprocessor = run.program.unit.preprocessor
    return run.state.wanted_values | preprocessor.defined_in_source | preprocessor.names_in_conditions
