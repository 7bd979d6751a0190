"""Where each __shared__ variable lies. A cubin has no symbols for them, but -lineinfo leaves its PTX in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....engine.basics import ceil_div
from .mangling import variable_name

_FUNCTION = re.compile(r"^(?:\.\w+ )*\.(?:entry|func)\b", re.MULTILINE)
DECLARATION = re.compile(
    r"^(?P<linkage>(?:\.\w+ )*)\.shared\s+\.align\s+(?P<alignment>[1-9]\d{0,5})\s+\.[a-z]+(?P<bits>\d{1,3})\s+"
    r"(?P<symbol>[\w$]+)(?:\[(?P<length>\d{0,9})\])?;",
    re.MULTILINE,
)


class SharedArray(NamedTuple):
    name: str
    base: int
    size: int | None  # None where the launch decides it


def shared_arrays(ptx: str, symbol: str, start: int, end: int) -> list[SharedArray]:
    """For a kernel whose static arrays fill the bytes from `start` to `end`.

    The assembler places a kernel's own arrays in order, then the file's arrays that it uses, then those of the
    functions that it calls. The last get no names here, and none does if the sizes do not add up.
    """
    header, *functions = _FUNCTION.split(ptx)
    body = max((each for each in functions if re.match(rf"\s*{re.escape(symbol)}\(", each)), key=len, default="")
    body = body.partition("\n}\n\n")[0]
    own = [*DECLARATION.finditer(body)]
    of_file = [
        each for each in _file_scope(header, functions) if re.search(rf"\b{re.escape(each['symbol'])}\b", body)
    ]
    arrays = []
    address = start
    for declaration in own + [each for each in of_file if each["length"] != ""]:
        address = _aligned(address, int(declaration["alignment"]))
        size = int(declaration["bits"]) // 8 * int(declaration["length"] or 1)
        arrays.append(SharedArray(variable_name(declaration["symbol"]), address, size))
        address += size
    if address > end:
        return []
    dynamic = [each for each in of_file if each["length"] == ""]
    if dynamic:
        base = _aligned(end, max(int(each["alignment"]) for each in dynamic))
        arrays.append(SharedArray(variable_name(dynamic[0]["symbol"]), base, None))
    return arrays


def _file_scope(header: str, functions: list[str]) -> Iterator[re.Match[str]]:
    yield from DECLARATION.finditer(header)
    for function in functions:
        is_prototype = "{" not in function
        yield from DECLARATION.finditer(function if is_prototype else function.partition("\n}\n\n")[2])


def _aligned(address: int, alignment: int) -> int:
    return ceil_div(address, alignment) * alignment
