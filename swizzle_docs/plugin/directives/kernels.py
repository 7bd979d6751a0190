"""Directives for whole kernels: the listing with its counts, the fixes, and a line's numbers."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...data import LIMITS
from ...engine import Problem, under
from ...report.kernel import fixes
from ...report.kernel.notes import Wording, grouped_notes
from ...report.kernel.verdict import grounds, verdict
from ...trace import DiagnosticKind, WarpAccesses
from .. import html
from .kernel_listing import listing
from .kernel_sass import side_by_side
from .listings import LISTINGS, named_file, part_of
from .request import CHANGES, Request

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis


def _analysis(request: Request) -> "KernelAnalysis":
    for key in request.options.keys() & {*CHANGES, "entry", "block"}:
        raise Problem("kernel-changed", key)
    return request.file.kernel


def _of_example(request: Request) -> Wording:
    return Wording(request.say, as_keys=True)


def kernel_file(request: Request) -> str:
    """A file under docs_dir, with no example. Its reader would give values to the command line."""
    keys = {key: request.options[key] for key in ("entry", "block", "gpu") if key in request.options}
    entry = request.context.library.of_source(named_file(request), keys)

    def make() -> str:
        analysis = entry.kernel
        wording = Wording(request.say, as_keys=False)
        lines = [*analysis.trace.source.lines(analysis.trace.source.main)]
        shown = listing(analysis, wording, part_of(request, lines) if "part" in request.options else None)
        return shown + _notes(analysis, wording) if analysis.diagnostics else shown

    return entry.memo.get(request.key, make)


def _cured(request: Request) -> str:
    analysis = _analysis(request)
    if not analysis.best_fixes:
        return _cures(request)
    return listing(
        analysis.fixed, _of_example(request), unpatched=analysis.trace.source.lines(analysis.trace.source.main)
    )


def _cures(request: Request) -> str:
    analysis, say = _analysis(request), request.say
    cards = [
        (
            fixes.fix_name(buffer, fix, say),
            fixes.fix_gain(buffer, fix, say),
            fixes.changed_lines(fix),
            not rank,
        )
        for buffer in sorted(analysis.fixes, key=lambda buffer: -buffer.conflicts)
        for rank, fix in enumerate(analysis.fixes[buffer].fixes)
    ]
    closing = [fixes.explanation(analysis, buffer, say) for buffer in analysis.fixes]
    if cards:
        closing.append(say("kernel.checked"))
    return html.part("kernels.cures", cards, [*filter(None, closing)] or [verdict(analysis, say)])


def _verdict(request: Request) -> str:
    analysis, say = _analysis(request), request.say
    return html.part("verdict", say.join([verdict(analysis, say), grounds(analysis, say)]), analysis.conflict_free)


def _notes(analysis: "KernelAnalysis", wording: Wording) -> str:
    notes = [*grouped_notes(analysis.diagnostics, analysis.trace.source.main, wording)]
    return html.part("prose", "" if notes else wording.say("page.no-notes"), notes)


def _reference(request: Request) -> str:
    return html.part("folds", [("source", request.say("section.source"), [LISTINGS["code:yaml"](request)])])


def _counted(request: Request) -> list[WarpAccesses]:
    """Of the line that `line=` names, or of the whole kernel."""
    analysis, line = _analysis(request), request.whole("line", 1, LIMITS["elements"])
    sites = analysis.profile.on_line(line) if line else analysis.profile.sites
    with under("line"):
        for diagnostic in () if line else analysis.diagnostics:
            is_missing = diagnostic.kind.makes_partial and diagnostic.kind is not DiagnosticKind.SEVERAL_READINGS
            if is_missing and diagnostic.location:
                raise Problem("kernel-uncounted", number=diagnostic.location.line)
        if line or not sites:
            analysis.worst_on(line or 0)  # which refuses a line that has no count
    return [cost.warps for site in sites for cost in site.first_reading if cost.warps]


def _worst(request: Request) -> WarpAccesses:
    return max(_counted(request), key=lambda warps: (warps.cost.wavefronts, warps.cost.ideal))


KERNELS: dict[str, Callable[[Request], object]] = {
    "code:kernel": lambda request: listing(_analysis(request), _of_example(request)),
    "code:sass": lambda request: side_by_side(_analysis(request), request.say, request.options.get("lines")),
    "code:cured": _cured,
    "code:cures": _cures,
    "table:reference": _reference,
    "text:verdict": _verdict,
    "text:notes": lambda request: _notes(_analysis(request), _of_example(request)),
    "wavefronts": lambda request: _worst(request).cost.wavefronts,
    "ideal": lambda request: _worst(request).cost.ideal,
    "total": lambda request: sum(warps.total for warps in _counted(request)),
    "conflicts": lambda request: sum(warps.conflicts for warps in _counted(request)),
}
