"""The sentence above the kernel page's editor, and the line beneath it."""

from ...analysis.kernel import KernelAnalysis
from ...data.words import Translator
from ..kernel.verdict import basis_text, gpu_and_block, verdict
from ..playground.lowering import Json


def headline(analysis: KernelAnalysis, missing: list[str], translate: Translator) -> Json:
    """`missing` are the values that the page asks for. While they hide the answer, the sentence asks for them."""
    profile = analysis.profile
    request = translate("editor.missing", names=", ".join(missing), count=len(missing)) if missing else ""
    basis = basis_text(analysis, translate) or translate("editor.from-source")
    details = [_total(analysis, translate), gpu_and_block(analysis, translate), basis]
    if request and profile.partial and not profile.conflicts:
        return {"tone": "question", "verdict": request, "details": translate.join(details)}
    return {
        "tone": _tone(analysis),
        "verdict": verdict(analysis, translate, with_fixes=False),
        "details": translate.join([request, *details]),
    }


def _tone(analysis: KernelAnalysis) -> str:
    if analysis.profile.conflicts:
        return "bad"
    return "good" if analysis.conflict_free and analysis.profile.total else "unknown"


def _total(analysis: KernelAnalysis, translate: Translator) -> str:
    profile = analysis.profile
    if not profile.total:
        return ""
    key = "editor.total-counted" if profile.partial else "editor.total"
    return translate(key, total=profile.total, least=profile.conflicts and profile.total - profile.conflicts)
