"""The answer in a few sentences."""

import re
from typing import TYPE_CHECKING

from ...data.words import Translator
from ...trace import DiagnosticKind, KernelProfile, SiteCost
from .notes import significant
from .sites import place_facts, printable

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis

_ASSUMPTIONS = (DiagnosticKind.UNDECIDED_BRANCH, DiagnosticKind.UNKNOWN_TRIP_COUNT, DiagnosticKind.UNSEEN_FUNCTION)


def gpu_and_block(analysis: "KernelAnalysis", translate: Translator) -> str:
    block = re.sub(r"( × 1)+$", "", " × ".join(map(str, analysis.trace.block)))
    return translate("kernel.predicted", gpu=analysis.gpu.label, block=block)


def basis_text(analysis: "KernelAnalysis", translate: Translator) -> str:
    """Which reader answered, and why. Empty where the source was asked for."""
    provenance = analysis.provenance
    if provenance.basis == "asked":
        return ""
    error = provenance.error
    why = printable(translate(f"error.{error.code}", **error.params)) if error else ""
    return translate(f"basis.{provenance.basis}", **provenance.params, why=why)


def worst_site(profile: KernelProfile) -> SiteCost | None:
    def severity(cost: SiteCost) -> tuple[int, int]:
        return cost.warps.cost.way if cost.warps else 0, cost.conflicts

    return max((cost for cost in profile.sites if cost.warps), key=severity, default=None)


def verdict(
    analysis: "KernelAnalysis", translate: Translator, brief: bool = False, *, with_fixes: bool = True
) -> str:
    """A partial answer says so first. `brief` is for a gallery's card. The fixes take time to find."""
    profile = analysis.profile
    prefix = "kernel.card-" if brief else "kernel."
    worst = worst_site(profile)
    sentences = [translate(f"{prefix}partial")] if profile.partial else []
    if worst and profile.conflicts:
        sentences.append(_on_conflicts(analysis, worst, translate, prefix))
        if with_fixes:
            sentences.append(_on_fixes(analysis, translate, prefix))
    elif worst:
        all_counted = not profile.partial and not any(cost.is_bulk for cost in profile.sites)
        sentences.append(translate(f"{prefix}free" if all_counted else f"{prefix}free-so-far"))
    else:
        sentences.append(
            translate(f"{prefix}uncounted" if profile.partial or profile.sites else f"{prefix}nothing")
        )
    if (
        not brief
        and not profile.partial
        and any(diagnostic.kind in _ASSUMPTIONS for diagnostic in significant(analysis))
    ):
        sentences.append(translate("kernel.assumed"))
    return translate.join(sentences)


def card_gain(analysis: "KernelAnalysis", translate: Translator) -> str:
    """What the fixes gain, for a gallery's card. Empty where they gain nothing."""
    return _on_fixes(analysis, translate, "kernel.card-")


def _on_conflicts(analysis: "KernelAnalysis", worst: SiteCost, translate: Translator, prefix: str) -> str:
    assert worst.warps
    profile = analysis.profile
    return translate(
        f"{prefix}conflict",
        **place_facts(worst.site.location.outermost, analysis.trace.source.main),
        way=worst.warps.cost.way,
        array=worst.buffer_name,
        total=profile.total,
        least=profile.total - profile.conflicts,
    )


def _on_fixes(analysis: "KernelAnalysis", translate: Translator, prefix: str) -> str:
    """Empty where no fix gains anything."""
    before = analysis.profile
    after = analysis.fixed.profile if analysis.best_fixes else before
    if after.total >= before.total:
        return ""
    return translate(f"{prefix}cured", before=before.total, total=after.total, free=after.conflict_free)
