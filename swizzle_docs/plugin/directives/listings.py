"""Code directives: exported source, the example's YAML, and files under docs_dir."""

import os
import re
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

from ...formats.examples.text import decode
from ...model import InputError
from ...report.code import LAYOUT_TARGETS, SPELLED_BY, export
from ...report.code.bench import bench_error
from .. import html
from .request import Request

_LANGUAGES = {"python": "python", "cuda": "cuda", "cute": "cpp", "triton": "python"}
_SUFFIXES = {
    ".py": "python",
    ".cu": "cuda",
    ".cuh": "cuda",
    ".hip": "cuda",
    ".cpp": "cpp",
    ".hpp": "cpp",
    ".yaml": "yaml",
    ".yml": "yaml",
}
_MARKER = re.compile(r"[ \t]*(?://|#) \[(/?)([\w-]+)\]\s*$")


def _exported(request: Request, target: str) -> str:
    return html.highlighted(export(request.analysis, target), _LANGUAGES[target])


def _tab(request: Request, target: str) -> str:
    if target in SPELLED_BY and (reason := request.analysis.spellings[SPELLED_BY[target]].why_not):
        return html.part("paragraph", request.translate(f"reason.{reason}"))
    return _exported(request, target)


def _exports(request: Request) -> str:
    translate = request.translate
    tabs = [(target, _tab(request, target)) for target in LAYOUT_TARGETS]
    if error := bench_error(request.analysis):
        tabs.append(("bench", html.part("paragraph", translate(f"error.{error.code}", **error.params))))
    elif request.entry and not request.changes:
        href = html.link(request.entry.asset("bench.cu"))
        command = html.highlighted("nvcc -O2 -std=c++17 -arch=native bench.cu -o bench && ./bench", "bash")
        tabs.append(
            (
                "bench",
                html.part("paragraph", translate("page.bench"), href, translate("page.bench-link")) + command,
            )
        )
    return html.part("tabs", tabs)


def named_file(request: Request) -> Path:
    kind, _, name = request.thing.partition(":")
    docs_dir = request.context.docs_dir.resolve()
    path = Path(os.path.realpath(docs_dir / name))
    if not (path.is_relative_to(docs_dir) and os.path.isfile(path)):  # noqa: PTH113 (it never raises)
        raise InputError("no-listing", kind, name=name)
    return path


def part_of(request: Request, lines: Sequence[str]) -> list[int]:
    """The numbers of all the lines, or with `part=NAME` of those between the comments [NAME] and [/NAME]."""
    marks = {number: match.groups() for number, line in enumerate(lines, 1) if (match := _MARKER.match(line))}
    first, last, places = 0, len(lines) + 1, {mark: number for number, mark in marks.items()}
    if part := request.options.get("part"):
        if ("", part) not in places or ("/", part) not in places:
            raise InputError("no-part", "part", part=part, name=request.thing.partition(":")[2])
        first, last = places["", part], places["/", part]
    return [number for number in range(first + 1, last) if number not in marks]


def listing(request: Request) -> str:
    path = named_file(request)
    lines = path.read_text("utf-8-sig", errors="replace").split("\n")
    text = textwrap.dedent("\n".join(lines[number - 1] for number in part_of(request, lines))).strip("\n")
    language = _SUFFIXES.get(path.suffix, "text")
    return request.context.library.shared.get(
        f"listing {language} {text}", lambda: html.highlighted(text, language)
    )


LISTINGS: dict[str, Callable[[Request], str]] = {
    "code:yaml": lambda r: html.highlighted(decode(r.file.source), "yaml"),
    "code:exports": _exports,
    **{f"code:{target}": lambda r: _exported(r, r.thing.removeprefix("code:")) for target in LAYOUT_TARGETS},
}
