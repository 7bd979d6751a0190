"""Where a page stands in the language that is being built, with or without the i18n plugin."""

import re
from collections.abc import Iterator
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from ..data.words import LANGUAGES, translator


class Locales:
    def __init__(self, config: MkDocsConfig) -> None:
        i18n: Any = config.plugins.get("i18n")
        self._structure = i18n.config.docs_structure if i18n else None
        self.current = str(i18n.current_language if i18n else config.theme.get("language") or config.theme.locale)
        self.built: list[str] = i18n.build_languages if i18n else [self.current]
        self.known: set[str] = {*(i18n.all_languages if i18n else self.built), *LANGUAGES}
        self.translate = translator(self.current)

    def source(self, page: str, locale: str | None = None) -> str:
        """Of a page that is named without its language."""
        locale = locale or self.current
        if self._structure is None:
            return page
        return f"{locale}/{page}" if self._structure == "folder" else f"{page[:-3]}.{locale}.md"

    def own_sources(self, page: str) -> Iterator[tuple[str, str]]:
        """Where an author may have written that page, each with its language; "" serves for any."""
        yield "", page
        for locale in sorted({*self.known, *map(language, self.known)}):
            yield locale, f"{page[:-3]}.{locale}.md"
            if self._structure == "folder":
                yield locale, f"{locale}/{page}"


def language(locale: str) -> str:
    return re.split("[-_]", locale)[0]
