"""Where the compiler puts each shared array, as far as that decides how wide an access to it can be."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....model.basics import ceil_div
from ..interpreter.type_declarations import declared_alignment
from ..machine.memory import SharedArray
from ..machine.recorder import SiteRecord
from ..machine.state import InterpreterState
from ..machine.symbolic import lowest_bit
from ..machine.types import WIDEST_ACCESS
from ..source.syntax import Unsupported


class Alignment(NamedTuple):
    declared: int  # which is all that nvcc's optimizer knows
    placed: int  # which ptxas knows too


def array_alignments(state: InterpreterState, has_old_llvm: bool) -> Iterator[tuple[SharedArray, Alignment]]:
    """Arrays of fixed size follow each other as they are declared, so `float a[3], b[64]` leaves b unaligned."""
    end = 0
    for array in state.shared_arrays.values():
        if array.is_dynamic:
            yield array, Alignment(WIDEST_ACCESS, WIDEST_ACCESS)
            continue
        declared = _declared_alignment(state, array)
        sites = [site for site in state.recorder.sites.values() if site.array is array]
        if size := _bytes_in_place(array, sites, has_old_llvm):
            start = ceil_div(end, declared) * declared
            end = start + size
        yield array, Alignment(declared, lowest_bit(start) if size else WIDEST_ACCESS)


def _bytes_in_place(array: SharedArray, sites: list[SiteRecord], has_old_llvm: bool) -> int:
    """An array with only constant subscripts becomes a variable for each element that is used.

    The old LLVM puts those after all the arrays.
    """
    if sites and not (array.type.is_aggregate and all(site.has_constant_address for site in sites)):
        return array.size or 0
    if has_old_llvm:
        return 0
    widths = {
        int(np.frombuffer(pattern, np.int32).max()): site.width or 0 for site in sites for pattern in site.patterns
    }
    return sum(widths.values())


def _declared_alignment(state: InterpreterState, array: SharedArray) -> int:
    try:
        with state.inside(array.scope):
            return max(declared_alignment(state, array.declaration, array.type.alignment), 1)
    except Unsupported:
        return array.type.alignment
