"""The Markdown extension that finds directives."""

import re
from collections.abc import Sequence
from typing import Protocol
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import Treeprocessor

from .directives.request import PATTERN
from .directives.sections import Section

_SECTION = re.compile(r"\[\[sw\s((?:(?!\]\]).)*\s)?section:(?:(?!\]\]).)*\]\]")


class Reader(Protocol):
    """What the extension needs of the page that it converts."""

    top: str | None  # the id of a first heading that has none

    def begin(self) -> None: ...

    def expand(self, written: str, text: str, alone: bool) -> str: ...

    def sections(self, written: str, text: str) -> Sequence[Section]: ...


class Directives(Extension):
    """Set `page` before each page is converted."""

    page: Reader | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        if page := self.page:
            page.begin()
            # Just before a paragraph (10).
            md.parser.blockprocessors.register(_Sections(page, md), "swizzle", 11)
            # After code spans (190), which stay as written; before escapes (180) and links could take it apart.
            md.inlinePatterns.register(_Directive(page, md), "swizzle", 185)
            # After attr_list (8), and before toc (5) makes up an id of its own.
            md.treeprocessors.register(_Top(page, md), "swizzle", 7)


class _Directive(InlineProcessor):
    def __init__(self, page: Reader, md: Markdown) -> None:
        super().__init__(PATTERN, md)
        self._page = page

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str, int, int]:  # type: ignore[override]
        html = self._page.expand(m[0], m[1] if m[2] else "", data.strip() == m[0])
        return self.md.htmlStash.store(html), m.start(), m.end()


class _Sections(BlockProcessor):
    """Makes real headings, which the table of contents can see."""

    def __init__(self, page: Reader, md: Markdown) -> None:
        super().__init__(md.parser)
        self._page, self._stash = page, md.htmlStash

    def test(self, parent: Element, block: str) -> bool:
        return bool(_SECTION.fullmatch(block.strip()))

    def run(self, parent: Element, blocks: list[str]) -> None:
        written = blocks.pop(0).strip()
        for section in self._page.sections(written, written[5:-2]):
            if section.heading:
                SubElement(parent, "h2", id=section.name).text = section.heading
            for block in section.blocks:
                SubElement(parent, "p").text = self._stash.store(block)


class _Top(Treeprocessor):
    """Gives an added page the same first id in every language, without needing attr_list."""

    def __init__(self, page: Reader, md: Markdown) -> None:
        super().__init__(md)
        self._id = page.top

    def run(self, root: Element) -> None:
        if self._id and (heading := root.find("h1")) is not None:
            heading.attrib.setdefault("id", self._id)
