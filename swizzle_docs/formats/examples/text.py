"""YAML text to plain data and line numbers, within the limits.

The data is built from the parser's events, so that nesting and aliases are refused before they cost anything.
Scalars stay text: the format knows which keys are numbers, and a title such as 1.10 keeps its zero.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import Reader, ReaderError

from ...data import LIMITS
from ...model import InputError, KeyPath
from .values import as_sequence, squash_key

_NULLS = ("", "~", "null", "Null", "NULL")
_ALLOWED_TAGS = ("str", "int", "map", "seq")
_MERGE_KEY = "<<"
_HOLD_THE_AUTHORS_NAMES = ("let", "for")


def _key_identity(parent: KeyPath, key: str) -> str:
    """What tells two keys apart. The format's keys go by any spelling, and the author's names by their own."""
    is_authors_name = bool(parent) and squash_key(str(parent[-1])) in _HOLD_THE_AUTHORS_NAMES
    return key if is_authors_name else squash_key(key)


def _path_identity(path: KeyPath) -> KeyPath:
    return tuple(
        _key_identity(path[:depth], key) if isinstance(key, str) else key for depth, key in enumerate(path)
    )


@dataclass
class Document:
    """A file's data, the line of each key, and the errors that did not stop the parsing."""

    data: object = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    errors: list[InputError] = field(default_factory=list)

    def line(self, error: InputError) -> int:
        """Finds the line of the error's key, or of the nearest key above it that the file has."""
        line = error.params.get("line")
        if isinstance(line, int):
            return line
        path = _path_identity(error.path)
        while path and path not in self.lines:
            path = path[:-1]
        return self.lines[path] if path else 1


def decode(data: bytes) -> str:
    """Decodes UTF-8 or UTF-16, and leaves one kind of line end. Raises InputError."""
    if len(data) > LIMITS["file"]:
        raise InputError("file-size", limit=LIMITS["file"] // 1024)
    try:
        text = data.decode(Reader(data).encoding or "utf-8")
    except (ReaderError, UnicodeError) as error:
        before_error = data[: getattr(error, "position", 0)]
        raise InputError("encoding", line=before_error.count(b"\n") + 1) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse_yaml(text: str) -> Document:
    """Parses YAML. Raises InputError where no data can be had; lesser errors are listed in the document."""
    try:
        return _DocumentBuilder(YAML(typ="safe", pure=True).parse(text)).build()
    except MarkedYAMLError as error:
        raise _syntax_error(text, error) from None
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:  # also odd directives and escapes
        raise InputError("yaml", detail=str(error).partition("\n")[0]) from None


def _syntax_error(text: str, error: MarkedYAMLError) -> InputError:
    mark = error.problem_mark or error.context_mark
    last_line = text.rstrip().count("\n") + 1
    line = min(mark.line + 1, last_line) if mark else 1
    is_indented_by_tab = text.split("\n")[line - 1].lstrip(" ").startswith("\t")
    if is_indented_by_tab:
        return InputError("tab", line=line)
    return InputError("yaml", detail=error.problem or error.context, line=line)


def _line_of(event: Any) -> int:
    return int(event.start_mark.line) + 1


class _Anchored(NamedTuple):
    value: object
    value_count: int  # of all that is nested in it, which each alias counts again


class _DocumentBuilder:
    def __init__(self, stream: Iterator[Any]) -> None:
        self._events = stream
        self._document = Document()
        self._anchors: dict[str, _Anchored] = {}
        self._value_count = 0

    def build(self) -> Document:
        """Reads the one document of the stream that is not empty."""
        for event in self._events:
            if not isinstance(event, events.DocumentStartEvent):
                continue
            data = self._value(next(self._events), ())
            if data is None:
                continue
            if self._document.data is not None:
                raise InputError("documents", line=_line_of(event))
            self._document.data = data
        return self._document

    def _value(self, event: Any, path: KeyPath) -> object:
        """Reads the value that this event begins."""
        line = _line_of(event)
        self._record_line(path, line)
        if len(path) > LIMITS["depth"]:
            raise InputError("nesting", *path[:1], limit=LIMITS["depth"], line=line)
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, path, line)

        count_before = self._value_count
        self._count_values(1, line)
        if event.tag and str(event.tag).removeprefix("tag:yaml.org,2002:") not in _ALLOWED_TAGS:
            raise InputError("tag", *path, tag=event.tag, line=line)
        value: object
        if isinstance(event, events.ScalarEvent):
            is_unquoted = event.style is None
            value = None if is_unquoted and event.value in _NULLS else event.value
        elif isinstance(event, events.SequenceStartEvent):
            value = [self._value(item, (*path, number)) for number, item in enumerate(self._children())]
        else:
            value = self._mapping(path)
        if event.anchor:
            self._anchors[event.anchor] = _Anchored(value, self._value_count - count_before)
        return value

    def _alias(self, anchor: str, path: KeyPath, line: int) -> object:
        if anchor not in self._anchors:
            raise InputError("alias", *path, name=anchor, line=line)
        self._count_values(self._anchors[anchor].value_count, line)
        return self._anchors[anchor].value

    def _mapping(self, path: KeyPath) -> dict[str, object]:
        """Its own keys win over those that << merges in, and of those the earlier wins."""
        entries: dict[str, object] = {}
        merged: dict[str, object] = {}
        identities: set[str] = set()
        for event in self._children():
            line = _line_of(event)
            if not isinstance(event, events.ScalarEvent):
                raise InputError("not-mapping", *path, line=line)
            key = event.value
            self._record_line((*path, key), line)
            value = self._value(next(self._events), (*path, key))
            identity = _key_identity(path, key)
            if key == _MERGE_KEY:
                for source in as_sequence(value):
                    if not isinstance(source, dict):
                        raise InputError("not-mapping", *path, key, line=line)
                    merged = source | merged
            elif identity in identities:
                self._document.errors.append(InputError("duplicate-key", *path, key, line=line))
            else:
                identities.add(identity)
                entries[key] = value
        inherited = {key: value for key, value in merged.items() if _key_identity(path, key) not in identities}
        return inherited | entries

    def _children(self) -> Iterator[Any]:
        """Yields the first event of each item of the open collection. The caller reads the item's others."""
        for event in self._events:
            if isinstance(event, events.CollectionEndEvent):
                return
            yield event

    def _record_line(self, path: KeyPath, line: int) -> None:
        self._document.lines.setdefault(_path_identity(path), line)

    def _count_values(self, count: int, line: int) -> None:
        self._value_count += count
        if self._value_count > LIMITS["values"]:
            raise InputError("too-many-values", limit=LIMITS["values"], line=line)
