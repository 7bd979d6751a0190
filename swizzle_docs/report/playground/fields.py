"""Two edits after which the form fills in other fields. Each task returns values by the field's name."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from ...analysis.tile import TileAnalysis
from ...data import LIMITS
from ...data.words import Translator
from ...formats.examples.formulas import resolve_let
from ...formats.examples.values import quotable_name, source_code
from ...formats.formulas.parser import Bindings, evaluate_constant
from ...formats.names import dtype_named
from ...formats.paste import PastedLayout, TileContext, read_layout
from ...formats.swizzles.spelling import reproduces
from ...formats.swizzles.triton import TritonSwizzle
from ...model import DType, InputErrors, Triple, Xor
from ...model.basics import ProgressCallback
from ...model.xor import IDENTITY
from .lowering import Json
from .reading import read_draft

_ONE_TYPE_OF_EACH_SIZE = ("half", "int8", "float", "double", "fp4")
_NO_TRITON_SWIZZLE = TritonSwizzle(vec=1, per_phase=1, max_phase=1)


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


def restate_swizzle(given: Mapping[str, Any], translate: Translator, progress: ProgressCallback | None) -> Json:
    """The swizzle of {"example": ...} in the fields of another {"form": ...}, if they can express it."""
    analysis = read_draft(given, progress).analysis
    if analysis is None:  # the swizzle may be good, whatever is wrong with the accesses or the title
        layout_alone = given["example"] | {"title": None, "accesses": [{"offset": 0}]}
        analysis = read_draft({"example": layout_alone}, progress).analysis
    form = given["form"]
    triple = IDENTITY
    if analysis:
        triple = analysis.spellings["bytes" if form == "bytes" else "elements"].value or IDENTITY
    triton = _as_triton(analysis, triple) if analysis else _NO_TRITON_SWIZZLE
    changes: Json = {
        **(triple._asdict() if triple.bits else {}),
        **triton._asdict(),
        "bases": ", ".join(map(str, _bases(analysis, triple))),
        "formula": _column_formula(analysis, triton),
        "offset": _offset_formula(analysis, triple, on_bytes=form == "offset-bytes"),
    }
    if analysis and analysis.tile.panel < analysis.tile.inner and not analysis.example.pasted:
        changes["panel"] = analysis.tile.panel  # a TMA mode implies its panels, and another form must state them
    return changes


def _as_triton(analysis: TileAnalysis, triple: Triple) -> TritonSwizzle:
    if isinstance(analysis.stated_swizzle, TritonSwizzle):
        return analysis.stated_swizzle
    per_phase = max((1 << triple.y_low) // analysis.tile.panel, 1)
    triton = TritonSwizzle(vec=1 << triple.base, per_phase=per_phase, max_phase=1 << triple.bits)
    return triton if triple.bits and reproduces(triton, analysis.layout) else _NO_TRITON_SWIZZLE


def _bases(analysis: TileAnalysis | None, triple: Triple) -> tuple[int, ...]:
    if triple.bits:
        return triple.xor().bases
    swizzle = analysis.layout.swizzle if analysis else None
    if isinstance(swizzle, Xor) and swizzle.terms and not swizzle.on_bytes:
        return swizzle.bases
    return (1, 2, 4)


def _column_formula(analysis: TileAnalysis | None, triton: TritonSwizzle) -> str:
    if analysis is None or not analysis.tile.is_row_major or triton.max_phase == 1:
        return "x"
    return f"x ^ ({triton.vec} * (y / {triton.per_phase} % {triton.max_phase}))"


def _offset_formula(analysis: TileAnalysis | None, triple: Triple, on_bytes: bool) -> str:
    offset = f"i ^ ((i >> {triple.y_low} & {triple.mask}) << {triple.z_low})" if triple.bits else "i"
    bits = analysis.tile.dtype.bits if analysis else 8
    if not on_bytes or bits == 8:
        return offset
    return f"({offset}) / 2" if bits < 8 else f"({offset}) * {bits // 8}"
