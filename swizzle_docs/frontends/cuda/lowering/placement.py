"""Where the compiler puts each shared array, as far as that decides how wide an access to it can be."""

from collections.abc import Iterator

from ....engine.basics import ceil_div
from ..interpreter.type_declarations import declared_alignment
from ..machine.memory import SharedArray
from ..machine.state import InterpreterState
from ..machine.symbolic import lowest_bit
from ..machine.types import WIDEST_ACCESS
from ..source.syntax import Unsupported


def array_alignments(state: InterpreterState) -> Iterator[tuple[SharedArray, int]]:
    """Arrays of fixed size follow each other as they are declared, so `float a[3], b[64]` leaves b unaligned."""
    used = {site.array for site in state.recorder.sites.values()}
    end = 0
    for array in state.shared_arrays.values():
        if array.is_dynamic or array not in used:
            yield array, WIDEST_ACCESS
            continue
        declared = _declared_alignment(state, array)
        start = ceil_div(end, declared) * declared
        end = start + (array.size or 0)
        yield array, lowest_bit(start)


def _declared_alignment(state: InterpreterState, array: SharedArray) -> int:
    try:
        with state.inside(array.scope):
            return max(declared_alignment(state, array.declaration, array.type.alignment), 1)
    except Unsupported:
        return array.type.alignment
