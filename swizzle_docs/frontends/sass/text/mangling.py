"""The little that is needed of C++'s mangled names. A demangler would give more, but need not be installed."""

import re

from . import signatures

_LENGTH = re.compile(r"L?(\d{1,4})")
_ANONYMOUS = ("_GLOBAL__N_", "_INTERNAL_")
_BYTES = {code: size for size, codes in {1: "bcah", 2: "st", 4: "ijf", 8: "lmxydP"}.items() for code in codes}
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
    if signatures.is_signature(symbol):
        return signatures.function_name(symbol)
    parts = _name_parts(symbol)[0] if symbol.startswith("_Z") else []
    return "::".join(part for part in parts if not part.startswith(_ANONYMOUS)) or symbol


def variable_name(symbol: str) -> str:
    """A variable's own name, which stands after that of its function or namespace."""
    symbol = re.sub(r"(_\$_\d+)+$", "", symbol)  # the compiler may split an array into one variable an element
    if not symbol.startswith("_ZZ"):
        return plain_name(symbol).rpartition("::")[2]
    for length in re.finditer(r"E(\d{1,4})", symbol):
        end = length.end() + int(length[1])
        if end <= len(symbol) and re.fullmatch(r"(_\d|__\d+_)?", symbol[end:]):  # which tells namesakes apart
            return symbol[length.end() : end]
    return symbol


def parameter_sizes(symbol: str) -> list[int] | None:
    """None unless each parameter is a pointer or a built-in scalar."""
    codes = _parameter_codes(symbol)
    return None if codes is None else [_BYTES[code] for code in codes]


def float_parameters(symbol: str) -> list[int]:
    """The positions of those that the name shows to be a float or a double."""
    return [index for index, code in enumerate(_parameter_codes(symbol) or ()) if code in ("f", "d")]


def _parameter_codes(symbol: str) -> list[str] | None:
    """Each scalar's own letter, or P for a pointer."""
    if signatures.is_signature(symbol):
        return signatures.parameter_codes(symbol)
    parts, rest = _name_parts(symbol)
    if not symbol.startswith("_Z") or not parts or (tail := _SIMPLE_TAIL.fullmatch(rest)) is None:
        return None
    # A type may refer back to any name or compound type before it. A name has no letter.
    earlier = [""] * (len(parts) - 1 + bool(tail["template"]))
    rest = tail["parameters"].removeprefix("v")
    codes = []
    while rest:
        if (parameter := _PARAMETER.match(rest)) is None:
            return None
        rest = rest[parameter.end() + int(parameter["length"] or 0) :]
        code = parameter["scalar"] or ""
        if parameter["length"]:
            earlier.append("")
        elif parameter["earlier"] is not None:
            index = int(parameter["earlier"]) + 1 if parameter["earlier"] else 0
            code = earlier[index] if index < len(earlier) else ""
        for wrapper in reversed(re.findall(r"P|[rVK]+", parameter["wrappers"])):
            code = "P" if wrapper == "P" else code
            earlier.append(code)
        if code not in _BYTES:
            return None
        codes.append(code)
    return codes
