"""What a pasted expression can stand for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...model import DType, InputError, Note, Triple
from ...model.tile import Modes, Nested, Strided
from ..formulas.parser import Let, constant
from ..names import dtype
from ..swizzles.spelling import StatedSwizzle

Value = Any  # a number, a tuple, a Piece, or the text of a name that means nothing yet


class Given(NamedTuple):
    """What the file's other keys say."""

    dtype: DType | None
    shape: tuple[int, int] | None
    major: str
    unit: str | None
    let: Let


class Pasted(NamedTuple):
    keys: Mapping[str, Any]  # the ordinary keys that the text states
    swizzle: StatedSwizzle | None = None
    strides: tuple[Modes, Modes] | None = None  # where no panel and padding give them
    notes: tuple[Note, ...] = ()
    keeps_padding: bool = False  # as part of the plain layout


@dataclass(frozen=True)
class Piece:
    """A layout, or a part of one."""

    layout: Strided | None = None
    triple: Triple | None = None
    unit: str = ""  # empty while nothing has said
    spelling: str = ""  # of the swizzle
    bits: int = 0  # of an element
    dtype: str = ""
    start: int = 0
    is_pointer: bool = False
    is_atom: bool = False  # so that it repeats to fill the file's shape
    sizes: tuple[int, ...] = ()  # of a Triton layout
    build: Callable[[int, int], Pasted] | None = None  # a Triton layout, from its rows and columns


class Call(NamedTuple):
    """The name that was written, and the means to check its arguments."""

    name: str
    given: Given

    def wrong(self) -> InputError:
        return InputError("layout-arguments", name=self.name)

    def number(self, value: Value, least: int = 0, most: int = 1 << 30) -> int:
        if not isinstance(value, int | str):
            raise self.wrong()
        return constant(value, {}, self.given.let, least, most)

    def nested(self, value: Value) -> Nested:
        if not isinstance(value, tuple):
            return self.number(value, -(1 << 30))
        if not value:
            raise self.wrong()
        return tuple(map(self.nested, value))

    def numbers(self, value: Value) -> tuple[int, ...]:
        if not isinstance(value, tuple):
            raise self.wrong()
        return tuple(map(self.number, value))

    def piece(self, value: Value) -> Piece:
        if isinstance(value, str):
            raise InputError("layout-name", name=value)
        if not isinstance(value, Piece):
            raise self.wrong()
        return value

    def element(self, value: Value) -> Piece:
        """A name that is no known type, such as T, is the file's."""
        if not isinstance(value, str):
            raise self.wrong()
        try:
            found = dtype(value.lower())
        except InputError:
            if not self.given.dtype:
                raise
            found = self.given.dtype
        return Piece(bits=found.bits, dtype=found.name)
