"""A kernel's answer for the terminal: the verdict, the lines that waste most, the fixes, and the notes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import click

from ...data.words import Translator
from ...trace import Location, SiteCost, SourceText
from ..text import title
from . import fixes
from .listing import sites_by_line, with_context
from .notes import Wording, grouped_notes, significant
from .sites import Verdict, collision_text, labelled_groups, op_text, printable, totals_text, verdict_of
from .verdict import basis_text, gpu_and_block, verdict

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis

_COLOURS = {Verdict.BAD: "red", Verdict.GOOD: "green", Verdict.UNKNOWN: "yellow"}
_INDENT = " " * 7  # past the line numbers


def terminal_lines(analysis: "KernelAnalysis", translate: Translator, verbose: bool = False) -> Iterator[str]:
    basis = basis_text(analysis, translate)
    if analysis.provenance.basis == "failed":
        yield click.style(basis, fg="yellow")
        yield verdict(analysis, translate)
    else:
        yield translate.join([verdict(analysis, translate), basis])
    yield f"{title(analysis, translate)}: {gpu_and_block(analysis, translate)}"
    source = analysis.trace.source
    lines = sites_by_line(analysis.profile)
    by_tone = {
        wanted: {at: sites for at, sites in lines.items() if verdict_of(sites) is wanted} for wanted in Verdict
    }
    for location in sorted(by_tone[Verdict.BAD], key=lambda location: -_wasted(lines[location])):
        yield from _conflicting_line(source, location, lines[location], translate)
    yield from _other_lines(source, by_tone[Verdict.UNKNOWN], translate("kernel.heading-uncounted"), translate)
    yield from _other_lines(source, by_tone[Verdict.GOOD], translate("kernel.heading-free"), translate)
    yield from _fixes(analysis, translate)
    yield from _notes(analysis, translate, verbose)


def _wasted(sites: Sequence[SiteCost]) -> int:
    return sum(cost.conflicts for cost in sites)


def _code(source: SourceText, location: Location) -> str:
    return printable(source.lines(location.file)[location.line - 1])


def _place(location: Location) -> str:
    return f"{printable(location.file)}:{location.line}"


def _labels(sites: Sequence[SiteCost], translate: Translator) -> str:
    groups = labelled_groups(sites, translate)
    return "◀ " + "; ".join(click.style(label, fg=_COLOURS[verdict_of(group)]) for label, group in groups)


def _conflicting_line(
    source: SourceText, location: Location, sites: Sequence[SiteCost], translate: Translator
) -> Iterator[str]:
    yield ""
    yield click.style(translate("kernel.wasted", place=_place(location), count=_wasted(sites)), bold=True)
    for near in with_context(location, source):
        code = f"{near.line:>5}  {_code(source, near)}"
        if near != location:
            yield code.rstrip()
            continue
        yield f"{code}  {_labels(sites, translate)}"
        for _, group in labelled_groups(sites, translate):
            if why := collision_text(group[0], translate):
                yield click.style(
                    f"{_INDENT}└ {op_text(group[0], translate)}: {why} {totals_text(group, translate)}", fg="red"
                )
                yield from _call_paths(source, group, translate)


def _call_paths(source: SourceText, sites: Sequence[SiteCost], translate: Translator) -> Iterator[str]:
    """From the line's own call down to each access."""
    locations = dict.fromkeys(cost.site.location for cost in sites if cost.site.location.called_from)
    for location in locations:
        path = " → ".join(map(_place, [*reversed(location.called_from[:-1]), location]))
        yield f"{_INDENT}  {translate('kernel.through', path=path)} {_code(source, location).strip()}"


def _other_lines(
    source: SourceText, lines: Mapping[Location, list[SiteCost]], heading: str, translate: Translator
) -> Iterator[str]:
    if lines:
        yield ""
        yield click.style(heading, bold=True)
    file = source.main
    for location, sites in lines.items():
        if location.file != file:
            file = location.file
            yield f"{'⋮':>5}  {printable(file)}"
        yield f"{location.line:>5}  {_code(source, location).strip()}  {_labels(sites, translate)}"


def _fixes(analysis: "KernelAnalysis", translate: Translator) -> Iterator[str]:
    for buffer in sorted(analysis.fixes, key=lambda buffer: -buffer.conflicts):
        for fix in analysis.fixes[buffer].fixes:
            yield ""
            name = click.style(fixes.fix_name(buffer, fix, translate), bold=True)
            yield f"{name}: {fixes.fix_gain(buffer, fix, translate)}"
            if emitted := fixes.emitted_text(analysis, buffer, fix, translate):
                yield f"{_INDENT}{emitted}"
            yield from (
                f"{number or '':>5} {sign} {text}" for sign, number, text in fixes.shown_changes(fix.changes)
            )
        if explanation := fixes.explanation(analysis, buffer, translate):
            yield ""
            yield explanation
    if analysis.best_fixes:
        yield ""
        yield translate("kernel.apply", compiled=int(analysis.provenance.basis.reader == "compiled"))


def _notes(analysis: "KernelAnalysis", translate: Translator, verbose: bool) -> Iterator[str]:
    if not analysis.diagnostics:
        return
    wording = Wording(translate, analysis.from_example)
    shown = analysis.diagnostics if verbose else significant(analysis)
    yield ""
    for code, text in grouped_notes(shown, analysis.trace.source.main, wording):
        yield f"Note ({code}): {text}"
    folded = [diagnostic for diagnostic in analysis.diagnostics if diagnostic not in shown]
    if folded:
        count = len([*grouped_notes(folded, analysis.trace.source.main, wording)])
        codes = ", ".join(dict.fromkeys(diagnostic.kind.code for diagnostic in folded))
        yield translate("kernel.folded", count=count, codes=codes)
