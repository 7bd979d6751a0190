"""The site's examples, and their groups."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..data.words import Translator
from ..formats.examples import files
from ..formats.examples.files import LocatedError
from ..output import remove_drafts
from . import cache
from .entry import Entry


class Group(NamedTuple):
    names: dict[str, str]  # by language; empty for the examples that name no group
    entries: list[Entry]

    def title(self, translate: Translator) -> str:
        return translate.select(self.names) if self.names else translate("page.ungrouped")


class Library:
    def __init__(self, docs_dir: Path, folder: str, root: Path) -> None:
        """`root` is the folder of mkdocs.yml: errors name files from there, and the cache lives there."""
        self.folder, self.gallery = folder, f"{folder}/index.md"
        self._docs_dir, self._root, self._cache = docs_dir, root, root / ".cache" / "plugin" / "swizzle"
        self.shared = cache.Memo(self._cache, "", b"")
        self._sources: dict[str, Entry] = {}
        paths = sorted(files.find(docs_dir / folder), key=lambda path: _natural(path.stem))
        unnamed = {Path(each.file).name: self._shown(each) for each in files.name_errors(paths)}
        self.unnamed = {f"{folder}/{name}": each for name, each in unnamed.items()}
        self.strays = [*map(self._shown, files.strays(docs_dir / folder))]
        self.entries = {
            path.stem: Entry(path, self.shown(path), f"{folder}/{path.stem}.md", self._cache)
            for path in paths
            if path.name not in unnamed
        }
        self.pages = {entry.page for entry in self.entries.values()}
        for each in unnamed.values():  # the page that two files would make says so
            if other := self.entries.get(Path(str(each.error.params.get("other", ""))).stem):
                other.faults += (each,)

    def shown(self, file: str | Path) -> str:
        """A file under docs_dir, as an error names it."""
        path = self._docs_dir / file
        return (path.relative_to(self._root) if path.is_relative_to(self._root) else path).as_posix()

    def _shown(self, error: LocatedError) -> LocatedError:
        return replace(error, file=self.shown(error.file))

    def of_source(self, path: Path, keys: Mapping[str, str]) -> Entry:
        """A kernel that no file names, as an example with no page."""
        docs_dir = self._docs_dir.resolve()
        source = json.dumps({"kernel": path.relative_to(docs_dir).as_posix(), **keys}, ensure_ascii=False)
        if source not in self._sources:
            name = docs_dir / cache.digest(source.encode())
            self._sources[source] = Entry(name, self.shown(path), "", self._cache, source.encode())
            self._sources[source].check()
        return self._sources[source]

    def check(self, announce: Callable[[Entry], None] = lambda _: None) -> list[LocatedError]:
        for entry in self.entries.values():
            announce(entry)
            entry.check()
        untitled = Counter(entry.about.subject for entry in self.good if not entry.about.title)
        for entry in self.good:
            entry.has_namesake = untitled[entry.about.subject] > 1
        return self.faults

    @property
    def faults(self) -> list[LocatedError]:
        own = (error for entry in self.entries.values() for error in entry.faults)
        return [*dict.fromkeys([*self.unnamed.values(), *own])]

    @property
    def good(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if not entry.faults]

    @property
    def tiles(self) -> list[Entry]:
        """Call `check` first."""
        return [entry for entry in self.good if not entry.is_kernel]

    @cached_property
    def groups(self) -> list[Group]:
        """Call `check` first. A file joins a group by any of its names, so one can translate it for all."""
        groups: list[Group] = []
        ordered = sorted(self.entries.values(), key=lambda entry: (entry.about.order is None, entry.about.order))
        for entry in sorted(ordered, key=lambda entry: isinstance(entry.about.group, str)):
            given = entry.about.group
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
        drawn = [entry.name for entry in self.good if entry.memo.changed]
        for memo in (self.shared, *(entry.memo for entry in (*self.good, *self._sources.values()))):
            memo.save()
        remove_drafts(self._cache)
        return drawn


def _natural(name: str) -> list[tuple[int, str]]:
    return [(int(part), "") if part.isdecimal() else (0, part) for part in re.split(r"(\d+)", name.casefold())]
