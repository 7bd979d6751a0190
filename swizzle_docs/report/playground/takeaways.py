"""What a reader can take away from the playground: the example as a file, and its layout as code."""

from collections.abc import Mapping
from typing import Any

from ...analysis.tile import TileAnalysis
from ...data.words import Translator
from ...formats.examples.keys import Keys
from ...formats.examples.writing import edited_yaml, fresh_yaml
from ...model import InputError
from ...model.basics import ProgressCallback
from ..code import LAYOUT_TARGETS, export
from ..code.expressions import c_expression
from ..text import spelling_text
from .examination import examine
from .lowering import Json
from .reading import editable_keys, example_if_valid, form_keys, read_draft


def yaml_text(given: Mapping[str, Any], translate: Translator, progress: ProgressCallback | None) -> Json:
    """{"example": ...} as a file, with the line of each of its errors.

    If the form was filled from a text, {"file": {"text": ..., "example": ...}} is that text and what the form then
    said. Only what has changed since is rewritten.
    """
    form = given["example"]
    example = example_if_valid(form)
    keys = editable_keys(example) if example else form
    text = fresh_yaml(keys)
    if file := given.get("file"):
        edited = edited_yaml(file["text"], before=file["example"], after=form, spelling=keys)
        # An alias, or an unusual arrangement, can defeat an edit, so the result is read back.
        if edited is not None and _meaning({"text": edited}, progress) == _meaning({"example": form}, progress):
            text = edited
    has_errors = bool(read_draft({"example": form}, progress).errors)
    errors = examine({"text": text}, translate, progress)["errors"] if has_errors else []
    return {"text": text, "errors": errors}


def _meaning(given: Keys, progress: ProgressCallback | None) -> object:
    """Equal for two inputs exactly if they fill the form alike and have the same mistakes."""
    draft = read_draft(given, progress)
    mistakes = {(error.key, error.code) for error in draft.errors}
    return mistakes, form_keys(draft.example) if draft.example else None


def source_code(given: Mapping[str, Any], translate: Translator, progress: ProgressCallback | None) -> Json:
    """The layout in each notation, and as each export target. One that cannot express it gives the reason."""
    analysis = read_draft(given, progress).analysis
    if analysis is None:
        return {"notations": [], "exports": {}}
    notations = [
        {
            "name": translate(f"spelling.{notation}"),
            "text": spelling_text(analysis, notation, translate),
            "exists": not spelling.why_not,
        }
        for notation, spelling in analysis.spellings.items()
    ]
    notations.append({"name": translate("spelling.c"), "text": c_expression(analysis.layout), "exists": True})
    exports = {target: _exported(analysis, target, translate) for target in LAYOUT_TARGETS}
    return {"notations": notations, "exports": exports}


def _exported(analysis: TileAnalysis, target: str, translate: Translator) -> Json:
    try:
        return {"text": export(analysis, target, translate), "exists": True}
    except InputError as error:
        return {"text": translate(f"error.{error.code}", **error.params), "exists": False}
