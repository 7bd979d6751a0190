"""Directives for whole kernels: the listing with its counts, the cures, and a line's numbers."""

import textwrap
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ...data import LIMITS
from ...data.words import Words
from ...engine import Problem, under
from ...figures.queue import queue_key, queue_panel
from ...report import kernel, listing
from ...report.kernel import printable
from .. import html
from .listings import LISTINGS, named_file, part_of
from .request import CHANGES, Request

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis
    from ...kernel.pricing import Priced, Work
    from ...kernel.reading import Array

_MOST_QUEUES = 40  # in one listing, since each is a picture


def _analysis(request: Request) -> "KernelAnalysis":
    for key in request.options.keys() & {*CHANGES, "entry", "block"}:
        raise Problem("kernel-changed", key)
    return request.file.kernel


def _playground_link(analysis: "KernelAnalysis", array: "Array", say: Words) -> tuple[str, str]:
    def name(site: "Priced", worst: bool) -> str:
        return say("kernel.site", number=site.where[1], op=kernel.op_text(site, say), worst=worst)

    sites, most = [each for each in array.sites if each.work], LIMITS["accesses"]
    label = say("kernel.open", array=array.shared.name, most=len(sites) > most and most)
    return html.playground_link(analysis.as_tile(sites, name)), label


def _detail(analysis: "KernelAnalysis", group: Sequence["Priced"], say: Words, drawn: bool) -> dict[str, object]:
    if not (site := group[0]).work:
        return {
            "text": site.doubt and say("kernel.because", why=kernel.doubt_text(site.doubt, say)),
            "panel": None,
        }
    totals = kernel.totals_text(group, say)
    if not drawn:
        return {"text": totals, "panel": None}
    served, warp = analysis.served(site), say("kernel.drawn", warp=site.work.warps[site.work.cost.telling])
    panel = queue_panel(served, say, f"{site.array} {kernel.op_text(site, say)}")
    return {"text": say.join([warp, queue_key(served, say), totals]), "panel": panel}


def _listing(
    request: Request, analysis: "KernelAnalysis", only: Sequence[int] | None = None, old: Sequence[str] = ()
) -> str:
    """A whole kernel as written opens at its worst line. `old` are its lines before a cure."""
    say, rows, worst = request.say, listing.rows(analysis, only), kernel.worst(analysis)
    files = {
        file: [printable(line) for line in analysis.reading.lines(file)] for file in {row.file for row in rows}
    }
    if only:
        part = textwrap.dedent("\n".join(files[rows[0].file][number - 1] for number in only)).split("\n")
        for number, line in zip(only, part, strict=True):
            files[rows[0].file][number - 1] = line
    coloured = {file: html.coloured_lines("\n".join(lines) + "\n", "cuda") for file, lines in files.items()}
    ranked = sorted(
        (site for row in rows for site in row.sites), key=lambda site: -(site.work.conflicts if site.work else 0)
    )
    drawn, kept, shown = {each.site for each in ranked[:_MOST_QUEUES]}, {*map(printable, old)}, []
    for before, row in zip([None, *rows], rows, strict=False):
        moved = row.file != (before.file if before else analysis.files.main)
        groups, line = kernel.alike(row.sites, say), files[row.file][row.number - 1]
        shown.append(
            {
                "gap": printable(row.file) if moved else "⋮" if row.after_gap else "",
                "number": row.number,
                "code": coloured[row.file][row.number - 1],
                "indent": len(line) - len(line.lstrip()),
                "changed": bool(old) and line not in kept,
                "tone": listing.tone(row.sites),
                "open": not (only or old)
                and any(each is worst and each.work and each.work.conflicts for each in row.sites),
                "counts": [(label, listing.tone(group)) for label, group in groups],
                "details": [_detail(analysis, group, say, group[0].site in drawn) for _, group in groups],
            }
        )
    counted = {each.site.array for each in ranked if each.work}
    links = [
        _playground_link(analysis, array, say) for array in analysis.reading.arrays if array.shared in counted
    ]
    caption = say.join(
        [say("kernel.key"), kernel.grounds(analysis, say), say("kernel.partial") * analysis.reading.partial]
    )
    return html.part("kernels.listing", shown, caption, links)


def kernel_file(request: Request) -> str:
    """A file under docs_dir, with no example."""
    keys = {key: request.options[key] for key in ("entry", "block", "gpu") if key in request.options}
    entry = request.context.library.of_source(named_file(request), keys)

    def make() -> str:
        analysis = entry.kernel
        lines = analysis.reading.lines(analysis.files.main)
        shown = _listing(request, analysis, part_of(request, lines) if "part" in request.options else None)
        return shown + _notes(analysis, request.say) if analysis.notes else shown

    return entry.memo.get(request.key, make)


def _cured(request: Request) -> str:
    if not (analysis := _analysis(request)).best:
        return _cures(request)
    return _listing(request, analysis.cured, old=analysis.reading.lines(analysis.files.main))


def _cures(request: Request) -> str:
    analysis, say, cards, lacking = _analysis(request), request.say, [], []
    for array, found in analysis.cures.items():
        cards += [
            (*kernel.cure_text(array, cure, say), listing.changes(analysis, cure), cure is found[0])
            for cure in found
        ]
        lacking += [kernel.no_cure_text(array, say)] if array.conflicts and not found else []
    closing = say("kernel.checked") if cards else "" if lacking else kernel.verdict(analysis, say)
    return html.part("kernels.cures", cards, say.join([*lacking, closing]))


def _verdict(request: Request) -> str:
    analysis, say = _analysis(request), request.say
    sentence = say.join([kernel.verdict(analysis, say), kernel.grounds(analysis, say)])
    return html.part("verdict", sentence, analysis.conflict_free)


def _notes(analysis: "KernelAnalysis", say: Words) -> str:
    notes = [(note.code, text) for note, text in kernel.placed_notes(analysis, say)]
    return html.part("prose", "" if notes else say("page.no-notes"), notes)


def _reference(request: Request) -> str:
    return html.part("folds", [("source", request.say("section.source"), [LISTINGS["code:yaml"](request)])])


def _works(request: Request) -> list["Work"]:
    """Of the line that `line=` names, or of the whole kernel."""
    analysis, line = _analysis(request), request.whole("line", 1, LIMITS["elements"])
    sites = analysis.on_line(line) if line else analysis.reading.sites
    with under("line"):
        if not line and analysis.reading.partial:
            missing = (
                note
                for note in analysis.notes
                if note.code in ("unknown", "varies", "syntax", "pointer", "unseen")
            )
            raise Problem("kernel-uncounted", number=next(missing).path[1])
        if line or not sites:
            analysis.worst_on(line or 0)  # which refuses a line that has no count
    return [each.work for each in sites if each.work]


def _worst(request: Request) -> "Work":
    return max(_works(request), key=lambda work: (work.cost.wavefronts, work.cost.ideal))


KERNELS: dict[str, Callable[[Request], object]] = {
    "code:kernel": lambda r: _listing(r, _analysis(r)),
    "code:cured": _cured,
    "code:cures": _cures,
    "table:reference": _reference,
    "text:verdict": _verdict,
    "text:notes": lambda r: _notes(_analysis(r), r.say),
    "wavefronts": lambda r: _worst(r).cost.wavefronts,
    "ideal": lambda r: _worst(r).cost.ideal,
    "total": lambda r: sum(work.total for work in _works(r)),
    "conflicts": lambda r: sum(work.conflicts for work in _works(r)),
}
