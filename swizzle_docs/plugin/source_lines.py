"""Finds the line of a page's Markdown on which a directive was written, for an error or a warning."""

import re
from collections.abc import Iterator

from markdown import Markdown
from mkdocs.config.defaults import MkDocsConfig

_LOOKS_LIKE_DIRECTIVE = re.compile(r"\[\[ *sw [^]\n<]*]?]?", re.IGNORECASE)
_VERBATIM_HTML = re.compile(r"<(code|pre|script)\b.*?</\1>|<!--.*?-->", re.DOTALL)
_BOLD_MARKER = re.compile(r"<strong>sw(\d+)sw</strong>")
_LONE_BOLD_MARKER = re.compile(r"<p><strong>sw\d+sw</strong></p>")


def directive_line(written: str, source: str, config: MkDocsConfig, *, only_in_prose: bool) -> int:
    """The first line on which this text is a directive, and not a sample in code.

    Only Markdown knows what is code. So each occurrence is replaced by its line number in bold, and those that
    come out bold are directives. With `only_in_prose`, one that has a paragraph to itself does not count.
    """
    lines = dict(enumerate(source.split("\n"), 1))
    marked = "\n".join(line.replace(written, f"**sw{number}sw**") for number, line in lines.items())
    other_extensions = [extension for extension in config.markdown_extensions if isinstance(extension, str)]
    converted = Markdown(extensions=other_extensions, extension_configs=config.mdx_configs or {}).convert(marked)
    if only_in_prose:
        converted = _LONE_BOLD_MARKER.sub("", converted)

    directive_lines = [int(number) for number in _BOLD_MARKER.findall(converted)]
    if directive_lines:
        return min(directive_lines)
    return next((number for number, line in lines.items() if written in line), 1)


def unexpanded_directives(content: str, source: str) -> Iterator[tuple[str, int]]:
    """What looks like a directive and yet reached the page's HTML as text, with its line in the source."""
    if not _LOOKS_LIKE_DIRECTIVE.search(content):  # true of most pages, and cheaper than what follows
        return
    for written in _LOOKS_LIKE_DIRECTIVE.findall(_VERBATIM_HTML.sub("", content)):
        is_escaped = f"\\{written}" in source
        if written in source and not is_escaped:
            yield written, source.count("\n", 0, source.index(written)) + 1
