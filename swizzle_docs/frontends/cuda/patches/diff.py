"""A changed file as a unified diff, for `git apply` or `patch -p1`."""

import difflib
import os
import re
from pathlib import Path
from typing import NamedTuple


class UnifiedDiff(NamedTuple):
    text: str
    folder: Path  # in which to apply it


def unified_diff(path: Path, before: str, after: str) -> UnifiedDiff:
    """Neither tool takes a path with `..` in it, so the file is named from a folder that holds it."""
    path = path.resolve()
    folder = _folder_to_apply_in(path)
    name = path.relative_to(folder).as_posix()
    if " " in name:
        name += "\t"
    lines = difflib.unified_diff(_lines(before), _lines(after), f"a/{name}", f"b/{name}")
    text = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    return UnifiedDiff(text, folder)


def _folder_to_apply_in(path: Path) -> Path:
    """The present folder, or else the nearest one above it that holds the file, or else the file's own."""
    here = Path.cwd()
    if path.is_relative_to(here):
        return here
    common = Path(os.path.commonpath([here, path])) if here.anchor == path.anchor else Path(path.anchor)
    return path.parent if common == Path(path.anchor) else common


def _lines(text: str) -> list[str]:
    """As those tools see them: a lone carriage return ends no line."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)
