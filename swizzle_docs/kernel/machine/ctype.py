"""C's types, with the sizes and alignments that they have on a GPU."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from ...engine import Problem
from ...engine.basics import ceil_div
from ...notation.names import dtype


class Doubt(NamedTuple):
    """Why something is not known. Where `why` is value or name, -D for each of `names` would settle it."""

    why: str
    names: tuple[str, ...] = ()

    @property
    def can_be_settled(self) -> bool:
        return self.why in ("value", "name")


DATA = Doubt("data")


def worse(a: Doubt | None, b: Doubt | None) -> Doubt | None:
    if a is None or b is None or a == b:
        return a or b
    if a.can_be_settled and b.can_be_settled:
        return Doubt(min(a.why, b.why), tuple(dict.fromkeys(a.names + b.names)))
    return b if a.can_be_settled else a


class Field(NamedTuple):
    offset: int
    type: "Type"
    default: Any = None  # the syntax of its initialiser


@dataclass(eq=False)
class Type:
    """Equal types are one object."""

    kind: str  # bool, int, uint, float, data (of a known size), pointer, ref, array, struct or opaque
    name: str
    size: int
    align: int
    of: Any = None  # the Type pointed to, or of the elements
    doubt: Doubt | None = None  # about the size, which is then only a stand-in
    fields: dict[str, Field] = field(default_factory=dict)
    scope: Any = None  # a struct's members, or a lambda's
    _derived: dict[object, "Type"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.whole = self.kind in ("bool", "int", "uint")
        self.number = self.whole or self.kind == "float"
        self.scalar = self.number or self.kind == "pointer"
        self.compound = self.kind in ("array", "struct")

    def pointer(self, kind: str = "pointer") -> "Type":
        if kind not in self._derived:
            self._derived[kind] = Type(kind, f"{self.name}*", 8, 8, self)
        return self._derived[kind]

    def array(self, count: int, doubt: Doubt | None = None) -> "Type":
        """A count of 0 is one that is not stated."""
        if (count, doubt) not in self._derived:
            made = Type("array", self.name, self.size * count, self.align, self, worse(self.doubt, doubt))
            self._derived[count, doubt] = made
        return self._derived[count, doubt]

    @property
    def count(self) -> int:
        return int(self.size // max(self.of.size, 1))

    @property
    def element(self) -> "Type":
        return self.of.element if self.kind == "array" else self


@cache
def integer(size: int, signed: bool) -> Type:
    name = {1: "char", 2: "short", 4: "int", 8: "long long"}[size]
    return Type("int" if signed else "uint", name if signed else f"unsigned {name}", size, size)


def opaque(doubt: Doubt) -> Type:
    return Type("opaque", "".join(doubt.names[:1]), 8, 8, doubt=doubt)


INT, UINT, SIZE, LONG = integer(4, True), integer(4, False), integer(8, False), integer(8, True)
BOOL, VOID, AUTO = Type("bool", "bool", 1, 1), Type("data", "void", 1, 1), Type("data", "auto", 1, 1)
FLOAT, DOUBLE = Type("float", "float", 4, 4), Type("float", "double", 8, 8)
UNSEEN = opaque(DATA)
_NAMED = {"bool": BOOL, "void": VOID, "auto": AUTO, "float": FLOAT, "double": DOUBLE, "byte": integer(1, False)}
_NAMED |= {
    "size_t": SIZE,
    "uintptr_t": SIZE,
    "ptrdiff_t": LONG,
    "intptr_t": LONG,
    "ssize_t": LONG,
    "clock_t": LONG,
}
_SIZES = {"char": 1, "short": 2, "int": 4, "long": 8, "longlong": 8}


def lay_out(made: Type, members: Iterable[tuple[str, Field, int]], union: bool) -> None:
    """Gives a struct its fields, each at the next multiple of the alignment that comes with it."""
    for name, member, align in members:
        offset = 0 if union else ceil_div(made.size, align) * align
        inner = {name: member} if name else member.type.fields  # a nameless struct lends its own
        made.fields |= {key: each._replace(offset=offset + each.offset) for key, each in inner.items()}
        made.size, made.align = max(made.size, offset + member.type.size), max(made.align, align)
        made.doubt = worse(made.doubt, member.type.doubt)
    made.size = ceil_div(made.size, made.align) * made.align


def vector(name: str, of: Type, count: int, align: int) -> Type:
    made = Type("struct", name, 0, align, of)
    names = "xyzw"[:count] if count <= 4 else map(str, range(min(count, 256)))
    lay_out(made, [(each, Field(0, of), of.align) for each in names], union=False)
    return made


@cache
def builtin(name: str) -> Type | None:
    """The types that need no declaration: C's, <cstdint>'s, and CUDA's and HIP's."""
    words = name.split()
    if name in _NAMED:
        return _NAMED[name]
    if {*words} <= {"signed", "unsigned", *_SIZES}:
        size = next((_SIZES[word] for word in ("char", "short", "long") if word in words), 4)
        return integer(size, "unsigned" not in words)
    if match := re.fullmatch(r"(u?)int(8|16|32|64)_t|(u)(char|short|int|long|longlong)", name):
        return integer(_SIZES.get(match[4]) or int(match[2]) // 8, not (match[1] or match[3]))
    match = re.fullmatch(r"(u?(?:char|short|int|long|longlong)|float|double|\w*half|\w*bfloat16)([1-4])", name)
    if match and (of := builtin(match[1])):
        count = int(match[2])
        return vector(name, of, count, of.size if count == 3 else min(of.size * count, 16))
    if not re.fullmatch(r"_*((nv|hip)_\w+|half(_t)?|bfloat16(_t)?|bf16|Float16|fp16|u?int128(_t)?)", name):
        return None
    try:
        size = dtype(name.lower()).bytes(1)
    except Problem:
        return None
    return Type("data", name, size, size)
