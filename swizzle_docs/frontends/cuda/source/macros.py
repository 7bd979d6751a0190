"""Macros: their definitions through the whole file, and their expansion in any part of it.

A preprocessor library expands a file from top to bottom. Here a function's body is expanded on demand, under the
definitions that held where it stands, and each token keeps the place where it was written, for patches.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ....trace import Location
from .tokens import Position, Token, closing_brackets, tokenize

_VARIADIC = "__VA_ARGS__"


class Macro(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None  # None where it takes no arguments
    is_variadic: bool
    body: Sequence[Token]

    @property
    def words(self) -> set[str]:
        return {token.text for token in self.body} - {*(self.parameters or ())}

    @property
    def has_unbalanced_braces(self) -> bool:
        texts = [token.text for token in self.body]
        return texts.count("{") != texts.count("}")

    def may_paste(self, word: str) -> bool:
        patterns: list[str] = []
        pasted = set()
        for previous, token in zip([None, *self.body], self.body, strict=False):
            piece = ".*" if token.text in (self.parameters or ()) else re.escape(token.text)
            if patterns and previous and previous.text == "##":
                patterns[-1] = (patterns[-1] + piece).replace(".*.*", ".*")
                pasted.add(len(patterns) - 1)
            elif token.text != "##":
                patterns.append(piece)
        return any(re.fullmatch(patterns[index], word) for index in pasted)

    def body_for(self, arguments: dict[str, list[Token]]) -> Sequence[Token]:
        """With each `__VA_OPT__(...)` kept or dropped."""
        if not self.is_variadic or not self.parameters:
            return self.body
        body = [*self.body]
        texts = [token.text for token in body]
        for start, end in sorted(closing_brackets(texts).items(), reverse=True):
            if start and texts[start - 1] == "__VA_OPT__":
                body[start - 1 : end + 1] = body[start + 1 : end] if arguments[self.parameters[-1]] else []
        return body


class ExpansionLimit(Exception):
    def __init__(self, location: Location) -> None:
        super().__init__(location)
        self.location = location


class Budget:
    """How many more tokens macros may produce."""

    def __init__(self, tokens: int) -> None:
        self._left = tokens

    def spend(self, tokens: int, location: Location) -> None:
        self._left -= tokens
        if self._left < 0:
            raise ExpansionLimit(location)


def parse_definition(tokens: Sequence[Token], has_parameters: bool) -> Macro | None:
    """From what follows #define. None if the list of parameters does not end."""
    name, *rest = tokens
    if not has_parameters:
        return Macro(name.text, None, False, rest)
    texts = [token.text for token in rest]
    if ")" not in texts:
        return None
    listed = texts[1 : texts.index(")")]
    parameters = [text for text in listed if text.isidentifier()]
    is_variadic = "..." in listed
    if is_variadic and listed[-2:-1] in ([], [","]):  # GNU C also allows `rest...`
        parameters.append(_VARIADIC)
    return Macro(name.text, tuple(parameters), is_variadic, rest[len(listed) + 2 :])


def _awaits_operand_of_defined(tokens: Sequence[Token]) -> bool:
    """Compilers allow a macro to expand to `defined(NAME)`, and then leave NAME alone."""
    last = [token.text for token in tokens[-2:]]
    return last[-1:] == ["defined"] or last == ["defined", "("]


