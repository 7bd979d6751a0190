"""A layout as CuTe, Triton or our own exports write it, lowered to ordinary keys and a swizzle.

syntax.py makes statements of the text, evaluate.py works them out, and cute.py and triton.py know the names.
"""

from collections.abc import Sequence

from ...model import InputError, Note, Remap
from ..formulas.let import definitions, resolve
from ..formulas.parser import parse
from ..names import dtype
from ..swizzles.spelling import Formula
from . import cute, triton
from .evaluate import Scope
from .syntax import SYNTAX, Statement, as_c, statements, tidied
from .values import Given, Pasted, Piece

__all__ = ["Given", "Pasted", "read_layout"]


def read_layout(text: str, given: Given) -> Pasted:
    """Raises InputError."""
    found = [*statements(tidy := tidied(text))]
    if SYNTAX["function"].search(tidy):
        return _function(found, given)
    if SYNTAX["returns"].search(text):
        raise InputError("layout-function")
    scope = Scope(given)
    values = [(each.name, scope.run(each)) for each in found]
    # Numbers and names may follow the layout, as #smem does.
    layouts = [(name, value) for name, value in values if isinstance(value, Piece | InputError)]
    name, piece = (layouts or values or [("", None)])[-1]
    if isinstance(piece, InputError):
        raise piece
    if not isinstance(piece, Piece) or not (piece.layout or piece.triple or piece.build):
        raise InputError("layout-name", name=piece) if isinstance(piece, str) else InputError("layout-none")
    if not (element := given.dtype or (dtype(piece.dtype) if piece.dtype else None)):
        raise InputError("layout-needs", key="dtype")
    if piece.bits not in (0, element.bits):
        raise InputError("layout-type", bits=piece.bits, dtype=element.name, own=element.bits)
    pasted = triton.lower(piece, given) if piece.build else cute.lower(piece, given, element)
    params: dict[str, object] = {"name": name, "others": ", ".join(filter(None, scope.spare[:-1]))}
    passed = [Note("passed-over", "passed-over", (), params)] if scope.spare[1:] else []
    return pasted._replace(keys={**pasted.keys, "dtype": element.name}, notes=(*passed, *pasted.notes))


def _function(found: Sequence[Statement], given: Given) -> Pasted:
    """An offset from `row` and `col`, in C or Python. The last statement gives it."""
    if any(not each.name for each in found[:-1]):
        raise InputError("layout-syntax", token=next(each.items[0].text for each in found if not each.name))
    block = "".join(f"{as_c(each.lead)} {each.name} = {as_c(each.items)};" for each in found[:-1])
    try:
        expr = parse(as_c(found[-1].items), {"row": "y", "col": "x"}, resolve(definitions(block), given.let))
    except InputError as error:
        error.path = ()
        raise
    return Pasted({}, Formula(Remap("i", expr)))
