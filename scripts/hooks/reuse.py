"""Under `mkdocs serve`, reuses the work on every page that a save has left alone. A published build never does.

Each step keeps its last result for each page, with all that it read, and is done again if any of that differs.
MkDocs has no event for skipping a step, so this stands in for the steps themselves.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

CONVERTED_FIELDS = ("content", "toc", "present_anchor_ids", "_title_from_render")  # what Page.render sets


class Lookup(Enum):
    """The ways in which converting a page reads anything besides its Markdown."""

    DIRECTIVE = auto()
    SECTIONS = auto()
    LINK = auto()


Lookups = dict[Lookup, Callable[..., Any]]


class RecordedLookup(NamedTuple):
    kind: Lookup
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    result: Any


class Conversion(NamedTuple):
    """What converting a page read, and what it gave."""

    markdown: str | None
    lookups: list[RecordedLookup]
    fields: dict[str, Any]
    linked_anchors: dict[str, dict[str, str]]  # by the source of the page that should have them


class IndexedPage(NamedTuple):
    inputs: object
    entries: list[object]


is_serving = False
last_settings: list[bytes] = []
environments: dict[str, Environment] = {}  # by locale
conversions: dict[str, Conversion] = {}  # by URL
indexed_pages: dict[str, IndexedPage] = {}  # by URL


def on_startup(*, command: str, dirty: bool) -> None:
    global is_serving
    is_serving = command == "serve" and not dirty


@event_priority(100)  # before search asks for the theme's templates
def on_config(config: MkDocsConfig) -> None:
    global last_settings
    if not is_serving:
        return
    settings = read_settings(config)
    if settings != last_settings:
        last_settings = settings
        environments.clear()
        conversions.clear()
        indexed_pages.clear()
    config.theme.get_env = partial(theme_environment, config)  # type: ignore[method-assign]


def read_settings(config: MkDocsConfig) -> list[bytes]:
    """The name and content of each file that could change every page."""
    search_words = Path(config.plugins["material/search"].config["jieba_dict_user"])
    theme_files = sorted(Path(config.theme.custom_dir or "").rglob("*"))
    paths = [Path(config.config_file_path), search_words, *theme_files]
    return [bytes(path) + path.read_bytes() for path in paths if path.is_file()]


def theme_environment(config: MkDocsConfig) -> Environment:
    """The theme's Jinja environment, kept for its compiled templates and its list of ten thousand files."""
    locale = str(config.theme.locale)
    if locale not in environments:
        environment: Any = type(config.theme).get_env(config.theme)
        environment.list_templates = listing_once(environment.list_templates)
        environments[locale] = environment
    return environments[locale]


def listing_once(list_templates: Callable[..., list[str]]) -> Callable[..., list[str]]:
    """Keeps the first answer. MkDocs passes a new filter each time, so functools.cache would not."""
    names: list[str] = []

    def list_once(**filters: object) -> list[str]:
        if not names:
            names.extend(list_templates(**filters))
        return names

    return list_once


@event_priority(-10)  # after the search hook has put in its own step
def on_pre_build(*, config: MkDocsConfig) -> None:
    if is_serving:
        search: Any = config.plugins["material/search"]
        index = search.search_index
        index.add_entry_from_context = partial(add_to_index, index.add_entry_from_context, index.entries)


def add_to_index(index_afresh: Callable[[Page], None], entries: list[object], page: Page) -> None:
    """Adds a page's entries to the search index: those of the last build, if the page is the same."""
    inputs = (page.content, page.title, page.meta)
    previous = indexed_pages.get(page.url)
    if previous is not None and previous.inputs == inputs:
        entries.extend(previous.entries)
        return
    first_new = len(entries)
    index_afresh(page)
    indexed_pages[page.url] = IndexedPage(inputs, entries[first_new:])


def on_pre_page(page: Page, **_: object) -> None:
    if is_serving:
        page.render = partial(convert, page)  # type: ignore[method-assign]


def convert(page: Page, config: MkDocsConfig, files: Files) -> None:
    """Stands in for Page.render. It restores the last conversion, if all that it read is the same."""
    plugin: Any = config.plugins["swizzle"]
    page_context = plugin.extension.page_context
    lookups: Lookups = {
        Lookup.DIRECTIVE: page_context.expand,
        Lookup.SECTIONS: page_context.sections,
        Lookup.LINK: partial(link_target, files),
    }
    page_context.begin()  # checking the last conversion gives out ids, as converting does
    conversion = conversions.pop(page.url, None)
    if conversion is not None and still_holds(conversion, page, lookups):
        restore(conversion, page, files)
    else:
        conversion = convert_afresh(page, config, files, page_context, lookups)
    has_dead_link = any(lookup.result is None for lookup in conversion.lookups)
    if not has_dead_link:  # MkDocs must warn of one at every build
        conversions[page.url] = conversion


def link_target(files: Files, path: str) -> object:
    """All that a link to this source depends on, or None if there is no such file."""
    file = files.get_file_from_path(path)
    if file is None:
        return None
    return file.url, file.inclusion


def still_holds(conversion: Conversion, page: Page, lookups: Lookups) -> bool:
    if conversion.markdown != page.markdown:
        return False
    return all(lookups[kind](*args, **kwargs) == result for kind, args, kwargs, result in conversion.lookups)


def restore(conversion: Conversion, page: Page, files: Files) -> None:
    vars(page).update(conversion.fields)
    page.links_to_anchors = {files.src_uris[uri]: dict(links) for uri, links in conversion.linked_anchors.items()}


def convert_afresh(
    page: Page, config: MkDocsConfig, files: Files, page_context: Any, lookups: Lookups
) -> Conversion:
    """Converts the page, and records each lookup that this makes."""
    recorded = []

    def look_up(kind: Lookup, *args: Any, **kwargs: Any) -> Any:
        result = lookups[kind](*args, **kwargs)
        recorded.append(RecordedLookup(kind, args, kwargs, result))
        return result

    def get_file_from_path(path: str) -> object:
        look_up(Lookup.LINK, path)
        return files.get_file_from_path(path)

    page_context.expand = partial(look_up, Lookup.DIRECTIVE)
    page_context.sections = partial(look_up, Lookup.SECTIONS)
    recording_files: Any = SimpleNamespace(get_file_from_path=get_file_from_path)
    Page.render(page, config, recording_files)

    fields = {name: getattr(page, name) for name in CONVERTED_FIELDS}
    linked_anchors = {file.src_uri: dict(links) for file, links in (page.links_to_anchors or {}).items()}
    return Conversion(page.markdown, recorded, fields, linked_anchors)
