"""Where a page stands in the language that is being built, with or without the i18n plugin."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from ..data.words import LANGUAGES, translator

ANY_LOCALE = ""  # that of a page which serves every language


class DocsStructure(StrEnum):
    """How the i18n plugin tells one language's sources from another's."""

    FOLDER = "folder"  # zh/index.md
    SUFFIX = "suffix"  # index.zh.md


class Locales:
    def __init__(self, config: MkDocsConfig) -> None:
        i18n: Any = config.plugins.get("i18n")
        self._structure: DocsStructure | None = None
        if i18n:
            self._structure = DocsStructure(i18n.config.docs_structure)
            self.current = str(i18n.current_language)
            self.built: list[str] = i18n.build_languages
            configured = i18n.all_languages
        else:
            self.current = str(config.theme.get("language") or config.theme.locale)
            self.built = [self.current]
            configured = self.built
        self._known: set[str] = {*configured, *LANGUAGES}
        self.translate = translator(self.current)

    def source_uri(self, page: str, locale: str | None = None) -> str:
        """The source, in this locale or else the current one, of a page that is named without its language."""
        locale = locale or self.current
        if self._structure is DocsStructure.FOLDER:
            return f"{locale}/{page}"
        if self._structure is DocsStructure.SUFFIX:
            return _with_suffix(page, locale)
        return page

    def example_of(self, file_name: str) -> str | None:
        """The NAME of NAME.en.md, where only an example's page can have such a name. Otherwise None."""
        stem, _, locale = file_name.removesuffix(".md").rpartition(".")
        is_localised = file_name.endswith(".md") and stem and language_of(locale) in map(language_of, self._known)
        return stem if is_localised and self._structure is not DocsStructure.SUFFIX else None

    def authored_uris(self, page: str) -> Iterator[tuple[str, str]]:
        """Each place where an author may have written this page: its locale, and its source."""
        yield ANY_LOCALE, page
        languages = {language_of(locale) for locale in self._known}
        for locale in sorted(self._known | languages):
            yield locale, _with_suffix(page, locale)
            if self._structure is DocsStructure.FOLDER:
                yield locale, f"{locale}/{page}"


def language_of(locale: str) -> str:
    """zh, for zh_CN or zh-CN."""
    return re.split("[-_]", locale)[0]


def _with_suffix(page: str, locale: str) -> str:
    return f"{page.removesuffix('.md')}.{locale}.md"
