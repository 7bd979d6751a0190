"""The fields that follow a pasted layout. The task returns values by the field's name."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from ...data import LIMITS
from ...data.words import Translator
from ...formats.examples.formulas import resolve_let
from ...formats.examples.values import quotable_name, source_code
from ...formats.formulas.parser import Bindings, evaluate_constant
from ...formats.names import dtype_named
from ...formats.paste import PastedLayout, TileContext, read_layout
from ...model import DType, InputErrors
from ...model.basics import ProgressCallback
from .lowering import Json

_ONE_TYPE_OF_EACH_SIZE = ("half", "int8", "float", "double", "fp4")


def follow_layout(fields: Mapping[str, Any], translate: Translator, progress: ProgressCallback | None) -> Json:
    """Sets the type, the sizes and the major to those of a pasted layout. The reader's own stay where they fit."""
    let: Bindings = {}
    with suppress(InputErrors):
        let = resolve_let(fields.get("let") or None)
    shape = (_size(fields["rows"], let), _size(fields["cols"], let))
    layout = next(_readings(fields, shape, let), None)
    if layout is None:
        return {}
    changes = {key: layout.keys[key] for key in ("dtype", "major", "start") if key in layout.keys}
    if tuple(layout.keys.get("shape", shape)) != shape:
        changes["rows"], changes["cols"] = layout.keys["shape"]
    if "panel" in layout.keys:
        changes |= {"panel": "", "padding": ""}
    if layout.swizzle:
        changes["form"] = "none"
    return changes


def _size(text: object, let: Bindings) -> int:
    with suppress(InputErrors):
        return evaluate_constant(str(text), {}, let, 1, LIMITS["elements"])
    return 1


def _readings(fields: Mapping[str, Any], shape: tuple[int, int], let: Bindings) -> Iterator[PastedLayout]:
    """Each way in which the text can be read, beginning with those that keep most of the form."""
    types: list[DType | None] = [None, *map(dtype_named, _ONE_TYPE_OF_EACH_SIZE)]
    with suppress(InputErrors):
        types.insert(0, dtype_named(quotable_name(fields["dtype"]).lower()))
    # Either unit will do here, since the form asks for it afterwards.
    for element, size, unit in product(types, (shape, None), (None, "bytes")):
        with suppress(InputErrors):
            yield read_layout(
                source_code(fields["layout"]), TileContext(element, size, fields["major"], unit, let)
            )
