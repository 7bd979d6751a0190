"""The present swizzle in another notation, for when the reader chooses that from the form's menu."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ...analysis.tile import TileAnalysis
from ...data import LIMITS
from ...data.words import Translator
from ...formats.formulas.parser import parse
from ...formats.swizzles.cute import as_formula
from ...formats.swizzles.spelling import Bases, Formula, reproduces
from ...formats.swizzles.triton import TritonSwizzle
from ...model import InputErrors, Layout, Remap
from ...model.basics import ProgressCallback, bits_to_index
from ..code.expressions import one_formula
from .lowering import Json
from .reading import read_draft


def restate_swizzle(given: Mapping[str, Any], translate: Translator, progress: ProgressCallback | None) -> Json:
    """The swizzle of {"example": ...} in the fields of another {"form": ...}.

    If they cannot express it, they state no swizzle, and `isLost` says so.
    """
    analysis = read_draft(given, progress).analysis
    if analysis is None:  # the swizzle may be good, whatever is wrong with the accesses or the title
        layout_alone = given["example"] | {"title": None, "accesses": [{"offset": 0}]}
        analysis = read_draft({"example": layout_alone}, progress).analysis
    form = given["form"]
    if analysis is None:
        return _no_swizzle(form, element_bits=8)

    tile = analysis.tile
    fields = _no_swizzle(form, tile.dtype.bits)
    if analysis.layout.moved_count:
        fields |= _restated(analysis, form) or {"isLost": True}
    if tile.panel < tile.inner and not analysis.example.pasted:
        fields["panel"] = tile.panel  # a TMA mode implies its panels, and another form must state them
    return fields


def _no_swizzle(form: str, element_bits: int) -> Json:
    """The sliders are left out, since the page knows where they are best started."""
    offset = _in_bytes("i", element_bits) if form == "offset-bytes" else "i"
    return {"vec": 1, "per_phase": 1, "max_phase": 1, "bases": "1, 2, 4", "formula": "x", "offset": offset}


def _restated(analysis: TileAnalysis, form: str) -> Json | None:
    match form:
        case "elements" | "bytes":
            triple = analysis.spellings[form].value
            return triple._asdict() if triple else None
        case "triton":
            triton = _as_triton(analysis)
            return triton._asdict() if triton else None
        case "bases":
            bases = _bases(analysis)
            return {"bases": ", ".join(map(str, bases))} if reproduces(Bases(bases), analysis.layout) else None
        case "formula":
            formulas = (text for text in _column_formulas(analysis) if _gives_columns(text, analysis.layout))
            return next(({"formula": text} for text in formulas), None)
    offset = _offset_formula(analysis)
    if form == "offset-bytes":
        offset = _in_bytes(offset, analysis.tile.dtype.bits)
    return {"offset": offset} if len(offset) <= LIMITS["formula"] else None


def _as_triton(analysis: TileAnalysis) -> TritonSwizzle | None:
    if isinstance(analysis.stated_swizzle, TritonSwizzle):
        return analysis.stated_swizzle
    triple = analysis.element_triple.value
    if not triple:
        return None
    per_phase = max((1 << triple.y_low) // analysis.tile.panel, 1)
    triton = TritonSwizzle(vec=1 << triple.base, per_phase=per_phase, max_phase=1 << triple.bits)
    return triton if reproduces(triton, analysis.layout) else None


def _bases(analysis: TileAnalysis) -> tuple[int, ...]:
    """Where stored offsets 1, 2, 4 and so on go. They give the layout only if it is linear in XOR."""
    if triple := analysis.element_triple.value:
        return triple.xor().bases
    layout = analysis.layout
    bases = []
    for bit in range(bits_to_index(layout.tile.storage)):
        moved_to = layout.offsets[layout.stored == 1 << bit]  # empty where that offset is padding
        bases.append(int(moved_to[0]) if moved_to.size else 1 << bit)
    return tuple(bases)


def _column_formulas(analysis: TileAnalysis) -> Iterator[str]:
    """Formulas that may give each element's physical column, the most readable first."""
    layout = analysis.layout
    if triton := _as_triton(analysis):
        yield f"x ^ ({triton.vec} * (y / {triton.per_phase} % {triton.max_phase}))"
    operator = "%" if layout.tile.is_row_major else "/"
    yield f"({one_formula(layout, may_use_i=False)}) {operator} {layout.tile.pitch}"


def _gives_columns(formula: str, layout: Layout) -> bool:
    with suppress(InputErrors):
        return reproduces(Formula(Remap("x", parse(formula, {"y": "y", "x": "x"}))), layout)
    return False


def _offset_formula(analysis: TileAnalysis) -> str:
    if triple := analysis.element_triple.value:
        return as_formula(triple, "i")
    return one_formula(analysis.layout, may_use_i=True)


def _in_bytes(offset: str, element_bits: int) -> str:
    if element_bits == 8:
        return offset
    return f"({offset}) / 2" if element_bits < 8 else f"({offset}) * {element_bits // 8}"