class Macros:
    def __init__(self) -> None:
        self.version = 0
        self._history: dict[str, list[tuple[int, Macro | None]]] = {}
        self.definitions: dict[str, list[Macro]] = defaultdict(list)  # those under an #if that is off, too
        self.misused: list[Location] = []  # where a macro has the wrong number of arguments
        self.used_as_text: set[Position | None] = set()  # the tokens that # or ## has acted on

    def define(self, name: str, macro: Macro | None) -> None:
        """None undefines it."""
        self._history.setdefault(name, []).append((self.version, macro))
        self.version += 1
        if macro:
            self.definitions[name].append(macro)

    def is_mentioned(self, name: str) -> bool:
        """Whether a #define or an #undef has acted on it."""
        return name in self._history

    def find(self, name: str, version: int) -> Macro | None:
        if (history := self._history.get(name)) is None:
            return None
        earlier = bisect_left(history, version, key=lambda entry: entry[0])
        return history[earlier - 1][1] if earlier else None

    def reachable_from(self, words: Iterable[str]) -> set[str]:
        """These words, and all that they could expand to under any definition."""
        reached = set(words)
        waiting = [*reached]
        while waiting:
            for macro in self.definitions.get(waiting.pop(), ()):
                new = macro.words - reached
                reached |= new
                waiting += new
        return reached

    @cached_property
    def _users(self) -> dict[str, set[str]]:
        """For each word, the macros that have it in their bodies. Asked for only once the files are read."""
        users = defaultdict(set)
        for name, macros in self.definitions.items():
            for word in (word for macro in macros for word in macro.words):
                users[word].add(name)
        return users

    def leading_to(self, *words: str) -> set[str]:
        """These words, and every macro that could expand to one under any definition."""
        leading = {*words}
        waiting = [*words]
        while waiting:
            new = self._users[waiting.pop()] - leading
            leading |= new
            waiting += new
        return leading

    def that_may_paste(self, word: str) -> set[str]:
        """The macros that could put this word together with ##, themselves or through others."""
        pasting = self._users["##"]
        return self.leading_to(
            *(name for name in pasting if any(m.may_paste(word) for m in self.definitions[name]))
        )

    def expand(self, tokens: Sequence[Token], budget: Budget) -> list[Token]:
        """Raises ExpansionLimit."""
        result: list[Token] = []
        pending = [*reversed(tokens)]
        while pending:
            token = pending.pop()
            macro = self.find(token.text, token.region.macro_version)
            replacement = None
            if macro and macro.name not in token.expanded_from and not _awaits_operand_of_defined(result):
                replacement = self._replacement(macro, token, pending, budget)
            if replacement is None:
                result.append(token)
            else:
                budget.spend(len(replacement) + 1, token.location)
                pending += reversed(replacement)
        return result

    def _replacement(self, macro: Macro, use: Token, pending: list[Token], budget: Budget) -> list[Token] | None:
        """Takes the arguments from `pending`. None if this is no use of the macro after all."""
        arguments: dict[str, list[Token]] | None = {}
        if macro.parameters is not None:
            arguments = self._take_arguments(macro, use, pending)
        if arguments is None:
            return None
        expanded_from = use.expanded_from | {macro.name}
        alias = use.as_written if macro.parameters is None else None
        return [
            Token(
                token.text,
                use.region,
                use.line,
                token.written,
                expanded_from | token.expanded_from if token.expanded_from else expanded_from,
                alias or token.alias,
                token.follows_space if index else use.follows_space,
            )
            for index, token in enumerate(self._substitute(macro, arguments, budget))
        ]

    def _take_arguments(self, macro: Macro, use: Token, pending: list[Token]) -> dict[str, list[Token]] | None:
        if not pending or pending[-1].text != "(":
            return None
        parameters = macro.parameters or ()
        arguments: list[list[Token]] = [[]]
        depth = 0
        for index in range(len(pending) - 2, -1, -1):
            token = pending[index]
            if token.text == ")" and depth == 0:
                break
            in_variadic_tail = macro.is_variadic and len(arguments) == len(parameters)
            if token.text == "," and depth == 0 and not in_variadic_tail:
                arguments.append([])
            else:
                arguments[-1].append(token)
                depth += (token.text == "(") - (token.text == ")")
        else:
            return None
        if macro.is_variadic and len(arguments) == len(parameters) - 1:
            arguments.append([])
        if len(arguments) != len(parameters) and (parameters or arguments != [[]]):
            self.misused.append(use.location)
            return None
        del pending[index:]
        return dict(zip(parameters, arguments, strict=False))

    def _substitute(self, macro: Macro, arguments: dict[str, list[Token]], budget: Budget) -> list[Token]:
        """The macro's body with its arguments in place, and with # and ## carried out."""
        result: list[Token] = []
        expanded: dict[str, list[Token]] = {}
        body = macro.body_for(arguments)
        texts = ["", *(token.text for token in body), ""]
        left_is_empty = True
        for token, before, after in zip(body, texts, texts[2:], strict=False):
            if token.text == "##" or (token.text == "#" and after in arguments):
                continue
            if token.text not in arguments:
                piece = [token]
            elif before == "#":
                piece = [self._stringify(token, arguments[token.text])]
            elif "##" in (before, after):
                piece = arguments[token.text]
            else:
                if token.text not in expanded:
                    expanded[token.text] = self.expand(arguments[token.text], budget)
                piece = expanded[token.text]
            if before == "##" and not left_is_empty:
                result += self._paste(result.pop(), piece)
            else:
                result += [first._replace(follows_space=token.follows_space) for first in piece[:1]] + piece[1:]
                left_is_empty = not piece
        return result

    def _stringify(self, parameter: Token, argument: Sequence[Token]) -> Token:
        self.used_as_text.update(token.written for token in argument)
        text = "".join(" " * token.follows_space + token.text for token in argument).lstrip(" ")
        escaped = text.replace("\\", "\\\\").replace('"', '\\"')
        return parameter.invented(f'"{escaped}"')

    def _paste(self, left: Token, right: Sequence[Token]) -> list[Token]:
        if left.text == ",":  # GNU C's `, ## __VA_ARGS__` drops the comma before nothing
            return [left, *right] if right else []
        if not right:
            return [left]
        self.used_as_text.update((left.written, right[0].written))
        pasted = [
            left.invented(token.text)._replace(follows_space=left.follows_space)
            for token in tokenize(left.text + right[0].text)
        ]
        return [*pasted, *right[1:]]
