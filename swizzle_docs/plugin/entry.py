"""One example, with the cache of everything that was drawn from it."""

import json
import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..analysis import load
from ..analysis.tile import TileAnalysis
from ..data.words import Text, Translator
from ..formats.examples import files
from ..formats.examples.files import ExampleError, LocatedError
from ..formats.examples.text import decode
from ..model import InputError
from .cache import Memo, file_digest, text_digest
from .html import ASSETS

if TYPE_CHECKING:
    from ..analysis.kernel import KernelAnalysis

_WITHOUT_TOOLKIT = load.KernelOptions(may_run_programs=False)  # so that a site builds the same on every machine


class About(NamedTuple):
    """What other pages need to know of it."""

    subject: str = ""  # the tile's or the kernel's name
    title: Text | None = None
    description: Text | None = None
    group: Text | None = None
    order: int | None = None


class Entry:
    def __init__(self, path: Path, shown_path: str, page: str, cache_folder: Path, source: bytes = b"") -> None:
        """With `source`, there need be no file at `path`."""
        self.name = path.stem
        self.path = shown_path
        self.page = page
        self._folder = path.parent
        self.faults: tuple[LocatedError, ...] = ()
        self.has_namesake = False
        self.source = source
        try:
            self.source = source or files.read_bytes(path)
        except ExampleError as error:
            self.faults = tuple(replace(each, file=shown_path) for each in error.faults)
        self.memo = Memo(cache_folder, path.name, page.encode() + self.source)
        if self.memo and any(file_digest(self._folder / name) != digest for name, digest in self._inputs.items()):
            self.memo.clear()
            del self._inputs

    @cached_property
    def loaded(self) -> load.AnyAnalysis:
        return load.from_bytes(self.source, self.path, folder=self._folder, options=_WITHOUT_TOOLKIT)

    @property
    def analysis(self) -> TileAnalysis:
        return load.tile_of(self.loaded)

    @property
    def kernel(self) -> "KernelAnalysis":
        if isinstance(self.loaded, TileAnalysis):
            raise InputError("kernel-only")
        return self.loaded

    @cached_property
    def _inputs(self) -> dict[str, str]:
        """The digest of each file that a kernel read or looked for. A tile has none."""

        def read() -> str:
            if isinstance(self.loaded, TileAnalysis):
                return "{}"
            folder = self.loaded.files.path.parent.relative_to(self._folder)
            # Of the texts as they were read, since a file may be saved again while it is analysed.
            texts = self.loaded.files.texts.items()
            return json.dumps({str(folder / name): text_digest(text) for name, text in texts})

        found: dict[str, str] = json.loads(self.memo.get("inputs", read))
        return found

    @property
    def is_kernel(self) -> bool:
        return bool(self._inputs)

    @cached_property
    def about(self) -> About:
        def read() -> str:
            return json.dumps([self.loaded.name, *map(self.loaded.keys.get, About._fields[1:])])

        return About() if self.faults else About(*json.loads(self.memo.get("about", read)))

    def title(self, translate: Translator) -> str:
        subject = self.about.subject
        return translate.select(self.about.title) or (f"{subject} · {self.name}" if self.has_namesake else subject)

    def in_description(self, error: InputError, written: str) -> str:
        """The message for a problem with that piece of the description."""
        text, error.path = decode(self.source), ("description",)
        start = key.start() if (key := re.search("description", text, re.IGNORECASE)) else 0
        return str(
            files.locate_error(self.path, error, text.count("\n", 0, max(text.find(written, start), start)) + 1)
        )

    def asset(self, file: str) -> str:
        return f"{ASSETS}/examples/{self.name}/{file}"

    def check(self) -> None:
        try:
            _ = self.faults or self._inputs  # only a good file leaves them in the cache
        except ExampleError as error:
            self.faults = error.faults
