"""A kernel's array as an ordinary example, for the playground and for the picture of a queue."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..data import LIMITS
from ..engine import IDLE, Hardware, Ints
from ..engine.basics import ceil_div
from ..notation.names import BITS
from .pricing import Priced, Work
from .reading import Array

_BY_SIZE = {1: "char", 2: "short", 4: "int", 8: "int2", 16: "int4"}
_MOST_TERMS = 6
Namer = Callable[[Priced, bool], str]  # from a site, and whether its worst instruction stands for different ones


def example(array: Array, gpu: Hardware, sites: Sequence[Priced], namer: Namer | None) -> dict[str, Any]:
    """Each site's most telling instruction; with a namer, all of them wherever a formula gives them."""
    type, works = array.shared.type, [each.work for each in array.sites if each.work]
    unit = min(type.element.align, *(work.rule.width for work in works))
    name = type.element.name.removeprefix("__nv_").removeprefix("__")
    reach = max(array.extent, *(int(work.addresses.max()) + work.rule.width for work in works))
    while type.kind == "array" and type.of.kind == "array":
        type = type.of
    pitch = (
        reach if type is array.shared.type or type.doubt or reach + type.size > LIMITS["elements"] else type.size
    )
    accesses = []
    for each in sites[: LIMITS["accesses"]]:
        if work := each.work:
            lanes = np.where(work.addresses == IDLE, IDLE, work.addresses // unit)[work.cost.telling].tolist()
            listed = {"offsets": [None if lane == IDLE else lane for lane in lanes]}
            formula = _formula(work, unit, len(sites)) if namer else None
            op = {"op": each.site.op.name, "vector": work.rule.width // unit}
            named = {"name": namer(each, not formula and len(work.addresses) > 1)} if namer else {}
            accesses.append(named | op | (formula or listed))
    dtype = name if BITS.get(name) == unit * 8 else _BY_SIZE[unit]
    shape = [ceil_div(reach, pitch), min(pitch // unit, LIMITS["elements"])]
    return {"title": array.shared.name, "gpu": gpu.key, "dtype": dtype, "shape": shape, "accesses": accesses}


def _formula(work: Work, unit: int, sharing: int) -> dict[str, Any] | None:
    """Where the same first threads take part each time, and an offset is a thread's part plus a step's."""
    offsets = work.threads[:, work.threads[0] != IDLE] // unit
    steps, threads = offsets.shape
    small = steps <= LIMITS["steps"] and len(work.addresses) * sharing <= LIMITS["instructions"]
    if not small or ((work.threads != IDLE) != (np.arange(work.threads.shape[1]) < threads)).any():
        return None
    first = int(offsets[0, 0])
    parts = [_terms(offsets[0] - first, "tid"), _terms(offsets[:, 0] - first, "step")]
    if (offsets != offsets[0] + offsets[:, :1] - first).any() or None in parts:
        return None
    text = " + ".join([*(term for part in parts for term in part or ()), *([str(first)] if first else [])])
    return {"threads": threads, "steps": steps, "offset": text or "0"}


def _terms(numbers: Ints, name: str) -> list[str] | None:
    """[0, 32, 1, 33] is n % 2 * 32 + n / 2."""
    terms, at, left, below = list[str](), np.arange(len(numbers)), numbers.copy(), 1
    while below < len(numbers) and len(terms) < _MOST_TERMS:
        sample, stride = numbers[::below], int(numbers[below])
        size = int(np.argmax(sample != np.arange(len(sample)) * stride)) or len(sample)
        left -= at // below % size * stride
        digit = name + f" / {below}" * (below > 1) + f" % {size}" * (size < len(sample))
        terms += [digit + f" * {stride}" * (stride != 1)] if stride else []
        below *= size
    return None if left.any() else terms
