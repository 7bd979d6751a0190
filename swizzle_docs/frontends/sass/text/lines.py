"""What a line of a listing is, going by its looks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Markdown takes the stars round an address for italics, so a forum's post may lack them.
ADDRESSED_INSTRUCTION = re.compile(r"/\*?(?P<address>[0-9a-f]{4,8})\*?/\s+(?P<text>[@A-Z][^;]*)(?P<end>;?)")
# Compiler Explorer prints no address and no semicolon. A word in lower case tells a sentence from an instruction.
_BARE_INSTRUCTION = re.compile(
    r"(?:@!?U?P[T\d] +)?(?:LD|ST|[A-Z][A-Z0-9_]{2,})(?:\.\w+)*(?: +(?![a-z]+(?: |$))\S.*)?"
)
_END_OF_INSTRUCTION = re.compile(r";|//|/\*| #")
_FUNCTION_LABEL = re.compile(r"(?:\.text\.)?(?P<symbol>[A-Za-z_][\w$]*|[A-Za-z_(].*\)):")
# A label, a comment, a directive, or a number from an editor's margin.
_REMARK = re.compile(r"\S+:|\$.*:|(?://|/\*|#).*|\.[a-z].*|(?:0x)?[0-9a-f ]+")
_ELLIPSIS = re.compile(r"(?://|/\*|#) *(?:\.\.\.|…)")
_LINE_END = re.compile(r"\r\n?|\n")
_ODD_SPACE = re.compile(r"[^\S \r\n]")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")


class ListingLine(NamedTuple):
    number: int  # as an editor counts
    text: str


def numbered_lines(text: str) -> Iterator[ListingLine]:
    """Those that are not blank, with plain spaces in place of whatever a web page has put there."""
    plain = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    for number, line in enumerate(map(str.strip, _LINE_END.split(plain)), 1):
        if line:
            yield ListingLine(number, line)


def bare_instruction(line: str) -> str | None:
    """The instruction on a line that has no address, without any comment."""
    text = _END_OF_INSTRUCTION.split(line, maxsplit=1)[0].rstrip()
    return text if _BARE_INSTRUCTION.fullmatch(text) and not text.endswith((",", ":")) else None


def instruction_on(line: str) -> str | None:
    """With an address or without."""
    addressed = ADDRESSED_INSTRUCTION.match(line)
    return addressed["text"].rstrip() if addressed else bare_instruction(line)


def function_named_by(line: str) -> str | None:
    """For a label that begins a function. One that is linked into its caller's code has a $ first."""
    label = _FUNCTION_LABEL.fullmatch(line)
    return label and label["symbol"]


def is_remark(line: str) -> bool:
    """Whether it may stand among instructions, and hides none."""
    return bool(_REMARK.fullmatch(line)) and not _ELLIPSIS.match(line)
