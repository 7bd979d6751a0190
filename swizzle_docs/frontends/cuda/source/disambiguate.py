"""Tokens respelled so that a parser with no symbol table reads them as a compiler would.

C++ cannot be parsed without knowing which names are types, and tree-sitter guesses. Left alone, it takes
`(a) * (b)` for a cast and `i < n >> 1` for a template. So each name is taken to be what it was last declared as,
and the parser is given `((a)) * (b)` and `i <= n >> 1`. The tokens themselves stay as they were.
"""

import re
from collections import ChainMap
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..machine.builtin_types import builtin_type
from .tokens import Token, closing_brackets

_INTRODUCES_A_TYPE = {"typename", "class", "struct", "union", "enum", "using", "namespace"}
_BEFORE_A_TYPE = {"const", "volatile", *_INTRODUCES_A_TYPE}
_INTEGER_KEYWORDS = {"char", "short", "int", "long", "unsigned", "const", "__int128"}
_BEFORE_AN_OPERAND = {"return", "else", "case", "do"}
_AFTER_A_CAST = {"*", "+", "-", "&", "&&", "++", "--", "("}
_BEFORE_A_STATEMENT = {"", ";", "{", "}"}
_VARIABLE_OF_TEMPLATE_TYPE = re.compile(r"(?!template )(\w+ :: )*\w+ <[^;{}=]*> [*& ]*\w+ [=;,(\[]")


class NameKind(Enum):
    TYPE = auto()
    VALUE = auto()
    FUNCTION = auto()  # which may be a template


class Attribute(NamedTuple):
    name: str
    arguments: Sequence[Token]


class _Context(NamedTuple):
    """A token's text and its neighbours', leaving out attributes."""

    second_before: str
    before: str
    text: str
    after: str


def declares_a_value(before: str, name: str, after: str) -> bool:
    """Judged by a name's two neighbours alone."""
    follows_a_type = before not in _BEFORE_A_TYPE and (before.isidentifier() or before in ("*", "&"))
    ends_a_declarator = after in (",", ")", ";", "[", ">") and name not in _INTEGER_KEYWORDS
    return after == "=" or (follows_a_type and ends_a_declarator)


