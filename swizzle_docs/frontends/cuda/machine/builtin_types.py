"""The types that need no declaration: C's, <cstdint>'s, and CUDA's and HIP's."""

import re
from functools import cache

from ....data import table
from ....formats.names import dtype_named
from ....model import InputError
from .types import (
    AUTO,
    BOOL,
    DOUBLE,
    FLOAT,
    LONG,
    SIZE,
    VOID,
    WIDEST_ACCESS,
    Type,
    TypeKind,
    integer_type,
    vector_type,
)

_FACTS = table("kernel")["types"]
_NAMED = {
    "bool": BOOL,
    "void": VOID,
    "auto": AUTO,
    "float": FLOAT,
    "double": DOUBLE,
    "byte": integer_type(1, False),
    "size_t": SIZE,
    "uintptr_t": SIZE,
    "ptrdiff_t": LONG,
    "intptr_t": LONG,
    "ssize_t": LONG,
    "clock_t": LONG,
}
_INTEGER_SIZES = {"char": 1, "short": 2, "int": 4, "long": 8, "longlong": 8}
_FIXED_WIDTH = re.compile(r"(?P<unsigned>u?)int(?P<bits>8|16|32|64)_t")
_SHORTHAND = re.compile(r"u(?P<name>char|short|int|long|longlong)")
_VECTOR = re.compile(
    r"(?P<component>u?(?:char|short|int|long|longlong)|float|double|\w*half|\w*bfloat16)"
    r"(?P<count>[1-4])(?:_(?P<alignment>16|32)a|_raw)?"
)
_NARROW_FLOAT = re.compile(r"_*((nv|hip)_\w+|half(_t)?|bfloat16(_t)?|bf16|Float16|fp16|u?int128(_t)?)")


@cache
def builtin_type(name: str) -> Type | None:
    if name in _NAMED:
        return _NAMED[name]
    if name in _FACTS["aliases"]:
        return builtin_type(_FACTS["aliases"][name])
    return _integer(name) or _vector(name) or _data(name)


def _integer(name: str) -> Type | None:
    words = name.split()
    if {*words} <= {"signed", "unsigned", *_INTEGER_SIZES}:
        size = next((_INTEGER_SIZES[word] for word in words if word in _INTEGER_SIZES and word != "int"), 4)
        return integer_type(size, is_signed="unsigned" not in words)
    if match := _FIXED_WIDTH.fullmatch(name):
        return integer_type(int(match["bits"]) // 8, is_signed=not match["unsigned"])
    if match := _SHORTHAND.fullmatch(name):
        return integer_type(_INTEGER_SIZES[match["name"]], is_signed=False)
    return None


def _vector(name: str) -> Type | None:
    match = _VECTOR.fullmatch(name)
    component = builtin_type(match["component"]) if match else None
    if match is None or component is None:
        return None
    count = int(match["count"])
    natural_alignment = component.size if count == 3 else min(component.size * count, WIDEST_ACCESS)
    return vector_type(name, component, count, int(match["alignment"] or natural_alignment))


def _data(name: str) -> Type | None:
    size = _FACTS["sizes"].get(name)
    if size is None and _NARROW_FLOAT.fullmatch(name):
        try:
            size = dtype_named(name.lower()).bytes(1)
        except InputError:
            return None
    return Type(TypeKind.DATA, name, size, size) if size else None
