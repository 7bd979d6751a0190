"""Directives for whole kernels: the listing with its counts, the fixes, and a line's numbers."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ...data import LIMITS
from ...model import InputError, under_key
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
        raise InputError("kernel-changed", key)
    return request.file.kernel


def _of_example(request: Request) -> Wording:
    return Wording(request.translate, as_keys=True)


def kernel_file(request: Request) -> str:
    """A file under docs_dir, with no example. Its reader would give values to the command line."""
    keys = {key: request.options[key] for key in ("entry", "block", "gpu") if key in request.options}
    entry = request.context.library.of_source(named_file(request), keys)

    def make() -> str:
        analysis = entry.kernel
        wording = Wording(request.translate, as_keys=False)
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
    analysis, translate = _analysis(request), request.translate
    cards = [
        (
            fixes.fix_name(buffer, fix, translate),
            fixes.fix_gain(buffer, fix, translate),
            fixes.changed_lines(fix),
            not rank,
        )
        for buffer in sorted(analysis.fixes, key=lambda buffer: -buffer.conflicts)
        for rank, fix in enumerate(analysis.fixes[buffer].fixes)
    ]
    closing = [fixes.explanation(analysis, buffer, translate) for buffer in analysis.fixes]
    if cards:
        closing.append(translate("kernel.checked"))
    return html.part("kernels.cures", cards, [*filter(None, closing)] or [verdict(analysis, translate)])


def _verdict(request: Request) -> str:
    analysis, translate = _analysis(request), request.translate
    return html.part(
        "verdict",
        translate.join([verdict(analysis, translate), grounds(analysis, translate)]),
        analysis.conflict_free,
    )


def _notes(analysis: "KernelAnalysis", wording: Wording) -> str:
    notes = [*grouped_notes(analysis.diagnostics, analysis.trace.source.main, wording)]
    return html.part("prose", "" if notes else wording.translate("page.no-notes"), notes)


def _reference(request: Request) -> str:
    return html.part("folds", [("source", request.translate("section.source"), [LISTINGS["code:yaml"](request)])])


def _counted(request: Request) -> list[WarpAccesses]:
    """Of the line that `line=` names, or of the whole kernel."""
    analysis, line = _analysis(request), request.whole("line", 1, LIMITS["elements"])
    sites = analysis.profile.on_line(line) if line else analysis.profile.sites
    with under_key("line"):
        for diagnostic in () if line else analysis.diagnostics:
            is_missing = diagnostic.kind.makes_partial and diagnostic.kind is not DiagnosticKind.SEVERAL_READINGS
            if is_missing and diagnostic.location:
                raise InputError("kernel-uncounted", number=diagnostic.location.line)
        if line or not sites:
            analysis.worst_on(line or 0)  # which refuses a line that has no count
    return [cost.warps for site in sites for cost in site.first_reading if cost.warps]


def _worst(request: Request) -> WarpAccesses:
    return max(_counted(request), key=lambda warps: (warps.cost.wavefronts, warps.cost.ideal))


KERNELS: dict[str, Callable[[Request], object]] = {
    "code:kernel": lambda request: listing(_analysis(request), _of_example(request)),
    "code:sass": lambda request: side_by_side(_analysis(request), request.translate, request.options.get("lines")),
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
