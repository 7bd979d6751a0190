"""The one result of reading a kernel, whichever front end read it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..formats.examples.example import read_example
from ..formats.examples.text import Document
from ..frontends.cuda.patches.diff import UnifiedDiff, diff_text, unified_diff
from ..frontends.cuda.patches.edits import ChangedLine, apply_edits, changed_lines
from ..frontends.cuda.patches.search import ArrayFixes, KernelFix
from ..frontends.cuda.source.files import SourceFiles, split_lines
from ..model import InputError
from ..trace import BufferCost, Diagnostic, DiagnosticKind, KernelProfile, tiles
from .notes import applicable_caveat
from .tile import TileAnalysis, analyse_tile

if TYPE_CHECKING:
    from ..frontends.sass.advice import TileAdvice

# Called each time that the compiler has to run, with the architecture and whether the text is a patched one.
Announce = Callable[[str, bool], None]


class Basis(StrEnum):
    """What was read, and why. Each value is a key of the catalogues' section `basis`."""

    SOURCE_AS_ASKED = "asked"
    NO_COMPILER = "no-compiler"
    NOT_FOR_NVIDIA = "not-nvidia"
    FRAGMENT = "fragment"
    COMPILE_FAILED = "failed"
    COMPILED = "compiled"
    MACHINE_CODE = "built"

    @property
    def reader(self) -> str:
        """As the key `from` names it."""
        return "compiled" if self in (Basis.COMPILED, Basis.MACHINE_CODE) else "source"


@dataclass(frozen=True)
class Provenance:
    basis: Basis = Basis.SOURCE_AS_ASKED
    params: Mapping[str, object] = field(default_factory=dict)  # what its sentence mentions
    error: InputError | None = None  # why the machine code could not be read


class Emitted(NamedTuple):
    """What the compiler made of one array's accesses."""

    instructions: Mapping[str, int]  # how many of each the block's warps issue
    registers: int | None  # for each thread


class KernelAnalysis(ABC):
    """Fixes are worked out when they are first asked for.

    `from_example` says whether advice must name the kernel's values as an example's keys or as flags.
    """

    def __init__(
        self, keys: Mapping[str, Any], files: SourceFiles, profile: KernelProfile, from_example: bool
    ) -> None:
        self.keys = keys
        self.files = files
        self.profile = profile
        self.from_example = from_example
        self.trace = profile.trace
        self.gpu = profile.trace.gpu
        self.name = profile.trace.name
        self.conflict_free = profile.conflict_free
        self.provenance = Provenance()
        self.document = Document()  # the example's text, for the lines in errors
        self.remarks: list[Diagnostic] = []  # on what the user asked, rather than on the kernel

    # ---- Fixes ----

    @property
    @abstractmethod
    def fixes(self) -> dict[BufferCost, ArrayFixes]: ...

    @property
    @abstractmethod
    def fixed(self) -> "KernelAnalysis":
        """Of the source with the best fixes applied."""

    def emitted_before_and_after(self, buffer: BufferCost, fix: KernelFix) -> tuple[Emitted, Emitted] | None:
        """None unless the fix was compiled."""
        return None

    def tile_advice(self, buffer: BufferCost) -> Sequence["TileAdvice"]:
        """Layouts that were worked out from machine code alone."""
        return ()

    @property
    def best_fixes(self) -> list[KernelFix]:
        """Each array's first."""
        return [array.fixes[0] for array in self.fixes.values() if array.fixes]

    def patched_text(self, fixes: Sequence[KernelFix]) -> str:
        return apply_edits(self.files.text(self.files.main), (edit for fix in fixes for edit in fix.edits))

    def patched_lines(self, fixes: Sequence[KernelFix]) -> tuple[str, ...]:
        return split_lines(self.patched_text(fixes))

    def changed_lines(self, fixes: Sequence[KernelFix]) -> list[ChangedLine]:
        return changed_lines(self.files.text(self.files.main), (edit for fix in fixes for edit in fix.edits))

    def patch(self) -> UnifiedDiff:
        if not self.best_fixes:
            return unified_diff(self.files.path, "", "")
        return unified_diff(self.files.path, self.files.text(self.files.main), self.patched_text(self.best_fixes))

    def patch_in_own_folder(self, fixes: Sequence[KernelFix]) -> str:
        """A patch that names the file with no folder."""
        return diff_text(self.files.main, self.files.text(self.files.main), self.patched_text(fixes))

    # ---- Notes ----

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """In the order of the source, and each only once."""

        def source_order(diagnostic: Diagnostic) -> tuple[bool, str, int]:
            file, line, _ = diagnostic.location or ("", 0, ())
            return file != self.trace.source.main, file, line

        everything = [*self.profile.diagnostics, *self._assumed_rules(), *self.remarks]
        return sorted({repr(diagnostic): diagnostic for diagnostic in everything}.values(), key=source_order)

    def _assumed_rules(self) -> list[Diagnostic]:
        """Each at the first line that depends on it."""
        by_claim: dict[str, Diagnostic] = {}
        for site, warps, *_ in self.profile.sites:
            if warps and (claim := applicable_caveat(self.gpu, site.op, warps.rule.width, warps.addresses)):
                diagnostic = Diagnostic(
                    DiagnosticKind.ASSUMED_RULE, site.location.outermost, None, {"claim": claim}
                )
                by_claim.setdefault(str(claim), diagnostic)
        return [*by_claim.values(), *([Diagnostic(DiagnosticKind.TOY_GPU)] if self.gpu.is_toy else [])]

    # ---- Checks ----

    def worst_on(self, line: int) -> int:
        """Raises InputError where the line has no count."""
        return worst_on(self.profile, line)

    def check_expectation(self, line: int, expected: int) -> None:
        """Raises InputError."""
        if (actual := self.worst_on(line)) != expected:
            name = self.trace.source.main
            raise InputError("kernel-expected", number=line, name=name, expected=expected, found=actual)

    def check_budget(self) -> None:
        """Raises InputError if `max_conflicts` is given, and the block is not known to stay within it."""
        budget = self.keys.get("max_conflicts")
        if budget is not None and self.profile.conflicts > budget:
            raise InputError("kernel-over-budget", "max_conflicts", conflicts=self.profile.conflicts, limit=budget)
        if budget is not None and self.profile.partial:
            raise InputError("kernel-partial", "max_conflicts", limit=budget)

    def as_tile(self, buffer: BufferCost, name_of: tiles.AccessNamer) -> TileAnalysis:
        return analyse_tile(read_example(tiles.as_example(buffer, self.gpu, name_of))).settled


def worst_on(profile: KernelProfile, line: int) -> int:
    """Raises InputError where the line has no count."""
    sites = [cost for site in profile.on_line(line) for cost in site.first_reading]
    if not sites:
        locations = (site_cost.site.location.outermost for site_cost in profile.sites)
        lines = sorted({location.line for location in locations if location.file == profile.trace.source.main})
        raise InputError("kernel-line", number=line, lines=", ".join(map(str, lines)))
    if not all(site_cost.is_complete for site_cost in sites):
        raise InputError("kernel-uncounted", number=line)
    return max(site_cost.warps.cost.wavefronts for site_cost in sites if site_cost.warps)
