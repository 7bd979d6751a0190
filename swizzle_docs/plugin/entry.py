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
    """What other pages need to know of an example. It is cached, so that they need not analyse the example."""

    subject: str = ""  # the tile's or the kernel's name
    title: Text | None = None
    description: Text | None = None
    group: Text | None = None
    order: int | None = None
    has_readings: bool = False


class Entry:
    """An example of the site. It is analysed only when something is asked of it that its memo lacks."""

    def __init__(self, path: Path, shown_path: str, page: str, cache_folder: Path, source: bytes = b"") -> None:
        """With `source`, there need be no file at `path`."""
        self.name = path.stem
        self.file_name = path.name
        self.shown_path = shown_path  # as errors name it
        self.page = page  # its Markdown path, without the language
        self.errors: tuple[LocatedError, ...] = ()
        self.has_namesake = False  # whether another example with no title has the same subject
        self.page_title = ""  # what its author's page is headed, in the language that is being built
        self._folder = path.parent
        self.source = source or self._read_source(path)
        self.memo = Memo(cache_folder, path.name, page.encode() + self.source)
        if not self.memo.is_empty and self._kernel_files_have_changed():
            self.memo.clear()
            del self._kernel_file_digests

    @cached_property
    def any_analysis(self) -> load.AnyAnalysis:
        """The analysis, of a tile or of a kernel. Raises ExampleError."""
        return load.from_bytes(self.source, self.shown_path, folder=self._folder, options=_WITHOUT_TOOLKIT)

    @property
    def tile_analysis(self) -> TileAnalysis:
        """The analysis of a tile. Raises InputError for a kernel."""
        return load.require_tile(self.any_analysis)

    @property
    def kernel_analysis(self) -> "KernelAnalysis":
        """The analysis of a kernel. Raises InputError for a tile."""
        if isinstance(self.any_analysis, TileAnalysis):
            raise InputError("kernel-only")
        return self.any_analysis

    @property
    def is_kernel(self) -> bool:
        return bool(self._kernel_file_digests)

    @cached_property
    def about(self) -> About:
        if self.errors:
            return About()
        return About(*json.loads(self.memo.get("about", lambda: json.dumps(self._read_about()))))

    def title(self, translate: Translator) -> str:
        stated_title = self.page_title or translate.select(self.about.title)
        if stated_title:
            return stated_title
        if self.has_namesake:
            return f"{self.about.subject} · {self.name}"
        return self.about.subject

    def asset(self, file: str) -> str:
        """The address in the site of one of this example's generated files."""
        return f"{ASSETS}/examples/{self.name}/{file}"

    def check(self) -> None:
        """Sets `errors`. An example that the cache knows to be good is not analysed."""
        if self.errors:
            return
        try:
            _ = self._kernel_file_digests  # only a good example leaves them in the cache
        except ExampleError as error:
            self.errors = error.faults

    def description_error(self, error: InputError, written: str) -> str:
        """The message for an error in this piece of the description, with its line in the example's file."""
        error.path = ("description",)
        text = decode(self.source)
        key = re.search("description", text, re.IGNORECASE)
        key_position = key.start() if key else 0
        position = text.find(written, key_position)
        if position < 0:  # YAML may have folded or escaped it
            position = key_position
        return str(files.locate_error(self.shown_path, error, text.count("\n", 0, position) + 1))

    def _read_source(self, path: Path) -> bytes:
        try:
            return files.read_bytes(path)
        except ExampleError as error:
            self.errors = tuple(replace(located, file=self.shown_path) for located in error.faults)
            return b""

    def _read_about(self) -> About:
        keys = self.any_analysis.keys
        return About(
            subject=self.any_analysis.name,
            title=keys.get("title"),
            description=keys.get("description"),
            group=keys.get("group"),
            order=keys.get("order"),
            has_readings=not self.is_kernel and bool(self.tile_analysis.readings),
        )

    @cached_property
    def _kernel_file_digests(self) -> dict[str, str]:
        """The digest of each file that a kernel read or looked for. A tile has none."""
        digests: dict[str, str] = json.loads(
            self.memo.get("inputs", lambda: json.dumps(self._digest_kernel_files()))
        )
        return digests

    def _digest_kernel_files(self) -> dict[str, str]:
        if isinstance(self.any_analysis, TileAnalysis):
            return {}
        kernel_files = self.any_analysis.files
        folder = kernel_files.path.parent.relative_to(self._folder)
        # Of the texts as they were read, since a file may be saved again while it is analysed.
        return {str(folder / name): text_digest(text) for name, text in kernel_files.texts.items()}

    def _kernel_files_have_changed(self) -> bool:
        cached = self._kernel_file_digests
        return any(file_digest(self._folder / name) != digest for name, digest in cached.items())
