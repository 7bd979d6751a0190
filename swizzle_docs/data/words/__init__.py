"""Every sentence that a reader sees, in one catalogue for each language, shared with the playground.

A catalogue is a folder of tables, one for each topic. Its sentences are plain text, with no Markdown or HTML.
Every language has the same keys and the same fields. In Chinese, terms follow the site's glossary.

A sentence has fields, which its parameters fill in:

    {name}                 the parameter, which may itself be a text in several languages
    {name|one|many}        the first word if the parameter is 1, and otherwise the second
    {name?text with $}     the text, with the parameter for the $. Nothing if the parameter is empty, 0 or None
"""

import re
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache

from .. import FOLDER, names_in, table

Text = str | Mapping[str, str]  # alone, or by language

_FIELD = re.compile(
    r"""
    \{ (?P<name> \w+ )
    (?: \| (?P<singular> [^|{}]* ) \| (?P<plural> [^|{}]* )
      | \? (?P<clause> [^{}]* )
    )? \}
    """,
    re.VERBOSE,
)
LANGUAGES = sorted(path.parent.name for path in FOLDER.glob("words/*/errors.toml"))


class Translator:
    """One language's catalogue. Call it with a key, such as `error.outside`, and the sentence's parameters."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.entries: dict[str, str] = {
            f"{section}.{key}": sentence
            for topic in names_in(f"words/{language}")
            for section, sentences in table(f"words/{language}/{topic}").items()
            for key, sentence in sentences.items()
        }

    def __call__(self, key: str, /, **params: object) -> str:
        return _FIELD.sub(lambda field: self._fill(field, params[field["name"]]), self.entries[key])

    def _fill(self, field: re.Match[str], value: object) -> str:
        if field["clause"] is not None:
            return field["clause"].replace("$", str(value)) if value else ""
        if field["singular"] is not None:
            return field["singular"] if value == 1 else field["plural"]
        return self.select(value) if isinstance(value, Mapping) else str(value)

    def select(self, text: Text | None) -> str:
        """The text in this language, or failing that in the first that it has."""
        if isinstance(text, Mapping):
            return text.get(self.language) or next(iter(text.values()))
        return text or ""

    def join(self, sentences: Iterable[str]) -> str:
        """Puts the language's own gap between the sentences. Empty ones are left out."""
        return self("text.gap").join(filter(None, sentences))


@cache
def translator(locale: str) -> Translator:
    """The catalogue for a locale such as zh_CN; English where there is none."""
    language = re.split("[-_]", locale.lower())[0]
    return Translator(language if language in LANGUAGES else "en")


@cache
def reworded(translate: Translator, place: str) -> Translator:
    """The catalogue as one place words it. For `form`, the section `form-error` overrides `error`, and so on."""
    prefix = f"{place}-"
    own = {key.removeprefix(prefix): text for key, text in translate.entries.items() if key.startswith(prefix)}
    result = copy(translate)
    result.entries = translate.entries | own
    return result
