"""The Markdown of the pages that the plugin adds: an example's, the gallery and the playground."""

import json
import re
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from mkdocs.utils import meta

from ..analysis import Analysis
from ..data.words import Words
from ..report import text
from ..report.kernel import verdict as kernel_verdict
from ..report.story import verdict
from .entry import Entry

_HEADED = re.compile(r"(?:\s|<!--(?s:.*?)-->)*+(?:#[^#]|.+\n=+ *$)", re.MULTILINE)


class Source(NamedTuple):
    """The file in which a page's directives were written."""

    path: str
    text: str


class Generated(NamedTuple):
    markdown: str
    example: str | None = None
    own: Source | None = None


def _literal(words: str) -> str:
    """Text that no Markdown extension can read as markup."""
    return re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", words)


def _markdown(title: str | None, description: str, body: str, stated: Mapping[str, object] = {}) -> str:
    # Themes write these two into HTML without escaping them.
    front = {"description": escape(description), **({"title": escape(title)} if title else {}), **stated}
    heading = f"# {_literal(title)}\n\n" if title else ""
    return f"---\n{json.dumps(front, ensure_ascii=False, default=str)}\n---\n\n{heading}{body}\n"


def _summary(entry: Entry, say: Words) -> str:
    if isinstance(loaded := entry.loaded, Analysis):
        return say.join([verdict(loaded, say), text.predicted_for(loaded, say)])
    return say.join([kernel_verdict.verdict(loaded, say), kernel_verdict.grounds(loaded, say)])


def example(entry: Entry, say: Words, own: Source | None = None) -> Generated:
    if entry.faults:  # only under `mkdocs serve`
        return Generated(_markdown(entry.name, "", "\n\n".join(_literal(str(fault)) for fault in entry.faults)))
    body = own.text if own else "[[sw . section:all]]"
    # With no dashes, MkDocs would take an opening line such as "Question: why?" for metadata.
    body, stated = meta.get_data(body) if body.startswith("---") else (body, {})
    stated |= {key: say.translated(stated[key]) for key in ("title", "description") if key in stated}
    title = None if _HEADED.match(body) else str(stated.get("title") or entry.title(say))
    summary = entry.memo.get(f"{say.language} summary", lambda: _summary(entry, say))
    return Generated(_markdown(title, summary, body, stated), entry.name, own)


def gallery(say: Words) -> Generated:
    lead = say("page.gallery-lead")
    return Generated(_markdown(say("page.gallery"), lead, f"{lead}\n\n[[sw page:gallery]]", {"hide": ["toc"]}))


def playground(say: Words) -> Generated:
    bare = {"hide": ["navigation", "toc", "footer"]}
    return Generated(
        _markdown(say("page.playground"), say("page.playground-lead"), "[[sw page:playground]]", bare)
    )
