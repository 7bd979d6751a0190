"""`[[sw EXAMPLE THING key=value]]` in Markdown."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import Treeprocessor
from markupsafe import escape

from ...engine import Problem
from ...notation.names import nearest
from ...spec.files import ExampleError
from .. import gallery, pages
from .exercises import EXERCISES
from .folds import FOLDS
from .kernels import KERNELS, kernel_file
from .listings import LISTINGS, listing
from .live import LIVE
from .numbers import NUMBERS
from .pictures import PICTURES
from .prose import PROSE
from .reference import REFERENCE
from .request import Context, Request
from .tables import TABLES
from .wiring import WIRING

# A kernel has its own form of a few things, and some that a tile has not.
THINGS = KERNELS | NUMBERS | PICTURES | LIVE | WIRING | EXERCISES | FOLDS | TABLES | REFERENCE | PROSE | LISTINGS
# These read more than one example, so they are put together on each build.
_UNCACHED: dict[str, Callable[[Request], str]] = {
    "listing:": listing,
    "kernel:": kernel_file,
    "page:gallery": lambda r: gallery.cards(r.context.library, r.say, r.options.get("group")),
    "page:playground": lambda r: pages.playground(r.say),
}


def expand(text: str, context: Context, alone: bool = True) -> str:
    """The HTML for one directive's text. Raises Problem."""
    request = Request.parse(text, context)
    thing = request.thing
    uncached = _UNCACHED.get(thing) or _UNCACHED.get(thing.partition(":")[0] + ":")
    things = THINGS | KERNELS if request.entry and request.entry.is_kernel else THINGS
    if not uncached and thing not in THINGS:
        raise Problem("unknown-thing", name=thing, nearest=nearest(thing, [*THINGS, *_UNCACHED]))
    if not alone and thing not in NUMBERS:
        raise Problem("not-alone", thing)
    memo = request.entry.memo if request.entry else context.library.shared
    try:
        if uncached:
            return uncached(request)
        return memo.get(
            f"{request.say.language} {thing} {request.options}", lambda: str(escape(things[thing](request)))
        )
    except ExampleError as error:
        raise error.faults[0].problem from None


class OpenPage(NamedTuple):
    heading_ids: Sequence[str]
    expand: Callable[[str, str, bool], str]  # the directive as written, its inside, and whether it stands alone


class Directives(Extension):
    """Set `page` before each page is converted."""

    page: OpenPage | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        # After code spans (190), which stay as written; before escapes (180) and links could take it apart.
        md.inlinePatterns.register(_Directive(self, md), "swizzle", 185)
        # Before toc (5) makes up ids of its own.
        md.treeprocessors.register(_HeadingIds(self, md), "swizzle", 7)


class _Directive(InlineProcessor):
    def __init__(self, owner: Directives, md: Markdown) -> None:
        super().__init__(r"(?<!\\)\[\[sw\s(.*?)(\]\](?!\])|$)", md)
        self._owner = owner

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[str | None, int | None, int | None]:  # type: ignore[override]
        if (page := self._owner.page) is None:
            return None, None, None
        html = page.expand(m[0], m[1] if m[2] else "", data.strip() == m[0])
        return self.md.htmlStash.store(html), m.start(), m.end()


class _HeadingIds(Treeprocessor):
    """Gives a generated page the same ids in every language, without needing attr_list."""

    def __init__(self, owner: Directives, md: Markdown) -> None:
        super().__init__(md)
        self._owner = owner

    def run(self, root: Element) -> None:
        headings = (element for element in root if element.tag in ("h1", "h2"))
        for heading, name in zip(headings, self._owner.page.heading_ids if self._owner.page else (), strict=False):
            heading.set("id", name)
