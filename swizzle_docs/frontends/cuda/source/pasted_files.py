"""A kernel's files as a browser has them: texts with names, and no folders to look in."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from .files import SourceFiles


@dataclass
class PastedFiles(SourceFiles):
    """Nothing is read from a disk.

    A browser does not tell which folder a file came from, so `#include "detail/tile.h"` also finds `tile.h`.
    """

    given: Mapping[str, str] = field(default_factory=dict)  # every file's text, by its name

    def _given_name(self, path: str) -> str | None:
        """The file with this very name, or else the only one that has its last part."""
        if path in self.given:
            return path
        namesakes = [name for name in self.given if _last_part(name) == _last_part(path)]
        return namesakes[0] if len(namesakes) == 1 else None

    def may_read(self, path: Path) -> bool:
        return path.as_posix() in self.given

    def _load(self, path: Path) -> str | None:
        return self.given.get(path.as_posix())

    def find_beside(self, header: str, includer: str) -> str | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(includer), header))
        return self._header(path, includer)

    def find_on_include_path(self, header: str, includer: str) -> str | None:
        return self._header(header, includer)

    def find_compiled(self, written: str) -> str | None:
        name = self._given_name(written)
        return name if name and self.read(name) else None

    def _header(self, path: str, includer: str) -> str | None:
        name = self._given_name(path)
        means_a_namesake = name == includer and path != includer  # as where tile.h includes detail/tile.h
        if name is None or means_a_namesake:
            return None
        self.read(name)
        return name


def _last_part(path: str) -> str:
    return posixpath.basename(path.replace("\\", "/"))
