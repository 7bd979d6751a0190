"""A layout as arithmetic on `row` and `col`, in C or Python."""

import re
from typing import NamedTuple

from ...model import Layout, Remap, Tile, Xor
from ...model.expression import to_source
from ...model.tile import Modes

_COORDINATE_NAMES = {"y": "row", "x": "col"}  # a formula's names, and the code's


class _Assignment(NamedTuple):
    name: str
    value: str


def c_expression(layout: Layout) -> str:
    """Write the offset on one line, such as `i = row * 32 + col; offset = i ^ ((i & 0x3e0) >> 5)`."""
    return "; ".join(f"{name} = {value}" for name, value in _assignments(layout, python=False))


def one_formula(layout: Layout, *, may_use_i: bool) -> str:
    """Write the offset as one expression of `y` and `x`, as an example's formulas are written."""
    *steps, (_, formula) = _assignments(layout, python=False)
    for name, value in reversed(steps):
        if name != "i" or not may_use_i:
            formula = re.sub(rf"\b{name}\b", f"({value})", formula)
    for short_name, name in _COORDINATE_NAMES.items():
        formula = re.sub(rf"\b{name}\b", short_name, formula)
    return formula


def function_body(layout: Layout, *, python: bool = False) -> str:
    """Write the indented statements of a function that returns the offset."""
    *steps, offset = _assignments(layout, python=python)
    if python:
        lines = [f"    {name} = {value}" for name, value in steps]
        lines.append(f"    return {offset.value}")
        return "\n".join(lines).replace("/", "//")
    lines = [f"  const int {name} = {value};" for name, value in steps]
    lines.append(f"  return {offset.value};")
    return "\n".join(lines)


def _assignments(layout: Layout, *, python: bool) -> list[_Assignment]:
    """The steps to the physical offset, which is the last. `i` is the offset before the swizzle."""
    swizzle = layout.swizzle
    if isinstance(swizzle, Remap):
        return _remap_assignments(layout.tile, swizzle, python=python)
    stored = _stored_offset(layout.tile)
    if swizzle is None or not swizzle.terms:
        return [_Assignment("offset", stored)]
    if swizzle.on_bytes:
        return _byte_xor_assignments(layout.tile, swizzle)
    return [_Assignment("i", stored), _Assignment("offset", _xor("i", swizzle))]


def _has_half_bytes(tile: Tile) -> bool:
    """Whether two elements share a byte. They keep their order in it, hence `* 2 + i % 2`."""
    return tile.dtype.log2_bytes < 0


def _remap_assignments(tile: Tile, remap: Remap, *, python: bool) -> list[_Assignment]:
    formula = to_source(remap.expr, _COORDINATE_NAMES, python)
    if remap.target == "y":
        return [_Assignment("moved", formula), _Assignment("offset", _stored_offset(tile, row="moved"))]
    if remap.target == "x":
        return [_Assignment("moved", formula), _Assignment("offset", _stored_offset(tile, col="moved"))]

    if not remap.on_bytes:
        offset = formula
    elif _has_half_bytes(tile):
        offset = f"({formula}) * 2 + i % 2"
    else:
        offset = f"({formula}) / {tile.dtype.bytes(1)}"
    if re.search(r"\bi\b", offset):
        return [_Assignment("i", _stored_offset(tile)), _Assignment("offset", offset)]
    return [_Assignment("offset", offset)]


def _byte_xor_assignments(tile: Tile, xor: Xor) -> list[_Assignment]:
    """Go to the absolute byte address, XOR that, and come back to an offset."""
    stored = _stored_offset(tile)
    start_plus = f"{tile.start} + " if tile.start else ""
    swizzled = f"({_xor('byte', xor)})"
    byte_in_tile = f"({swizzled} - {tile.start})" if tile.start else swizzled
    if _has_half_bytes(tile):
        return [
            _Assignment("i", stored),
            _Assignment("byte", f"{start_plus}i / 2"),
            _Assignment("offset", f"{byte_in_tile} * 2 + i % 2"),
        ]
    element_bytes = tile.dtype.bytes(1)
    return [
        _Assignment("byte", f"{start_plus}({stored}) * {element_bytes}"),
        _Assignment("offset", f"{byte_in_tile} / {element_bytes}"),
    ]


def _stored_offset(tile: Tile, row: str = "row", col: str = "col") -> str:
    """The offset before any swizzle, in terms of the two names."""
    outer, inner = (row, col) if tile.is_row_major else (col, row)
    if tile.strides:
        inner_modes, outer_modes = tile.strides
        return " + ".join([*_strided_terms(inner, inner_modes), *_strided_terms(outer, outer_modes)])
    if tile.panel == tile.inner:
        return f"{outer} * {tile.pitch} + {inner}"
    return f"({inner} / {tile.panel} * {tile.outer} + {outer}) * {tile.pitch} + {inner} % {tile.panel}"


def _strided_terms(coordinate: str, modes: Modes) -> list[str]:
    """A term `coordinate / divisor % size * stride` for each mode, without the steps that would do nothing."""
    terms = []
    divisor = 1
    for number, (size, stride) in enumerate(modes, 1):
        term = coordinate
        if divisor > 1:
            term += f" / {divisor}"
        if number < len(modes):
            term += f" % {size}"
        if stride != 1:
            term += f" * {stride}"
        terms.append(term)
        divisor *= size
    return terms


def _xor(name: str, xor: Xor) -> str:
    operands = [name]
    for shift, mask in xor.terms:
        operator = ">>" if shift >= 0 else "<<"
        operands.append(f"(({name} & {mask:#x}) {operator} {abs(shift)})")
    return " ^ ".join(operands)
