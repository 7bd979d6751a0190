"""A kernel's diagnostics as sentences, and which of them can change the verdict."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ...data.words import Translator
from ...trace import Cause, Diagnostic, DiagnosticKind, KernelProfile, UnknownReason
from ..text import ranges_text
from .sites import printable

if TYPE_CHECKING:
    from ...analysis.kernel import KernelAnalysis

_SETTABLE_NAME = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)
_FROM_UNREAD_CODE = (Cause.UNDECLARED_NAME, Cause.UNFOLLOWED_CALL)


class NoteText(NamedTuple):
    code: str
    text: str


class Wording(NamedTuple):
    """The language, and whether the reader gives values as an example's keys or as flags."""

    translate: Translator
    as_keys: bool


def settable_names(reason: UnknownReason) -> list[str]:
    """The names for which the user could give values, to settle it."""
    return [name for name in reason.names if _SETTABLE_NAME.fullmatch(name)] if reason.user_can_settle else []


def reason_text(reason: UnknownReason, wording: Wording) -> str:
    """Ends a sentence that has said "it depends on"."""
    translate = wording.translate
    sentence = translate(f"unknown.{reason.cause}", names=", ".join(map(printable, reason.names)))
    settable = settable_names(reason)
    if not settable:
        return sentence
    if wording.as_keys:
        how = "let: {" + ", ".join(f"{name}: …" for name in settable) + "}"
    else:
        how = " ".join(f"-D {name}=…" for name in settable)
    return translate.join([sentence, translate("unknown.settle", how=how)])


def _reading_text(instructions: Sequence[Mapping[str, object]], translate: Translator) -> str:
    return " + ".join(dict.fromkeys(translate("kernel.reading", **params) for params in instructions))


def _sentence(diagnostic: Diagnostic, wording: Wording) -> str:
    if diagnostic.kind is DiagnosticKind.TOY_GPU:
        return wording.translate("note.toy")
    params: dict[str, Any] = {**diagnostic.params, "as_keys": int(wording.as_keys)}
    if diagnostic.reason:
        params["why"] = reason_text(diagnostic.reason, wording)
    if "lines" in params:
        params |= {"lines": ranges_text(params["lines"]), "several": len(params["lines"])}
    if "readings" in params:
        params["first"], params["second"] = (
            _reading_text(reading, wording.translate) for reading in params["readings"]
        )
    if "detail" in params:
        params["detail"] = printable(params["detail"])
    return wording.translate(f"remark.{diagnostic.kind}", **params)


def note_text(diagnostics: Sequence[Diagnostic], main: str, wording: Wording) -> NoteText:
    """For diagnostics of one file that have the same sentence."""
    first = diagnostics[0]
    lines = sorted({diagnostic.location.line for diagnostic in diagnostics if diagnostic.location})
    place = ""
    if first.location:
        name = first.location.file != main and printable(first.location.file)
        place = wording.translate("kernel.lines", lines=ranges_text(lines), several=len(lines), name=name)
    return NoteText(first.kind.code, place + _sentence(first, wording))


def grouped_notes(diagnostics: Sequence[Diagnostic], main: str, wording: Wording) -> Iterator[NoteText]:
    """One note for all the lines of which the same is said, and one for all the functions that were not seen."""
    groups: dict[tuple[str, str], list[Diagnostic]] = {}
    unseen = [diagnostic for diagnostic in diagnostics if diagnostic.kind is DiagnosticKind.UNSEEN_FUNCTION]
    names = ", ".join(str(diagnostic.params["detail"]) for diagnostic in unseen)
    for diagnostic in diagnostics:
        if len(unseen) > 1 and diagnostic in unseen:
            diagnostic = Diagnostic(diagnostic.kind, None, None, {"detail": names})
        file = diagnostic.location.file if diagnostic.location else ""
        groups.setdefault((file, _sentence(diagnostic, wording)), []).append(diagnostic)
    return (note_text(group, main, wording) for group in groups.values())


def can_change_verdict(diagnostic: Diagnostic, profile: KernelProfile) -> bool:
    match diagnostic.kind:
        case DiagnosticKind.HARMLESS_UNSUPPORTED_STATEMENT:
            return _depends_on(profile, [Cause.UNSUPPORTED_SYNTAX])
        case DiagnosticKind.UNREAD_HEADER:
            return _depends_on(profile, _FROM_UNREAD_CODE)
        case DiagnosticKind.UNDECIDED_BRANCH | DiagnosticKind.UNKNOWN_TRIP_COUNT:
            return not profile.conflict_free  # all that might run was counted, or is known to cost the same
        case DiagnosticKind.UNUSED_VALUE:
            return bool(diagnostic.params["nearest"] or diagnostic.params["is_in_source"])
        case DiagnosticKind.BULK_ACCESS:
            return False
        case DiagnosticKind.UNREACHED_ACCESS:
            return not profile.sites
    return True


def _depends_on(profile: KernelProfile, causes: Sequence[Cause]) -> bool:
    """Whether something that is missing from the answer has one of these causes."""
    reasons = (diagnostic.reason for diagnostic in profile.diagnostics if diagnostic.kind.makes_partial)
    return any(reason and reason.cause in causes for reason in reasons)


def significant(analysis: "KernelAnalysis") -> list[Diagnostic]:
    return [diagnostic for diagnostic in analysis.diagnostics if can_change_verdict(diagnostic, analysis.profile)]
