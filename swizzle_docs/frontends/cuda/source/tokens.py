"""C++'s tokens, and the stretches of text that they come from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ....trace import Location
from .files import line_number, line_starts

COMMENT = r"//(?:\\(?:\r\n?|\n)|[^\r\n])*|/\*(?s:.*?)(?:\*/|\Z)"
STRING = r'R"(?P<delimiter>[^\s()\\]{0,16})\((?s:.*?)\)(?P=delimiter)"|"(?:\\(?:\r\n|(?s:.))|[^"\\\r\n])*"'
CHARACTER = r"(?<![0-9a-fA-F])'(?:\\.|[^'\\\r\n])+'"  # after a digit, it is the separator in 1'000
BLANK = r"(?:[^\S\r\n]|[\u200b-\u200d\u2060\ufeff])"  # web pages bring no-break and zero-width spaces
_NUMBER = r"\.?[0-9](?:[eEpP][+-]|'?\w|\.)*"
_OPERATOR = r"<<<|>>>|\.\.\.|<<=|>>=|::|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]="
_MARKDOWN_FENCE = r"```\w*\+*"
_TOKEN = re.compile(
    rf"(?:{COMMENT}|{BLANK}+|\\?[\r\n]|{_MARKDOWN_FENCE})"
    rf"|(?P<token>{STRING}|{CHARACTER}|{_NUMBER}|\w+|{_OPERATOR}|.)"
)
_WORD = re.compile(rf"{COMMENT}|{STRING}|{CHARACTER}|(?P<word>\w+)")


class Position(NamedTuple):
    file: str
    offset: int


@dataclass(frozen=True, eq=False)
class Region:
    """A stretch of one file that holds no directive."""

    file: str
    file_text: str
    start: int
    end: int
    macro_version: int = 0  # how many #define and #undef lines came before it
    pack: int = 0  # the alignment that #pragma pack imposes on it, if any

    def part(self, start: int, end: int) -> "Region":
        return replace(self, start=start, end=end)

    @cached_property
    def words(self) -> frozenset[str]:
        """Its names and numbers, outside comments and strings. This is far quicker than tokenizing."""
        matches = _WORD.finditer(self.file_text, self.start, self.end)
        return frozenset(filter(None, (match["word"] for match in matches)))

    @property
    def lines(self) -> range:
        last = max(self.end - 1, self.start)
        return range(line_number(self.file_text, self.start), line_number(self.file_text, last) + 1)

    def tokens(self) -> Iterator["Token"]:
        starts = line_starts(self.file_text)
        line = line_number(self.file_text, self.start)
        previous_end = self.start
        for match in _TOKEN.finditer(self.file_text, self.start, self.end):
            if text := match["token"]:
                offset = match.start()
                while line < len(starts) and starts[line] <= offset:
                    line += 1
                yield Token(text, self, line, Position(self.file, offset), follows_space=offset > previous_end)
                previous_end = match.end()


class Token(NamedTuple):
    """For a token out of a macro, `region` and `line` are those of the macro's use."""

    text: str
    region: Region
    line: int
    written: Position | None  # where it stands in a file, which may be a macro's definition
    expanded_from: frozenset[str] = frozenset()  # the macros that may not expand it again
    alias: "Token | None" = None  # the name, as written, of the macro without parameters that it comes from
    follows_space: bool = False
    body: tuple[Region, ...] = ()  # for an opening brace, the text up to the closing one, if it was passed over

    @property
    def location(self) -> Location:
        return Location(self.region.file, self.line)

    @property
    def as_written(self) -> "Token":
        """`TILE`, for the 32 that it stands for."""
        return self.alias or self

    def invented(self, text: str) -> "Token":
        """A token that no file holds, on this one's line."""
        return Token(text, self.region, self.line, None)


def tokenize(text: str, name: str = "") -> list[Token]:
    """For a text that is in no file."""
    return [token._replace(written=None) for token in Region(name, text, 0, len(text)).tokens()]


def closing_brackets(texts: list[str]) -> dict[int, int]:
    """For the index of each opening bracket, that of its partner."""
    partners = {"(": ")", "[": "]", "{": "}"}
    closing: dict[int, int] = {}
    still_open: list[int] = []
    for index, text in enumerate(texts):
        if text in partners:
            still_open.append(index)
        elif still_open and text == partners[texts[still_open[-1]]]:
            closing[still_open.pop()] = index
    return closing
