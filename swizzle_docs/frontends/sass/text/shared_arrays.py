"""Where each __shared__ variable lies. A cubin has no symbols for them, but -lineinfo leaves its PTX in it."""

import re
from typing import NamedTuple

from ....model.basics import ceil_div
from .mangling import variable_name

DECLARATION = re.compile(
    r"^(?P<linkage>(?:\.\w+ )*)\.shared\s+\.align\s+(?P<alignment>[1-9]\d{0,5})\s+\.[a-z]+(?P<bits>\d{1,3})\s+"
    r"(?P<symbol>[\w$]+)(?:\[(?P<length>\d{0,9})\])?;",
    re.MULTILINE,
)


class SharedSymbol(NamedTuple):
    name: str
    base: int
    size: int | None  # None where the launch decides it


def shared_arrays(ptx: str, symbol: str, start: int, end: int) -> list[SharedSymbol]:
    """For a kernel whose static arrays fill the bytes from `start` to `end`.

    The assembler places a kernel's own arrays in order, then the file's arrays that it uses, then those of the
    functions that it calls. The last get no names here, and none does if the sizes do not add up.
    """
    outside, body = _split(ptx, symbol)
    own = [*DECLARATION.finditer(body)]
    words = {*re.findall(r"[\w$]+", body)}
    of_file = [each for each in DECLARATION.finditer(outside) if each["symbol"] in words]
    arrays = []
    address = start
    for declaration in own + [each for each in of_file if each["length"] != ""]:
        address = _aligned(address, int(declaration["alignment"]))
        size = int(declaration["bits"]) // 8 * int(declaration["length"] or 1)
        arrays.append(SharedSymbol(variable_name(declaration["symbol"]), address, size))
        address += size
    if address > end:
        return []
    dynamic = [each for each in of_file if each["length"] == ""]
    if dynamic:
        base = _aligned(end, max(int(each["alignment"]) for each in dynamic))
        arrays.append(SharedSymbol(variable_name(dynamic[0]["symbol"]), base, None))
    return arrays


def _split(ptx: str, symbol: str) -> tuple[str, str]:
    """The text outside every function, and the body of one kernel."""
    outside: list[str] = []
    body = ""
    depth = start = 0
    for brace in re.finditer(r"[{}]", ptx):
        if brace[0] == "{" and not depth:
            outside.append(ptx[start : brace.start()])
            start = brace.end()
        depth = depth + 1 if brace[0] == "{" else max(depth - 1, 0)
        if not depth:
            if outside and re.search(rf"\.entry {re.escape(symbol)}\(", outside[-1]):
                body = ptx[start : brace.start()]
            start = brace.end()
    return "\n".join([*outside, ptx[start:]]), body


def _aligned(address: int, alignment: int) -> int:
    return ceil_div(address, alignment) * alignment
