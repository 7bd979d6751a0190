"""What a run must admit about the text that it read: headers, #if lines, and the user's values."""

from collections.abc import Iterator, Sequence

from ...notation.names import nearest
from ...trace import Cause, Diagnostic, DiagnosticKind, UnknownReason
from .execution import Run
from .machine.state import PRELUDE
from .source.files import FACTS
from .source.preprocess import Conditional
from .source.tokens import Region
from .source.unit import Declaration

_ARCHITECTURE_MACROS = {"__CUDA_ARCH__", "__CUDA_ARCH_LIST__"}
_ONLY_REPORTS = ("printf", "assert", "static_assert")


def source_diagnostics(run: Run) -> Iterator[Diagnostic]:
    preprocessor = run.program.unit.preprocessor
    used = [declaration for declaration in run.environment.loaded if declaration.file != PRELUDE]
    for diagnostic in preprocessor.diagnostics:
        if diagnostic.kind is DiagnosticKind.UNREAD_HEADER and _is_inside_a_function(run, diagnostic, used):
            yield Diagnostic(DiagnosticKind.UNREAD_CODE, diagnostic.location, None, diagnostic.params)
        else:
            yield diagnostic
    for location in dict.fromkeys(preprocessor.macros.misused):
        yield Diagnostic(DiagnosticKind.MALFORMED_DIRECTIVE, location)
    yield from _on_conditionals(run, used)
    yield from _on_unused_values(run)


def _is_inside_a_function(run: Run, diagnostic: Diagnostic, used: Sequence[Declaration]) -> bool:
    assert diagnostic.location
    file, line, _ = diagnostic.location
    return not run.program.unit.is_fragment and any(each.file == file and line in each.lines for each in used)


def _on_conditionals(run: Run, used: Sequence[Declaration]) -> Iterator[Diagnostic]:
    unit, target = run.program.unit, run.program.target
    assumes_architecture = target.architecture_is_assumed and "__CUDA_ARCH__" not in unit.values_as_macros
    used_words = unit.macros.reachable_from(word for declaration in used for word in declaration.written_words)
    for conditional in unit.preprocessor.conditionals:
        tests_architecture = assumes_architecture and not _ARCHITECTURE_MACROS.isdisjoint(conditional.tested_names)
        if not (conditional.unknown_names or tests_architecture) or not _matters(
            run, conditional, used, used_words
        ):
            continue
        if conditional.unknown_names:
            reason = UnknownReason(Cause.UNDECLARED_NAME, tuple(dict.fromkeys(conditional.unknown_names)))
            yield Diagnostic(DiagnosticKind.UNDECIDED_DIRECTIVE, conditional.location, reason)
        if tests_architecture:
            params = {"detail": str(FACTS["usual_architecture"])}
            yield Diagnostic(DiagnosticKind.ASSUMED_ARCHITECTURE, conditional.location, None, params)


def _matters(run: Run, conditional: Conditional, used: Sequence[Declaration], used_words: set[str]) -> bool:
    """Whether another branch of it could give the kernel other code."""
    if not conditional.defined_names.isdisjoint(used_words):
        return True
    file, lines = conditional.location.file, conditional.lines
    preprocessor = run.program.unit.preprocessor

    def own(regions: Sequence[Region]) -> list[Region]:
        return [each for each in regions if each.file == file and conditional.start < each.start < conditional.end]

    skipped = own(preprocessor.skipped)
    for declaration in (each for each in used if each.file == file):
        holds_declaration = lines.start < declaration.lines.start and declaration.lines[-1] < lines[-1]
        if holds_declaration:
            if declaration is not run.program.kernel or any(run.kernel.name in region.words for region in skipped):
                return True
        elif lines.start <= declaration.lines[-1] and declaration.lines.start <= lines[-1]:
            return not all(map(_only_reports, [*skipped, *own(preprocessor.compiled)]))
    return False


def _only_reports(region: Region) -> bool:
    """Whether it is nothing but calls of printf and the like, with no subscript in them."""
    texts = [token.text for token in region.tokens()]
    first_words = [text for before, text in zip([";", *texts], texts, strict=False) if before == ";"]
    return all(word in _ONLY_REPORTS for word in first_words) and {"[", "++", "--", "="}.isdisjoint(texts)


def _on_unused_values(run: Run) -> Iterator[Diagnostic]:
    unit, given = run.program.unit, run.program.request.values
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
