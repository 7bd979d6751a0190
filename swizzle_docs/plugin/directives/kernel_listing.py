"""A kernel's source on a page, with a label on each line that accesses shared memory and its queue beneath."""

import textwrap
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from ...data import LIMITS
from ...data.words import Translator
from ...figures.queue import queue_key, queue_panel
from ...report.kernel.listing import Row, chosen_rows, kernel_rows
from ...report.kernel.notes import Wording, reason_text
from ...report.kernel.sites import callee_text, labelled_groups, op_text, printable, tone, totals_text
from ...report.kernel.verdict import basis_text, grounds, worst_site
from ...trace import BufferCost, SiteCost, SourceText
from .. import html

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis

_MOST_QUEUES = 40  # in one listing, since each is a picture
_LANGUAGES = {".py": "python", ".sass": "text"}  # any other file is CUDA or HIP


class ShownLine(NamedTuple):
    gap: str  # what stands above it, if it does not follow the line before
    number: int
    text: str
    code: Markup

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())


def shown_lines(source: SourceText, rows: Sequence[Row], dedented: Sequence[int] | None) -> list[ShownLine]:
    """One for each row. The main file's `dedented` lines lose the indentation that they share."""
    texts = {file: [*map(printable, source.lines(file))] for file in {row.location.file for row in rows}}
    if dedented:
        _dedent(texts[source.main], dedented)
    coloured = {
        file: html.coloured_lines("\n".join(lines) + "\n", _LANGUAGES.get(PurePosixPath(file).suffix, "cuda"))
        for file, lines in texts.items()
    }
    shown = []
    previous_file = source.main
    for row in rows:
        file, number, _ = row.location
        shown.append(
            ShownLine(_gap(row, previous_file), number, texts[file][number - 1], coloured[file][number - 1])
        )
        previous_file = file
    return shown


def listing(
    analysis: "KernelAnalysis", wording: Wording, only: Sequence[int] | None = None, unpatched: Sequence[str] = ()
) -> str:
    """Of the whole kernel, or of `only` some lines. A line that is not in `unpatched` is marked as changed."""
    translate, profile, main = wording.translate, analysis.profile, analysis.trace.source.main
    rows = kernel_rows(profile) if only is None else chosen_rows(profile, only)
    worst_first = sorted((cost for row in rows for cost in row.sites), key=lambda cost: -cost.conflicts)
    drawn = {cost.site for cost in worst_first[:_MOST_QUEUES]}
    opened = None if only or unpatched else worst_site(profile)
    unchanged = {*map(printable, unpatched)}
    shown = []
    for row, line in zip(rows, shown_lines(analysis.trace.source, rows, only), strict=True):
        groups = labelled_groups(row.sites, translate)
        shown.append(
            {
                "line": line,
                "changed": bool(unpatched) and line.text not in unchanged,
                "tone": tone(row.sites),
                "open": any(cost is opened and cost.conflicts for cost in row.sites),
                "counts": [(label, tone(group)) for label, group in groups],
                "details": [_detail(group, main, wording, group[0].site in drawn) for _, group in groups],
            }
        )
    counted = {cost.site.buffer for cost in worst_first if cost.warps}
    links = [_playground_link(analysis, each, translate) for each in profile.buffers if each.buffer in counted]
    caption = [translate("kernel.partial") if profile.partial else "", translate("kernel.key")]
    caption += [basis_text(analysis, translate), grounds(analysis, translate)]
    return html.part("kernels.listing", shown, translate.join(caption), links)


def _dedent(lines: list[str], numbers: Sequence[int]) -> None:
    dedented = textwrap.dedent("\n".join(lines[number - 1] for number in numbers)).split("\n")
    for number, line in zip(numbers, dedented, strict=True):
        lines[number - 1] = line


def _gap(row: Row, previous_file: str) -> str:
    if row.location.file != previous_file:
        return printable(row.location.file)
    return "⋮" if row.follows_gap else ""


def _detail(group: Sequence[SiteCost], main: str, wording: Wording, is_drawn: bool) -> dict[str, object]:
    translate, first = wording.translate, group[0]
    callee = callee_text(first, main, translate)
    if first.unknown:
        return {
            "text": translate.join([callee, translate("kernel.because", why=reason_text(first.unknown, wording))]),
            "panel": None,
        }
    if not (is_drawn and first.warps):
        return {"text": translate.join([callee, totals_text(group, translate)]), "panel": None}
    served = first.warps.representative
    sentences = [
        callee,
        translate("kernel.drawn", warp=first.warps.representative_warp),
        queue_key(served, translate),
    ]
    panel = queue_panel(served, translate, f"{first.buffer_name} {op_text(first, translate)}")
    return {"text": translate.join([*sentences, totals_text(group, translate)]), "panel": panel}


def _playground_link(analysis: "KernelAnalysis", buffer: BufferCost, translate: Translator) -> tuple[str, str]:
    def access_name(cost: SiteCost, is_worst_only: bool) -> str:
        return translate(
            "kernel.site",
            number=cost.site.location.outermost.line,
            op=op_text(cost, translate),
            worst=is_worst_only,
        )

    most = LIMITS["accesses"]
    label = translate("kernel.open", array=buffer.buffer.name, most=len(buffer.counted) > most and most)
    return html.playground_link(analysis.as_tile(buffer, access_name)), label
