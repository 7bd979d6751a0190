"""The title that an author's own page gives an example, as plain text for its card, its preset and its links."""

import re

from markupsafe import Markup

from ..model import InputError
from . import directives
from .directives.request import DIRECTIVE_PATTERN, DirectiveContext, Request, inside_of
from .failures import as_input_error

_ATTRIBUTES = re.compile(r"\s*\{:? *[#.][^{}]*\}\s*$")  # such as {#top}


def plain_title(heading: str, context: DirectiveContext) -> str:
    """A heading's Markdown as text, with the value of each directive in it."""
    from markdown_it import MarkdownIt  # slow to import, and few pages have a heading of their own

    def value(match: re.Match[str]) -> str:
        try:
            with as_input_error():
                return directives.render(Request.parse(inside_of(match), context), is_alone=False)
        except InputError:  # the page itself reports it
            return match[0]

    markdown = re.sub(DIRECTIVE_PATTERN, value, _ATTRIBUTES.sub("", heading))
    return Markup(MarkdownIt().renderInline(markdown)).striptags()
