"""All of a site's examples."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..formats.examples import files
from ..formats.examples.files import LocatedError
from ..output import remove_drafts
from . import cache
from .entry import Entry
from .groups import ExampleGroup, group_entries


class Library:
    """The examples in one folder. Call `check` before reading the errors, the entries by kind or the groups."""

    def __init__(self, docs_dir: Path, folder: str, root: Path) -> None:
        """`root` is the folder of mkdocs.yml: errors name files from there, and the cache lives there."""
        self.folder = folder
        self.gallery_page = f"{folder}/index.md"
        self._docs_dir = docs_dir
        self._root = root
        self._cache_folder = root / ".cache" / "plugin" / "swizzle"
        self.shared_memo = cache.Memo(self._cache_folder, name="", source=b"")  # for what has no example
        self._kernel_files: dict[str, Entry] = {}  # by the text of the example that stands for each

        self.link_errors = [self._with_shown_path(error) for error in files.link_errors(docs_dir / folder)]
        paths = [path for path in files.find(docs_dir / folder) if files.is_inside(path, path.parent)]
        paths.sort(key=lambda path: _natural_order(path.stem))
        self.subfolder_errors = [
            self._with_shown_path(error) for error in files.subfolder_errors(docs_dir / folder)
        ]
        # The files whose names cannot become a page's, by their paths from docs_dir.
        self.name_errors = {
            f"{folder}/{Path(error.file).name}": self._with_shown_path(error) for error in files.name_errors(paths)
        }
        self.entries = {
            path.stem: Entry(path, self.shown_path(path), f"{folder}/{path.stem}.md", self._cache_folder)
            for path in paths
            if f"{folder}/{path.name}" not in self.name_errors
        }
        self.pages = {entry.page for entry in self.entries.values()}
        self._mark_contested_pages()

    def shown_path(self, file: str | Path) -> str:
        """The path by which an error names a file under docs_dir."""
        path = self._docs_dir / file
        if path.is_relative_to(self._root):
            path = path.relative_to(self._root)
        return path.as_posix()

    def entry_for_kernel(self, path: Path, keys: Mapping[str, str]) -> Entry:
        """Makes an example, with no file and no page, of a kernel's source and these keys."""
        docs_dir = self._docs_dir.resolve()
        text = json.dumps({"kernel": path.relative_to(docs_dir).as_posix(), **keys}, ensure_ascii=False)
        if text not in self._kernel_files:
            source = text.encode()
            made_up_path = docs_dir / cache.digest(source)
            entry = Entry(made_up_path, self.shown_path(path), "", self._cache_folder, source)
            entry.check()
            self._kernel_files[text] = entry
        return self._kernel_files[text]

    def check(self) -> list[LocatedError]:
        """Analyses each example that the cache does not vouch for. Returns every error."""
        for entry in self.entries.values():
            entry.check()
        untitled_counts = Counter(entry.about.subject for entry in self.valid_entries if not entry.about.title)
        for entry in self.valid_entries:
            entry.has_namesake = untitled_counts[entry.about.subject] > 1
        return self.errors

    @property
    def errors(self) -> list[LocatedError]:
        """Every error, once."""
        errors = [*self.link_errors, *self.name_errors.values()]
        for entry in self.entries.values():
            errors.extend(entry.errors)
        return list(dict.fromkeys(errors))

    @property
    def valid_entries(self) -> list[Entry]:
        """The examples that have no error."""
        return [entry for entry in self.entries.values() if not entry.errors]

    @property
    def tile_entries(self) -> list[Entry]:
        """The good examples that are not kernels."""
        return [entry for entry in self.valid_entries if not entry.is_kernel]

    @cached_property
    def groups(self) -> list[ExampleGroup]:
        return group_entries(self.entries.values())

    @property
    def is_grouped(self) -> bool:
        """Whether any example names a group."""
        return any(group.names for group in self.groups)

    def save(self) -> list[str]:
        """Writes the cache. Returns the names of the examples that were drawn afresh."""
        self.shared_memo.save()
        for entry in [*self.valid_entries, *self._kernel_files.values()]:
            entry.memo.save()
        remove_drafts(self._cache_folder)
        return [entry.name for entry in self.valid_entries if entry.memo.has_changed]

    def _with_shown_path(self, error: LocatedError) -> LocatedError:
        return replace(error, file=self.shown_path(error.file))

    def _mark_contested_pages(self) -> None:
        """Where two files would make one page, gives the error to the page's owner too, so that it shows."""
        for located in self.name_errors.values():
            other_file = str(located.error.params.get("other", ""))
            owner = self.entries.get(Path(other_file).stem)
            if owner is not None:
                owner.errors += (located,)


def _natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts a9 before a10."""
    parts = re.split(r"(\d+)", name.casefold())
    return [(int(part), "") if part.isdecimal() else (0, part) for part in parts]
