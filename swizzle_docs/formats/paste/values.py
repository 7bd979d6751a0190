"""What a pasted expression can stand for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from ...model import DType, InputError, Note, Triple
from ...model.tile import Modes, Nested, Strided
from ..formulas.parser import Bindings, evaluate_constant
from ..names import dtype_named
from ..swizzles.spelling import StatedSwizzle

Value = Any  # a number, a tuple of values, a LayoutValue, a CopyPart, or a name that means nothing yet

WHOLE_MODE = ("_", "Underscore", ())  # CuTe's placeholder. The DSL's None is read as an empty tuple
_MAX_ARGUMENT = 1 << 30


class SwizzleUnit(StrEnum):
    """What a swizzle acts on, as the key `unit` says it."""

    ELEMENTS = "elements"
    BYTES = "bytes"


class TileContext(NamedTuple):
    """What the file's other keys say."""

    dtype: DType | None
    shape: tuple[int, int] | None
    major: str
    unit: str | None
    let: Bindings
    start: int = 0


class PastedLayout(NamedTuple):
    """What a pasted text comes to."""

    keys: Mapping[str, Any]  # the ordinary keys that the text states
    swizzle: StatedSwizzle | None = None
    strides: tuple[Modes, Modes] | None = None  # where no panel and padding give them
    notes: tuple[Note, ...] = ()
    keeps_padding: bool = False  # as part of the plain layout
    rival_names: tuple[str, ...] = ()  # of the layouts that the text defines and never uses; the last is read
    holds_other_stages: bool = False  # they lie in the tile's gaps, which are therefore not wasted
    # Where some stages begin partway through the pattern: the keys that state the first, and each of those.
    keys_by_stage: tuple[Mapping[str, Any], ...] = ()


@dataclass(frozen=True)
class LayoutValue:
    """A layout, or a part of one such as a swizzle or a pointer. A field is empty while nothing has set it."""

    element_bits: int = 0
    dtype_name: str = ""

    # CuTe's layouts
    layout: Strided | None = None
    triple: Triple | None = None
    unit: SwizzleUnit | None = None
    swizzle_name: str = ""  # as it was written, which tells C++ from the DSL and from pycute
    start: int = 0
    is_pointer: bool = False
    is_atom: bool = False  # so that it repeats to fill the file's shape

    # Triton's layouts
    for_shape: Callable[[Sequence[int]], PastedLayout] | None = None  # builds it, once its shape is known
    shape: tuple[int, ...] = ()
    rank: int = 2  # a buffer with one more axis holds stages of it


class CopyPart:
    """A TiledCopy, or an atom or a TiledMMA that one is made from."""


class CallSite(NamedTuple):
    """A call of a pasted name. It converts the arguments, and raises InputError for one of the wrong kind."""

    name: str
    context: TileContext

    def bad_arguments(self) -> InputError:
        return InputError("layout-arguments", name=self.name)

    def number(self, value: Value, least: int = 0, most: int = _MAX_ARGUMENT) -> int:
        """Takes a number, or a constant of the file's `let`."""
        if not isinstance(value, int | str):
            raise self.bad_arguments()
        return evaluate_constant(value, {}, self.context.let, least, most)

    def is_set(self, flag: Value) -> bool:
        """Takes a flag, which may be left out."""
        return flag is not None and bool(self.number(flag, 0, 1))

    def numbers(self, value: Value) -> tuple[int, ...]:
        """Takes a flat tuple."""
        if not isinstance(value, tuple):
            raise self.bad_arguments()
        return tuple(map(self.number, value))

    def nested(self, value: Value) -> Nested:
        """Takes a shape, a stride or an order: CuTe's IntTuple."""
        if not isinstance(value, tuple):
            return self.number(value, least=-_MAX_ARGUMENT)
        if not value:
            raise self.bad_arguments()
        return tuple(map(self.nested, value))

    def layout_value(self, value: Value) -> LayoutValue:
        if isinstance(value, str):
            raise InputError("layout-name", name=value)
        if not isinstance(value, LayoutValue):
            raise self.bad_arguments()
        return value

    def plain_layout(self, value: Value) -> Strided:
        """Takes a CuTe layout with no swizzle."""
        checked = self.layout_value(value)
        if not checked.layout or checked.triple:
            raise self.bad_arguments()
        return checked.layout

    def element_type(self, value: Value) -> DType:
        """Takes a type's name. One that is no known type, such as T, stands for the file's."""
        if not isinstance(value, str):
            raise self.bad_arguments()
        try:
            return dtype_named(value.lower())
        except InputError as error:
            if not self.context.dtype or error.code != "unknown-type":
                raise
            return self.context.dtype
