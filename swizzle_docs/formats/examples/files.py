"""Example files: finding them, reading them, and errors that say where."""

import os
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...data import LIMITS
from ...data.words import translator
from ...model import InputError, KeyPath
from .text import Document
from .values import shown

_RESERVED_NAMES = ("index", "readme", "index.html")  # each would be the folder's own page


def escape_undecodable(text: str) -> str:
    """Spells out the bytes of a file's name that are not UTF-8."""
    return text.encode(errors="backslashreplace").decode()


@dataclass(frozen=True)
class LocatedError:
    """An InputError with its place in a file, and its sentence in English."""

    file: str
    line: int
    key: str
    code: str
    message: str
    error: InputError = field(repr=False, compare=False)

    def __str__(self) -> str:
        return escape_undecodable(f"{self.file}:{self.line}: {self.key}: {self.message}")


class ExampleError(Exception):
    """Bad input. `faults` lists each thing wrong, with its file, line, key, code and message."""

    def __init__(self, *faults: LocatedError) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def locate_error(file: object, error: InputError, line: int = 1) -> LocatedError:
    translate = translator("en")
    message = translate(f"error.{error.code}", **error.params)
    match error.path:
        case ("accesses", int(index), *_):  # the key counts from 0, and pages from 1
            message = translate("where.access", number=index + 1, message=message)
    return LocatedError(str(file), line, _dotted(error.path) or "file", error.code, message, error)


def _dotted(path: KeyPath) -> str:
    """Writes a key's path as in accesses[0].row."""
    parts = (f"[{part}]" if isinstance(part, int) else f".{shown(part)}" for part in path)
    return "".join(parts).removeprefix(".")


def read_bytes(path: Path) -> bytes:
    """Reads at most one byte past the limit, which is enough to tell that a file is too long."""
    try:
        with path.open("rb") as file:
            return file.read(LIMITS["file"] + 1)
    except OSError as error:
        raise ExampleError(locate_error(path, InputError("unreadable", detail=error.strerror))) from None


def example_error(file: str, document: Document, errors: Iterable[InputError]) -> ExampleError:
    """Gives each error its line in the document, and puts them in that order."""
    located = (locate_error(file, error, document.line(error)) for error in errors)
    return ExampleError(*sorted(located, key=lambda error: error.line))


def find(folder: Path, below: bool = False) -> list[Path]:
    """Lists the example files in a folder, and with `below` in its subfolders. Empty for what is no folder."""
    paths = []
    for parent, _, names in os.walk(folder):
        paths += [Path(parent, name) for name in names if _is_example(name)]
        if not below:
            break
    return sorted(paths)


def _is_example(name: str) -> bool:
    return not name.startswith(".") and Path(name).suffix.lower() in (".yaml", ".yml")


def subfolder_errors(folder: Path) -> list[LocatedError]:
    """Reports the examples in subfolders, which `check` reads and a site does not."""
    in_subfolders = [path for path in find(folder, below=True) if path.parent != folder]
    return [locate_error(path, InputError("in-subfolder")) for path in in_subfolders]


def is_inside(path: Path, folder: Path) -> bool:
    """Whether a path lies in a folder, once every symbolic link in both is followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def link_errors(folder: Path) -> list[LocatedError]:
    """Reports each symbolic link that leads out of a folder of examples, since a site would publish its target."""
    paths = []
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]  # a site skips hidden names
        paths += [Path(parent, name) for name in (*subfolders, *names) if not name.startswith(".")]
    outside = [path for path in sorted(paths) if path.is_symlink() and not is_inside(path, folder)]
    return [locate_error(path, InputError("outside-link")) for path in outside]


def link_errors_below(path: Path) -> list[LocatedError]:
    """The same for each folder of examples at or under a path, other than those inside another."""
    folders = {example.parent for example in find(path, below=True)}
    outermost = [folder for folder in sorted(folders) if folders.isdisjoint(folder.parents)]
    return [error for folder in outermost for error in link_errors(folder)]


def name_errors(paths: Iterable[Path]) -> list[LocatedError]:
    """Reports the files that can have no page, or would share one on a file system that ignores case."""
    errors = []
    first_of_page: dict[tuple[str, str], Path] = {}
    for path in paths:
        page = unicodedata.normalize("NFC", path.stem).casefold()
        first = first_of_page.setdefault((os.path.realpath(path.parent), page), path)
        if escape_undecodable(page) != page:
            errors.append(locate_error(path, InputError("name-encoding")))
        elif page in _RESERVED_NAMES:
            errors.append(locate_error(path, InputError("reserved-name", name=path.stem)))
        elif first.name != path.name:
            errors.append(locate_error(path, InputError("same-page", other=first.name)))
    return errors
