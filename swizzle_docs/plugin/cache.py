"""A disk cache of drawn texts."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..output import write_whole
from .runtime import PACKAGE, RUNTIME

_SOURCE_SUFFIXES = (".py", ".toml", ".html", ".txt", ".json")
_DRAWING_LIBRARIES = ("pygments", "pillow", "markdown-it-py", "tree-sitter-cuda")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def text_digest(text: str | None) -> str:
    """The digest of a file's text. None stands for a file that is missing, as in `file_digest`."""
    if text is None:
        return ""
    return digest(text.encode(errors="surrogateescape"))


def file_digest(path: Path) -> str:
    """The digest of a file, or "" if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            return digest(path.read_bytes())
    return ""


def source_files() -> Iterator[Path]:
    """The files of this package that could change a drawing. The browser's runtime draws nothing in a build."""
    for folder, subfolders, names in os.walk(PACKAGE):
        subfolders[:] = sorted(name for name in subfolders if Path(folder, name) != RUNTIME)
        for name in sorted(names):
            if name.endswith(_SOURCE_SUFFIXES):
                yield Path(folder, name)


@cache
def _code_digest() -> str:
    """A digest that changes with any code that could change a drawing."""
    versions = " ".join(version(library) for library in _DRAWING_LIBRARIES)
    return digest(versions.encode() + b"".join(path.read_bytes() for path in source_files()))


class Memo:
    """Texts by key, kept in one file: a line with a checksum, and then JSON.

    The checksum covers the JSON, the source that the texts were made from, and the code that made them. If any
    of those has changed, the memo starts empty.
    """

    def __init__(self, folder: Path, name: str, source: bytes) -> None:
        self._path = folder / f"{digest(name.encode())[:24]}.json"
        self._inputs_digest = (_code_digest() + digest(source)).encode()
        self._texts: dict[str, str] = {}
        self.has_changed = False
        with suppress(OSError):
            checksum, _, body = self._path.read_bytes().partition(b"\n")
            if checksum == self._checksum(body):
                self._texts = json.loads(body)

    @property
    def is_empty(self) -> bool:
        return not self._texts

    def get(self, key: str, make: Callable[[], str]) -> str:
        """The text under this key, which `make` makes if there is none."""
        if key not in self._texts:
            self._texts[key] = make()
            self.has_changed = True
        return self._texts[key]

    def clear(self) -> None:
        self._texts = {}

    def save(self) -> None:
        if not self.has_changed:
            return
        body = json.dumps(self._texts).encode()
        with suppress(OSError):  # a cache that cannot be written only costs time
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._path, self._checksum(body) + b"\n" + body)

    def _checksum(self, body: bytes) -> bytes:
        return digest(self._inputs_digest + body).encode()
