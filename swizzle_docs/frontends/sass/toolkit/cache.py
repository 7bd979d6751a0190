"""Compiled code, kept until one of the files that it came from changes. A cache that fails costs only time."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from ....output import write_whole

_MOST_ENTRIES = 200


def _folder() -> Path:
    return user_cache_path("swizzle-docs") / "cubins"


def _path_of(key: str) -> Path:
    return _folder() / hashlib.sha256(key.encode("utf-8", "surrogateescape")).hexdigest()


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def load(key: str) -> tuple[bytes, list[str]] | None:
    """The code, and the texts that were stored with it."""
    with suppress(OSError, ValueError, KeyError):
        line, _, code = _path_of(key).read_bytes().partition(b"\n")
        header = json.loads(line)
        if all(_digest(Path(name)) == digest for name, digest in header["inputs"].items()):
            _path_of(key).touch()
            return code, header["texts"]
    return None


def store(key: str, code: bytes, texts: list[str], inputs: Iterable[Path], started: float) -> None:
    """Stores nothing if an input was saved after the compiler `started`, since it may have read the older text."""
    with suppress(OSError):
        digests = {path: _digest(path) for path in inputs}
        if any(path.stat().st_mtime > started for path in digests):
            return
        header = {"inputs": {str(path): digest for path, digest in digests.items()}, "texts": texts}
        _folder().mkdir(parents=True, exist_ok=True)
        write_whole(_path_of(key), json.dumps(header).encode() + b"\n" + code)
        newest_first = sorted(_folder().iterdir(), key=lambda path: -path.stat().st_mtime)
        for path in newest_first[_MOST_ENTRIES:]:
            path.unlink()
