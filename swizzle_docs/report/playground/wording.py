"""Errors and notes in the form's terms. A file's say "add unit: bytes", and the form has no such line to add to.

A sentence under `form-error` or `form-note` stands in for the one of the same name under `error` or `note`. It
names a field as {vector_field}, which is filled with that field's label, so the two cannot drift apart.
"""

from functools import cache

from ...data.words import Translator, reworded
from ...model import InputError, Note
from ..text import note_text

# The keys that a pasted layout can contradict, with their labels in the catalogue's `form`.
_LABEL_OF_KEY = {"major": "major", "panel": "panel", "padding": "padding", "start": "start", "unit": "pasted-unit"}


@cache
def _labels(translate: Translator) -> dict[str, str]:
    prefix = "form."
    names = [key.removeprefix(prefix) for key in translate.entries if key.startswith(prefix)]
    return {f"{name.replace('-', '_')}_field": translate(prefix + name) for name in names}


def form_sentence(translate: Translator, key: str, /, **params: object) -> str:
    """A sentence of the catalogue that may name the form's fields."""
    return translate(key, **params, **_labels(translate))


def error_message(error: InputError, translate: Translator, *, for_form: bool) -> str:
    key = f"error.{error.code}"
    if not for_form:
        return translate(key, **error.params)
    if error.code == "formula-syntax" and "threads" in error.path:  # such as dim3(32, 8)
        key = "error.not-block"
    elif error.code == "formula-syntax" and error.params["token"] == "[" and "accesses" in error.path:
        key = "offer.whole-subscript"
    params = dict(error.params)
    if params.get("key") in _LABEL_OF_KEY:
        params["key"] = translate(f"form.{_LABEL_OF_KEY[str(params['key'])]}")
    params["loops_field"] = params.get("may_loop") and translate("form.for")  # a swizzle's formula has no loops
    return form_sentence(reworded(translate, "form"), key, **params)


def note_message(note: Note, translate: Translator, *, for_form: bool) -> str:
    if not for_form:
        return note_text(note, translate)
    return note_text(note._replace(params=note.params | _labels(translate)), reworded(translate, "form"))
