"""Gives each language a search index that ranks its own pages first. The i18n plugin merges them all into one."""

import json
import re
from copy import copy
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.pages import Page

INDEX = "search/search_index.json"
FOREIGN_BOOST = 1e-4
# Chapters come first, at 1. The first pattern that matches a location applies.
BOOSTS = {
    r"examples/.*#": 0.1,  # every example has the same headings, and much the same sentences
    r"examples/|manual/": 0.5,
}
SUBJECTS = (r"\b\w++\[\d+\]\[\d+\]", r"Swizzle&lt;\d+, ?\d+, ?-?\d+&gt;")
EXCLUDED = re.compile(r"<(figure|table|pre)\b[^>]* data-search-exclude\b.*?</\1>", re.DOTALL)

subjects: dict[str, list[str]] = {}


def on_pre_build(*, config: MkDocsConfig) -> None:
    """Parsing the figures and listings, only to leave them out of the index, would take a third of a build."""
    search: Any = config.plugins["material/search"]
    add = search.search_index.add_entry_from_context

    def add_prose(page: Page) -> None:
        prose = copy(page)
        prose.content = EXCLUDED.sub(r"<\1 data-search-exclude></\1>", page.content or "")
        add(prose)

    search.search_index.add_entry_from_context = add_prose


def on_page_content(html: str, *, page: Page, **_: object) -> None:
    """An example's first tile and first swizzle count as its title, even in a table that is not indexed."""
    if "examples/" in page.url and not page.is_index:
        subjects[page.url] = [found[0] for pattern in SUBJECTS if (found := re.search(pattern, html))]


def own_entry(doc: dict[str, Any], folder: str) -> dict[str, Any]:
    location = doc["location"].removeprefix(folder)
    entry = doc | {"location": location}
    if boost := next((boost for pattern, boost in BOOSTS.items() if re.match(pattern, location)), None):
        entry["boost"] = boost
    if doc["location"] in subjects:
        entry["subjects"] = subjects[doc["location"]]
    return entry


def on_post_page(output: str, *, page: Page, config: MkDocsConfig) -> str:
    """Material looks for the index under `base`."""
    i18n: Any = config.plugins["i18n"]
    folder = "" if i18n.is_default_language_build else f"/{i18n.current_language}"
    return re.sub(r'(<script id="__config".*?"base": "[^"]*)', rf"\1{folder}/", output, count=1)


@event_priority(-120)  # after i18n has built every language and merged their indexes
def on_post_build(*, config: MkDocsConfig) -> None:
    i18n: Any = config.plugins["i18n"]
    if i18n.building:
        return
    merged = json.loads(Path(config.site_dir, INDEX).read_text("utf-8"))
    folders = [f"{language}/" for language in i18n.build_languages if language != i18n.default_language]
    for own in ("", *folders):
        docs = []
        for doc in merged["docs"]:
            folder = next((each for each in folders if doc["location"].startswith(each)), "")
            if folder == own:
                docs.append(own_entry(doc, own))
            else:
                location = "../" * bool(own) + doc["location"]
                docs.append(doc | {"location": location, "boost": FOREIGN_BOOST, "foreign": True})
        path = Path(config.site_dir, own, INDEX)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(merged | {"docs": docs}, ensure_ascii=False, separators=(",", ":")), "utf-8")
