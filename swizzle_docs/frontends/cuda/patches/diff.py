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
    return UnifiedDiff(diff_text(path.relative_to(folder).as_posix(), before, after), folder)


def diff_text(name: str, before: str, after: str) -> str:
    lines = difflib.unified_diff(_lines(before), _lines(after), _heading(f"a/{name}"), _heading(f"b/{name}"))
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _heading(name: str) -> str:
    """A file's name as both tools read it whole: quoted as a C string, or ended by a tab if it holds a space."""
    escaped = re.sub(r'[\x00-\x1f"\\]', lambda match: f"\\{ord(match[0]):03o}", name)
    if escaped != name:
        return f'"{escaped}"'
    return f"{name}\t" if " " in name else name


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
