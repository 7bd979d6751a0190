"""The site's examples, each with the cache of everything that was drawn from it."""

import json
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..analysis import Analysis, load
from ..data.words import Text, Words
from ..engine import Problem
from ..output import progress
from ..spec import files
from ..spec.files import ExampleError, Fault
from .cache import Memo, file_digest
from .html import ASSETS

if TYPE_CHECKING:
    from ..analysis.kernel import KernelAnalysis


class Entry:
    def __init__(self, path: Path, shown_path: str, page: str, cache_folder: Path) -> None:
        self.name = path.stem
        self.path = shown_path
        self.page = page
        self._folder = path.parent
        self.faults: tuple[Fault, ...] = ()
        self.source = b""
        try:
            self.source = files.read_bytes(path)
        except ExampleError as error:
            self.faults = error.faults
        self.memo = Memo(cache_folder, path.name, page.encode() + self.source)
        if self.memo and any(file_digest(self._folder / name) != digest for name, digest in self._inputs.items()):
            self.memo.clear()

    @cached_property
    def loaded(self) -> load.Loaded:
        return load.from_bytes(self.source, self.path, folder=self._folder)

    @property
    def analysis(self) -> Analysis:
        return load.tile_of(self.loaded)

    @property
    def kernel(self) -> "KernelAnalysis":
        if isinstance(self.loaded, Analysis):
            raise Problem("kernel-only")
        return self.loaded

    @property
    def _inputs(self) -> dict[str, str]:
        """The digest of each file that a kernel read or looked for. A tile has none."""

        def read() -> str:
            if isinstance(self.loaded, Analysis):
                return "{}"
            folder = self.loaded.files.path.parent.relative_to(self._folder)
            return json.dumps(
                {str(folder / n): file_digest(self._folder / folder / n) for n in self.loaded.files.texts}
            )

        found: dict[str, str] = json.loads(self.memo.get("inputs", read))
        return found

    @property
    def is_kernel(self) -> bool:
        return bool(self._inputs)

    @cached_property
    def place(self) -> tuple[Text | None, float]:
        """Its `group` and `order`. Without an order it comes last."""

        def read() -> str:
            return json.dumps([self.loaded.keys.get(key) for key in ("group", "order")])

        group, order = (None, None) if self.faults else json.loads(self.memo.get("place", read))
        return group, float("inf") if order is None else order

    def asset(self, file: str) -> str:
        return f"{ASSETS}/examples/{self.name}/{file}"

    def check(self) -> None:
        if not self.memo and not self.faults:  # only a good file leaves a cache behind
            try:
                _ = self._inputs
            except ExampleError as error:
                self.faults = error.faults


class Group(NamedTuple):
    names: dict[str, str]  # by language; empty for the examples that name no group
    entries: list[Entry]

    def title(self, say: Words) -> str:
        return say.translated(self.names) if self.names else say("page.ungrouped")


class Library:
    def __init__(self, docs_dir: Path, folder: str, root: Path) -> None:
        """`root` is the folder of mkdocs.yml: errors name files from there, and the cache lives there."""
        cache_folder = root / ".cache" / "plugin" / "swizzle"
        paths = sorted(files.find(docs_dir / folder), key=lambda path: _natural(path.stem))
        self.gallery = f"{folder}/index.md"
        self.shared = Memo(cache_folder, "", b"")
        self._name_faults = files.name_faults(paths)
        unnamed = {fault.file for fault in self._name_faults}
        self.entries = {
            path.stem: Entry(path, shown_path(path, root), f"{folder}/{path.stem}.md", cache_folder)
            for path in paths
            if str(path) not in unnamed
        }

    def check(self) -> list[Fault]:
        with progress("swizzle: reading examples") as report:
            for done, entry in enumerate(self.entries.values()):
                report(done, len(self.entries))
                entry.check()
        return self._name_faults + [fault for entry in self.entries.values() for fault in entry.faults]

    @property
    def good(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if not entry.faults]

    @cached_property
    def tiles(self) -> list[Entry]:
        """Call `check` first."""
        return [entry for entry in self.good if not entry.is_kernel]

    @cached_property
    def groups(self) -> list[Group]:
        """Call `check` first. A file joins a group by any of its names, so one can translate it for all."""
        groups: list[Group] = []
        ordered = sorted(self.entries.values(), key=lambda entry: entry.place[1])
        for entry in sorted(ordered, key=lambda entry: isinstance(entry.place[0], str)):
            given = entry.place[0]
            names = {"": given} if isinstance(given, str) else dict(given or {})
            same = (each for each in groups if each.names == names or {*each.names.values()} & {*names.values()})
            if (group := next(same, None)) is None:
                groups.append(group := Group({}, []))
            group.names.update(names | group.names)
            group.entries.append(entry)
        for group in groups:
            group.entries.sort(key=ordered.index)
        return sorted(groups, key=lambda group: (not group.names, ordered.index(group.entries[0])))

    @property
    def is_grouped(self) -> bool:
        return any(group.names for group in self.groups)

    def save(self) -> list[str]:
        """Returns the names of the examples that were drawn afresh."""
        self.shared.save()
        for entry in self.good:
            entry.memo.save()
        return [entry.name for entry in self.good if entry.memo.changed]


def shown_path(path: Path, root: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _natural(name: str) -> list[tuple[int, str]]:
    return [(int(part), "") if part.isdecimal() else (0, part) for part in re.split(r"(\d+)", name.casefold())]
