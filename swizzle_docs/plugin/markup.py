"""The Markdown extension that finds directives."""

import re
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.inlinepatterns import InlineProcessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from .directives.request import DIRECTIVE_PATTERN, inside_of
from .page_context import PageContext

# (?:(?!\]\]).)* is any text up to the closing brackets.
_SECTION_DIRECTIVE = re.compile(r"\[\[sw\s(?P<inside>(?:(?:(?!\]\]).)*\s)?section:(?:(?!\]\]).)*)\]\]")


class DirectiveExtension(Extension):
    """Set `page_context` before each page is converted."""

    page_context: PageContext | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        page_context = self.page_context
        if page_context is None:
            return
        # First of all, while the lines are as they were given.
        beginning = _BeginningProcessor(page_context, md)
        md.preprocessors.register(beginning, "swizzle", 1000)
        # Just before a paragraph (10).
        md.parser.blockprocessors.register(_SectionProcessor(page_context, md), "swizzle", 11)
        # After code spans (190), which stay as written; before escapes (180) and links could take it apart.
        md.inlinePatterns.register(_DirectiveProcessor(page_context, md), "swizzle", 185)
        # After attr_list (8), and before toc (5) makes up an id of its own.
        md.treeprocessors.register(_TitleIdProcessor(page_context.title_id, beginning, md), "swizzle", 7)


class _BeginningProcessor(Preprocessor):
    """Tells the page when its own text is converted, and not a text of another plugin's."""

    def __init__(self, page_context: PageContext, md: Markdown) -> None:
        super().__init__(md)
        self._page_context = page_context
        self.is_converting_page = False

    def run(self, lines: list[str]) -> list[str]:
        self.is_converting_page = self._page_context.is_own_text("\n".join(lines))
        if self.is_converting_page:
            self._page_context.begin()
        return lines


class _DirectiveProcessor(InlineProcessor):
    """Replaces a directive with its HTML."""

    def __init__(self, page_context: PageContext, md: Markdown) -> None:
        super().__init__(DIRECTIVE_PATTERN, md)
        self._page_context = page_context

    def handleMatch(self, match: re.Match[str], paragraph: str) -> tuple[str, int, int]:  # type: ignore[override]
        written = match[0]
        fragment = self._page_context.expand(written, inside_of(match), is_alone=paragraph.strip() == written)
        return self.md.htmlStash.store(fragment), match.start(), match.end()


class _SectionProcessor(BlockProcessor):
    """Expands `section:` directives, with real headings that the table of contents can see."""

    def __init__(self, page_context: PageContext, md: Markdown) -> None:
        super().__init__(md.parser)
        self._page_context = page_context
        self._stash = md.htmlStash

    def test(self, parent: Element, block: str) -> bool:
        return bool(_SECTION_DIRECTIVE.fullmatch(block.strip()))

    def run(self, parent: Element, blocks: list[str]) -> None:
        written = blocks.pop(0).strip()
        inside = _SECTION_DIRECTIVE.sub(r"\g<inside>", written)
        for section in self._page_context.sections(written, inside):
            if section.heading:
                SubElement(parent, "h2", id=section.name).text = section.heading
            for fragment in section.blocks:
                SubElement(parent, "p").text = self._stash.store(fragment)


class _TitleIdProcessor(Treeprocessor):
    """Gives an added page's title the same id in every language, without needing attr_list."""

    def __init__(self, title_id: str | None, beginning: _BeginningProcessor, md: Markdown) -> None:
        super().__init__(md)
        self._title_id = title_id
        self._beginning = beginning

    def run(self, root: Element) -> None:
        title = root.find("h1")
        if self._beginning.is_converting_page and self._title_id and title is not None:
            title.attrib.setdefault("id", self._title_id)
