"""Tokens respelled so that a parser with no symbol table reads them as a compiler would.

C++ cannot be parsed without knowing which names are types, and tree-sitter guesses. Left alone, it takes
`(a) * (b)` for a cast and `i < n >> 1` for a template. So each name is taken to be what it was last declared as,
and the parser is given `((a)) * (b)` and `i <= n >> 1`. The tokens themselves stay as they were.
"""

import re
from collections.abc import Sequence

from ..machine.ctype import builtin
from .preprocess import Token

_OPENERS = {"(": ")", "[": "]", "{": "}"}
_NAMING_A_TYPE = {"typename", "class", "struct", "union", "enum", "using", "namespace"}
_BEFORE_A_TYPE = {"const", "volatile", *_NAMING_A_TYPE}
_INTEGER_WORDS = {"char", "short", "int", "long", "unsigned", "const"}
_BEFORE_AN_OPERAND = {"return", "else", "case", "do"}
_AFTER_A_CAST = {"*", "+", "-", "&", "&&", "++", "--", "("}
_TEMPLATE_VARIABLE = re.compile(r"(?!template )(\w+ : : )*\w+ <[^;{}=]*> [*& ]*\w+ [=;,(\[]")


def partners(texts: Sequence[str]) -> dict[int, int]:
    """Where each bracket closes."""
    found, waiting = {}, []
    for at, text in enumerate(texts):
        if text in _OPENERS:
            waiting.append(at)
        elif waiting and text == _OPENERS[texts[waiting[-1]]]:
            found[waiting.pop()] = at
    return found


class Spelling:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.texts = [token.text for token in tokens]
        self.closes = partners(self.texts)
        self.spelled = self.texts.copy()
        self.marks: dict[int, tuple[str, Sequence[Token]]] = {}  # attributes, with their arguments, by position
        self.is_type: dict[str, bool] = {}  # every declared name
        self._drop_attributes()
        kept = [at for at, text in enumerate(self.spelled) if text]
        words, naming = ["", "", *(self.texts[at] for at in kept), "", ""], set()
        for number, at in enumerate(kept):
            earlier, before, word, after = words[number : number + 4]
            if word == "typedef":
                naming.add(self._typedef_name(at))
            elif word.isidentifier():
                self._learn(before, word, after, at in naming)
                if before in ";{}" and after in ("<", ":") and not self._is_a_value(before, word):
                    declares = _TEMPLATE_VARIABLE.match(" ".join(self.texts[at : at + 64]))
                    self.spelled[at] = f"register {word}" if declares else word  # Tile<8> t = ...
            elif word == "<" and self._is_a_value(earlier, before):
                self.spelled[at] = "<" if after == "<" else "<="
            elif word == "(" and at in self.closes:
                self._bracket(at, earlier, before)

    def _drop_attributes(self) -> None:
        """They may stand almost anywhere, and the grammar knows few of those places."""
        for at, text in enumerate(self.texts):
            first = at + 1 if text in ("alignas", "__attribute__") else at
            if (first > at or self.texts[at : at + 2] == ["[", "["]) and (last := self.closes.get(first)):
                self.spelled[at : last + 1] = [""] * (last + 1 - at)
                for inner in range(at, last):
                    if (name := self.texts[inner].strip("_")).isidentifier():
                        self.marks[inner] = name, self.tokens[inner + 2 : self.closes.get(inner + 1, 0)]

    def _typedef_name(self, at: int) -> int:
        name = at
        while (at := self.closes.get(at, at) + 1) < len(self.texts) and self.texts[at] != ";":
            name = at if self.spelled[at].isidentifier() else name
        return name

    def _learn(self, before: str, word: str, after: str, in_typedef: bool) -> None:
        declared = before not in _BEFORE_A_TYPE and (before.isidentifier() or before in ("*", "&"))
        if in_typedef or before in _NAMING_A_TYPE:
            self.is_type[word] = True
        elif after == "=" or (declared and after in (",", ")", ";", "[", ">") and word not in _INTEGER_WORDS):
            self.is_type[word] = False
        elif before.isidentifier() and before not in _BEFORE_AN_OPERAND and after == "(":
            self.is_type.pop(word, None)  # a function, which may be a template

    def _is_a_value(self, before: str, word: str) -> bool:
        if word in self.is_type:
            return not self.is_type[word] and before != ":"
        return before in (".", "->") and word in ("x", "y", "z", "w")

    def _names_a_type(self, word: str) -> bool:
        return self.is_type.get(word, word in _BEFORE_A_TYPE or builtin(word) is not None)

    def _bracket(self, at: int, earlier: str, before: str) -> None:
        last, texts = self.closes[at], self.texts
        inside, after = texts[at + 1 : last], "".join(texts[last + 1 : last + 2])
        if before.isidentifier() and before not in _BEFORE_AN_OPERAND:
            if inside[:1] in (["*"], ["&"]) and after == "[" and earlier in ";{}" and self._names_a_type(before):
                self.spelled[at - 1] = f"register {before}"  # float (*rows)[32] = ...
            elif earlier.isidentifier() and inside and self.is_type.get(inside[0]) is False:
                declares = inside[1:2] and inside[1].isidentifier()
                self.spelled[at + 1] = inside[0] if declares else f"(({inside[0]}))"  # dim3 block(N, M);
        elif after in _AFTER_A_CAST and inside and inside[0].isidentifier():
            name = inside[-1] if inside[1:3] == [":", ":"] else inside[0]
            if inside[-1] in ("*", "&") or (self._names_a_type(name) and "(" not in inside):
                self.spelled[at] = "(const "
            elif "," not in inside or before not in (")", "]", ">", ">>"):  # not a call's arguments
                self.spelled[at], self.spelled[last] = "((", "))"
