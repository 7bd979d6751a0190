"""The sentence above the kernel page's editor, and the line beneath it."""

import re

from ...analysis.kernel import KernelAnalysis
from ...data.words import Translator
from ...trace import DiagnosticKind
from ..kernel.sites import printable
from ..kernel.verdict import basis_text, gpu_and_block, verdict
from ..playground.lowering import Json

_UNDECIDED = (DiagnosticKind.UNKNOWN_TRIP_COUNT, DiagnosticKind.UNDECIDED_BRANCH)


def headline(analysis: KernelAnalysis, missing: list[str], translate: Translator) -> Json:
    """`missing` are the values that the page asks for. While they hide the answer, the sentence asks for them."""
    profile = analysis.profile
    request = _request(missing, translate)
    basis = basis_text(analysis, translate) or translate("editor.from-source")
    details = [
        _total(analysis, translate),
        gpu_and_block(analysis, translate),
        _values(analysis, translate),
        basis,
    ]
    if request and profile.partial and not profile.conflicts:
        return {"tone": "question", "verdict": request, "details": translate.join(details)}
    return {
        "tone": _tone(analysis),
        "verdict": verdict(analysis, translate, with_fixes=False),
        "details": translate.join([request, *details]),
    }


def _request(missing: list[str], translate: Translator) -> str:
    if not missing:
        return ""
    has_numbered_argument = any(re.fullmatch(r"arg\d+", name) for name in missing)
    numbering = translate("editor.numbered-arguments") if has_numbered_argument else ""
    return translate.join([translate("editor.missing", names=", ".join(missing), count=len(missing)), numbering])


def _values(analysis: KernelAnalysis, translate: Translator) -> str:
    """They may replace the code's own, so the verdict is not true of the code without them."""
    values = [f"{name} = {printable(value)}" for name, value in analysis.keys.get("let", {}).items()]
    return translate("editor.with-values", values=", ".join(values)) if values else ""


def _tone(analysis: KernelAnalysis) -> str:
    if analysis.profile.conflicts:
        return "bad"
    return "good" if analysis.conflict_free and analysis.profile.total else "unknown"


def _total(analysis: KernelAnalysis, translate: Translator) -> str:
    profile = analysis.profile
    if not profile.total:
        return ""
    is_estimate = profile.partial or any(diagnostic.kind in _UNDECIDED for diagnostic in profile.diagnostics)
    key = "editor.total-counted" if is_estimate else "editor.total"
    return translate(key, total=profile.total, least=profile.conflicts and profile.total - profile.conflicts)
