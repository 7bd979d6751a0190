"""One page while it is converted. It gives its directives their links and ids, and reports their errors."""

import posixpath
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from ..formats.examples.files import locate_error
from ..model import InputError
from . import directives, html
from .directives.request import DirectiveContext, Request
from .directives.sections import PageSection, render_sections
from .entry import Entry
from .failures import as_input_error
from .library import Library
from .locales import Locales
from .pages import AuthoredText, GeneratedPage
from .source_lines import directive_line, unexpanded_directives

log = get_plugin_logger("swizzle")


class _AnchorLink(NamedTuple):
    """A link to an anchor, for MkDocs to check."""

    file: File
    anchor: str
    shown_as: str  # in MkDocs' warning


class PageContext:
    def __init__(
        self,
        page: Page,
        config: MkDocsConfig,
        files: Files,
        library: Library,
        generated: GeneratedPage | None,
        fail: Callable[[str], None],
        *,
        has_playground: bool = True,
    ) -> None:
        """`generated` is None for an ordinary page. `fail` takes an error's message."""
        self._page = page
        self._config = config
        self._files = files
        self._library = library
        self._generated = generated
        self._fail = fail
        self._locales = Locales(config)
        self._directive_context = DirectiveContext(
            library,
            self._locales.translate,
            Path(config.docs_dir),
            page_example=generated.example if generated else None,
            resolve_link=self._resolve_description_link,
            has_playground=has_playground,
            has_section=self._has_section,
        )
        self.title_id = "top" if generated else None
        self._ids: set[str] = set()
        self._anchor_links: list[_AnchorLink] = []
        self._ids_of_others: set[str] | None = None

    def is_own_text(self, markdown: str) -> bool:
        """Whether this is the page's Markdown. Other plugins convert their texts with the same extensions."""
        return markdown == self._page.markdown

    def begin(self) -> None:
        """Frees the ids of any earlier conversion of the page's text. Those given out before the first stay."""
        if self._ids_of_others is None:
            self._ids_of_others = self._ids
        self._ids = set(self._ids_of_others)

    def expand(self, written: str, inside: str, *, is_alone: bool) -> str:
        """The HTML of one directive. `written` has its brackets, and `inside` is what stands between them."""
        try:
            with as_input_error():
                request = Request.parse(inside, self._directive_context)
                return self._resolve_marks(directives.render(request, is_alone=is_alone))
        except InputError as error:
            return self._report(written, error)

    def sections(self, written: str, inside: str) -> list[PageSection]:
        """The sections that a `section:` directive places, each named by the id of its heading."""

        def render_block(request: Request) -> str:
            """A block that fails leaves the rest of the page standing."""
            try:
                with as_input_error():
                    return directives.render(request)
            except InputError as error:
                error.path = (request.name,)
                return self._report(written, error)

        try:
            with as_input_error():
                request = Request.parse(inside, self._directive_context)
                return [self._place_section(section) for section in render_sections(request, render_block)]
        except InputError as error:
            return [PageSection(name="", heading="", blocks=[self._report(written, error)])]

    def finish(self, content: str) -> None:
        """Tells MkDocs of the ids and links that directives wrote, since it sees only those in the Markdown."""
        page = self._page
        page.present_anchor_ids = self._ids.union(page.present_anchor_ids or ())
        if page.links_to_anchors is not None:
            for link in self._anchor_links:
                page.links_to_anchors.setdefault(link.file, {}).setdefault(link.anchor, link.shown_as)
        has_author = self._generated is None or self._generated.authored is not None
        if has_author:
            self._warn_of_unexpanded(content)

    def _place_section(self, section: PageSection) -> PageSection:
        heading_id = self._new_id(section.name) if section.heading else ""
        return PageSection(heading_id, section.heading, [self._resolve_marks(block) for block in section.blocks])

    def _resolve_marks(self, fragment: str) -> str:
        return html.resolve_marks(fragment, self._url_of, self._new_id)

    def _new_id(self, name: str) -> str:
        """The first of name, name-2, name-3 and so on that this page has not used."""
        new_id = name
        number = 1
        while new_id in self._ids:
            number += 1
            new_id = f"{name}-{number}"
        self._ids.add(new_id)
        return new_id

    def _url_of(self, target: str) -> str:
        """The URL from this page of an asset, or of a page in this language."""
        url = quote(target)
        if not target.startswith(html.ASSETS):
            file = self._files.src_uris.get(self._locales.source_uri(target))
            if file is not None:
                url = file.url
        return get_relative_url(url, self._page.url)

    def _has_section(self, page: str, anchor: str) -> bool:
        file = self._files.src_uris.get(self._locales.source_uri(page))
        if file is None or file.inclusion.value <= InclusionLevel.DRAFT.value:
            return False
        return f"{{#{anchor}}}" in file.content_string

    def _resolve_description_link(self, entry: Entry, href: str) -> str:
        """Rewrites a link in an example's description so that it works from this page. Warns if it is dead.

        The link names a source, as in any Markdown, or else an address as seen from the example's built page.
        """
        link = urlsplit(href)
        if link.scheme or href.startswith("/"):
            return href
        example_page = self._files.src_uris[self._locales.source_uri(entry.page)]
        source_uri = _join(example_page.src_uri, unquote(link.path))
        address = _join(example_page.dest_uri, unquote(link.path))
        target = self._find_file(source_uri, address) if link.path else example_page

        if target is None or target.inclusion.value <= InclusionLevel.DRAFT.value:
            is_beyond_site = address.startswith("..") and not source_uri.endswith(".md")
            if not is_beyond_site:
                error = InputError("dead-link", link=unquote(href))
                log.log(self._config.validation.links.not_found, entry.description_error(error, unquote(href)))
            return href

        is_playground_state = "=" in link.fragment
        if link.fragment and not is_playground_state:
            shown_as = f"{href} (in {entry.shown_path})"
            self._anchor_links.append(_AnchorLink(target, unquote(link.fragment), shown_as))
        return link._replace(path=get_relative_url(target.url, self._page.url)).geturl()

    def _find_file(self, source_uri: str, address: str) -> File | None:
        """The file with this source, or else the one that is built at this address."""
        by_source = self._files.get_file_from_path(source_uri)
        if by_source is not None:
            return by_source
        addresses = (address, posixpath.normpath(f"{address}/index.html"))
        return next((file for file in self._files if file.dest_uri in addresses), None)

    def _authored_text(self) -> AuthoredText:
        """The file that an error should name. For an example's page: its author's file, or else the example."""
        if self._generated and self._generated.authored:
            return self._generated.authored
        if self._generated and self._generated.example:
            return AuthoredText(self._library.entries[self._generated.example].shown_path, text="")
        file = self._page.file
        return AuthoredText(self._library.shown_path(file.src_uri), file.content_string)

    def _warn_of_unexpanded(self, content: str) -> None:
        source = self._authored_text()
        for written, line in unexpanded_directives(content, source.text):
            log.warning(locate_error(source.path, InputError("unread-directive", "sw", text=written), line))

    def _report(self, written: str, error: InputError) -> str:
        """Reports the error at the directive's line. Returns the HTML that `serve` shows in its place."""
        if not error.path:
            error.path = ("sw",)
        source = self._authored_text()
        first_line = written.partition("\n")[0]
        line = directive_line(first_line, source.text, self._config, only_in_prose=error.code == "not-alone")
        message = str(locate_error(source.path, error, line))
        self._fail(message)
        return html.part("failure", [message])


def _join(from_file: str, relative_path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(from_file), relative_path))
