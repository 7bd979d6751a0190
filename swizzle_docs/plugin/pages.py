"""The Markdown of the pages that the plugin adds: an example's, the gallery and the two playgrounds."""

import json
import re
from collections.abc import Mapping
from html import escape
from typing import Any, NamedTuple

from mkdocs.utils import meta

from ..analysis.tile import TileAnalysis
from ..data.words import Translator
from ..report import story, text
from ..report.kernel import verdict as kernel_verdict
from .entry import Entry

# After any blank space and comments, a first-level heading in either of Markdown's two styles.
_OPENING_HEADING = re.compile(
    r"(?:\s|<!--(?s:.*?)-->)*+(?:#(?!#)(?P<atx>.*?)#* *$|(?P<setext>.+)\n=+ *$)", re.MULTILINE
)


class AuthoredText(NamedTuple):
    """The file in which a page's directives were written."""

    path: str
    text: str


class GeneratedPage(NamedTuple):
    markdown: str
    example: str | None = None  # the name of the example whose page it is
    authored: AuthoredText | None = None  # what the example's author wrote for it


def example(entry: Entry, translate: Translator, authored: AuthoredText | None = None) -> GeneratedPage:
    """An example's page: its author's text if there is any, and otherwise all of its sections."""
    if entry.errors:  # only `mkdocs serve` gets this far
        messages = "\n\n".join(_literal(str(error)) for error in entry.errors)
        return GeneratedPage(_markdown(entry.name, "", messages))

    body, front_matter = _split_front_matter(authored.text if authored else "[[sw . section:all]]", translate)
    title = None
    if not _OPENING_HEADING.match(body):
        title = str(front_matter.get("title") or entry.title(translate))
    summary = entry.memo.get(f"{translate.language} summary", lambda: _summary(entry, translate))
    return GeneratedPage(_markdown(title, summary, body, front_matter), entry.name, authored)


def own_heading(authored: AuthoredText, translate: Translator) -> str:
    """The Markdown of the heading that an author's page gives itself. Empty if it takes the example's title."""
    body, front_matter = _split_front_matter(authored.text, translate)
    heading = _OPENING_HEADING.match(body)
    if heading:
        return (heading["atx"] or heading["setext"] or "").strip()
    return _literal(str(front_matter.get("title") or ""))


def gallery(translate: Translator) -> GeneratedPage:
    lead = translate("page.gallery-lead")
    body = f"{lead}\n\n[[sw page:gallery]]"
    return GeneratedPage(_markdown(translate("page.gallery"), lead, body, {"hide": ["toc"]}))


def playground(translate: Translator) -> GeneratedPage:
    title = translate("page.playground")
    description = translate("page.playground-lead")
    front_matter = {"hide": ["navigation", "toc", "footer"]}
    return GeneratedPage(_markdown(title, description, "[[sw page:playground]]", front_matter))


def kernel_page(translate: Translator) -> GeneratedPage:
    front_matter = {"hide": ["navigation", "toc", "footer"]}
    body = "[[sw page:kernel]]"
    return GeneratedPage(_markdown(translate("paste.title"), translate("paste.description"), body, front_matter))


def _split_front_matter(markdown: str, translate: Translator) -> tuple[str, dict[str, Any]]:
    """The body and the front matter, whose title and description may have been given in several languages."""
    # With no dashes, MkDocs would take an opening line such as "Question: why?" for metadata.
    if not markdown.startswith("---"):
        return markdown, {}
    body, front_matter = meta.get_data(markdown)
    for key in ("title", "description"):
        if key in front_matter:
            front_matter[key] = translate.select(front_matter[key])
    return body, front_matter


def _markdown(title: str | None, description: str, body: str, front_matter: Mapping[str, object] = {}) -> str:
    """A whole page. The keys of `front_matter` win over the title and the description."""
    # Themes write the description and the title into HTML without escaping them.
    metadata: dict[str, object] = {"description": escape(description)}
    heading = ""
    if title:
        metadata["title"] = escape(title)
        heading = f"# {_literal(title)}\n\n"
    metadata.update(front_matter)
    return f"---\n{json.dumps(metadata, ensure_ascii=False, default=str)}\n---\n\n{heading}{body}\n"


def _literal(words: str) -> str:
    """Escapes a text so that no Markdown extension can read it as markup."""
    return re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", words)


def _summary(entry: Entry, translate: Translator) -> str:
    analysis = entry.any_analysis
    if isinstance(analysis, TileAnalysis):
        sentences = [story.verdict(analysis, translate), text.predicted_for(analysis, translate)]
    else:
        sentences = [
            kernel_verdict.verdict(analysis, translate),
            kernel_verdict.gpu_and_block(analysis, translate),
        ]
    return translate.join(sentences)
