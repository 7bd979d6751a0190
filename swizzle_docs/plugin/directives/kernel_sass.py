"""A compiled kernel's source, side by side with the shared-memory instructions that each line became."""

import re
from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from ...data.words import Translator
from ...model import InputError
from ...model.basics import ceil_div
from ...report.kernel.listing import Row, chosen_rows, kernel_rows
from ...report.kernel.sites import Verdict, label, printable, totals_text, verdict_of
from ...report.kernel.verdict import basis_text, gpu_and_block
from ...trace import KernelProfile, SiteCost, SourceText
from .. import html
from .kernel_listing import shown_lines

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis

_MOST_INSTRUCTIONS = 4  # of one access. An unrolled loop can make hundreds
_RANGE = re.compile(r"(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9}))?")


class _SiteInstructions(NamedTuple):
    """The instructions that one access became, and their count."""

    instructions: list[str]
    more: str  # says how many were left out
    label: str
    tone: Verdict


def side_by_side(analysis: "KernelAnalysis", translate: Translator, ranges: str | None) -> str:
    """Lists the whole kernel, or `ranges` of lines such as 6,19-23. Raises InputError."""
    if analysis.provenance.basis.reader != "compiled":
        raise InputError("kernel-no-sass")
    source = analysis.trace.source
    numbers = None if ranges is None else _line_numbers(ranges, source)
    rows = kernel_rows(analysis.profile) if numbers is None else _rows_with_gaps(analysis.profile, numbers)
    pairs = []
    for row, line in zip(rows, shown_lines(source, rows, numbers), strict=True):
        instructions = [_site_instructions(cost, translate) for cost in row.sites]
        pairs.append((line, verdict_of(row.sites), instructions))
    headings = [translate("sass.source"), translate("sass.instructions")]
    return html.part("kernels.side_by_side", pairs, headings, _caption(analysis, rows, translate))


def _line_numbers(ranges: str, source: SourceText) -> list[int]:
    line_count = len(source.lines(source.main))
    error = InputError("kernel-lines", "lines", name=source.main, count=line_count)
    numbers: set[int] = set()
    for text in ranges.split(","):
        match = _RANGE.fullmatch(text.strip())
        if match is None:
            raise error
        first = int(match["first"])
        last = int(match["last"] or first)
        if not 1 <= first <= last <= line_count:
            raise error
        numbers.update(range(first, last + 1))
    return sorted(numbers)


def _rows_with_gaps(profile: KernelProfile, numbers: Sequence[int]) -> list[Row]:
    after_gap = {number for number in numbers[1:] if number - 1 not in numbers}
    return [row._replace(follows_gap=row.location.line in after_gap) for row in chosen_rows(profile, numbers)]


def _site_instructions(cost: SiteCost, translate: Translator) -> _SiteInstructions:
    assembly = cost.site.assembly
    left_out = len(assembly[_MOST_INSTRUCTIONS:])
    return _SiteInstructions(
        [printable(instruction) for instruction in assembly[:_MOST_INSTRUCTIONS]],
        translate("sass.more", count=left_out) if left_out else "",
        _count_text(cost, translate),
        verdict_of([cost]),
    )


def _count_text(cost: SiteCost, translate: Translator) -> str:
    """One count for all the instructions, if they cost the same. Otherwise the usual label, of the worst."""
    warps = cost.warps
    if not warps or warps.total != warps.instructions * warps.cost.wavefronts:
        return label(cost, translate)
    ideal = warps.cost.ideal if cost.conflicts else None
    return translate("sass.count", count=warps.cost.wavefronts, several=len(cost.site.assembly) > 1, ideal=ideal)


def _caption(analysis: "KernelAnalysis", rows: Sequence[Row], translate: Translator) -> str:
    counted = [cost for row in rows for cost in row.sites if cost.warps]
    sentences = []
    if counted:
        warp_count = ceil_div(prod(analysis.trace.block), analysis.gpu.lanes)
        totals = totals_text(counted, translate)
        sentences.append(translate("sass.totals", totals=totals, warps=warp_count if warp_count > 1 else None))
    if analysis.profile.partial:
        sentences.append(translate("kernel.partial"))
    return translate.join([*sentences, basis_text(analysis, translate), gpu_and_block(analysis, translate)])
