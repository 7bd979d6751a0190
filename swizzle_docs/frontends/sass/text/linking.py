"""Code that was built with -rdc and is not yet linked names its shared arrays in place of their addresses."""

import re
from collections.abc import Iterable

from ....model.basics import ceil_div
from .lines import ListingLine
from .mangling import variable_name
from .shared_arrays import SharedSymbol

_REFERENCE = re.compile(r"`\(\(?(?P<symbol>[\w$]+)(?: \+ (?P<offset>-?0x[0-9a-f]{1,8})\))?\)")
_SHARED_SYMBOL = re.compile(r'\.other\s+([\w$]+),@"STO_CUDA_SHARED')
_SIZE = re.compile(r"\.size\s+([\w$]+),\s*(\d{1,9})")
_NUMBERED_LOCAL = re.compile(r"\$__(.+)__\d+")
_ALIGNMENT = 1024  # where the linker will put an array changes its banks, but not its conflicts


def placed_arrays(
    code: list[ListingLine], everything: Iterable[ListingLine], start: int
) -> dict[str, SharedSymbol]:
    """By its symbol, each shared array that the code names. Those whose size the launch decides come last."""
    named = {reference["symbol"] for _, text in code if "`" in text for reference in _REFERENCE.finditer(text)}
    directives = [text for _, text in everything if text.startswith((".other", ".size"))] if named else []
    sizes = {match[1]: int(match[2]) for match in map(_SIZE.match, directives) if match}
    symbols = [match[1] for match in map(_SHARED_SYMBOL.match, directives) if match and match[1] in named]
    arrays = {}
    for symbol in sorted(symbols, key=lambda symbol: not sizes.get(symbol)):
        local = _NUMBERED_LOCAL.fullmatch(symbol)
        arrays[symbol] = SharedSymbol(
            variable_name(local[1] if local else symbol), start, sizes.get(symbol) or None
        )
        start += ceil_div(sizes.get(symbol, 0), _ALIGNMENT) * _ALIGNMENT
    return arrays


def linked(code: list[ListingLine], arrays: dict[str, SharedSymbol]) -> list[ListingLine]:
    def address(reference: re.Match[str]) -> str:
        array = arrays.get(reference["symbol"])
        return hex(array.base + int(reference["offset"] or "0", 16)) if array else reference[0]

    return [ListingLine(number, _REFERENCE.sub(address, text)) for number, text in code] if arrays else code
