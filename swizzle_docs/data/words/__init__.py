"""Every sentence that a reader sees, in one catalogue for each language, shared with the playground.

`{name}` inserts a fact. `{name|one|many}` picks a word by whether the fact is 1. `{name?text with $}` adds a
clause only where there is such a fact. A fact may itself be a text in several languages.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from .. import names_in, table

Text = str | Mapping[str, str]  # alone, or by language

_FIELD = re.compile(r"\{(\w+)(?:\|([^|{}]*)\|([^|{}]*)|\?([^{}]*))?\}")
LANGUAGES = names_in("words")


class Translator:
    def __init__(self, language: str) -> None:
        self.language = language
        sections = table(f"words/{language}")
        self.entries: dict[str, str] = {
            f"{name}.{key}": text for name, section in sections.items() for key, text in section.items()
        }

    def __call__(self, key: str, /, **params: object) -> str:
        def field(match: re.Match[str]) -> str:
            fact = params[match[1]]
            if match[4] is not None:
                return match[4].replace("$", str(fact)) if fact else ""
            if match[2] is not None:
                return match[2 if fact == 1 else 3]
            return self.select(fact) if isinstance(fact, Mapping) else str(fact)

        return _FIELD.sub(field, self.entries[key])

    def select(self, text: Text | None) -> str:
        """Text in one language alone serves for all."""
        return text.get(self.language) or next(iter(text.values())) if isinstance(text, Mapping) else text or ""

    def join(self, sentences: Iterable[str]) -> str:
        """Empty ones are left out."""
        return self("text.gap").join(filter(None, sentences))


@cache
def translator(locale: str) -> Translator:
    """The catalogue for a locale such as zh_CN; English where there is none."""
    language = re.split("[-_]", locale.lower())[0]
    return Translator(language if language in LANGUAGES else "en")
