"""A layout as CuTe, Triton or our own exports write it, lowered to ordinary keys and a swizzle.

    cleanup.py, syntax.py                   text -> statements
    evaluate.py, values.py                  statements -> values
    cute.py, smem_atoms.py, tensors.py      what CuTe's names build
    cute_tile.py                            the keys that this comes to
    triton.py                               both, for Triton
    algebra.py, storage.py                  CuTe's algebra of layouts, and strides as a panel and a padding

copies.py and fragments.py read the thread-value layout of an access, and tv_layout.py turns that into lanes.
copy_atoms.py and tiled_copies.py build a copy from its source code.
"""

import re
from collections.abc import Sequence

from ...model import DType, InputError, Note, Remap
from ..formulas.let import definitions, resolve
from ..formulas.parser import parse
from ..names import dtype_named
from ..swizzles.spelling import Formula
from . import cute_tile, triton
from .cleanup import clean_up
from .evaluate import Evaluator
from .syntax import Statement, as_c, statements
from .values import CopyPart, LayoutValue, PastedLayout, TileContext, Value

__all__ = ["PastedLayout", "TileContext", "read_layout"]

_ROW_OR_COL = re.compile(r"\b(?:row|col)\b", re.ASCII)
_FUNCTION_THAT_RETURNS = re.compile(r"\w\s*\([^()]*\)\s*(?:-> \w+\s*)?[:{][\s\S]*\breturn\b", re.ASCII)


def read_layout(text: str, context: TileContext) -> PastedLayout:
    """Reads the last layout that the text defines, or its function of `row` and `col`. Raises InputError."""
    cleaned = clean_up(text)
    program = statements(cleaned)
    if _ROW_OR_COL.search(cleaned):
        return _read_offset_function(program, context)
    if _FUNCTION_THAT_RETURNS.search(text):
        raise InputError("layout-function")

    evaluator = Evaluator(context)
    name, value = _last_layout([(statement.name, evaluator.run(statement)) for statement in program])
    element = _element_type(value, context)
    pasted = triton.lower(value, context) if value.for_shape else cute_tile.lower(value, context, element)
    notes = pasted.notes
    others = [other for other in evaluator.unused_layouts[:-1] if other]
    if len(evaluator.unused_layouts) > 1:
        notes = (Note("passed-over", "passed-over", (), {"name": name, "others": ", ".join(others)}), *notes)
    # A text that ends in a bare name or expression has said which it means.
    rival_names = (*others, name) if name and others else ()
    return pasted._replace(keys={**pasted.keys, "dtype": element.name}, notes=notes, rival_names=rival_names)


def _last_layout(results: Sequence[tuple[str, Value]]) -> tuple[str, LayoutValue]:
    """Picks the last statement that is a layout or that failed. Numbers and names may follow it, as #smem does.

    So may a layout of registers, which is an error only where the text has nothing better.
    """
    if not results:
        raise InputError("layout-none")
    layouts = [(name, value) for name, value in results if isinstance(value, LayoutValue | CopyPart | InputError)]
    shared = [(name, value) for name, value in layouts if not _is_of_registers(value)]
    name, value = (shared or layouts or results)[-1]
    if isinstance(value, InputError):
        raise value
    if isinstance(value, CopyPart):  # and the layouts before it may be those of its threads
        raise InputError("layout-copy")
    if isinstance(value, str):
        raise InputError("layout-name", name=value)
    if not isinstance(value, LayoutValue) or not (value.layout or value.triple or value.for_shape):
        raise InputError("layout-none")
    return name, value


def _is_of_registers(value: Value) -> bool:
    return isinstance(value, InputError) and value.code == "layout-registers"


def _element_type(value: LayoutValue, context: TileContext) -> DType:
    """The file's type, or else the text's. Raises InputError if there is none, or if their sizes differ."""
    if not context.dtype and not value.dtype_name:
        raise InputError("layout-needs", key="dtype")
    element = context.dtype or dtype_named(value.dtype_name)
    if value.element_bits and value.element_bits != element.bits:
        raise InputError("layout-type", bits=value.element_bits, dtype=element.name, own=element.bits)
    return element


def _read_offset_function(program: Sequence[Statement], context: TileContext) -> PastedLayout:
    """Reads the body of a function in C or Python: assignments, and then the offset of `row` and `col`."""
    *assignments, result = program
    for statement in assignments:
        if not statement.name:
            raise InputError("layout-syntax", token=statement.expression[0].text)
    declarations = "".join(
        f"{as_c(specifiers)} {name} = {as_c(expression)};" for name, expression, specifiers in assignments
    )
    try:
        formula = as_c(result.expression)
        offset = parse(formula, {"row": "y", "col": "x"}, resolve(definitions(declarations), context.let))
    except InputError as error:
        error.path = ()  # the function's variables are no keys of the file
        raise
    return PastedLayout({}, Formula(Remap("i", offset, on_bytes=context.unit == "bytes")))
