"""Under `mkdocs serve`, reuses the work on every page that a save has left alone. A published build never does.

Each step keeps its last result for each page, with all that it read, and is done again if any of that differs.
MkDocs has no event for skipping a step, so this stands in for the steps themselves.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

CONVERTED = ("content", "toc", "present_anchor_ids", "_title_from_render")


class Conversion(NamedTuple):
    markdown: str | None
    answers: list[tuple[str, tuple[Any, ...], Any]]  # to each directive and each link
    fields: dict[str, Any]
    anchors: dict[str, dict[str, str]]  # that it links to, by source


serving = False
settings: list[bytes] = []
environments: dict[str, Environment] = {}
conversions: dict[str, Conversion] = {}
indexed: dict[str, tuple[object, list[object]]] = {}


def on_startup(*, command: str, dirty: bool) -> None:
    global serving
    serving = command == "serve" and not dirty


@event_priority(100)  # before search asks for the theme's templates
def on_config(config: MkDocsConfig) -> None:
    if not serving:
        return
    words = config.plugins["material/search"].config["jieba_dict_user"]
    paths = [Path(config.config_file_path), Path(words), *sorted(Path(config.theme.custom_dir or "").rglob("*"))]
    if (now := [bytes(path) + path.read_bytes() for path in paths if path.is_file()]) != settings:
        settings[:] = now
        for kept in (environments, conversions, indexed):
            kept.clear()
    config.theme.get_env = partial(environment, config)  # type: ignore[method-assign]


def environment(config: MkDocsConfig) -> Environment:
    """It holds the compiled templates, and which of the theme's ten thousand files are to be copied."""
    if (locale := str(config.theme.locale)) not in environments:
        made: Any = type(config.theme).get_env(config.theme)
        made.list_templates = partial(list_once, made.list_templates, [])
        environments[locale] = made
    return environments[locale]


def list_once(look: Callable[..., list[str]], found: list[str], **sieve: object) -> list[str]:
    found += [] if found else look(**sieve)
    return found


@event_priority(-10)  # after the search hook has put in its own step
def on_pre_build(*, config: MkDocsConfig) -> None:
    if serving:
        search: Any = config.plugins["material/search"]
        index = search.search_index
        index.add_entry_from_context = partial(add_to_index, index.add_entry_from_context, index.entries)


def add_to_index(add: Callable[[Page], None], entries: list[object], page: Page) -> None:
    read, first = (page.content, page.title, page.meta), len(entries)
    if page.url in indexed and indexed[page.url][0] == read:
        entries += indexed[page.url][1]
    else:
        add(page)
        indexed[page.url] = read, entries[first:]


def on_pre_page(page: Page, **_: object) -> None:
    if serving:
        page.render = partial(convert, page)  # type: ignore[method-assign]


def convert(page: Page, config: MkDocsConfig, files: Files) -> None:
    plugin: Any = config.plugins["swizzle"]
    landing, kept = plugin.directives.page, conversions.pop(page.url, None)

    def linked(path: str) -> object:
        file = files.get_file_from_path(path)
        return file and (file.url, file.inclusion)

    asks = {"expand": landing.expand, "sections": landing.sections, "link": linked}
    if kept and kept.markdown == page.markdown and all(asks[ask](*of) == said for ask, of, said in kept.answers):
        vars(page).update(kept.fields)
        page.links_to_anchors = {files.src_uris[uri]: dict(links) for uri, links in kept.anchors.items()}
        conversions[page.url] = kept
        return

    answers: list[tuple[str, tuple[Any, ...], Any]] = []

    def answer(ask: str, *of: Any) -> Any:
        answers.append((ask, of, asks[ask](*of)))
        return files.get_file_from_path(*of) if ask == "link" else answers[-1][2]

    landing.expand, landing.sections = partial(answer, "expand"), partial(answer, "sections")
    watched: Any = SimpleNamespace(get_file_from_path=partial(answer, "link"))
    Page.render(page, config, watched)
    if all(said is not None for _, _, said in answers):  # a dead link must be warned of each time
        anchors = {file.src_uri: dict(links) for file, links in (page.links_to_anchors or {}).items()}
        fields = {name: getattr(page, name) for name in CONVERTED}
        conversions[page.url] = Conversion(page.markdown, answers, fields, anchors)
