"""Code directives: exported source, the example's YAML, and files under docs_dir."""

import hashlib
import re
import textwrap
from collections.abc import Callable

from ...engine import Problem
from ...export import LAYOUT_TARGETS, SPELLED_BY, export
from ...export.bench import bench_problem
from ...spec.text import decode
from .. import html
from .request import Request

_LANGUAGES = {"python": "python", "cuda": "cuda", "cute": "cpp", "triton": "python"}
_SUFFIXES = {".py": "python", ".cu": "cuda", ".cpp": "cpp", ".hpp": "cpp", ".yaml": "yaml", ".yml": "yaml"}
_MARKER = re.compile(r"^[ \t]*(?://|#) \[(/?)([\w-]+)\]\n", re.MULTILINE)


def _exported(request: Request, target: str) -> str:
    return html.highlighted(export(request.analysis, target), _LANGUAGES[target])


def _tab(request: Request, target: str) -> str:
    if target in SPELLED_BY and (reason := request.analysis.spellings[SPELLED_BY[target]].why_not):
        return html.part("paragraph", request.say(f"reason.{reason}"))
    return _exported(request, target)


def _exports(request: Request) -> str:
    say = request.say
    tabs = [(target, _tab(request, target)) for target in LAYOUT_TARGETS]
    if problem := bench_problem(request.analysis):
        tabs.append(("bench", html.part("paragraph", say(f"error.{problem.code}", **problem.facts))))
    elif request.entry and not request.changes:
        href = html.link(request.entry.asset("bench.cu"))
        command = html.highlighted("nvcc -O2 -std=c++17 -arch=native bench.cu -o bench && ./bench", "bash")
        tabs.append(("bench", html.part("paragraph", say("page.bench"), href, say("page.bench-link")) + command))
    identity = f"{request.entry and request.entry.name} {request.options}"
    return html.part("tabs", "sw-" + hashlib.sha256(identity.encode()).hexdigest()[:8], tabs)


def listing(request: Request) -> str:
    """A file, or with `part=NAME` its lines between the comments [NAME] and [/NAME]."""
    name, docs_dir = request.thing.removeprefix("listing:"), request.context.docs_dir.resolve()
    path = (docs_dir / name).resolve()
    if not (path.is_relative_to(docs_dir) and path.is_file()):
        raise Problem("no-listing", "listing", name=name)
    text = path.read_text("utf-8", errors="replace")
    if part := request.options.get("part"):
        marks = {match.groups(): match for match in _MARKER.finditer(text)}
        if ("", part) not in marks or ("/", part) not in marks:
            raise Problem("no-part", "part", part=part, name=name)
        text = text[marks["", part].end() : marks["/", part].start()]
    text = textwrap.dedent(_MARKER.sub("", text)).strip("\n")
    language = _SUFFIXES.get(path.suffix, "text")
    return request.context.library.shared.get(
        f"listing {language} {text}", lambda: html.highlighted(text, language)
    )


LISTINGS: dict[str, Callable[[Request], str]] = {
    "code:yaml": lambda r: html.highlighted(decode(r.file.source), "yaml"),
    "code:exports": _exports,
    **{f"code:{target}": lambda r: _exported(r, r.thing.removeprefix("code:")) for target in LAYOUT_TARGETS},
}
