"""One page while it is converted: its directives land here, and take their links, ids and errors from it."""

import logging
import posixpath
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from ..formats.examples.files import locate_error
from ..model import InputError
from . import directives, html
from .directives.request import Context, Request
from .directives.sections import Section, sections
from .entry import Entry
from .library import Library
from .locales import Locales
from .pages import Generated, Source

log = get_plugin_logger("swizzle")
_UNREAD = re.compile(r"\[\[ *sw [^]\n<]*]?]?", re.IGNORECASE)
_VERBATIM = re.compile(r"<(code|pre|script)\b.*?</\1>|<!--.*?-->", re.DOTALL)


class PageContext:
    def __init__(
        self,
        page: Page,
        config: MkDocsConfig,
        files: Files,
        library: Library,
        generated: Generated | None,
        fail: Callable[[str], None],
    ) -> None:
        self._page, self._config, self._files, self._fail = page, config, files, fail
        self._locales, self._own = Locales(config), generated and generated.own
        example = generated.example if generated else None
        self._context = Context(library, self._locales.translate, Path(config.docs_dir), example, self._follow)
        self.top = "top" if generated else None
        self.begin()

    def begin(self) -> None:
        self._ids: set[str] = set()
        self._anchors: list[tuple[File, str, str]] = []

    def expand(self, written: str, text: str, alone: bool) -> str:
        try:
            return self._landed(directives.show(Request.parse(text, self._context), alone))
        except InputError as error:
            return self._refused(written, error)

    def sections(self, written: str, text: str) -> list[Section]:
        try:
            return [
                Section(self._new_id(name) if heading else "", heading, [*map(self._landed, blocks)])
                for name, heading, blocks in sections(Request.parse(text, self._context), directives.show)
            ]
        except InputError as error:
            return [Section("", "", [self._refused(written, error)])]

    def finish(self, content: str) -> None:
        """MkDocs checks the anchors and links in the Markdown, and cannot see those that a directive wrote."""
        page = self._page
        page.present_anchor_ids = {*(page.present_anchor_ids or ()), *self._ids}
        if page.links_to_anchors is not None:
            for file, anchor, written in self._anchors:
                page.links_to_anchors.setdefault(file, {}).setdefault(anchor, written)
        if _UNREAD.search(content):
            self._name_unread(content)

    def _name_unread(self, content: str) -> None:
        """What looks like a directive and reached the page as text. Version 1 let an ordinary page do that."""
        source, level = self._source, logging.WARNING if self._own else logging.INFO
        for written in _UNREAD.findall(_VERBATIM.sub("", content)):
            if written in source.text and f"\\{written}" not in source.text:
                line = source.text.count("\n", 0, source.text.index(written)) + 1
                log.log(level, locate_error(source.path, InputError("unread-directive", "sw", text=written), line))

    def _landed(self, fragment: str) -> str:
        return html.landed(fragment, self._url_of, self._new_id)

    def _new_id(self, name: str) -> str:
        names = (f"{name}-{number}" if number > 1 else name for number in count(1))
        self._ids.add(new := next(each for each in names if each not in self._ids))
        return new

    def _url_of(self, target: str) -> str:
        file = None if target.startswith(html.ASSETS) else self._files.src_uris.get(self._locales.source(target))
        return get_relative_url(file.url if file else quote(target), self._page.url)

    def _follow(self, entry: Entry, href: str) -> str:
        """A link names a source, as in any Markdown, or else an address as seen from the example's built page."""
        link, home = urlsplit(href), self._files.src_uris[self._locales.source(entry.page)]
        if link.scheme or href.startswith("/"):
            return href
        source, address = (
            posixpath.normpath(posixpath.join(posixpath.dirname(start), unquote(link.path)))
            for start in (home.src_uri, home.dest_uri)
        )
        addresses = address, posixpath.normpath(f"{address}/index.html")
        built = (each for each in self._files if each.dest_uri in addresses)
        file = (self._files.get_file_from_path(source) or next(built, None)) if link.path else home
        if file is None or file.inclusion.value <= InclusionLevel.DRAFT.value:
            if source.endswith(".md") or not address.startswith(".."):  # beyond the site, who knows
                dead = entry.in_description(InputError("dead-link", link=unquote(href)), unquote(href))
                log.log(self._config.validation.links.not_found, dead)
            return href
        if link.fragment and "=" not in link.fragment:  # with one, it is an example for the playground
            self._anchors.append((file, unquote(link.fragment), f"{href} (in {entry.path})"))
        return link._replace(path=get_relative_url(file.url, self._page.url)).geturl()

    @property
    def _source(self) -> Source:
        file = self._page.file
        return self._own or Source(self._context.library.shown(file.src_uri), file.content_string)

    def _refused(self, written: str, error: InputError) -> str:
        error.path, source = error.path or ("sw",), self._source
        line = _line(written.partition("\n")[0], source.text, self._config, error.code == "not-alone")
        message = str(locate_error(source.path, error, line))
        self._fail(message)
        return html.part("failure", [message])


def _line(written: str, source: str, config: MkDocsConfig, in_prose: bool) -> int:
    """The first on which this text is a directive. Only Markdown knows which of them stand in code."""
    lines = source.split("\n")
    numbers = [number for number, line in enumerate(lines, 1) if written in line]
    marked = "\n".join(line.replace(written, f"**sw{number}sw**") for number, line in enumerate(lines, 1))
    others = [each for each in config.markdown_extensions if isinstance(each, str)]
    converted = Markdown(extensions=others, extension_configs=config.mdx_configs or {}).convert(marked)
    if in_prose:
        converted = re.sub(r"<p><strong>sw\d+sw</strong></p>", "", converted)
    return min(map(int, re.findall(r"<strong>sw(\d+)sw</strong>", converted)), default=[*numbers, 1][0])
