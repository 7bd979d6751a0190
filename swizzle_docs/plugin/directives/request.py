"""One directive, parsed: its example, its name and its arguments."""

import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ...analysis import load
from ...analysis.tile import AccessResult, TileAnalysis
from ...data import FORMAT
from ...data.words import Translator
from ...figures.scene import FigureOptions, Side
from ...formats import gpus
from ...formats.examples import values
from ...formats.examples.punctuation import normalize_yaml
from ...formats.examples.text import parse_yaml
from ...formats.names import nearest, op_named
from ...model import Hardware, InputError, under_key
from .. import html
from ..cache import Memo
from ..entry import Entry
from ..library import Library

# An unclosed directive matches too, so that it can be reported. Brackets inside one come in pairs.
DIRECTIVE_PATTERN = r"(?<!\\)\[\[sw\s(?P<inside>(?:\[[^][\n]*\]|.)*?)(?P<closing>\]\]|$)"
# The arguments that replace a key of the example, and those that choose what is shown of it.
OVERRIDE_KEYS = ("gpu", "dtype", "shape", "swizzle", "padding", "panel", "major", "start", "vector")
_CHOICE_KEYS = ("access", "at", "light", "side", "part", "group", "line", "lines", "entry", "block")


class CaptionLink(NamedTuple):
    href: str
    label: str


class DirectiveContext(NamedTuple):
    """What a directive needs to know of the site and the page on which it stands."""

    library: Library
    translate: Translator
    docs_dir: Path
    page_example: str | None = None  # the name of the example that `.` means
    # Rewrites a link in an example's description, so that it works from this page.
    resolve_link: Callable[[Entry, str], str] = lambda entry, href: href
    has_playground: bool = True
    # Whether the site has a page, named without its language, with a heading of this anchor.
    has_section: Callable[[str, str], bool] = lambda page, anchor: False


def inside_of(match: re.Match[str]) -> str:
    """What stands between the brackets of a match of DIRECTIVE_PATTERN. An unclosed one gives "", an error."""
    return match["inside"] if match["closing"] else ""


