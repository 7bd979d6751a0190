"""The text of a formula, cut into C's tokens."""

import re

from ...data import LIMITS
from ...model import InputError

# The integer types that a cast or a declaration may name. Plain char is left out, since its sign varies.
INTEGER_TYPE = (
    r"(?:(?:(?:un)?signed[ ]char|(?:un)?signed|u?int|long|short|bool"
    r"|(?:std::)?(?:size_t|u?int(?:8|16|32|64)_t))\b[ ]?)+"
)

_BLOCK_COMMENT = re.compile(r"/\*.*?\*/")
# // divides, except before plain words, which no divisor can be. With an operator among them they are no comment:
# YAML may have joined the formula's next line on.
_TRAILING_COMMENT = re.compile(r"// ?(?:[A-Za-z_][\w']*[,.]? \w|[^\W\x00-\x7f])[\w ,.'。、]*$")
# static_cast<int>(x) and int(x), up to the operand's bracket.
_CPP_CAST = re.compile(rf"\bstatic_cast ?< ?({INTEGER_TYPE})>(?= ?\()|\b({INTEGER_TYPE})(?=\()", re.ASCII)
_TOKEN = re.compile(
    rf"""\( [ ]? {INTEGER_TYPE} \)                  # a cast
       | sizeof [ ]? \( [ ]? [\w:]+ [ ]? \)
       | (?:std::)? m(?:in|ax) [ ]? \(
       # ++k is one token, so that it is refused. Before a built-in variable, it is two signs.
       | (?:\+\+|--) (?!(?:lane|step|tid|warp|x|y)\b) [A-Za-z_]\w*
       | [\w.]+                                     # a number or a name
       | << | >> | // | \*\* | && | \|\| | [<>=!]=
       | [^ ]""",
    re.VERBOSE | re.ASCII,
)


def tokenise(text: str) -> list[str]:
    """Cuts one line into tokens, without its comments. Every way to write a cast becomes one, such as `(int)`."""
    if len(text) > LIMITS["formula"]:
        raise InputError("formula-length", length=len(text), limit=LIMITS["formula"])
    text = " ".join(_BLOCK_COMMENT.sub(" ", text).split())
    text = _TRAILING_COMMENT.sub("", text)
    text = _CPP_CAST.sub(lambda match: f"({match[1] or match[2]})", text)
    return [_usual_spelling(token) for token in _TOKEN.findall(text)]


def _usual_spelling(token: str) -> str:
    if token == "//":  # Python's integer division
        return "/"
    return token.replace(" ", "").removeprefix("std::")
