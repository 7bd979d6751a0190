"""The one result of reading a kernel. This module alone imports the reader, and only when there is a kernel."""

import difflib
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ..engine import Note, Problem, Schedule, gather
from ..engine.cost import schedule
from ..kernel import cures, edits, tiles
from ..kernel.launch import Launch
from ..kernel.pricing import Priced
from ..kernel.reading import Array, Reading
from ..kernel.text.files import Files
from ..notation import gpus
from ..spec.example import read_example
from . import Analysis, analyse
from .notes import assumption


class KernelAnalysis:
    """Cures are worked out when first read."""

    def __init__(self, keys: Mapping[str, Any], reading: Reading) -> None:
        self.keys, self.reading, self.gpu, self.files = keys, reading, reading.gpu, reading.launch.files
        self.name, self.conflict_free = reading.run.kernel.name, reading.conflict_free

    @cached_property
    def cures(self) -> dict[Array, list[cures.Cure]]:
        return cures.cures(self.reading)

    @property
    def best(self) -> list[edits.Edit]:
        """The edits of each array's cheapest cure."""
        return [edit for found in self.cures.values() for cure in found[:1] for edit in cure.edits]

    @cached_property
    def cured(self) -> "KernelAnalysis":
        return KernelAnalysis(self.keys, cures.patched(self.reading, self.best))

    @cached_property
    def notes(self) -> list[Note]:
        """In the order of the source. A rule that is assumed is noted at its first line."""
        found, claims = self.reading.notes(), []
        for each in self.reading.sites:
            claim = each.work and assumption(self.gpu, each.site.op, each.work.rule.width, each.work.addresses)
            if claim and claim not in claims:
                claims.append(claim)
                found.append(Note("assumed-rule", "doubt", each.where, {"claim": claim}))
        found += [Note("assumed-rule", "toy", (), {})] if self.gpu.is_toy else []
        unique = {(note.wording, note.path, str(note.facts)): note for note in found}
        return sorted(unique.values(), key=lambda note: (note.path[:1] != (self.files.main,), note.path))

    def on_line(self, line: int) -> list[Priced]:
        return [each for each in self.reading.sites if each.where == (self.files.main, line)]

    def worst_on(self, line: int) -> int:
        """Raises Problem where the line has no count."""
        if not (sites := self.on_line(line)):
            lines = sorted({each.where[1] for each in self.reading.sites if each.where[0] == self.files.main})
            raise Problem("kernel-line", number=line, lines=", ".join(map(str, lines)))
        if any(not each.work or each.site.varies for each in sites):
            raise Problem("kernel-uncounted", number=line)
        return max(each.work.cost.wavefronts for each in sites if each.work)

    def changed_lines(self, written: Sequence[edits.Edit]) -> list[str]:
        return self.files.with_main(edits.applied(self.files, written)).lines(self.files.main)

    def patch(self) -> str:
        """A unified diff, for `git apply` or `patch -p1` in the present folder, or else in the kernel's."""
        path, here = self.files.path.resolve(), Path.cwd()
        name = path.relative_to(here).as_posix() if path.is_relative_to(here) else path.name
        name += "\t" * (" " in name)
        lines = difflib.unified_diff(
            self.files.lines(self.files.main), self.changed_lines(self.best), f"a/{name}", f"b/{name}"
        )
        return "".join(line if line[-1] in "\r\n" else f"{line}\n\\ No newline at end of file\n" for line in lines)

    def as_tile(self, sites: Sequence[Priced], namer: tiles.Namer | None = None) -> Analysis:
        """Sites of one array, as an ordinary example."""
        array = next(each for each in self.reading.arrays if each.shared is sites[0].site.array)
        return analyse(read_example(tiles.example(array, self.gpu, sites, namer)))

    def served(self, site: Priced) -> Schedule:
        """Its most telling instruction."""
        tile = self.as_tile([site])
        return schedule(tile.layout, tile.accesses[0], 0)


def analyse_kernel(keys: Mapping[str, Any], folder: Path, fenced: bool) -> KernelAnalysis:
    """An example may read nothing outside its folder. Raises Refusal."""
    files = Files(folder / keys["kernel"].replace("\\", "/"), folder if fenced else None)
    try:
        if files.read(files.main) is None:
            raise Problem("kernel-file", "kernel", name=keys["kernel"])
        gpu = gpus.hardware(keys.get("gpu", gpus.USUAL))
        reading = Reading(Launch(files, gpu, keys.get("entry"), keys.get("block"), keys.get("let", {})))
    except OSError as error:
        raise Problem("unreadable", "kernel", detail=error.strerror) from None
    analysis = KernelAnalysis(keys, reading)
    expected = keys.get("expect", {})
    gather((("expect", str(line)), partial(_expect, analysis, line, expected[line])) for line in expected)
    return analysis


def _expect(analysis: KernelAnalysis, line: int, expected: int) -> None:
    if (found := analysis.worst_on(line)) != expected:
        raise Problem("kernel-expected", number=line, name=analysis.files.main, expected=expected, found=found)
