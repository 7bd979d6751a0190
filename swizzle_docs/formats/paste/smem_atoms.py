"""The layout atoms of the tensor cores of Hopper and Blackwell, by name or as CUTLASS selects them."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from ...model import InputError
from ...model.tile import Strided, flatten
from ..swizzles import tma
from .values import CallSite, LayoutValue, SwizzleUnit, Value

DSL_ATOM = "make_smem_layout_atom"

_ATOM_NAME = re.compile(
    r"(?:Layout_)?(?P<major>K|MN)_(?:INTER|SW(?P<span>32|64|128))(?P<wide_chunks>_32B)?(?:_Atom)?$"
)
_WIDEST_FIRST = ("SW128", "SW64", "SW32", "INTER")


def _atom(call: CallSite, name: str, type_name: Value) -> LayoutValue:
    """Builds a tensor core's layout atom: eight lines of one TMA span, or four in C++'s atom of 32-byte chunks."""
    match = _ATOM_NAME.match(name)
    if not match:
        raise call.bad_arguments()
    element = call.element_type(type_name)
    span = int(match["span"] or tma.CHUNK_BYTES)
    length = element.elements_in(span)
    lines = 4 if name.endswith("32B_Atom") else 8
    is_k_major = match["major"] == "K"
    layout = Strided((lines, length), (length, 1)) if is_k_major else Strided((length, lines), (1, length))
    triple = tma.MODES["tma-128b-atom-32b"].triple if match["wide_chunks"] else tma.triple_for_span(span)
    return LayoutValue(element.bits, element.name, layout, triple, SwizzleUnit.BYTES, is_atom=True)


def _named_atom(call: CallSite, type_name: Value, major: Value) -> LayoutValue:
    """Layout_SW128_Atom<T, Major::K> is Layout_K_SW128_Atom<T>."""
    name = call.name if major is None else call.name.replace("_", f"_{major}_", 1)
    return _atom(call, name, type_name)


def _atom_of_kind(call: CallSite, kind: Value, type_name: Value) -> LayoutValue:
    if not isinstance(kind, str):
        raise call.bad_arguments()
    return replace(_atom(call, kind, type_name), swizzle_name=DSL_ATOM)


def _selected_atom(
    call: CallSite, major: Value, type_name: Value, size_mn: Value, size_k: Value, transposes_b: Value = None
) -> LayoutValue:
    """Builds the widest atom that the selector allows, and that divides the tile along its contiguous axis."""
    if major not in ("K", "MN"):
        raise call.bad_arguments()
    element_bytes = call.element_type(type_name).bytes(1)
    modes: tuple[str, ...] = _WIDEST_FIRST
    if major == "MN" and call.name == "sm100_smem_selector" and element_bytes == 4:
        modes = ("SW128_32B",)
    elif major == "MN" and call.name == "rs_smem_selector":
        modes = _modes_for_registers(element_bytes, call.is_set(transposes_b))

    sizes = call.nested(size_k if major == "K" else size_mn)
    length = math.prod(flatten(sizes if isinstance(sizes, int) else sizes[0]))
    for mode in modes:
        atom = _atom(call, f"Layout_{major}_{mode}_Atom", type_name)
        assert atom.layout
        atom_mn, atom_k = flatten(atom.layout.shape)
        atom_length = atom_k if major == "K" else atom_mn
        if length % atom_length == 0:
            return atom
    raise InputError("layout-divide", first=length, second=atom_length)


def _modes_for_registers(element_bytes: int, transposes_b: bool) -> tuple[str, ...]:
    """What rs_smem_selector allows an MN-major operand."""
    if element_bytes % 4 == 0:
        return ("SW32",) if transposes_b else ("SW32", "INTER")
    return ("SW128",) if transposes_b and element_bytes == 1 else _WIDEST_FIRST


# By the `builder` of a row of data/pasting.toml.
BUILDERS: dict[str, Callable[..., LayoutValue]] = {
    "named_atom": _named_atom,
    "atom_of_kind": _atom_of_kind,
    "selected_atom": _selected_atom,
}