@dataclass(frozen=True)
class Request:
    context: DirectiveContext
    entry: Entry | None  # the example, if the directive names one
    name: str  # of what it shows, such as figure:access
    arguments: Mapping[str, str]

    @classmethod
    def parse(cls, text: str, context: DirectiveContext) -> "Request":
        """Reads `[EXAMPLE] NAME key=value ...`. Raises InputError."""
        try:
            words = shlex.split(text)
        except ValueError:
            raise InputError("directive-syntax") from None
        arguments = dict(word.split("=", 1) for word in words if "=" in word)
        names = [word for word in words if "=" not in word]
        if len(names) not in (1, 2):
            raise InputError("directive-syntax")
        known = (*_CHOICE_KEYS, *OVERRIDE_KEYS)
        for key in arguments:
            if key not in known:
                raise InputError("unknown-key", key, nearest=nearest(key, known), home=None, keys=", ".join(known))
        entry = _find_entry(names[0], context) if len(names) == 2 else None
        return cls(context, entry, names[-1], arguments)

    @property
    def translate(self) -> Translator:
        return self.context.translate

    @property
    def memo(self) -> Memo:
        """Where its HTML is cached."""
        return self.entry.memo if self.entry else self.context.library.shared_memo

    @property
    def memo_key(self) -> str:
        """All that its HTML depends on, apart from the example."""
        return f"{self.translate.language} playground={self.context.has_playground} {self.name} {self.arguments}"

    @property
    def required_entry(self) -> Entry:
        """The example. Raises InputError if the directive names none."""
        if self.entry is None:
            raise InputError("needs-example", self.name)
        return self.entry

    @property
    def overrides(self) -> dict[str, object]:
        """The keys of the example that the arguments replace."""
        return {key: _override_value(key, text) for key, text in self.arguments.items() if key in OVERRIDE_KEYS}

    @cached_property
    def analysis(self) -> TileAnalysis:
        """The analysis of the example with its overrides; with no example, of a tile with the usual accesses."""
        overrides = self.overrides
        if not overrides:
            return self.required_entry.tile_analysis
        keys = self._keys_to_override()
        vector = overrides.pop("vector", None)
        if vector is not None:
            keys["accesses"] = [_with_vector(access, vector) for access in keys["accesses"]]
        return load.from_data(keys | overrides | {"title": None})

    @property
    def gpu(self) -> Hardware:
        """The GPU, for a directive that needs no tile."""
        if "gpu" in self.arguments:
            any_tile = {"dtype": "char", "shape": 1}
            return load.from_data({"gpu": self.overrides["gpu"], **any_tile}).gpu
        return self.entry.any_analysis.gpu if self.entry else gpus.hardware()

    @cached_property
    def figure_options(self) -> FigureOptions:
        access = self._access_index()
        element = self.element if "at" in self.arguments else None
        side = None
        if "side" in self.arguments:
            with under_key("side"):
                side = Side(values.choice(self.arguments["side"], [choice.value for choice in Side]))
        lit_column = self.integer("light", 0, self.analysis.tile.cols - 1)
        return FigureOptions(self.analysis, self.translate, access, element, lit_column, side)

    @property
    def access_result(self) -> AccessResult:
        """The access that `access=` names, or else the last."""
        index = self._access_index()
        return self.analysis.accesses[-1 if index is None else index]

    @property
    def element(self) -> int:
        """The index of the element that `at=y,x` names."""
        tile = self.analysis.tile
        coordinates = self.arguments.get("at", "").split(",")
        if len(coordinates) != 2:
            raise InputError("needs-at", "at")
        with under_key("at"):
            y = values.integer(coordinates[0], 0, tile.rows - 1)
            x = values.integer(coordinates[1], 0, tile.cols - 1)
            return tile.index(y, x)

    def integer(self, key: str, least: int, most: int) -> int | None:
        """An argument as a number in this range, or None if it is not given."""
        if key not in self.arguments:
            return None
        with under_key(key):
            return values.integer(self.arguments[key], least, most)

    def playground_links(self, analysis: TileAnalysis) -> list[CaptionLink]:
        """The link that opens this tile in the playground, or no link on a site that has no playground."""
        if not self.context.has_playground:
            return []
        return [CaptionLink(html.playground_link(analysis.example.to_data()), self.translate("page.open"))]

    def _access_index(self) -> int | None:
        number = self.integer("access", 1, len(self.analysis.accesses))
        return None if number is None else number - 1

    def _keys_to_override(self) -> dict[str, Any]:
        if self.entry is None:
            return {"accesses": FORMAT["usual_accesses"]}
        analysis = self.entry.tile_analysis
        return analysis.keys_to_vary(keeps_pasted_text=self.arguments.get("swizzle") == "best")


def _find_entry(written_name: str, context: DirectiveContext) -> Entry:
    name = context.page_example if written_name == "." else written_name
    entries = context.library.entries
    if name is None:
        raise InputError("no-own-example")
    if not entries:
        raise InputError("no-library", name=name)
    if name not in entries:
        raise InputError("unknown-example", name=name, nearest=nearest(name, entries))
    entry = entries[name]
    if entry.errors:
        raise InputError("broken-example", file=entry.errors[0].file)
    return entry


def _override_value(key: str, text: str) -> object:
    """A value in braces is YAML, as in a file. Any other stays text, which every key accepts."""
    if not text.startswith("{"):
        return text
    with under_key(key):
        document = parse_yaml(normalize_yaml(text))
        if document.errors:
            raise document.errors[0]
    return document.data


def _with_vector(access: dict[str, Any], vector: object) -> dict[str, Any]:
    has_fixed_width = len(op_named(access.get("op", "load")).widths) == 1
    return access if has_fixed_width else access | {"vector": vector}
