"""The little that is needed of C++'s mangled names. A demangler would give more, but need not be installed."""

import re
from itertools import count

_LENGTH = re.compile(r"L?(\d{1,4})")
_ANONYMOUS = ("_GLOBAL__N_", "_INTERNAL_")
_SCALAR_BYTES = (
    dict.fromkeys("bcah", 1) | dict.fromkeys("st", 2) | dict.fromkeys("ijf", 4) | dict.fromkeys("lmxyd", 8)
)
_POINTER_BYTES = 8
# What follows a function's name, if it is no template or its template arguments are all numbers.
_SIMPLE_TAIL = re.compile(r"(?P<template>I(?:L[a-z]n?\d+E)+E)?(?P<nested>E?)(?(template)v)(?P<parameters>.*)")
_PARAMETER = re.compile(
    r"(?P<wrappers>(?:P|r?V?K|r?V|r){0,8})(?:(?P<scalar>[a-z])|(?P<length>\d{1,4})|S(?P<earlier>\d?)_)"
)


def _name_parts(symbol: str) -> tuple[list[str], str]:
    """The namespaces and the name, and what follows them."""
    is_nested = symbol.startswith("_ZN")
    rest = symbol[3 if is_nested else 2 :]
    parts: list[str] = []
    while (length := _LENGTH.match(rest)) and (is_nested or not parts):
        end = length.end() + int(length[1])
        parts.append(rest[length.end() : end])
        rest = rest[end:]
    return parts, rest


def plain_name(symbol: str) -> str:
    """ns::kernel, without its template arguments and parameters."""
    parts = _name_parts(symbol)[0] if symbol.startswith("_Z") else []
    return "::".join(part for part in parts if not part.startswith(_ANONYMOUS)) or symbol


def variable_name(symbol: str) -> str:
    """A variable's own name, which stands after that of its function or namespace."""
    if not symbol.startswith("_ZZ"):
        return plain_name(symbol).rpartition("::")[2]
    for length in re.finditer(r"E(\d{1,4})", symbol):
        end = length.end() + int(length[1])
        if end <= len(symbol) and re.fullmatch(r"(_\d|__\d+_)?", symbol[end:]):  # which tells namesakes apart
            return symbol[length.end() : end]
    return symbol


def parameter_sizes(symbol: str) -> list[int] | None:
    """None unless each parameter is a pointer or a built-in scalar."""
    parts, rest = _name_parts(symbol)
    if not symbol.startswith("_Z") or not parts or (tail := _SIMPLE_TAIL.fullmatch(rest)) is None:
        return None
    # A type may refer back to any name or compound type before it. None stands for one of unknown size.
    earlier: list[int | None] = [None] * (len(parts) - 1 + bool(tail["template"]))
    rest = tail["parameters"].removeprefix("v")
    sizes = []
    while rest:
        if (parameter := _PARAMETER.match(rest)) is None:
            return None
        rest = rest[parameter.end() + int(parameter["length"] or 0) :]
        size = _SCALAR_BYTES.get(parameter["scalar"])
        if parameter["length"]:
            earlier.append(None)
        elif parameter["earlier"] is not None:
            size = dict(zip(count(-1), earlier)).get(int(parameter["earlier"] or -1))
        for wrapper in reversed(re.findall(r"P|[rVK]+", parameter["wrappers"])):
            size = _POINTER_BYTES if wrapper == "P" else size
            earlier.append(size)
        if size is None:
            return None
        sizes.append(size)
    return sizes
