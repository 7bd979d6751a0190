"""A kernel's buffer as an ordinary example, so that it can be opened in the playground."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..data import LIMITS
from ..formats.names import BITS
from ..model import IDLE, Hardware, Ints
from ..model.basics import ceil_div
from .profile import BufferCost
from .warps import SiteCost, WarpAccesses

_TYPE_OF_SIZE = {1: "char", 2: "short", 4: "int", 8: "int2", 16: "int4"}
_MOST_TERMS = 6
# Takes a site, and whether its worst instruction has to stand for others.
AccessNamer = Callable[[SiteCost, bool], str]


def as_example(cost: BufferCost, gpu: Hardware, name_of: AccessNamer) -> dict[str, Any]:
    """Each site becomes an access: all its instructions where a formula gives them, or else one of them."""
    buffer = cost.buffer
    unit = min(buffer.element_alignment, *(warps.rule.width for warps in cost.counted))
    origin = buffer.base - buffer.base % max(warps.rule.width for warps in cost.counted)
    counted = [site for site in cost.sites if site.warps]
    accesses = []
    for site, warps in zip(counted[: LIMITS["accesses"]], cost.counted, strict=False):
        formula = _as_formula(warps, origin, unit, len(counted))
        name = name_of(site, formula is None and len(warps.addresses) > 1)
        instruction = {"name": name, "op": site.site.op.name, "vector": warps.rule.width // unit}
        accesses.append(instruction | (formula or _representative_offsets(warps, origin, unit)))

    extent = max(cost.extent, *(int(warps.addresses.max()) + warps.rule.width - origin for warps in cost.counted))
    pitch = buffer.row_pitch
    if pitch is None or extent + pitch > LIMITS["elements"]:
        pitch = extent
    element = buffer.element_name.removeprefix("__nv_").removeprefix("__")
    return {
        "title": buffer.name,
        "gpu": gpu.key,
        "dtype": element if BITS.get(element) == unit * 8 else _TYPE_OF_SIZE[unit],
        "shape": [ceil_div(extent, pitch), min(pitch // unit, LIMITS["elements"])],
        "accesses": accesses,
    }


def _representative_offsets(warps: WarpAccesses, origin: int, unit: int) -> dict[str, Any]:
    addresses = warps.addresses[warps.cost.representative].tolist()
    return {"offsets": [None if address == IDLE else (address - origin) // unit for address in addresses]}


def _as_formula(warps: WarpAccesses, origin: int, unit: int, site_count: int) -> dict[str, Any] | None:
    """Where the same first threads take part each time, and an offset is a thread's part plus a step's."""
    is_active = warps.by_thread != IDLE
    offsets = (warps.by_thread[:, is_active[0]] - origin) // unit
    steps, threads = offsets.shape
    is_small = steps <= LIMITS["steps"] and len(warps.addresses) * site_count <= LIMITS["instructions"]
    same_first_threads = (is_active == (np.arange(is_active.shape[1]) < threads)).all()
    if not is_small or not same_first_threads:
        return None
    first = int(offsets[0, 0])
    by_thread = _mixed_radix_terms(offsets[0] - first, "tid")
    by_step = _mixed_radix_terms(offsets[:, 0] - first, "step")
    is_separable = (offsets == offsets[0] + offsets[:, :1] - first).all()
    if by_thread is None or by_step is None or not is_separable:
        return None
    terms = by_thread + by_step + ([str(first)] if first else [])
    return {"threads": threads, "steps": steps, "offset": " + ".join(terms) or "0"}


def _mixed_radix_terms(numbers: Ints, name: str) -> list[str] | None:
    """Terms in `name` whose sum gives these numbers: [0, 32, 1, 33] is n % 2 * 32 + n / 2."""
    terms: list[str] = []
    positions = np.arange(len(numbers))
    unexplained = numbers.copy()
    place_value = 1
    while place_value < len(numbers) and len(terms) < _MOST_TERMS:
        sample = numbers[::place_value]
        stride = int(numbers[place_value])
        radix = int(np.argmax(sample != np.arange(len(sample)) * stride)) or len(sample)
        unexplained -= positions // place_value % radix * stride
        term = name
        if place_value > 1:
            term += f" / {place_value}"
        if radix < len(sample):
            term += f" % {radix}"
        if stride:
            terms.append(term if stride == 1 else f"{term} * {stride}")
        place_value *= radix
    return None if unexplained.any() else terms
