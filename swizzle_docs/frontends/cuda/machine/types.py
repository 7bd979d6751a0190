"""C's types, with the sizes and alignments that they have on a GPU."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from ....model.basics import ceil_div
from ....trace import Cause, UnknownReason
from ....trace.diagnostics import combine_reasons

if TYPE_CHECKING:
    from ..source.syntax import Node
    from .scope import Function, Scope

DATA = UnknownReason(Cause.DATA)
UNSUPPORTED = UnknownReason(Cause.UNSUPPORTED_SYNTAX)
LAMBDA = "lambda"  # the name of every lambda, and of its type
WIDEST_ACCESS = 16  # the bytes that one instruction can move for a thread
_MOST_VECTOR_FIELDS = 256


class TypeKind(Enum):
    BOOL = auto()
    SIGNED = auto()
    UNSIGNED = auto()
    FLOAT = auto()
    DATA = auto()  # of a known size, but with values that are not followed, such as half
    POINTER = auto()
    REFERENCE = auto()
    ARRAY = auto()
    STRUCT = auto()
    VECTOR = auto()  # a struct such as float4, whose fields all have one type
    OPAQUE = auto()  # declared in code that was not read


class StructField(NamedTuple):
    offset: int
    type: "Type"
    default: "Node | None" = None


class Type:
    """Equal types are one object. Where `unknown` is set, the size is only a stand-in."""

    def __init__(
        self,
        kind: TypeKind,
        name: str,
        size: int,
        alignment: int,
        target: "Type | None" = None,
        unknown: UnknownReason | None = None,
    ) -> None:
        self.kind = kind
        self.name = name
        self.size = size
        self.alignment = alignment
        self.target: Type = target or self  # what it points to, refers to, or is an array or a vector of
        self.unknown = unknown
        self.length: int | None = None  # of an array, where that is known
        self.fields: dict[str, StructField] = {}
        self.scope: Scope | None = None  # the members of a struct, an enum or a lambda
        self.bases: list[Type] = []
        self.is_packed = False  # whether its fields may be less aligned than their types ask
        self._derived: dict[object, Type] = {}
        # The interpreter asks these at every step.
        self.is_integer = kind in (TypeKind.BOOL, TypeKind.SIGNED, TypeKind.UNSIGNED)
        self.is_arithmetic = self.is_integer or kind is TypeKind.FLOAT
        self.is_pointer = kind is TypeKind.POINTER
        self.is_reference = kind is TypeKind.REFERENCE
        self.is_scalar = self.is_arithmetic or self.is_pointer
        self.is_array = kind is TypeKind.ARRAY
        self.is_struct = kind in (TypeKind.STRUCT, TypeKind.VECTOR)
        self.is_aggregate = self.is_array or self.is_struct
        self.is_opaque = kind is TypeKind.OPAQUE

    def pointer(self) -> "Type":
        if "*" not in self._derived:
            self._derived["*"] = Type(TypeKind.POINTER, f"{self.name}*", 8, 8, self)
        return self._derived["*"]

    def reference(self) -> "Type":
        if "&" not in self._derived:
            self._derived["&"] = Type(TypeKind.REFERENCE, f"{self.name}&", 8, 8, self)
        return self._derived["&"]

    def array(self, length: int | UnknownReason) -> "Type":
        """A length of 0 is one that is not stated."""
        if length not in self._derived:
            if isinstance(length, int):
                made = Type(TypeKind.ARRAY, self.name, self.size * length, self.alignment, self, self.unknown)
                made.length = length
            else:
                unknown = combine_reasons(self.unknown, length)
                made = Type(TypeKind.ARRAY, self.name, self.size, self.alignment, self, unknown)
            self._derived[length] = made
        return self._derived[length]

    @property
    def without_reference(self) -> "Type":
        return self.target if self.is_reference else self

    @property
    def decayed(self) -> "Type":
        return self.target.pointer() if self.is_array else self

    @property
    def element(self) -> "Type":
        """Of an array of any rank."""
        return self.target.element if self.is_array else self

    @property
    def rank(self) -> int:
        return 1 + self.target.rank if self.is_array else 0

    @property
    def row(self) -> "Type | None":
        """The last dimension of an array that has two or more."""
        if not (self.is_array and self.target.is_array):
            return None
        return self.target.row or self.target

    @property
    def constructors(self) -> "list[Function]":
        """Those that the source writes."""
        meaning = self.scope.names.get(self.unqualified_name) if self.is_struct and self.scope else None
        return meaning if isinstance(meaning, list) else []

    def derives_from(self, other: "Type") -> bool:
        return any(base is other or base.derives_from(other) for base in self.bases)

    @property
    def unqualified_name(self) -> str:
        """Without a template's arguments."""
        return self.name.partition("<")[0]


