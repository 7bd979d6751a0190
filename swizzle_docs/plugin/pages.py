"""The Markdown of the pages that the plugin adds: an example's, the gallery and the playground."""

import json
import re
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from mkdocs.utils import meta

from ..analysis.tile import TileAnalysis
from ..data.words import Translator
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


def _summary(entry: Entry, translate: Translator) -> str:
    if isinstance(loaded := entry.loaded, TileAnalysis):
        return translate.join([verdict(loaded, translate), text.predicted_for(loaded, translate)])
    return translate.join([kernel_verdict.verdict(loaded, translate), kernel_verdict.grounds(loaded, translate)])


def example(entry: Entry, translate: Translator, own: Source | None = None) -> Generated:
    if entry.faults:  # only under `mkdocs serve`
        return Generated(_markdown(entry.name, "", "\n\n".join(_literal(str(error)) for error in entry.faults)))
    body = own.text if own else "[[sw . section:all]]"
    # With no dashes, MkDocs would take an opening line such as "Question: why?" for metadata.
    body, stated = meta.get_data(body) if body.startswith("---") else (body, {})
    stated |= {key: translate.select(stated[key]) for key in ("title", "description") if key in stated}
    title = None if _HEADED.match(body) else str(stated.get("title") or entry.title(translate))
    summary = entry.memo.get(f"{translate.language} summary", lambda: _summary(entry, translate))
    return Generated(_markdown(title, summary, body, stated), entry.name, own)


def gallery(translate: Translator) -> Generated:
    lead = translate("page.gallery-lead")
    return Generated(
        _markdown(translate("page.gallery"), lead, f"{lead}\n\n[[sw page:gallery]]", {"hide": ["toc"]})
    )


def playground(translate: Translator) -> Generated:
    bare = {"hide": ["navigation", "toc", "footer"]}
    return Generated(
        _markdown(translate("page.playground"), translate("page.playground-lead"), "[[sw page:playground]]", bare)
    )