class TokenSequence:
    """Tokens, with `spelled`, the text that the parser is given for each."""

    def __init__(self, tokens: Sequence[Token], outer_names: dict[str, NameKind]) -> None:
        self.tokens = tokens
        self.texts = [token.text for token in tokens]
        self.closing = closing_brackets(self.texts)
        self.spelled = self.texts.copy()
        self.attributes: dict[int, Attribute] = {}  # by the index of their name
        self.exported_names: dict[str, NameKind] = {}  # those declared outside any list of parameters
        self._names = ChainMap[str, NameKind]({}, outer_names)
        self._drop_attributes()
        self._respell()

    def _drop_attributes(self) -> None:
        """They may stand almost anywhere, and the grammar knows few of those places."""
        for index, text in enumerate(self.texts):
            if text in ("alignas", "__attribute__", "__declspec"):
                last = self.closing.get(index + 1)
            elif text == "[" and self.texts[index + 1 : index + 2] == ["["]:
                last = self.closing.get(index)
            else:
                continue
            for inner in range(index, last + 1 if last else index):
                self.spelled[inner] = ""
                if (name := self.texts[inner].strip("_")).isidentifier():
                    arguments = self.tokens[inner + 2 : self.closing.get(inner + 1, 0)]
                    self.attributes[inner] = Attribute(name, arguments)

    def _respell(self) -> None:
        kept = [index for index, text in enumerate(self.spelled) if text]
        texts = ["", "", *(self.texts[index] for index in kept), ""]
        typedef_names = set()
        parameters_end = -1
        for number, index in enumerate(kept):
            context = _Context(*texts[number : number + 4])
            if context.text == "typedef":
                typedef_names.add(self._name_of_typedef(index))
            elif context.text.isidentifier():
                if kind := NameKind.TYPE if index in typedef_names else _declared_kind(context):
                    self._names[context.text] = kind
                    if index > parameters_end:
                        self.exported_names[context.text] = kind
                self._respell_declaration(index, context)
            elif context.before == "operator" and context.text + context.after in ("[]", "()"):
                self.spelled[index : index + 2] = "", context.text + context.after  # one token, to the grammar
            elif context.text == "<" and context.before == "template":
                parameters_end = max(parameters_end, self._end_of_template_parameters(index))
            elif context.text == "<" and self._is_a_value(context.second_before, context.before):
                self.spelled[index] = "<="
            elif context.text == "(" and index in self.closing:
                parameters_end = max(parameters_end, self.closing[index])
                self._respell_parentheses(index, context)
            elif context.text == "<<" and context.after == "<":  # editors format a launch as << <1, 32 >> >
                self.spelled[index : index + 2] = "<<<", ""
                self._join_end_of_launch(index)

    def _join_end_of_launch(self, start: int) -> None:
        for index in range(start, len(self.texts)):
            if self.texts[index : index + 3] == [">>", ">", "("]:
                self.spelled[index : index + 2] = ">>>", ""
                return

    def _end_of_template_parameters(self, index: int) -> int:
        depth = 0
        while index < len(self.texts):
            if not self.texts[index].strip("<>"):
                depth += self.texts[index].count("<") - self.texts[index].count(">")
            if depth <= 0:
                break
            index = self.closing.get(index, index) + 1
        return index

    def _name_of_typedef(self, index: int) -> int:
        name = index
        while (index := self.closing.get(index, index) + 1) < len(self.texts) and self.texts[index] != ";":
            if self.spelled[index].isidentifier():
                name = index
        return name

    def _is_a_value(self, before: str, name: str) -> bool:
        kind = self._names.get(name, NameKind.FUNCTION)
        if kind is NameKind.FUNCTION:
            return before in (".", "->") and name in ("x", "y", "z", "w")
        return kind is NameKind.VALUE and before != "::"

    def _is_a_type(self, name: str) -> bool:
        kind = self._names.get(name, NameKind.FUNCTION)
        if kind is NameKind.FUNCTION:
            return name in _BEFORE_A_TYPE or builtin_type(name) is not None
        return kind is NameKind.TYPE

    def _mark_as_declaration(self, index: int) -> None:
        """No expression begins with `register`."""
        self.spelled[index] = f"register {self.texts[index]}"

    def _respell_declaration(self, index: int, context: _Context) -> None:
        """`Tile<8> t = ...` could be two comparisons."""
        may_begin_one = context.before in _BEFORE_A_STATEMENT and context.after in ("<", "::")
        if not may_begin_one or self._is_a_value(context.before, context.text):
            return
        if _VARIABLE_OF_TEMPLATE_TYPE.match(" ".join(self.texts[index : index + 64])):
            self._mark_as_declaration(index)

    def _respell_parentheses(self, index: int, context: _Context) -> None:
        last = self.closing[index]
        inside = self.texts[index + 1 : last]
        after = "".join(self.texts[last + 1 : last + 2])
        if not inside:
            return
        if context.before.isidentifier() and context.before not in _BEFORE_AN_OPERAND:
            self._respell_after_name(index, context, inside, after)
        elif after in _AFTER_A_CAST and inside[0].isidentifier():
            name = inside[-1] if inside[1:2] == ["::"] else inside[0]
            is_cast = inside[-1] in ("*", "&") or (self._is_a_type(name) and "(" not in inside)
            is_argument_list = "," in inside and context.before in (")", "]", ">", ">>", ">>>")
            if is_cast:
                self.spelled[index] = "(const "
            elif not is_argument_list:
                self.spelled[index], self.spelled[last] = "((", "))"

    def _respell_after_name(self, index: int, context: _Context, inside: list[str], after: str) -> None:
        begins_statement = context.second_before in _BEFORE_A_STATEMENT
        if inside[0] in ("*", "&") and after == "[" and begins_statement and self._is_a_type(context.before):
            self._mark_as_declaration(index - 1)  # float (*rows)[32] = ...
        elif context.second_before.isidentifier() and self._names.get(inside[0]) is NameKind.VALUE:
            is_parameter = len(inside) > 1 and inside[1].isidentifier()
            if not is_parameter:
                self.spelled[index + 1] = f"(({inside[0]}))"  # dim3 block(N, M); declares no function
        elif context.second_before.isidentifier() and after in (";", ",") and self._is_a_call(index + 1):
            self.spelled[index + 1] = f"(({inside[0]}"  # nor does dim3 grid(blocks(n));
            self.spelled[self.closing[index + 2]] = ")))"

    def _is_a_call(self, index: int) -> bool:
        """Whether a name and a list of arguments begin here, rather than a parameter such as `T (*f)(int)`."""
        name, opening, first = [*self.texts[index : index + 3], "", ""][:3]
        has_arguments = opening == "(" and index + 1 in self.closing and first not in ("*", "&")
        return name.isidentifier() and has_arguments and not self._is_a_type(name)


def _declared_kind(context: _Context) -> NameKind | None:
    if context.before in _INTRODUCES_A_TYPE:
        return NameKind.TYPE
    if declares_a_value(context.before, context.text, context.after):
        return NameKind.VALUE
    if context.before.isidentifier() and context.before not in _BEFORE_AN_OPERAND and context.after == "(":
        return NameKind.FUNCTION
    return None
