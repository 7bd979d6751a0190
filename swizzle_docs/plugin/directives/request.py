"""What one directive asks for."""

import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...analysis import load
from ...analysis.tile import AccessResult, TileAnalysis
from ...data import FORMAT
from ...data.words import Translator
from ...figures.scene import FigureOptions
from ...formats import gpus
from ...formats.examples import values
from ...formats.examples.punctuation import normalize_yaml
from ...formats.examples.text import parse
from ...formats.names import nearest, operation
from ...model import Hardware, InputError, under_key
from ..cache import Memo
from ..entry import Entry
from ..library import Library

PATTERN = r"(?<!\\)\[\[sw\s((?:\[[^][\n]*\]|.)*?)(\]\]|$)"  # its inside, and its end if it has one
CHANGES = ("gpu", "dtype", "shape", "swizzle", "padding", "panel", "major", "start", "vector")
OPTIONS = ("access", "at", "light", "side", "part", "group", "line", "lines", "entry", "block")


class Context(NamedTuple):
    """The page on which a directive stands."""

    library: Library
    translate: Translator
    docs_dir: Path
    own: str | None = None  # the example that `.` means
    follow: Callable[[Entry, str], str] = lambda _, href: href  # a link in an example's file, as seen from here


@dataclass(frozen=True)
class Request:
    context: Context
    entry: Entry | None
    thing: str
    options: Mapping[str, str]

    @classmethod
    def parse(cls, text: str, context: Context) -> "Request":
        try:
            parts = shlex.split(text)
        except ValueError:
            raise InputError("directive-syntax") from None
        options = dict(part.split("=", 1) for part in parts if "=" in part)
        names = [part for part in parts if "=" not in part]
        if len(names) not in (1, 2):
            raise InputError("directive-syntax")
        known = (*OPTIONS, *CHANGES)
        for key in options:
            if key not in known:
                raise InputError("unknown-key", key, nearest=nearest(key, known), home=None, keys=", ".join(known))
        entry = None
        if len(names) == 2:
            name, entries = context.own if names[0] == "." else names[0], context.library.entries
            if name is None:
                raise InputError("no-own-example")
            if not entries:
                raise InputError("no-library", name=name)
            if name not in entries:
                raise InputError("unknown-example", name=name, nearest=nearest(name, entries))
            entry = entries[name]
            if entry.faults:
                raise InputError("broken-example", file=entry.faults[0].file)
        return cls(context, entry, names[-1], options)

    @property
    def translate(self) -> Translator:
        return self.context.translate

    @property
    def memo(self) -> Memo:
        return self.entry.memo if self.entry else self.context.library.shared

    @property
    def key(self) -> str:
        """Its name in the memo."""
        return f"{self.translate.language} {self.thing} {self.options}"

    @property
    def changes(self) -> dict[str, object]:
        """A value in braces is YAML, as in a file."""
        changes: dict[str, object] = {key: value for key, value in self.options.items() if key in CHANGES}
        for key in [key for key in changes if self.options[key].startswith("{")]:
            with under_key(key):
                document = parse(normalize_yaml(self.options[key]))
                if document.errors:
                    raise document.errors[0]
            changes[key] = document.data
        return changes

    @cached_property
    def analysis(self) -> TileAnalysis:
        """The example with some keys replaced; without an example, a tile with the usual accesses."""
        if not (changes := self.changes):
            return self.file.analysis
        data = self.entry.analysis.example.to_data() if self.entry else {"accesses": FORMAT["usual_accesses"]}
        if self.entry and self.entry.analysis.example.pasted and changes.get("swizzle") != "best":
            data = self.entry.analysis.spelled_out()  # so that one key can change alone
        if (vector := changes.pop("vector", None)) is not None:
            data["accesses"] = [
                each if len(operation(each.get("op", "load")).widths) == 1 else each | {"vector": vector}
                for each in data["accesses"]
            ]
        return load.from_data(data | changes | {"title": None})

    @property
    def gpu(self) -> Hardware:
        """For what needs no tile."""
        if "gpu" not in self.options:
            return self.entry.loaded.gpu if self.entry else gpus.hardware()
        return load.from_data({"gpu": self.changes["gpu"], "dtype": "char", "shape": 1}).gpu

    @property
    def file(self) -> Entry:
        if self.entry is None:
            raise InputError("needs-example", self.thing)
        return self.entry

    def whole(self, key: str, least: int, most: int) -> int | None:
        with under_key(key):
            return values.whole(self.options[key], least, most) if key in self.options else None

    @property
    def ask(self) -> FigureOptions:
        analysis, number = self.analysis, self.whole("access", 1, len(self.analysis.accesses))
        element = self.index if "at" in self.options else None
        with under_key("side"):
            side = values.choice(self.options["side"], ["before", "after"]) if "side" in self.options else None
        light = self.whole("light", 0, analysis.tile.cols - 1)
        return FigureOptions(analysis, self.translate, number and number - 1, element, light, side)

    @property
    def result(self) -> AccessResult:
        """For a value: the chosen access, or the last."""
        return self.analysis.accesses[(self.whole("access", 1, len(self.analysis.accesses)) or 0) - 1]

    @property
    def index(self) -> int:
        """The element that `at=y,x` names."""
        tile, parts = self.analysis.tile, self.options.get("at", "").split(",")
        if len(parts) != 2:
            raise InputError("needs-at", "at")
        with under_key("at"):
            return tile.index(values.whole(parts[0], 0, tile.rows - 1), values.whole(parts[1], 0, tile.cols - 1))
