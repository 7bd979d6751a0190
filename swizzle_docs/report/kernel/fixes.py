"""An array's fixes in words, or why it has none and what would work."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...data.words import Translator
from ...trace import BufferCost
from ..text import ranges_text
from .sites import place_facts, printable

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis
    from ...frontends.cuda.patches.blockers import Blocked
    from ...frontends.cuda.patches.edits import ChangedLine
    from ...frontends.cuda.patches.search import KernelFix
    from ...frontends.sass.advice import TileAdvice


def what_is_left(conflicts: int, translate: Translator) -> str:
    return translate("kernel.leaves-left" if conflicts else "kernel.leaves-free")


def _memory_text(extra_bytes: int, translate: Translator) -> str:
    if not extra_bytes:
        return translate("offer.memory-same")
    return translate("offer.memory-more" if extra_bytes > 0 else "offer.memory-less", bytes=abs(extra_bytes))


def fix_name(buffer: BufferCost, fix: "KernelFix", translate: Translator) -> str:
    return translate("kernel.unpad" if fix.extra_bytes < 0 else f"kernel.{fix.kind}", array=buffer.buffer.name)


def fix_gain(buffer: BufferCost, fix: "KernelFix", translate: Translator) -> str:
    return translate(
        "kernel.cure",
        lines=ranges_text(fix.lines),
        several=len(fix.lines),
        before=buffer.total,
        total=fix.outcome.total,
        left=what_is_left(fix.outcome.conflicts, translate),
        memory=_memory_text(fix.extra_bytes, translate),
        instructions=fix.extra_instructions,
    )


def emitted_text(analysis: "KernelAnalysis", buffer: BufferCost, fix: "KernelFix", translate: Translator) -> str:
    """The instructions and the registers, before and after. Empty unless the fix was compiled."""
    if (emitted := analysis.emitted_before_and_after(buffer, fix)) is None:
        return ""
    before, after = (
        " + ".join(f"{count} {name}" for name, count in sorted(build.instructions.items())) for build in emitted
    )
    registers = {"registers_before": emitted[0].registers, "registers_after": emitted[1].registers}
    return translate("kernel.emitted", before=before, after=after, **registers)


def shown_changes(changes: Sequence["ChangedLine"]) -> list[tuple[str, int | None, str]]:
    return [(sign, number, printable(text).strip()) for sign, number, text in changes]


def blocker_text(analysis: "KernelAnalysis", buffer: BufferCost, blocked: "Blocked", translate: Translator) -> str:
    """Ends a sentence that has said that no patch is offered."""
    location = blocked.location or buffer.buffer.declared_at
    params = place_facts(location, analysis.trace.source.main) | {
        "array": buffer.buffer.name,
        "other": printable(blocked.name),
    }
    return translate(f"blocker.{blocked.blocker}", **params)


def no_patch_text(analysis: "KernelAnalysis", buffer: BufferCost, translate: Translator) -> str:
    """Why there is no patch, or no better one. Empty where the first fix is as good as any layout."""
    result = analysis.fixes[buffer]
    if (blocked := result.blocked) is None:
        return ""
    why = blocker_text(analysis, buffer, blocked, translate)
    return translate(
        "kernel.no-better-patch" if result.fixes else "kernel.no-patch", array=buffer.buffer.name, why=why
    )


def advice_text(analysis: "KernelAnalysis", buffer: BufferCost, translate: Translator) -> str:
    return translate.join(advice_paragraphs(analysis, buffer, translate))


def advice_paragraphs(analysis: "KernelAnalysis", buffer: BufferCost, translate: Translator) -> list[str]:
    """One for each layout that could be written by hand."""
    if (advice := analysis.fixes[buffer].advice) is None:
        return [_tile_advice_text(analysis, buffer, each, translate) for each in analysis.tile_advice(buffer)]
    layout = translate(
        f"kernel.advise-{advice.kind}",
        array=buffer.buffer.name,
        expression=printable(advice.expression),
        element=advice.element,
        multiple=advice.multiple_bytes,
    )
    outcome = advice.outcome
    key = "kernel.advice-gain" if buffer.all_counted else "kernel.advice-gain-counted"
    gain = translate(
        key, before=buffer.total, total=outcome.total, left=what_is_left(outcome.conflicts, translate)
    )
    return [translate.join([layout, gain])]


def _tile_advice_text(
    analysis: "KernelAnalysis", buffer: BufferCost, advice: "TileAdvice", translate: Translator
) -> str:
    place = place_facts(advice.worst_place, analysis.trace.source.main)
    subject = translate("remedy.subject", array=printable(buffer.buffer.name), **place)
    all_counted = all(cost.warps for cost in analysis.profile.sites if cost.site.buffer in (None, buffer.buffer))
    gain = translate(
        "kernel.advice-gain" if all_counted else "kernel.advice-gain-counted",
        before=advice.tile.total,
        total=advice.outcome.total,
        left=what_is_left(advice.outcome.conflicts, translate),
    )
    has_bulk_access = any(cost.is_bulk for cost in analysis.profile.sites)
    warning = translate("remedy.bulk") if has_bulk_access else ""
    return translate.join([translate(f"remedy.{advice.remedy}", subject=subject, **advice.params), gain, warning])


def explanation(analysis: "KernelAnalysis", buffer: BufferCost, translate: Translator) -> str:
    return translate.join([no_patch_text(analysis, buffer, translate), advice_text(analysis, buffer, translate)])
