"""Which of a file's #if lines bear on a kernel."""

from collections.abc import Iterator, Sequence

from .execution import Run
from .machine.builtin_types import builtin_type
from .machine.state import PRELUDE
from .source.preprocess import Conditional
from .source.tokens import Region, closing_brackets
from .source.unit import Declaration

_ONLY_REPORTS = ("printf", "assert", "static_assert")
_START_AN_OVERLOAD_OR_SPECIALIZATION = ("template", "__device__")
_AFTER_A_DECLARED_NAME = ("=", "(", ";", "[", "{", ",", "<", ":")


def used_declarations(run: Run) -> list[Declaration]:
    return [declaration for declaration in run.environment.loaded if declaration.file != PRELUDE]


def conditionals_bearing_on(run: Run, used: Sequence[Declaration]) -> Iterator[Conditional]:
    """Those of which another branch could give these declarations other code."""
    unit = run.program.unit
    used_words = unit.macros.reachable_from(word for declaration in used for word in declaration.written_words)
    used_files = {declaration.file for declaration in used if declaration is not run.program.kernel}
    for conditional in unit.preprocessor.conditionals:
        defines_a_used_macro = not conditional.defined_names.isdisjoint(used_words)
        includes_used_code = not conditional.headers_read.isdisjoint(used_files)
        acts_from_afar = defines_a_used_macro or includes_used_code or conditional.sets_packing
        if acts_from_afar or _holds_code(run, conditional, used, used_words):
            yield conditional


def conditionals_choosing_headers(run: Run) -> Iterator[Conditional]:
    """Those of which another branch could include another header. Only reading it shows what it holds."""
    preprocessor = run.program.unit.preprocessor
    header_names = preprocessor.macros.reachable_from(preprocessor.names_in_includes)
    for conditional in preprocessor.conditionals:
        if conditional.skips_a_header or not conditional.defined_names.isdisjoint(header_names):
            yield conditional


def _holds_code(run: Run, conditional: Conditional, used: Sequence[Declaration], used_words: set[str]) -> bool:
    file, lines = conditional.location.file, conditional.lines
    unit = run.program.unit

    def own(regions: Sequence[Region]) -> list[Region]:
        return [each for each in regions if each.file == file and conditional.start < each.start < conditional.end]

    def overlaps(declaration: Declaration) -> bool:
        return (
            declaration.file == file and lines.start <= declaration.lines[-1] and declaration.lines[0] <= lines[-1]
        )

    skipped = own(unit.preprocessor.skipped)
    for declaration in filter(overlaps, used):
        if not (lines.start < declaration.lines.start and declaration.lines[-1] < lines[-1]):
            has_header = conditional.skips_a_header or bool(conditional.headers_read)
            return has_header or not all(map(_only_reports, [*skipped, *own(unit.preprocessor.compiled)]))
        if declaration is not run.program.kernel:
            return True
    is_inside_other_code = any(overlaps(each) and lines.start in each.lines for each in unit.declarations)
    if is_inside_other_code:
        return False
    written = {word for region in skipped for word in region.words}
    from_macros = unit.macros.reachable_from(written) - written
    may_declare_by_macro = not from_macros.isdisjoint(_START_AN_OVERLOAD_OR_SPECIALIZATION)
    may_declare_an_operator = "operator" in written | from_macros  # which is used without being named
    if may_declare_by_macro or may_declare_an_operator:
        return True
    return any(_may_declare(region, used_words) for region in skipped)


def _may_declare(region: Region, names: set[str]) -> bool:
    """At file scope, judged by the words outside its brackets."""
    texts = [token.text for token in region.tokens()] if not names.isdisjoint(region.words) else []
    closing = closing_brackets(texts)
    index = 0
    while index + 1 < len(texts):
        is_name = texts[index] in names and texts[index].isidentifier() and not builtin_type(texts[index])
        if is_name and texts[index + 1] in _AFTER_A_DECLARED_NAME:
            return True
        opens_namespace = "namespace" in texts[max(index - 2, 0) : index]
        index = index + 1 if opens_namespace else closing.get(index, index) + 1
    return False


def _only_reports(region: Region) -> bool:
    """Whether it is nothing but calls of printf and the like, with no subscript in them."""
    texts = [token.text for token in region.tokens()]
    first_words = [text for before, text in zip([";", *texts], texts, strict=False) if before == ";"]
    return all(word in _ONLY_REPORTS for word in first_words) and {"[", "++", "--", "="}.isdisjoint(texts)
