"""The HTML templates. Links and ids depend on the page, so they stay marks until a fragment lands on one."""

import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from html import escape
from pathlib import Path
from urllib.parse import quote, unquote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..analysis.tile import TileAnalysis
from ..figures import svg
from ..figures.scene import PANEL

ASSETS = "assets/swizzle"
PLAYGROUND = "playground.md"
_MARK = "\x01"  # reading an example strips control characters, so no author's text holds one
_MARKED = re.compile(f"{_MARK}(#?)([^{_MARK}]*){_MARK}")


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent / "templates")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.auto_reload = False
    environment.globals |= {"link": link, "unique": _unique, "narrow": PANEL}
    environment.globals["drawn"] = lambda *args: Markup(svg.inline(*args))
    environment.filters["unbroken"] = unbroken
    return environment


def part(macro: str, /, *args: object, **kwargs: object) -> Markup:
    """One macro of parts.html, or of another template as `figures.figure`."""
    file, _, name = macro.rpartition(".")
    module = _environment().get_template(f"{file or 'parts'}.html").module
    return Markup(getattr(module, name)(*args, **kwargs).strip())


def template(name: str, /, **params: object) -> str:
    return _environment().get_template(name).render(params).strip()


def link(target: str) -> Markup:
    """A page by its Markdown path without the language, or an asset."""
    return Markup(_MARK + quote(target) + _MARK)


def _unique(name: str) -> Markup:
    """An id or a group's name that no other fragment on the page will have."""
    return Markup(f"{_MARK}#{name}{_MARK}")


def landed(html: str, url_of: Callable[[str], str], id_for: Callable[[str], str] = str) -> str:
    id_for = cache(id_for)
    return _MARKED.sub(lambda mark: escape(id_for(mark[2]) if mark[1] else url_of(unquote(mark[2]))), html)


def unbroken(text: str) -> Markup:
    """Keeps each spelling of a swizzle, and each of its numbers with its name, on one line."""
    parts = re.split(r"(Swizzle<[-\d, ]+>|\b(?:bits|base|shift) = -?\d+)", text)
    return Markup().join(part("whole", each) if at % 2 else each for at, each in enumerate(parts))


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)


def playground_link(analysis: TileAnalysis) -> Markup:
    return link_to(analysis.example.to_data())


def link_to(example: Mapping[str, object]) -> Markup:
    stated = {key: value for key, value in example.items() if value is not None}
    return link(PLAYGROUND) + "#example=" + quote(compact(stated), safe="")


def highlighted(source: str, language: str) -> Markup:
    return part("code", Markup("\n").join(coloured_lines(source.strip("\n"), language)), language)


def coloured_lines(source: str, language: str) -> list[Markup]:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name

    body = highlight(
        source.replace(_MARK, ""), get_lexer_by_name(language, stripnl=False), HtmlFormatter(nowrap=True)
    )
    return [Markup(line) for line in body.removesuffix("\n").split("\n")]
