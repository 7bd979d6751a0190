"""The fixes for each array: what the solver proposes, as far as it is safe to write, each analysed again.

Layouts that keep the compiler's vectors whole come first. One that splits them is offered only if the patched
kernel, lowered anew, takes fewer wavefronts than under any that does not.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from math import gcd
from typing import NamedTuple

import numpy as np

from ....model import InputError
from ....model.basics import ceil_div, is_power_of_two
from ....trace import INACTIVE, AccessSite, Buffer, BufferCost, DiagnosticKind, KernelProfile, cost
from ....trace.layouts import ByteLayout, Outcome, Proposal, outcome_of, paddings, swizzles
from ..execution import Run, run_as_requested
from ..machine.memory import SharedArray
from ..machine.types import WIDEST_ACCESS
from ..program import Program
from ..tracing import trace_as_written, trace_of
from . import padding, swizzle
from .advice import Advice, advise
from .blockers import Blocked, FixKind, PatchBlocker
from .builds import general_runs
from .edits import ChangedLine, Edit, apply_edits, changed_lines
from .safety import Usage, elements_accessed_together, usages

_TRIES = 2  # of each kind, since each costs a run
_LARGE_GROWTH = 0.25  # a padding that adds more than this share of its array ranks behind a swizzle as good
_FEW_WAVEFRONTS = 4
_SMALL_SHARE = 0.02  # of the block's wavefronts
_PATCH_STEPS = 4  # how many times the steps of the original a patched kernel may take


class KernelFix(NamedTuple):
    kind: FixKind
    edits: list[Edit]
    changes: list[ChangedLine]
    layout: ByteLayout
    outcome: Outcome
    extra_bytes: int
    extra_instructions: int = 0  # where it splits accesses that the compiler had merged

    @property
    def lines(self) -> list[int]:
        """Those that it rewrites, without the ones that it adds."""
        return [change.number for change in self.changes if change.number]


@dataclass
class ArrayFixes:
    """`blocked` says why there is no patch, or none as good as the `advice`."""

    fixes: list[KernelFix] = field(default_factory=list)  # best first
    advice: Advice | None = None
    blocked: Blocked | None = None
    refused: Mapping[FixKind, Blocked] = field(default_factory=dict)  # the kinds of which no patch is safe


Blockers = Mapping[BufferCost, dict[FixKind, Blocked]]


class _Patched(NamedTuple):
    run: Run
    profile: KernelProfile
    as_written: KernelProfile


class Patcher:
    def __init__(self, run: Run, profile: KernelProfile) -> None:
        self._run = run
        self._profile = profile
        self._gpu = profile.trace.gpu
        self._arrays = dict(zip(profile.trace.buffers, run.state.shared_arrays.values(), strict=True))
        files = run.program.unit.files
        self._text = files.text(files.main)
        self._patched: dict[str, _Patched] = {}
        self._reserved: dict[tuple[Buffer, int], int] = {}  # the bytes that a padding may take, in each launch
        self._new_names: set[str] = set()

    @cached_property
    def as_written(self) -> KernelProfile:
        """With an instruction for each access in the source."""
        return cost(trace_as_written(self._run))

    def patched_text(self, fixes: Sequence[KernelFix]) -> str:
        return apply_edits(self._text, (edit for fix in fixes for edit in fix.edits))

    def patched(self, fixes: Sequence[KernelFix]) -> tuple[Run, KernelProfile]:
        """Raises InputError."""
        run, profile, _ = self._analysed_again(fixes)
        return run, profile

    def _analysed_again(self, fixes: Sequence[KernelFix]) -> _Patched:
        text = self.patched_text(fixes)
        if text not in self._patched:
            request = self._run.program.request
            program = Program(replace(request, files=request.files.with_main(text)))
            run = run_as_requested(program, allowance=_PATCH_STEPS)
            self._patched[text] = _Patched(run, cost(trace_of(run)), cost(trace_as_written(run)))
        return self._patched[text]

    def fixes(self) -> dict[BufferCost, ArrayFixes]:
        results = {buffer: ArrayFixes() for buffer in self._profile.buffers}
        conflicting = sorted((each for each in results if each.conflicts), key=lambda each: -each.conflicts)
        worst_first = []
        for buffer in conflicting:
            if self._is_negligible(buffer):
                results[buffer].blocked = Blocked(PatchBlocker.NEGLIGIBLE)
            else:
                worst_first.append(buffer)
        blockers: Blockers = {buffer: {} for buffer in worst_first}
        for buffer, fix in self._search(worst_first, blockers, splits_vectors=False):
            results[buffer].fixes.append(fix)
        still_conflicting = [
            buffer
            for buffer in worst_first
            if self._merged_bytes(buffer) and all(fix.outcome.conflicts for fix in results[buffer].fixes)
        ]
        to_beat = {buffer: _least_total(buffer, results[buffer].fixes) for buffer in still_conflicting}
        for buffer, fix in self._search(still_conflicting, blockers, splits_vectors=True):
            if fix.outcome.total < to_beat[buffer]:
                results[buffer].fixes = [fix, *(each for each in results[buffer].fixes if each.kind != fix.kind)]
        for buffer in worst_first:
            results[buffer].fixes.sort(key=lambda fix: _rank(fix, buffer))
        self._keep_compatible(results, blockers)
        for buffer in worst_first:
            self._explain(buffer, results[buffer], blockers[buffer])
        return results

    def _is_negligible(self, buffer: BufferCost) -> bool:
        """A swizzle's own arithmetic would cost more than it saves."""
        is_small = buffer.conflicts < min(_FEW_WAVEFRONTS, _SMALL_SHARE * self._profile.total)
        has_unknown_trips = any(
            each.kind is DiagnosticKind.UNKNOWN_TRIP_COUNT for each in self._profile.diagnostics
        )
        return is_small and not self._profile.partial and not has_unknown_trips

    # ---- Candidates ----

    @cached_property
    def _general_runs(self) -> list[Run] | Blocked:
        try:
            return general_runs(self._run)
        except Blocked as blocked:
            return blocked

    def _search(
        self, buffers: Sequence[BufferCost], blockers: Blockers, splits_vectors: bool
    ) -> Iterator[tuple[BufferCost, KernelFix]]:
        """For each array, the best fix of each kind. Adds to `blockers` why there is none."""
        for kind in FixKind:
            candidates = {}
            for buffer in buffers:
                try:
                    candidates[buffer] = self._candidates(kind, buffer, splits_vectors)
                except Blocked as blocked:
                    blockers[buffer][kind] = blocked
            confirmed = self._confirmed({buffer: fixes for buffer, fixes in candidates.items() if fixes})
            for buffer, fixes in candidates.items():
                if fixes and buffer not in confirmed:
                    blockers[buffer][kind] = Blocked(PatchBlocker.NOT_CONFIRMED)
            yield from ((buffer, fix) for buffer, fix in confirmed.items() if fix.outcome.total < buffer.total)

    def _unmerged(self, buffer: BufferCost) -> BufferCost:
        return _counterpart(buffer, self._profile, self.as_written)

    def _merged_bytes(self, buffer: BufferCost) -> int:
        """The widest instruction that the compiler makes of narrower accesses, or 0."""
        written = {(cost.site.location, cost.site.width) for cost in self._unmerged(buffer).sites}
        emitted = {(cost.site.location, cost.site.width) for cost in buffer.sites}
        return max((width or 0 for _, width in emitted - written), default=0)

    def _candidates(self, kind: FixKind, buffer: BufferCost, splits_vectors: bool) -> list[KernelFix]:
        """Raises Blocked."""
        _require_trustworthy_counts(buffer)
        if isinstance(self._general_runs, Blocked):
            raise self._general_runs
        array = self._arrays[buffer.buffer]
        uses = usages(array, self._general_runs)
        merged_bytes = 0 if splits_vectors else self._merged_bytes(buffer)
        if splits_vectors:
            buffer = BufferCost(buffer.buffer, self._unmerged(buffer).sites)
        if kind is FixKind.SWIZZLE:
            return self._swizzles(buffer, array, uses, self._general_runs, merged_bytes)
        return self._paddings(buffer, array, uses)

    def _fix(self, kind: FixKind, buffer: BufferCost, edits: list[Edit], layout: ByteLayout) -> KernelFix:
        extra_bytes = buffer.extent // layout.pitch * layout.extra
        return KernelFix(
            kind, edits, changed_lines(self._text, edits), layout, outcome_of(buffer, layout), extra_bytes
        )

    def _paddings(self, buffer: BufferCost, array: SharedArray, uses: list[Usage]) -> list[KernelFix]:
        for usage in uses:
            padding.row_of(usage)
        row = array.type.row
        assert row
        step = row.target.size
        room = [padding.room(usage) - self._reserved_by_others(buffer, index) for index, usage in enumerate(uses)]
        others_merge = any(
            self._merged_bytes(each) for each in self._profile.buffers if each.buffer is not buffer.buffer
        )

        def is_aligned(extra: int) -> bool:
            if others_merge and padding.growth(uses[0], extra // step) % WIDEST_ACCESS:
                return False  # it would move the arrays after it off their alignment
            return all(padding.keeps_alignment(usage, extra // step) for usage in uses)

        def fits(extra: int) -> bool:
            growths = (padding.room_taken(usage, extra // step) for usage in uses)
            return all(growth <= free for growth, free in zip(growths, room, strict=True))

        proposals = [
            *islice(paddings(buffer, self._gpu, row.size, step, lambda n: is_aligned(n) and fits(n)), _TRIES)
        ]
        if not proposals:
            if any(paddings(buffer, self._gpu, row.size, step, is_aligned)):
                raise Blocked(PatchBlocker.NO_ROOM)
            return []
        proposals = [each for each in proposals if each.layout.extra <= proposals[0].layout.extra]
        for index, usage in enumerate(uses):
            taken = padding.room_taken(usage, proposals[0].layout.extra // step)
            self._reserved[buffer.buffer, index] = max(self._reserved.get((buffer.buffer, index), 0), taken)
        return [
            self._fix(FixKind.PADDING, buffer, padding.write_padding(uses[0], layout.extra // step), layout)
            for layout, _ in proposals
        ]

    def _reserved_by_others(self, buffer: BufferCost, launch: int) -> int:
        others = (each for each in self._arrays if each is not buffer.buffer)
        return sum(self._reserved.get((other, launch), 0) for other in others)

    def _swizzles(
        self, buffer: BufferCost, array: SharedArray, uses: list[Usage], runs: list[Run], merged_bytes: int
    ) -> list[KernelFix]:
        analysed = uses[0]
        unit = swizzle.unit_of(analysed)
        if unit.unknown or not is_power_of_two(unit.size):
            return []
        vector_bytes = max(unit.size * max(map(swizzle.vector_length, uses)), merged_bytes)
        merged_run = max(merged_bytes // unit.size, 1)
        names_in_use = frozenset(self._run.program.unit.words | self._new_names)
        extent = (
            ceil_div(buffer.extent, self._gpu.bank_row_bytes) * self._gpu.bank_row_bytes
            if array.is_dynamic
            else buffer.extent
        )

        def options(before: ByteLayout) -> list[tuple[Proposal, int]]:
            """Each with the array's size under it."""
            size = extent + extent // before.pitch * before.extra
            return [
                (each, size) for each in islice(swizzles(buffer, self._gpu, vector_bytes, size, before), _TRIES)
            ]

        proposals = options(ByteLayout())
        unpadded = _unpadded_layout(uses)
        if unpadded and gcd(unpadded.pitch, unpadded.extra) % max(merged_bytes, 1) == 0:
            proposals += options(unpadded)
        fixes: list[KernelFix] = []
        for (layout, _), size in sorted(proposals, key=lambda option: (option[0].total, option[1]))[:_TRIES]:
            assert layout.xor
            plan = swizzle.SwizzlePlan(layout.xor, unit.size, size, bool(layout.extra), merged_run, names_in_use)
            try:
                fixes.append(self._fix(FixKind.SWIZZLE, buffer, swizzle.write_swizzle(uses, runs, plan), layout))
            except Blocked:
                if not fixes:
                    raise
        self._new_names.update(
            word for fix in fixes for edit in fix.edits for word in re.findall(r"\w+", edit.text)
        )
        return fixes

    # ---- Analysing them again ----

    def _confirmed(self, candidates: Mapping[BufferCost, list[KernelFix]]) -> dict[BufferCost, KernelFix]:
        """For each array, its first candidate that does what it is meant to. One run may vouch for them all."""
        firsts = {buffer: fixes[0] for buffer, fixes in candidates.items()}
        if len(firsts) > 1 and self._moves_as_meant(firsts):
            return self._with_outcomes(firsts)
        confirmed: dict[BufferCost, KernelFix] = {}
        for buffer, fixes in candidates.items():
            if fix := next((fix for fix in fixes if self._moves_as_meant({buffer: fix})), None):
                confirmed |= self._with_outcomes({buffer: fix})
        return confirmed

    def _with_outcomes(self, fixes: Mapping[BufferCost, KernelFix]) -> dict[BufferCost, KernelFix]:
        """The compiler may merge other accesses under the new layout, so each is judged by the patched kernel."""
        _, profile = self.patched([*fixes.values()])
        judged = {}
        for buffer, fix in fixes.items():
            after = _counterpart(buffer, self._profile, profile)
            if after.all_counted:
                judged[buffer] = fix._replace(
                    outcome=Outcome(after.total, after.conflicts),
                    extra_instructions=max(after.instructions - buffer.instructions, 0),
                )
        return judged

    def _keep_compatible(self, results: Mapping[BufferCost, ArrayFixes], blockers: Blockers) -> None:
        """The best fixes are exported together, so drop any array's that cannot stand beside the others'."""
        best = {buffer: result.fixes[0] for buffer, result in results.items() if result.fixes}
        if len(best) < 2 or self._moves_as_meant(best):
            return
        kept: dict[BufferCost, KernelFix] = {}
        for buffer, fix in best.items():
            if self._moves_as_meant(kept | {buffer: fix}):
                kept[buffer] = fix
            else:
                results[buffer].fixes = []
                blockers[buffer][fix.kind] = Blocked(PatchBlocker.NOT_CONFIRMED)

    def _moves_as_meant(self, fixes: Mapping[BufferCost, KernelFix]) -> bool:
        """Whether every byte of every access goes where the layouts say, and nothing else changes."""
        try:
            profile = self._analysed_again([*fixes.values()]).as_written
        except InputError:
            return False
        before, after = self.as_written.trace, profile.trace
        same_shape = len(before.sites) == len(after.sites) and len(before.buffers) == len(after.buffers)
        if not same_shape or profile.partial != self.as_written.partial:
            return False
        layouts: dict[Buffer | None, ByteLayout] = {
            self._unmerged(buffer).buffer: fix.layout for buffer, fix in fixes.items()
        }
        counterparts: dict[Buffer | None, Buffer] = dict(zip(before.buffers, after.buffers, strict=True))
        return all(
            new.buffer is counterparts.get(old.buffer)
            and _is_moved(old, new, layouts.get(old.buffer, ByteLayout()))
            for old, new in zip(before.sites, after.sites, strict=True)
        ) and not any(any(each.out_of_bounds()) for each in profile.buffers if each.buffer.name in _names(fixes))

    # ---- Where there is no patch ----

    def _advice(self, buffer: BufferCost) -> Advice | None:
        array = self._arrays[buffer.buffer]
        others = [] if isinstance(self._general_runs, Blocked) else self._general_runs
        together = elements_accessed_together(array, [self._run, *others])
        vector_bytes = together * array.type.element.size if together > 1 else 1
        merged_bytes = self._merged_bytes(buffer)
        options = [advise(array, buffer, self._gpu, vector_bytes, merged_bytes)]
        if merged_bytes and (options[0] is None or options[0].outcome.conflicts):
            options.append(advise(array, self._unmerged(buffer), self._gpu, vector_bytes, merged_bytes=0))
        gainful = [advice for advice in options if advice and advice.outcome.total < buffer.total]
        return min(gainful, key=lambda advice: advice.outcome.total, default=None)

    def _explain(self, buffer: BufferCost, result: ArrayFixes, blockers: Mapping[FixKind, Blocked]) -> None:
        offered = {fix.kind for fix in result.fixes}
        result.refused = {kind: blocked for kind, blocked in blockers.items() if kind not in offered}
        best = result.fixes[0].outcome if result.fixes else None
        if best and not best.conflicts:
            return
        can_be_advised = not any(buffer.out_of_bounds())
        advice = self._advice(buffer) if can_be_advised else None
        if advice and (best is None or advice.outcome.total < best.total):
            result.advice = advice
            result.blocked = blockers.get(advice.kind) or Blocked(PatchBlocker.OTHER_LAUNCH)
            if result.blocked.blocker is PatchBlocker.PITCH_IN_ARITHMETIC:  # true of every flat array
                result.blocked = blockers.get(FixKind.SWIZZLE, result.blocked)
        elif best is None:
            result.blocked = (
                Blocked(PatchBlocker.NO_BETTER_LAYOUT) if can_be_advised else next(iter(blockers.values()))
            )


def _counterpart(buffer: BufferCost, own: KernelProfile, other: KernelProfile) -> BufferCost:
    """The same array, in another profile of the kernel."""
    wanted = other.trace.buffers[own.trace.buffers.index(buffer.buffer)]
    return next(each for each in other.buffers if each.buffer is wanted)


def _least_total(buffer: BufferCost, fixes: Sequence[KernelFix]) -> int:
    return min((fix.outcome.total for fix in fixes), default=buffer.total)


def _names(fixes: Mapping[BufferCost, KernelFix]) -> set[str]:
    return {buffer.buffer.name for buffer in fixes}


def _require_trustworthy_counts(buffer: BufferCost) -> None:
    for site, _ in buffer.out_of_bounds():
        raise Blocked(PatchBlocker.OUT_OF_BOUNDS, site.site.location.outermost)
    for site in buffer.sites:
        if site.readings:
            raise Blocked(PatchBlocker.UNSETTLED_ACCESS, site.site.location.outermost)
        if not site.warps:
            raise Blocked(PatchBlocker.UNCOUNTED_ACCESS, site.site.location.outermost)


def _unpadded_layout(uses: Sequence[Usage]) -> ByteLayout | None:
    """If the array has a padding that every launch can do without."""
    try:
        if any(usage.mentions.flat_indices or not padding.without_padding(usage) for usage in uses):
            return None
        row, shorter = padding.row_of(uses[0]), padding.without_padding(uses[0])
    except Blocked:
        return None
    return ByteLayout(row.size, shorter.value * row.target.size - row.size) if shorter and shorter.value else None


def _is_moved(old: AccessSite, new: AccessSite, layout: ByteLayout) -> bool:
    if (old.op, old.width, bool(old.unknown)) != (new.op, new.width, bool(new.unknown)):
        return False
    is_inactive = old.addresses == INACTIVE
    last_byte = (old.width or 1) - 1
    stays_whole = (layout(old.addresses + last_byte) - layout(old.addresses) == last_byte) | is_inactive
    expected = np.where(is_inactive, INACTIVE, layout(old.addresses))
    return (
        bool(stays_whole.all())
        and np.array_equal(expected, new.addresses)
        and np.array_equal(old.counts, new.counts)
    )


def _rank(fix: KernelFix, buffer: BufferCost) -> tuple[int, int, bool, int, int]:
    """Fewer wavefronts and instructions, then the smaller change, unless that costs much memory."""
    costs_much_memory = fix.extra_bytes > _LARGE_GROWTH * buffer.extent
    return fix.outcome.total, fix.extra_instructions, costs_much_memory, len(fix.edits), fix.extra_bytes
