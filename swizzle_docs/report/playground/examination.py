"""The playground's main question: what does this example cost, or what is wrong with it?"""

from collections.abc import Iterator, Mapping
from typing import Any

from ...analysis.tile import AccessResult, TileAnalysis
from ...data.words import Translator
from ...formats.examples.example import read_example
from ...formats.examples.files import LocatedError
from ...model import Cost, InputError, InputErrors
from ...model.basics import ProgressCallback
from ..code.expressions import c_expression
from ..readings import describe
from .counterparts import counterpart
from .lowering import Json, lower_example, lower_rules
from .reading import Draft, editable_keys, form_keys, read_draft
from .wording import error_message, note_message

_SIZE_FIELDS = ("rows", "cols")


def examine(given: Mapping[str, Any], translate: Translator, progress: ProgressCallback | None) -> Json:
    """Takes {"text": YAML} or {"example": the form's keys}."""
    draft = read_draft(given, progress)
    example = draft.example
    from_form = "example" in given
    return {
        "keys": form_keys(example) if example else None,
        "data": None if example or from_form else draft.data,
        "errors": [*_errors(draft, from_form, translate)],
        "panel": example.tile.panel if example else None,
        "hasPastedSwizzle": bool(example and example.pasted and example.pasted.swizzle),
        "result": _result(draft.analysis, from_form, translate) if draft.analysis else None,
    }


def _result(analysis: TileAnalysis, from_form: bool, translate: Translator) -> Json:
    layout = analysis.layout
    triple = analysis.element_triple.value
    return {
        "example": lower_example(analysis, translate),
        "toyRules": lower_rules(analysis.gpu) if analysis.gpu.is_toy else None,
        "notes": [
            {"code": note.code, "path": note.path, "message": note_message(note, translate, for_form=from_form)}
            for note in analysis.notes
        ],
        "readings": _readings(analysis, translate),
        "triple": triple._asdict() if triple else None,
        "expression": c_expression(layout),
        "counts": {
            "layout": {
                "stored": layout.stored,
                "offsets": layout.offsets,
                "storage": layout.storage,
                "movedCount": layout.moved_count,
            },
            "accesses": [_access_counts(result) for result in analysis.accesses],
        },
    }


def _readings(analysis: TileAnalysis, translate: Translator) -> list[Json]:
    """Each with what fills the form once it is chosen."""
    return [
        {
            "name": description.name,
            "meaning": description.meaning,
            "counts": description.counts,
            "isConflictFree": description.is_conflict_free,
            "edits": [edit._asdict() for edit in description.edits],
            "keys": form_keys(read_example(editable_keys(analysis.example) | reading.keys)),
        }
        for reading, description in zip(analysis.readings, describe(analysis.readings, translate), strict=True)
    ]


def _access_counts(result: AccessResult) -> Json:
    return {
        "lanes": result.lanes,
        "slots": result.slots,
        "cost": _cost(result.cost),
        "plain": _cost(result.plain_cost) if result.plain_cost else None,
        "representative": result.representative,
    }


def _cost(cost: Cost) -> Json:
    fields = ("wavefronts", "ideal", "way", "total", "conflicts", "worst", "representative")
    return {field: getattr(cost, field) for field in fields}


def _errors(draft: Draft, from_form: bool, translate: Translator) -> Iterator[Json]:
    for located in draft.errors:
        if not from_form or not isinstance(draft.data, Mapping):
            yield _error(located, located.error, from_form, translate)
        elif located.error.path == ("shape",):
            for field, error in _size_errors(draft.data, located.error):
                yield _error(located, error, from_form, translate) | {"blame": field}
        else:
            offer = counterpart(draft.data, located.error, translate)
            yield _error(located, located.error, from_form, translate) | {"counterpart": offer}


def _error(located: LocatedError, error: InputError, from_form: bool, translate: Translator) -> Json:
    """`blame` names the field to change, where that is not the one at the error's path."""
    blame = error.params.get("blame")
    if error.code == "tma-start":
        blame = "start"
    return {
        "code": error.code,
        "path": error.path,
        "message": error_message(error, translate, for_form=from_form),
        "line": located.line,
        "key": located.key if error.path else "",
        "blame": blame or None,
        "needsHigherBase": bool(error.params.get("least")),
    }


def _size_errors(data: Mapping[str, Any], shape_error: InputError) -> list[tuple[str, InputError]]:
    """An example has one `shape`, and the form has two fields for it. Gives each error with its field."""
    sizes = data.get("shape")
    if data.get("layout") or not isinstance(sizes, list) or len(sizes) != len(_SIZE_FIELDS):
        return [("rows", shape_error)]
    errors = []
    for field, size in zip(_SIZE_FIELDS, sizes, strict=True):
        try:
            read_example({**data, "shape": [1, size]})
        except InputErrors as group:
            errors += [(field, error) for error in group.errors if error.path == ("shape",)]
    if errors:
        return errors
    # Each size is good alone, so it is their product that is too large.
    rows, cols = sizes
    has_more_rows = isinstance(rows, int) and isinstance(cols, int) and rows > cols
    return [("rows" if has_more_rows else "cols", shape_error)]
