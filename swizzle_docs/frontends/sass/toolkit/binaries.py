"""The kernels in a cubin, or in an object file, a library or a program that holds cubins."""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from ....model import InputError
from ..text.listing import Kernel, Listing
from . import programs

_CUBIN = re.compile(r"^ELF file +\d+: (?P<name>.*\.sm_(?P<architecture>\d+)\w?\.cubin)$", re.MULTILINE)
_ENTRY = re.compile(r"\b(?:STO_)?ENTRY\s+(?P<symbol>\S+)$", re.MULTILINE)


class BinaryEntry(NamedTuple):
    symbol: str
    stated_architecture: int
    cubin: str  # its name inside the file


def _cuobjdump(file: Path, *arguments: str, folder: Path | None = None) -> str:
    return _output(programs.run(programs.need("cuobjdump"), *arguments, file.absolute(), folder=folder))


def _output(result: subprocess.CompletedProcess[str]) -> str:
    if "does not contain device code" in result.stderr:
        raise InputError("binary-foreign")
    if result.returncode:
        raise InputError("binary-damaged", detail=programs.first_error(result.stderr))
    return result.stdout


def entries(file: Path) -> list[BinaryEntry]:
    """Disassembles nothing, so a large library is quick. Raises InputError."""
    cubins = [*_CUBIN.finditer(_cuobjdump(file, "--list-elf"))]
    _, *symbol_tables = _cuobjdump(file, "--dump-elf-symbols").split("\nsymbols:\n")
    return [
        BinaryEntry(entry["symbol"], int(cubin["architecture"]), cubin["name"])
        for cubin, symbols in zip(cubins, symbol_tables, strict=False)
        for entry in _ENTRY.finditer(symbols)
    ]


def disassemble(file: Path, entry: BinaryEntry) -> Kernel:
    """Raises InputError."""
    with TemporaryDirectory() as folder:
        _cuobjdump(file, "--extract-elf", entry.cubin, folder=Path(folder))
        cubin = Path(folder, entry.cubin)
        index = str(_symbol_index(cubin, entry.symbol))
        result = programs.run(
            programs.need("nvdisasm"), "--print-line-info-inline", "--cuda-function-index", index, cubin
        )
    return Listing(_output(result)).kernels[0]


def _symbol_index(cubin: Path, symbol: str) -> int:
    try:
        with cubin.open("rb") as stream:
            tables = ELFFile(stream).iter_sections("SHT_SYMTAB")
            symbols = (
                each for table in tables if isinstance(table, SymbolTableSection) for each in table.iter_symbols()
            )
            return [each.name for each in symbols].index(symbol)
    except (ELFError, OSError, ValueError) as error:
        raise InputError("binary-damaged", detail=str(error)) from None
