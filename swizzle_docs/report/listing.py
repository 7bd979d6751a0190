"""A kernel's source with its counts: which lines to show, and the terminal's form of them."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

import click

from ..data.words import Words
from . import kernel
from .kernel import printable
from .text import title

if TYPE_CHECKING:
    from ..analysis.kernel import KernelAnalysis
    from ..kernel.cures import Cure
    from ..kernel.pricing import Priced
    from ..kernel.reading import Reading

_WHOLE, _AROUND = 70, 2  # a longer kernel shows only this many lines around each that matters
_MARGIN = 76  # the column by which the counts begin, where the code allows


class Row(NamedTuple):
    file: str
    number: int
    sites: list["Priced"]
    after_gap: bool


def _own_lines(reading: "Reading") -> list[int]:
    """The kernel; in a short file, also what stands above it, but for other kernels and their comments."""
    node = reading.run.kernel.outer
    lines, own, left_out = reading.lines(node.token.file), node.lines, set[int]()
    if own[-1] > _WHOLE:
        return [*own[: 1 if len(own) > _WHOLE else None]]
    for _, other in reading.run.program.declarations:
        if other is not node and other.token.file == node.token.file and "__global__" in other.words:
            above = takewhile(lambda n: lines[n - 1].strip()[:2] in ("", "//"), range(other.token.line - 1, 0, -1))
            left_out |= {*above, *other.lines}
    return [n for n in range(1, own.stop) if n in own or n not in left_out]


def rows(analysis: "KernelAnalysis", only: Sequence[int] | None = None) -> list[Row]:
    """The kernel, and the accesses of the functions that it calls; or `only` some lines of its file."""
    reading, main, sites = analysis.reading, analysis.files.main, defaultdict(list)
    for each in reading.sites:
        sites[each.where].append(each)
    if only is not None:
        return [Row(main, number, sites[main, number], False) for number in only]
    shown = {(reading.run.kernel.outer.token.file, number) for number in _own_lines(reading)}
    marks = {*sites, *(array.shared.declarator.where for array in reading.arrays)} - shown
    sizes = {file: len(reading.lines(file)) for file, _ in marks}
    for file, line in marks:
        shown |= {(file, n) for n in range(max(line - _AROUND, 1), min(line + _AROUND, sizes[file]) + 1)}
    ordered = sorted(shown, key=lambda each: (each[0] != main, each))
    return [
        Row(file, n, sites[file, n], at > 0 and (file, n - 1) not in shown) for at, (file, n) in enumerate(ordered)
    ]


def tone(sites: Sequence["Priced"]) -> str:
    if any(each.work and each.work.conflicts for each in sites):
        return "bad"
    return "good" if all(each.work for each in sites) else "unknown"


def changes(analysis: "KernelAnalysis", cure: "Cure") -> list[tuple[str, int | None, str]]:
    """Each line that a cure takes out or puts in: its sign, its number if it has one yet, and its text."""
    old, new = analysis.reading.lines(analysis.files.main), analysis.changed_lines(cure.edits)
    found: list[tuple[str, int | None, str]] = []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            found += [("-", n + 1, printable(old[n]).strip()) for n in range(a, b)]
            found += [("+", None, printable(line).strip()) for line in new[c:d] if line.strip()]
    return found


def terminal(analysis: "KernelAnalysis", say: Words) -> Iterator[str]:
    colours = {"bad": "red", "good": "green", "unknown": "yellow"}
    shown, file = rows(analysis), analysis.files.main
    texts = {name: analysis.reading.lines(name) for name in {row.file for row in shown}}
    margin = min(
        max((len(printable(texts[row.file][row.number - 1])) for row in shown if row.sites), default=0), _MARGIN
    )
    yield f"{title(analysis, say)}: {kernel.grounds(analysis, say)}\n"
    for row in shown:
        if row.after_gap or row.file != file:
            yield f"{'⋮':>5}  {printable(row.file) * (row.file != file)}".rstrip()
        file, code = row.file, f"{row.number:>5}  {printable(texts[row.file][row.number - 1]):{margin}}"
        groups = kernel.alike(row.sites, say)
        counts = "; ".join(click.style(label, fg=colours[tone(group)]) for label, group in groups)
        yield f"{code}  ◀ {counts}" if groups else code.rstrip()
        for _, group in groups:
            if why := kernel.collision_text(analysis, group[0], say):
                facts = {"op": kernel.op_text(group[0], say), "why": why, "totals": kernel.totals_text(group, say)}
                yield click.style("{:7}└ {op}: {why} {totals}".format("", **facts), fg="red")
    yield "\n" + kernel.verdict(analysis, say)
    for array, found in analysis.cures.items():
        for cure in found:
            yield "\n{}: {}".format(*kernel.cure_text(array, cure, say))
            yield from (f"{number or '':>5} {sign} {text}" for sign, number, text in changes(analysis, cure))
        if array.conflicts and not found:
            yield "\n" + kernel.no_cure_text(array, say)
    yield from ["\n" + say("kernel.apply")] if analysis.best else []
    yield from [""] if analysis.notes else []
    for note, text in kernel.placed_notes(analysis, say):
        yield f"Note ({note.code}): {text}"
