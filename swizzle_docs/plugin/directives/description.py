"""An example's `description`: Markdown with links and values, in which everything else stays text."""

import logging
import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup
from mkdocs.plugins import get_plugin_logger

from ...formats.examples.files import locate_error
from ...model import InputError
from .. import html
from .request import PATTERN, Request

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

log = get_plugin_logger("swizzle")
_DIRECTIVE = re.compile(PATTERN, re.MULTILINE)


def _directive(state: "StateInline", silent: bool) -> bool:
    if not (found := _DIRECTIVE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).meta["directive"] = found
    state.pos = found.end()
    return True


@cache
def _parser() -> "MarkdownIt":
    """Raw HTML shows as text, script links are no links, and no image calls a third party."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default").disable("image")
    parser.inline.ruler.before("link", "directive", _directive)
    return parser


def _generated(request: Request) -> str:
    analysis = request.analysis
    params = {"tile": analysis.tile.name, "bytes": analysis.layout.bytes, "count": len(analysis.accesses)}
    return html.part("prose", request.translate("page.description", total=analysis.total, **params), [])


def description(request: Request, show: Callable[[Request, bool], str]) -> str:
    entry, context = request.entry, request.context
    if not entry or not (markdown := request.translate.select(entry.about.description)):
        return "" if entry and entry.is_kernel else request.memo.get(request.key, lambda: _generated(request))
    tokens, context = _parser().parse(markdown), context._replace(own=entry.name)
    for token in (child for block in tokens for child in block.children or ()):
        if token.type == "link_open":
            token.attrs["href"] = context.follow(entry, str(token.attrs["href"]))
        elif found := token.meta.get("directive"):
            try:
                token.content = show(Request.parse(found[1] if found[2] else "", context), False)
            except InputError as error:
                token.type, token.content = "text", found[0]
                why = InputError("own-page-only") if error.code == "not-alone" else error
                shown = InputError("stays-text", text=found[0], why=locate_error("", why).message)
                # Version 1 took any such text, and one unknown word is hardly meant as a directive.
                meant = len(found[1].split()) > 1 or error.code != "unknown-thing"
                log.log(logging.WARNING if meant else logging.INFO, entry.in_description(shown, found[0]))
    return html.part("box", Markup(_parser().renderer.render(tokens, _parser().options, {})))
