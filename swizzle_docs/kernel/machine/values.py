"""Values for all the threads at once, and C's arithmetic on them.

`n` is one number where the threads agree, an array with an entry for each where they do not, and None where it is
unknown. A pointer's `n` is a byte offset into its home. A set of threads is a mask: an int with a bit for each.
"""

from functools import lru_cache
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from ...engine.basics import Bools
from ...engine.expression import APPLY, COMPARISONS
from ..text.preprocess import Token
from .ctype import BOOL, DATA, INT, LONG, Doubt, Type, worse

UNDEFINED = Doubt("undefined")
ANY_POWER = 1 << 40
_APPLY = APPLY | {"min": np.minimum, "max": np.maximum}


class Anchor(NamedTuple):
    """The subscript that last moved an address: the text that a cure would rewrite."""

    before: Token
    after: Token
    unit: int  # the bytes that one step of it moves
    align: int  # a power of two that divides the address to which it is added
    row: "Anchor | None"  # the subscript just before it, as `r` is to `c` in tile[r][c]
    span: int = 1  # the aligned bytes that are then used as one object, if that is wider than a step

    def holding(self, type: Type) -> "Anchor":
        wide = type.size > max(self.unit, self.span)
        return self._replace(span=type.size if type.size == type.align else ANY_POWER) if wide else self


class Value:
    __slots__ = ("anchor", "doubt", "homes", "n", "type")

    def __init__(
        self,
        type: Type,
        n: Any,
        homes: tuple[Any, ...] = (),
        doubt: Doubt | None = None,
        anchor: Anchor | None = None,
    ) -> None:
        """`homes` are the variables or shared arrays that it may point into; with none, it points to data."""
        self.type, self.n, self.homes, self.anchor = type, n, homes, anchor
        self.doubt = doubt or DATA if n is None else None

    @property
    def uniform(self) -> bool:
        return isinstance(self.n, int)

    @property
    def zero(self) -> bool:
        return isinstance(self.n, int) and not self.n and not self.homes

    @property
    def key(self) -> object:
        """Equal for equal numbers."""
        return self.n.tobytes() if isinstance(self.n, np.ndarray) else self.doubt or self.n


class Place(Value):
    """An object that can be read or written: the type of that object, and the rest as for a pointer to it."""

    __slots__ = ()

    def address(self, type: Type | None = None) -> Value:
        return Value((type or self.type).pointer(), self.n, self.homes, self.doubt, self.anchor)


def unknown(type: Type, doubt: Doubt | None, *sources: Value) -> Value:
    homes = tuple(dict.fromkeys(home for source in sources for home in source.homes)) if sources else ()
    return Value(type, None, homes, doubt)


@lru_cache(4096)
def lanes_of(mask: int, threads: int) -> Bools:
    packed = np.frombuffer(mask.to_bytes(threads // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=threads, bitorder="little").view(np.bool_)


def mask_of(truth: Any) -> int:
    if isinstance(truth, np.ndarray):
        return int.from_bytes(np.packbits(truth != 0, bitorder="little").tobytes(), "little")
    return -1 if truth else 0


@lru_cache(256)
def _dtype(type: Type) -> str:
    return f"{'i' if type.kind == 'pointer' else 'u' if type.kind == 'bool' else type.kind[0]}{type.size}"


def fit(n: Any, type: Type) -> Any:
    """A number as that type holds it."""
    if isinstance(n, np.ndarray):
        return (n != 0 if type is BOOL else n).astype(_dtype(type), copy=False)
    if type.kind == "float":
        return float(np.dtype(_dtype(type)).type(n))
    if type is BOOL or (isinstance(n, float) and not isfinite(n)):
        return int(n != 0)
    half = 0 if type.kind == "uint" else 1 << type.size * 8 - 1
    return ((int(n) + half) & ((1 << type.size * 8) - 1)) - half


def convert(value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    if type is BOOL and value.homes:
        return Value(BOOL, 1)  # an address in an array is never null, though its offset may be 0
    if value.n is None or not (type.scalar and value.type.scalar):
        return Value(type, None, value.homes, value.doubt or type.doubt, value.anchor)
    return Value(type, fit(value.n, type), value.homes, None, value.anchor)


def promoted(type: Type) -> Type:
    return INT if type.whole and type.size < 4 else type


@lru_cache(256)
def common(a: Type, b: Type) -> Type:
    """The usual arithmetic conversions. What is not a number wins, since nothing is known of the result."""
    a, b = promoted(a), promoted(b)
    return a if a is b else max(a, b, key=lambda each: (not each.number, not each.whole, each.size, each.kind))


def arithmetic(sign: str, a: Value, b: Value, mask: int) -> Value:
    """What C leaves undefined for a thread in the mask is unknown."""
    shifts = sign in ("<<", ">>")
    type = promoted(a.type) if shifts else common(a.type, b.type)
    type = LONG if type.kind == "pointer" else type
    result = BOOL if sign in COMPARISONS else type
    homes = tuple(dict.fromkeys(a.homes + b.homes)) if result is type and (a.homes or b.homes) else ()
    if a.n is None or b.n is None or not type.number:
        zero = sign == "*" and type.whole and (a.zero or b.zero)
        return Value(result, 0 if zero else None, homes, worse(a.doubt, b.doubt))
    if a.homes and b.homes and a.homes != b.homes:
        return Value(result, None, homes, Doubt("arrays"))
    x, y = convert(a, type).n, convert(b, LONG if shifts else type).n
    if x is None or y is None:
        return Value(result, None, homes)
    if result is not type:
        return Value(BOOL, fit(APPLY[sign](x, y), BOOL))
    if shifts or sign in ("/", "%"):
        bad = (y < 0) | (y >= type.size * 8) if shifts else y == 0
        if mask_of(bad) & mask or (not type.whole and sign != "/"):
            return Value(type, None, homes, UNDEFINED)
        y = fit(np.where(bad, 1, y) if isinstance(y, np.ndarray) else 1 if bad else y, type)
    if sign in ("/", "%"):
        n = x / y if not type.whole else _divide(sign, x, y)
    elif type.whole or sign not in "&|^":
        n = (
            {"min": min, "max": max}[sign](x, y)
            if sign[0] == "m" and a.uniform and b.uniform
            else _APPLY[sign](x, y)
        )
    else:
        return Value(type, None, homes, UNDEFINED)
    return Value(type, fit(n, type), () if sign == "-" and a.homes == b.homes else homes)


def _divide(sign: str, x: Any, y: Any) -> Any:
    """Towards zero."""
    rest = abs(x) % abs(y) * (-1 if x < 0 else 1) if isinstance(x, int) and isinstance(y, int) else np.fmod(x, y)
    return rest if sign == "%" else (x - rest) // y


def blend(old: Value, new: Value, lanes: Bools) -> Value:
    """`new` for those threads, and `old` for the others."""
    homes = {each.homes for each in (old, new) if not each.zero}  # null has no say
    if old.n is None or new.n is None or len(homes) > 1:
        return unknown(new.type, worse(old.doubt, new.doubt) or Doubt("arrays"), old, new)
    type = old.type if new.zero and new.type.kind == "data" else new.type
    if type.kind == "data" or not all(each.type is type or each.zero for each in (old, new)):
        return new if old.zero and new.zero else unknown(type, DATA, old, new)
    n = np.where(lanes, *(np.asarray(each.n, _dtype(type)) for each in (new, old)))
    anchor = new.anchor if old.anchor == new.anchor or not old.homes else None
    return Value(type, n, new.homes or old.homes, None, anchor)
