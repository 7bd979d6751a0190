"""Element types and instructions by name, and the hint for a mistyped one."""

import math
import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from ..data import table
from ..model import DType, InputError, Op

_OPERATIONS = table("operations")
MENU: dict[str, list[str]] = _OPERATIONS["menu"]
BITS = {name: int(bits) for bits, names in table("types")["bits"].items() for name in names.split(", ")}
_RESPELT_TYPES: dict[str, str] = table("types")["respelt"]

_TYPE_DECORATION = re.compile(r"^(const )?(\w*(::|\.))*_*|_t$", re.ASCII)
_VENDOR_PREFIX = re.compile(r"^(nv|hip)_")
_NARROW_INTEGER = re.compile(r"\.u?int[1-7]$|(^|\W)u?int[1-7](b|b?_t)$")  # which is not CUDA's int2
_SIX_BIT_FLOAT = re.compile(r"(fp|float)6(?!4)|e2m3|e3m2")

_LINE_OF_ASSEMBLY = re.compile(
    r"""^(?:@!?%?\w+[ ])?                                   # a predicate
        (?: (cp\.async\S*) [ ]\[.*?\], [ ]?\[.*?\], [ ]?(\d+)   # cp.async, whose third operand is its size
          | (\S{3,}) [ ] (?:[\[{%] | u?r\d | [av][\d\[])    # any other opcode, before an address or a register
        )""",
    re.VERBOSE | re.IGNORECASE,
)
# The parts of an instruction's name that change no address.
_INERT_MODIFIER = re.compile(
    r"\.(sync|aligned|m8n8|shared(::cta)?|volatile|weak|l2::\d+b)|cute::|cutlass::|(\{\}|;)+$"
)
_REAL_BUT_UNMODELLED = re.compile(
    r"""^(?!(ld|st)matrix(\.trans|\.b16)*$)                 # these lack only their .x1, .x2 or .x4
        (ld|st[.smg]|ds|cp|cute|sm\d|atom|red|tma|wgmma|mma|tcgen|buffer|global|universalcopy|autovec|movm)""",
    re.VERBOSE,
)

_SEPARATOR = re.compile(r"[\s_-]")
_MAX_COMPARED_LENGTH = 40
_LONG_NAME = 8  # from this many characters, a name may have two typos


def dtype_named(text: str) -> DType:
    """Looks up an element type, from a spelling in lower case. Raises InputError for an unknown one.

    The name that it returns is kept in links, and gives the same type when it is looked up again.
    """
    for pattern, name in _RESPELT_TYPES.items():
        if re.fullmatch(pattern, text):
            return DType(name, BITS[name])
    name = _TYPE_DECORATION.sub("", text)
    if name not in BITS:
        name = _VENDOR_PREFIX.sub("", name)
    if _NARROW_INTEGER.search(text) or (name not in BITS and _SIX_BIT_FLOAT.search(text)):
        raise InputError("sub-byte", value=text)
    if name not in BITS:
        raise InputError("unknown-type", value=text, nearest=nearest(name or text, BITS))
    return DType(name, BITS[name])


def op_named(text: str) -> Op:
    """Looks up an instruction in operations.toml. Raises InputError for one that is unknown or not modelled."""
    if match := _LINE_OF_ASSEMBLY.match(text):
        text = ", ".join(part for part in match.groups() if part)
    name = _INERT_MODIFIER.sub("", squash(text))
    for row in _OPERATIONS["ops"]:
        if match := re.fullmatch(row["pattern"], name):
            return Op(
                row.get("name", text),
                row["kind"],
                _widths(row, match),
                row.get("lanes"),
                "transposed" in row,
                row.get("isa"),
            )
    # Real instructions differ from each other by a letter, so only our own names are offered for a typo.
    hint = nearest(name, [row["name"] for row in _OPERATIONS["ops"] if "name" in row])
    if not hint and _REAL_BUT_UNMODELLED.match(name):
        raise InputError("unmodelled-op", value=text)
    raise InputError("choice", value=text, nearest=hint, choices=_OPERATIONS["summary"])


def _widths(row: Mapping[str, Any], match: re.Match[str]) -> tuple[int, ...]:
    """The bytes that a lane may move: the row's `bits` times each number in the name, or else its `widths`."""
    bits = row.get("bits", 1) * math.prod(int(number) for number in match.groups() if number)
    return (bits // 8,) if bits > 1 else tuple(row.get("widths", ()))


def squash(name: str) -> str:
    """Drops a name's case and separators."""
    return _SEPARATOR.sub("", name.lower())


def nearest(name: str, choices: Iterable[str]) -> str | None:
    """Finds the one choice that is a typo away. With none, or with two as near, there is no hint.

    Another number or first letter makes another thing: float3 is not float2, nor cfloat float.
    """
    typed = squash(name)[:_MAX_COMPARED_LENGTH]
    identity = _initial_and_numbers(typed)
    distances = {}
    for choice in choices:
        meant = squash(choice)
        if _initial_and_numbers(meant) == identity:
            distances[choice] = _distance(typed, meant)
    allowed_typos = 2 if len(typed) >= _LONG_NAME else 1
    least = min(distances.values(), default=None)
    if least is None or least.typos > allowed_typos:
        return None
    closest = [choice for choice, distance in distances.items() if distance == least]
    return closest[0] if len(closest) == 1 else None


def _initial_and_numbers(name: str) -> list[str]:
    return [name[:1], *re.findall("[0-9]+", name)]


class _Distance(NamedTuple):
    typos: int  # a letter that is added, dropped, changed or moved counts once
    unmatched_letters: int  # of both names. It breaks ties: offsset is nearer to offset than to offsets


def _distance(typed: str, meant: str) -> _Distance:
    matched = sum(block.size for block in SequenceMatcher(None, typed, meant).get_matching_blocks())
    unmatched = (len(typed) - matched, len(meant) - matched)
    return _Distance(typos=max(unmatched), unmatched_letters=sum(unmatched))
