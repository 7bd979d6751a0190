"""What the kernel page must ask its reader, and what is wrong with the answers so far."""

from collections.abc import Iterator

from ...analysis.kernel_pasted import PastedKernel
from ...data.words import Translator
from ...model import InputError
from ...trace import DiagnosticKind
from ..kernel.notes import settable_names, significant
from ..kernel.sites import printable
from ..playground.lowering import Json

# The errors that mean only that a field has yet to be filled in.
_QUESTIONS = ("kernel-entry", "binary-entry", "kernel-block", "binary-block", "kernel-template", "sass-target")
_FIELDS = ("entry", "block", "gpu", "let")
_MOST_VALUES_ASKED = 24


def form_answer(pasted: PastedKernel) -> Json:
    return {
        "kernels": [choice._asdict() for choice in pasted.kernels],
        "given": pasted.keys.get("let", {}),
        "missing": [*dict.fromkeys(_missing_values(pasted))][:_MOST_VALUES_ASKED],
    }


def _missing_values(pasted: PastedKernel) -> Iterator[str]:
    """The names whose values would make the answer more complete."""
    for error in pasted.errors:
        if error.code == "kernel-template":
            yield from str(error.params["names"]).split(", ")
    if pasted.analysis is None:
        return
    changes_verdict = significant(pasted.analysis)
    for diagnostic in pasted.analysis.diagnostics:
        changes_total = diagnostic.kind is DiagnosticKind.UNKNOWN_TRIP_COUNT
        if diagnostic.reason and (changes_total or diagnostic in changes_verdict):
            yield from settable_names(diagnostic.reason)


def problem(error: InputError, pasted: PastedKernel, translate: Translator) -> Json:
    """An error, with the field or the line that it is about."""
    field, name, *_ = (*error.path, None, None)
    if error.code == "kernel-template":
        field, name = "let", error.params["name"]
    is_question = error.code in _QUESTIONS
    line = None if is_question else error.params.get("line")
    file = str(error.params.get("file", pasted.files.main))
    message = printable(translate(f"error.{error.code}", **error.params))
    if line:
        place = translate("editor.place", number=line, name=file != pasted.files.main and printable(file))
    elif field in _FIELDS and not is_question:
        place = translate(
            "editor.field", name=printable(str(name)) if field == "let" and name else translate(f"paste.{field}")
        )
    else:
        place = ""
        message = message[:1].upper() + message[1:]
    return {
        "code": error.code,
        "isQuestion": is_question,
        "message": place + message,
        "field": field if field in _FIELDS else None,
        "name": name if field == "let" else None,
        "file": file,
        "line": line,
    }
