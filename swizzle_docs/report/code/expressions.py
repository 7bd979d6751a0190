"""A layout as arithmetic on `row` and `col`, valid in both C and Python."""

import re

from ...model import Layout, Remap, Tile, Xor
from ...model.expression import source


def offset_steps(layout: Layout, python: bool = False) -> list[tuple[str, str]]:
    """Named values in order; the last is the physical offset."""
    tile, swizzle = layout.tile, layout.swizzle
    names = {"y": "row", "x": "col"}
    plain = _stored(tile, **names)
    if isinstance(swizzle, Remap):
        moved = source(swizzle.expr, names, python)
        if swizzle.target != "i":
            return [("moved", moved), ("offset", _stored(tile, **names | {swizzle.target: "moved"}))]
        if swizzle.on_bytes:
            moved = f"({moved}) * 2 + i % 2" if tile.dtype.scale < 0 else f"({moved}) / {tile.dtype.bytes(1)}"
        return [("i", plain), ("offset", moved)] if re.search(r"\bi\b", moved) else [("offset", moved)]
    if swizzle is None or not swizzle.terms:
        return [("offset", plain)]
    if not swizzle.on_bytes:
        return [("i", plain), ("offset", _xor("i", swizzle))]
    start, size = f"{tile.start} + " if tile.start else "", tile.dtype.bytes(1)
    back = f"(({_xor('byte', swizzle)}) - {tile.start})" if tile.start else f"({_xor('byte', swizzle)})"
    if tile.dtype.scale < 0:
        return [("i", plain), ("byte", f"{start}i / 2"), ("offset", f"{back} * 2 + i % 2")]
    return [("byte", f"{start}({plain}) * {size}"), ("offset", f"{back} / {size}")]


def c_expression(layout: Layout) -> str:
    return "; ".join(f"{name} = {value}" for name, value in offset_steps(layout))


def function_body(layout: Layout, python: bool = False) -> str:
    *steps, (_, offset) = offset_steps(layout, python)
    indent, declare, end = ("    ", "", "") if python else ("  ", "const int ", ";")
    lines = [*(f"{declare}{name} = {value}" for name, value in steps), f"return {offset}"]
    body = "\n".join(indent + line + end for line in lines)
    return body.replace("/", "//") if python else body


def _stored(tile: Tile, y: str, x: str) -> str:
    line, along = (y, x) if tile.major == "row" else (x, y)
    if tile.strides:
        terms = []
        for name, modes in zip((along, line), tile.strides, strict=True):
            below = 1
            for at, (size, stride) in enumerate(modes, 1):
                part = name + f" / {below}" * (below > 1) + f" % {size}" * (at < len(modes))
                terms.append(part + f" * {stride}" * (stride != 1))
                below *= size
        return " + ".join(terms)
    if tile.panel == tile.inner:
        return f"{line} * {tile.pitch} + {along}"
    return f"({along} / {tile.panel} * {tile.outer} + {line}) * {tile.pitch} + {along} % {tile.panel}"


def _xor(name: str, xor: Xor) -> str:
    terms = (f"(({name} & {mask:#x}) {'>>' if shift >= 0 else '<<'} {abs(shift)})" for shift, mask in xor.terms)
    return " ^ ".join([name, *terms])
