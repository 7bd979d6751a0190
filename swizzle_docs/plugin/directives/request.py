"""One directive, parsed: its example, its name and its arguments."""

import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...analysis import load
from ...analysis.tile import AccessResult, TileAnalysis
from ...data.words import Translator
from ...figures.scene import FigureOptions, Side
from ...formats import gpus
from ...formats.examples import values
from ...formats.examples.swizzle_key import SEARCHES
from ...formats.names import nearest
from ...model import Hardware, InputError, under_key
from .. import html
from ..cache import Memo
from ..entry import Entry
from ..library import Library
from .variation import OVERRIDE_KEYS, has_free_width, overridden, override_value, unswizzled

# An unclosed directive matches too, so that it can be reported. Brackets inside one come in pairs.
DIRECTIVE_PATTERN = r"(?<!\\)\[\[sw\s(?P<inside>(?:\[[^][\n]*\]|.)*?)(?P<closing>\]\]|$)"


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
    stand_in: TileAnalysis | None = None  # see `with_analysis`

    @classmethod
    def parse(cls, text: str, context: DirectiveContext) -> "Request":
        """Reads `[EXAMPLE] NAME key=value ...`. Raises InputError."""
        try:
            words = shlex.split(text)
        except ValueError:
            raise InputError("directive-syntax") from None
        names = [word for word in words if "=" not in word]
        if len(names) not in (1, 2):
            raise InputError("directive-syntax")
        arguments = _read_arguments([word for word in words if "=" in word])
        entry = _find_entry(names[0], context) if len(names) == 2 else None
        return cls(context, entry, names[-1], arguments)

    def with_analysis(self, analysis: TileAnalysis) -> "Request":
        """The same directive on another tile, which takes the place of `whole_analysis`."""
        return replace(self, stand_in=analysis)

    def check_options(self, options: Sequence[str]) -> None:
        """Raises InputError for an argument that is not one of these."""
        is_kernel = self.entry is not None and self.entry.is_kernel
        for key in self.arguments:
            if key not in options:
                raise InputError(
                    "no-option",
                    key,
                    name=self.name,
                    nearest=nearest(key, options),
                    options=", ".join(options),
                    none=not options,
                    changes_kernel=is_kernel and key in (*OVERRIDE_KEYS, "entry", "block"),
                )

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
        key = f"{self.translate.language} playground={self.context.has_playground} {self.name} {self.arguments}"
        return key if self.stand_in is None else f"{key} {self.stand_in.example.to_data()}"

    @property
    def required_entry(self) -> Entry:
        """The example. Raises InputError if the directive names none."""
        if self.entry is None:
            raise InputError("needs-example", self.name, tile=False)
        return self.entry

    @property
    def overrides(self) -> dict[str, object]:
        """The keys of the example that the arguments replace."""
        return {key: override_value(key, text) for key, text in self.arguments.items() if key in OVERRIDE_KEYS}

    @property
    def leaves_layout_to_solver(self) -> bool:
        """Whether the tile's swizzle is `auto` or `best`."""
        if "swizzle" in self.arguments:
            return self.arguments["swizzle"].lower() in SEARCHES
        return self.entry is not None and self.entry.any_analysis.keys.get("swizzle") in SEARCHES

    @property
    def shows_example_as_written(self) -> bool:
        """Only then do the example's file, and the files that the site makes of it, belong beside the result."""
        return self.entry is not None and self.analysis is self.entry.any_analysis

    @cached_property
    def side(self) -> Side | None:
        if "side" not in self.arguments:
            return None
        with under_key("side"):
            return Side(values.choice(self.arguments["side"], [choice.value for choice in Side]))

    @cached_property
    def whole_analysis(self) -> TileAnalysis:
        """The example with its overrides, whatever the side."""
        if self.stand_in is not None:
            return self.stand_in
        if not self.overrides:
            return self.required_entry.tile_analysis
        return overridden(self.entry.tile_analysis if self.entry else None, self.overrides)

    @cached_property
    def analysis(self) -> TileAnalysis:
        """What to show: the example with its overrides, or with `side=before` the plain layout of that."""
        whole = self.whole_analysis
        if self.side is not Side.BEFORE or not whole.differs_from_plain:
            return whole
        with under_key("side"):
            return unswizzled(whole, whole.plain_layout.tile.padding)

    @property
    def gpu(self) -> Hardware:
        """The GPU, for a directive that needs no tile."""
        if "gpu" in self.arguments:
            any_tile = {"dtype": "char", "shape": 1}
            return load.from_data({"gpu": self.overrides["gpu"], **any_tile}).gpu
        return self.entry.any_analysis.gpu if self.entry else gpus.hardware()

    @cached_property
    def figure_options(self) -> FigureOptions:
        """For a figure of `analysis`."""
        return self._figure_options(self.analysis)

    @cached_property
    def comparing_options(self) -> FigureOptions:
        """For a figure of one access that is given both sides, and itself leaves one out."""
        options = self._figure_options(self.whole_analysis)
        if self.side is Side.BEFORE and options.access_result.plain_cost is None:
            raise InputError("no-plain", "side")
        return options

    @cached_property
    def named_access(self) -> int | None:
        """The access that `access=` names, counted from 0."""
        accesses = self.whole_analysis.accesses
        number = self.integer("access", 1, len(accesses))
        if number is None:
            return None
        op = accesses[number - 1].access.op
        if not op.is_counted:
            raise InputError("no-count", "access")
        if "vector" in self.arguments and not has_free_width(op) and not self.leaves_layout_to_solver:
            raise InputError("fixed-width", "vector")
        return number - 1

    @property
    def access_result(self) -> AccessResult:
        """The chosen access in `whole_analysis`. Raises InputError for one that has no lanes."""
        return self._figure_options(self.whole_analysis).access_result

    @property
    def element(self) -> int:
        """The index of the element that `at=y,x` names."""
        tile = self.whole_analysis.tile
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

    def _figure_options(self, analysis: TileAnalysis) -> FigureOptions:
        """With no access named, it is the one with the worst conflict in the example, so both sides agree."""
        access = self.whole_analysis.main_access if self.named_access is None else self.named_access
        element = self.element if "at" in self.arguments else None
        lit_column = self.integer("light", 0, analysis.tile.cols - 1)
        return FigureOptions(analysis, self.translate, access, element, lit_column, self.side)


def _read_arguments(words: Sequence[str]) -> dict[str, str]:
    arguments = {}
    for word in words:
        key, _, value = word.partition("=")
        if not key or not value.strip():
            raise InputError("half-option", word=word)
        if key in arguments:
            raise InputError("repeated-option", key)
        arguments[key] = value
    return arguments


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
