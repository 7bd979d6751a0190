"""Example files: finding them, reading them, and errors that say where."""

import os
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ...data import LIMITS
from ...data.words import translator
from ...model import InputError
from .text import Document
from .values import shown

_RESERVED = ("index", "readme", "index.html")  # each would be the folder's own page


def readable(text: str) -> str:
    """With the bytes of a file's name that are not UTF-8 spelled out."""
    return text.encode(errors="backslashreplace").decode()


@dataclass(frozen=True)
class LocatedError:
    file: str
    line: int
    key: str
    code: str
    message: str
    error: InputError = field(repr=False, compare=False)

    def __str__(self) -> str:
        return readable(f"{self.file}:{self.line}: {self.key}: {self.message}")


class ExampleError(Exception):
    """Bad input. `faults` lists each thing wrong, with its file, line, key, code and message."""

    def __init__(self, *faults: LocatedError) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def locate_error(file: object, error: InputError, line: int = 1) -> LocatedError:
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{shown(part)}" for part in error.path)
    message = translator("en")(f"error.{error.code}", **error.params)
    return LocatedError(str(file), line, key.removeprefix(".") or "file", error.code, message, error)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(LIMITS["file"] + 1)
    except OSError as error:
        raise ExampleError(locate_error(path, InputError("unreadable", detail=error.strerror))) from None


def example_error(file: str, document: Document, errors: Iterable[InputError]) -> ExampleError:
    faults = (locate_error(file, error, document.line(error)) for error in errors)
    return ExampleError(*sorted(faults, key=lambda each: each.line))


def _examples(folder: str | Path, names: Iterable[str]) -> list[Path]:
    paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
    return [path for path in paths if path.suffix.lower() in (".yaml", ".yml")]


def find(folder: Path, below: bool = False) -> list[Path]:
    """Empty for what is no folder."""
    levels = islice(os.walk(folder), None if below else 1)
    return sorted(path for level, _, names in levels for path in _examples(level, names))


def strays(folder: Path) -> list[LocatedError]:
    """The examples in its subfolders, which `check` reads and a site does not."""
    return [
        locate_error(path, InputError("in-subfolder"))
        for path in find(folder, below=True)
        if path.parent != folder
    ]


def name_errors(paths: Iterable[Path]) -> list[LocatedError]:
    """Files that would make the same page, on a file system that ignores case too."""
    faults = []
    taken: dict[tuple[str, str], Path] = {}
    for path in paths:
        name = unicodedata.normalize("NFC", path.stem).casefold()
        other = taken.setdefault((os.path.realpath(path.parent), name), path)
        if readable(name) != name:
            faults.append(locate_error(path, InputError("name-encoding")))
        elif name in _RESERVED:
            faults.append(locate_error(path, InputError("reserved-name", name=path.stem)))
        elif other.name != path.name:
            faults.append(locate_error(path, InputError("same-page", other=other.name)))
    return faults
