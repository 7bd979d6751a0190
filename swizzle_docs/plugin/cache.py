"""A disk cache of drawn texts."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ..output import write_whole


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def text_digest(text: str | None) -> str:
    return "" if text is None else digest(text.encode(errors="surrogateescape"))


def file_digest(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            return digest(path.read_bytes())
    return ""


@cache
def _code_digest() -> str:
    """Changes with anything that could change a drawing."""
    package = Path(__file__).parents[1]
    sources = sorted(
        path for path in package.rglob("*") if path.suffix in (".py", ".toml", ".html", ".txt", ".json")
    )
    libraries = " ".join(map(version, ("pygments", "pillow", "markdown-it-py", "tree-sitter-cuda")))
    return digest(libraries.encode() + b"".join(path.read_bytes() for path in sources))


class Memo:
    """Texts by key, in one file that counts only while its input, the code and its checksum all match."""

    def __init__(self, folder: Path, name: str, source: bytes) -> None:
        self._path = folder / f"{digest(name.encode())[:24]}.json"
        self._stamp = (_code_digest() + digest(source)).encode()
        self._texts: dict[str, str] = {}
        self.changed = False
        with suppress(OSError):
            checksum, _, body = self._path.read_bytes().partition(b"\n")
            if checksum == digest(self._stamp + body).encode():
                self._texts = json.loads(body)

    def __bool__(self) -> bool:
        return bool(self._texts)

    def get(self, key: str, make: Callable[[], str]) -> str:
        if key not in self._texts:
            self._texts[key] = make()
            self.changed = True
        return self._texts[key]

    def clear(self) -> None:
        self._texts = {}

    def save(self) -> None:
        if self.changed:
            body = json.dumps(self._texts).encode()
            with suppress(OSError):  # a cache that cannot be written only costs time
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_whole(self._path, digest(self._stamp + body).encode() + b"\n" + body)
