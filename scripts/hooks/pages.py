"""Corrects what the theme and the i18n plugin leave wrong or unsaid."""

import re
from html import unescape
from typing import Any
from unicodedata import east_asian_width

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority, get_plugin_logger
from mkdocs.structure.files import Files

log = get_plugin_logger("pages")
PHONE_COLUMNS = 34  # of inline code, on a line 390 px wide
# The first alternative steps over blocks, whose <code> is not inline.
CODE = re.compile(r"<(pre|script)\b.*?</\1>|<code\b(?P<attributes>[^>]*)>(?P<text>.*?)</code>", re.DOTALL)
# Material has no translation for these.
CHINESE_REPLACEMENTS = {
    r'(<a class="headerlink"[^>]* title=)"Permanent link"': r'\1"本节的永久链接"',
    r'(<img [^>]* alt=)"logo"': r'\1"网站标志"',
    r"Made with(\s*<a [^>]*>\s*Material for MkDocs\s*</a>)": r"本站使用\1 构建",
}


def keep_whole(match: re.Match[str]) -> str:
    """Gives inline code that fits on a phone's line the class `whole`, which keeps it from breaking."""
    is_block = match["text"] is None
    if is_block or display_columns(match["text"]) > PHONE_COLUMNS:
        return match[0]
    attributes = match["attributes"]
    if ' class="' in attributes:
        attributes = attributes.replace(' class="', ' class="whole ')
    else:
        attributes += ' class="whole"'
    return f"<code{attributes}>{match['text']}</code>"


def display_columns(html: str) -> int:
    """The width of some HTML's text in a monospaced font, where a Chinese character takes two columns."""
    text = unescape(re.sub(r"<[^>]*>", "", html))
    return sum(2 if east_asian_width(character) in ("W", "F") else 1 for character in text)


@event_priority(50)  # before the i18n plugin keeps one language's files
def on_files(files: Files, *, config: MkDocsConfig) -> None:
    """Warns of a page that lacks its translation. MkDocs would only say "not found", and not why."""
    i18n: Any = config.plugins["i18n"]
    for file in files.documentation_pages():
        language, _, name = file.src_uri.partition("/")
        twin = f"{i18n.current_language}/{name}"
        if language in i18n.build_languages and twin not in files.src_uris:
            log.warning(f"docs/{file.src_uri} has no twin. Every page stands in each language: write docs/{twin}.")


def on_post_page(output: str, *, config: MkDocsConfig, **_: object) -> str:
    if config.theme["language"] == "zh":
        for english, chinese in CHINESE_REPLACEMENTS.items():
            output = re.sub(english, chinese, output)
    return CODE.sub(keep_whole, output)


def on_post_template(output: str, *, template_name: str, config: MkDocsConfig) -> str:
    """Each language would overwrite 404.html. MkDocs writes no empty output, so the default language's stays."""
    i18n: Any = config.plugins["i18n"]
    if template_name == "404.html" and not i18n.is_default_language_build:
        return ""
    return output