_INTEGER_NAMES = {1: "char", 2: "short", 4: "int", 8: "long long"}
_SIGNED = {size: Type(TypeKind.SIGNED, name, size, size) for size, name in _INTEGER_NAMES.items()}
_UNSIGNED = {
    size: Type(TypeKind.UNSIGNED, f"unsigned {name}", size, size) for size, name in _INTEGER_NAMES.items()
}


def integer_type(size: int, is_signed: bool) -> Type:
    return (_SIGNED if is_signed else _UNSIGNED)[size]


def opaque_type(reason: UnknownReason) -> Type:
    return Type(TypeKind.OPAQUE, "".join(reason.names[:1]), 8, 8, unknown=reason)


CHAR = integer_type(1, True)
INT = integer_type(4, True)
UINT = integer_type(4, False)
LONG = integer_type(8, True)
SIZE = integer_type(8, False)
# Each stands for two of C++'s types, such as char and signed char, or long and long long.
CONFLATED_TYPES = (CHAR, LONG, SIZE)
BOOL = Type(TypeKind.BOOL, "bool", 1, 1)
FLOAT = Type(TypeKind.FLOAT, "float", 4, 4)
DOUBLE = Type(TypeKind.FLOAT, "double", 8, 8)
VOID = Type(TypeKind.DATA, "void", 1, 1)
AUTO = Type(TypeKind.DATA, "auto", 1, 1)
OPAQUE_DATA = opaque_type(DATA)


class Member(NamedTuple):
    """A field that has no offset yet. One with no name, such as a base class, lends the struct its own fields."""

    name: str
    type: Type
    alignment: int
    default: "Node | None" = None


def lay_out(struct: Type, members: Iterable[Member], is_union: bool = False) -> None:
    for member in members:
        offset = 0 if is_union else _round_up(struct.size, member.alignment)
        if member.name:
            struct.fields[member.name] = StructField(offset, member.type, member.default)
        else:
            for name, inner in member.type.fields.items():
                struct.fields[name] = inner._replace(offset=offset + inner.offset)
        is_empty_base = not member.name and not member.type.fields and not member.type.unknown
        struct.size = max(struct.size, 0 if is_empty_base else offset + member.type.size)
        struct.alignment = max(struct.alignment, member.alignment)
        struct.is_packed |= member.alignment < member.type.alignment or (not member.name and member.type.is_packed)
        struct.unknown = combine_reasons(struct.unknown, member.type.unknown)
    struct.size = _round_up(max(struct.size, 1), struct.alignment)


def _round_up(size: int, alignment: int) -> int:
    return ceil_div(size, alignment) * alignment


def vector_type(name: str, component: Type, count: int, alignment: int) -> Type:
    vector = Type(TypeKind.VECTOR, name, 0, alignment, component)
    names = "xyzw"[:count] if count <= 4 else map(str, range(min(count, _MOST_VECTOR_FIELDS)))
    lay_out(vector, [Member(each, component, component.alignment) for each in names])
    return vector
