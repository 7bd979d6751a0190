"""YAML text to plain data and line numbers, within the limits.

The data is built from the parser's events, so that nesting and aliases are refused before they cost anything.
Scalars stay text: the format knows which keys are numbers, and a title such as 1.10 keeps its zero.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import Reader, ReaderError

from ...data import LIMITS
from ...model import InputError, KeyPath
from .values import squash

_NULLS = ("", "~", "null", "Null", "NULL")


def _identity(parent: KeyPath, key: str) -> str:
    """The format's keys go by any spelling, and the author's names by their own."""
    return key if parent and squash(str(parent[-1])) in ("let", "for") else squash(key)


def _squashed(path: KeyPath) -> KeyPath:
    return tuple(_identity(path[:at], key) if isinstance(key, str) else key for at, key in enumerate(path))


@dataclass
class Document:
    data: object = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    errors: list[InputError] = field(default_factory=list)

    def line(self, error: InputError) -> int:
        """The line of the problem's key, or of the nearest key above it that the file has."""
        if isinstance(line := error.params.get("line"), int):
            return line
        path = _squashed(error.path)
        return next((self.lines[path[:n]] for n in range(len(path), 0, -1) if path[:n] in self.lines), 1)


def decode(data: bytes) -> str:
    if len(data) > LIMITS["file"]:
        raise InputError("file-size", limit=LIMITS["file"] // 1024)
    try:
        text = data.decode(Reader(data).encoding or "utf-8")
    except (ReaderError, UnicodeError) as error:
        raise InputError("encoding", line=data[: getattr(error, "position", 0)].count(b"\n") + 1) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse(text: str) -> Document:
    """Raises InputError where no data can be had; lesser faults are listed in the document."""
    try:
        return _Builder(YAML(typ="safe", pure=True).parse(text)).document()
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = min(mark.line + 1, text.rstrip().count("\n") + 1) if mark else 1
        if re.match(r" *\t", text.split("\n")[line - 1]):
            raise InputError("tab", line=line) from None
        raise InputError("yaml", detail=error.problem or error.context, line=line) from None
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:  # also odd directives and escapes
        raise InputError("yaml", detail=str(error).partition("\n")[0]) from None


class _Builder:
    def __init__(self, stream: Iterator[Any]) -> None:
        self._stream = stream
        self._result = Document()
        self._anchors: dict[str, tuple[object, int]] = {}
        self._count = 0

    def document(self) -> Document:
        for event in self._stream:
            if isinstance(event, events.DocumentStartEvent):
                data = self._value(next(self._stream), ())
                if data is not None and self._result.data is not None:
                    raise InputError("documents", line=event.start_mark.line + 1)
                self._result.data = self._result.data if data is None else data
        return self._result

    def _value(self, event: Any, path: KeyPath) -> object:
        line, before = event.start_mark.line + 1, self._count
        self._result.lines.setdefault(_squashed(path), line)
        if len(path) > LIMITS["depth"]:
            raise InputError("nesting", *path[:1], limit=LIMITS["depth"], line=line)
        value: object
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise InputError("alias", *path, name=event.anchor, line=line)
            value, weight = self._anchors[event.anchor]
            self._spend(weight, line)
            return value
        self._spend(1, line)
        if event.tag and str(event.tag).removeprefix("tag:yaml.org,2002:") not in ("str", "int", "map", "seq"):
            raise InputError("tag", *path, tag=event.tag, line=line)
        if isinstance(event, events.ScalarEvent):
            value = None if event.style is None and event.value in _NULLS else event.value
        elif isinstance(event, events.SequenceStartEvent):
            value = [self._value(item, (*path, number)) for number, item in enumerate(self._children())]
        else:
            value = self._mapping(path)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._count - before)
        return value

    def _spend(self, count: int, line: int) -> None:
        self._count += count
        if self._count > LIMITS["values"]:
            raise InputError("too-many-values", limit=LIMITS["values"], line=line)

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._stream), events.CollectionEndEvent):
            yield event

    def _mapping(self, path: KeyPath) -> dict[str, object]:
        merged: dict[str, object] = {}
        own: dict[str, object] = {}
        seen: set[str] = set()
        for event in self._children():
            line = event.start_mark.line + 1
            if not isinstance(event, events.ScalarEvent):
                raise InputError("not-mapping", *path, line=line)
            key = event.value
            self._result.lines.setdefault(_squashed((*path, key)), line)
            value = self._value(next(self._stream), (*path, key))
            if key == "<<":
                for source in value if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise InputError("not-mapping", *path, key, line=line)
                    merged = source | merged
            elif _identity(path, key) in seen:
                self._result.errors.append(InputError("duplicate-key", *path, key, line=line))
            else:
                seen.add(_identity(path, key))
                own[key] = value
        return {key: value for key, value in merged.items() if _identity(path, key) not in seen} | own
