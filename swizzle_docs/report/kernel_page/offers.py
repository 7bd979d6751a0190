"""The kernel page's second answer: each fix with its patch, and what to do where there is none."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...analysis.kernel_pasted import PastedKernel
from ...data.words import Translator, reworded
from ..kernel import fixes
from ..playground.lowering import Json

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis
    from ...frontends.cuda.patches.search import KernelFix
    from ...trace import BufferCost


def fixes_answer(pasted: PastedKernel, translate: Translator) -> Json:
    """The array with the most conflicts comes first, and so does its best fix."""
    translate = reworded(translate, "pasted")
    analysis = pasted.analysis
    if analysis is None:
        return {"fixes": [], "advice": []}
    buffers = sorted(analysis.fixes, key=lambda buffer: -buffer.conflicts)
    offers = [
        _offer(analysis, buffer, fix, translate) for buffer in buffers for fix in analysis.fixes[buffer].fixes
    ]
    if len(analysis.best_fixes) > 1:
        offers.insert(0, _combined_offer(analysis, translate))
    advice = []
    for buffer in buffers:
        advice.append(
            fixes.no_patch_text(analysis, buffer, translate) or _absent_kind(analysis, buffer, translate)
        )
        advice += fixes.advice_paragraphs(analysis, buffer, translate)
    return {"fixes": offers, "advice": [*filter(None, advice)]}


def _absent_kind(analysis: "KernelAnalysis", buffer: "BufferCost", translate: Translator) -> str:
    """A reader who expects a padding, and sees only a swizzle, should learn why."""
    return translate.join(
        translate(
            f"editor.no-{kind}",
            array=buffer.buffer.name,
            why=fixes.blocker_text(analysis, buffer, blocked, translate),
        )
        for kind, blocked in analysis.fixes[buffer].refused.items()
    )


def _offer(analysis: "KernelAnalysis", buffer: "BufferCost", fix: "KernelFix", translate: Translator) -> Json:
    gain = translate(
        "editor.gain",
        array=buffer.buffer.name,
        before=buffer.total,
        total=fix.outcome.total,
        left=fixes.what_is_left(fix.outcome.conflicts, translate),
    )
    return {
        "name": fixes.fix_name(buffer, fix, translate),
        "gain": gain,
        "cost": _cost([fix], translate),
        "blockTotal": analysis.profile.total - buffer.total + fix.outcome.total,
        **_patch(analysis, [fix]),
    }


def _combined_offer(analysis: "KernelAnalysis", translate: Translator) -> Json:
    """Each array's best fix at once."""
    after = analysis.fixed.profile
    names = (
        fixes.fix_name(buffer, array.fixes[0], translate)
        for buffer, array in analysis.fixes.items()
        if array.fixes
    )
    gain = translate(
        "editor.gain-all",
        before=analysis.profile.total,
        total=after.total,
        left=fixes.what_is_left(after.conflicts, translate),
    )
    return {
        "name": " + ".join(names),
        "gain": gain,
        "cost": _cost(analysis.best_fixes, translate),
        "blockTotal": after.total,
        **_patch(analysis, analysis.best_fixes),
    }


def _cost(chosen: Sequence["KernelFix"], translate: Translator) -> str:
    extra_bytes = sum(fix.extra_bytes for fix in chosen)
    extra_instructions = sum(fix.extra_instructions for fix in chosen)
    memory = "more" if extra_bytes > 0 else "less" if extra_bytes < 0 else "same"
    sentences = [translate(f"editor.memory-{memory}", bytes=abs(extra_bytes))]
    if any(fix.kind == "swizzle" for fix in chosen):
        sentences.append(translate("editor.cost-arithmetic"))
    if extra_instructions:
        sentences.append(translate("editor.cost-splits", count=extra_instructions))
    return translate.join(sentences)


def _patch(analysis: "KernelAnalysis", chosen: Sequence["KernelFix"]) -> Json:
    return {
        "changes": fixes.shown_changes(analysis.changed_lines(chosen)),
        "source": analysis.patched_text(chosen),
        "patch": analysis.patch_in_own_folder(chosen),
    }
