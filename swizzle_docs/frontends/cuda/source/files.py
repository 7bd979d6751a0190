"""A kernel's file and its headers, read once and kept as they were saved."""

import os
import posixpath
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from ....data import table
from ....model import InputError

FACTS = table("kernel")
LIMITS: dict[str, int] = FACTS["limits"]


@lru_cache(64)
def split_lines(text: str) -> tuple[str, ...]:
    """With their endings. `str.splitlines` would also split at characters that end no line in C."""
    return tuple(re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


@lru_cache(256)
def line_starts(text: str) -> list[int]:
    return [0, *(ending.end() for ending in re.finditer(r"\r\n?|\n", text))]


def line_number(text: str, offset: int) -> int:
    return bisect_right(line_starts(text), offset)


@dataclass
class SourceFiles:
    """A file's name is its path from the kernel's folder."""

    path: Path
    include_folders: Sequence[Path] = ()
    allowed_folders: Sequence[Path] | None = None  # nothing outside these is read; None for no such limit
    texts: dict[str, str | None] = field(default_factory=dict)  # None for a header that was looked for in vain
    # What the project's build gives the compiler.
    forced_headers: Sequence[Path] = ()
    build_macros: Mapping[str, str] = field(default_factory=dict)

    @property
    def main(self) -> str:
        return self.path.name

    def read(self, name: str) -> str | None:
        """Raises InputError for a file that is too large, or is not text."""
        if name not in self.texts:
            self.texts[name] = text = self._load(self.path.parent / name)
            if sum(len(each or "") for each in self.texts.values()) > LIMITS["source"]:
                raise InputError("kernel-size", file=name, line=1, limit=LIMITS["source"] // 1024)
            if text and "\0" in text:
                raise InputError("kernel-encoding", file=name, line=1)
        return self.texts[name]

    def may_read(self, path: Path) -> bool:
        """Whether it is a file, and lies where that is allowed."""
        path, folders = Path(os.path.realpath(path)), self.allowed_folders
        is_allowed = folders is None or any(path.is_relative_to(folder.resolve()) for folder in folders)
        return is_allowed and os.path.isfile(path)  # noqa: PTH113 (it never raises)

    def _load(self, path: Path) -> str | None:
        if not self.may_read(path):
            return None
        with path.open("rb") as file:
            # Bytes that are not UTF-8 can only matter in comments, and a patch must give them back.
            return file.read(LIMITS["source"] + 1).decode("utf-8", "surrogateescape")

    def text(self, name: str) -> str:
        return self.read(name) or ""

    def lines(self, name: str) -> tuple[str, ...]:
        return split_lines(self.text(name))

    def find_beside(self, header: str, includer: str) -> str | None:
        """The name of a header that lies at this path from the file which includes it."""
        return self._find(header, [posixpath.dirname(includer)])

    def find_on_include_path(self, header: str, includer: str) -> str | None:
        return self._find(header, [*map(self._name_of, self.include_folders)])

    def find_forced(self, header: Path) -> str | None:
        return self._find(self._name_of(header), [""]) if header.is_absolute() else None

    def find_compiled(self, written: str) -> str | None:
        """The name of a source file that machine code refers to by this path. None if it has no text."""
        folder = self.path.parent.resolve()
        path = Path(os.path.realpath(folder / written))
        name = (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
        name = self.main if path == self.path.resolve() else name
        return name if self.read(name) else None

    def _name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), self.path.parent.resolve())).as_posix()

    def _find(self, header: str, folders: Sequence[str]) -> str | None:
        if posixpath.isabs(header):
            return None
        names = (posixpath.normpath(posixpath.join(folder, header)) for folder in folders)
        return next((name for name in names if self.read(name) is not None), None)

    def with_main(self, text: str) -> "SourceFiles":
        return replace(self, texts=self.texts | {self.main: text})
