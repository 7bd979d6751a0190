"""An example's `description`: Markdown with links and values, in which everything else stays text."""

import re
from functools import cache
from typing import TYPE_CHECKING, Protocol

from markupsafe import Markup
from mkdocs.plugins import get_plugin_logger

from ...formats.examples.files import locate_error
from ...model import InputError
from ...report import story
from .. import html
from ..entry import Entry
from .request import DIRECTIVE_PATTERN, DirectiveContext, Request, inside_of

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

log = get_plugin_logger("swizzle")
_DIRECTIVE = re.compile(DIRECTIVE_PATTERN, re.MULTILINE)


class RenderDirective(Protocol):
    def __call__(self, request: Request, *, is_alone: bool) -> str: ...


def description(request: Request, render: RenderDirective) -> str:
    """The author's description. A tile that has none gets a generated sentence, and a kernel gets nothing."""
    entry = request.entry
    if entry is not None:
        markdown = request.translate.select(entry.about.description)
        if markdown:
            request.check_options(())  # the author wrote it of the example as it is
            return _convert(markdown, entry, request.context._replace(page_example=entry.name), render)
        if entry.is_kernel:
            return ""
    return Markup(request.memo.get(request.memo_key, lambda: _generated_sentence(request)))


def _generated_sentence(request: Request) -> str:
    return html.part("prose", story.description(request.analysis, request.translate), [])


def _convert(markdown: str, entry: Entry, context: DirectiveContext, render: RenderDirective) -> str:
    parser = _parser()
    blocks = parser.parse(markdown)
    for block in blocks:
        for token in block.children or ():
            if token.type == "link_open":
                token.attrs["href"] = context.resolve_link(entry, str(token.attrs["href"]))
            elif "directive" in token.meta:
                _expand(token, entry, context, render)
    return html.part("box", Markup(parser.renderer.render(blocks, parser.options, {})))


def _expand(token: "Token", entry: Entry, context: DirectiveContext, render: RenderDirective) -> None:
    """Gives a directive's token its HTML. A bad directive stays text, with a warning."""
    match = token.meta["directive"]
    try:
        token.content = render(Request.parse(inside_of(match), context), is_alone=False)
    except InputError as error:
        written = match[0]
        token.type = "text"
        token.content = written
        reason = InputError("own-page-only") if error.code == "not-alone" else error
        warning = InputError("stays-text", text=written, why=locate_error("", reason).message)
        log.warning(entry.description_error(warning, written))


@cache
def _parser() -> "MarkdownIt":
    """A parser for which raw HTML is text, script links are no links, and no image calls a third party."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default").disable("image")
    parser.inline.ruler.before("link", "directive", _directive_rule)
    return parser


def _directive_rule(state: "StateInline", silent: bool) -> bool:
    """An inline rule of markdown-it. It makes a token of a directive, and returns whether it saw one."""
    match = _DIRECTIVE.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        state.push("html_inline", "", 0).meta["directive"] = match
    state.pos = match.end()
    return True
