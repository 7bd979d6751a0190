"""The compiled text as tokens, with macros expanded and function bodies passed over."""

import re
from collections.abc import Iterator, Sequence

from .files import LIMITS
from .macros import Budget, ExpansionLimit
from .preprocess import Preprocessor
from .tokens import CHARACTER, COMMENT, STRING, Region, Token, closing_brackets

DEVICE_KEYWORDS = frozenset(("__global__", "__device__"))
_BRACE = re.compile(rf"{COMMENT}|{STRING}|{CHARACTER}|[{{}}]")
_BEFORE_A_BODY = {")", "const", "noexcept", "="}


def host_budget() -> Budget:
    """Host code is read only for its launches. Where its macros run away, it is left unread."""
    return Budget(LIMITS["expansion"] // 10)


class Outline:
    """An opening brace whose text was passed over carries that text as its `body`."""

    def __init__(self, preprocessor: Preprocessor) -> None:
        self._preprocessor = preprocessor
        self._macros = preprocessor.macros
        self._brace_macros = {
            name
            for name, definitions in self._macros.definitions.items()
            if any(macro.has_unbalanced_braces for macro in definitions)
        }
        self.unexpanded_words: set[str] = set()  # of the host's macros that were left unread
        # The words in each use of a macro, by the token that stands in its place. It may expand to nothing.
        self.words_replaced: dict[Token, set[str]] = {}
        self.tokens = [*self._expanded([*self._written_tokens()])]

    def _written_tokens(self) -> Iterator[Token]:
        pending = self._preprocessor.compiled[::-1]
        parenthesis_depth = 0
        previous = ""
        opens_namespace = False
        braces_balance = True
        while pending:
            for token in pending.pop().tokens():
                text = token.text
                parenthesis_depth = max(parenthesis_depth + (text == "(") - (text == ")"), 0)
                is_body = text == "{" and previous in _BEFORE_A_BODY and not (parenthesis_depth or opens_namespace)
                opens_namespace = text == "namespace" or (opens_namespace and text not in ("{", ";"))
                previous = text
                if is_body and braces_balance:
                    body = _up_to_closing_brace(token, pending)
                    braces_balance = body is not None
                    if body and not self._has_brace_macro(body):
                        yield token._replace(body=tuple(body))
                        _resume_after(body, token, pending)
                        break
                yield token

    def _has_brace_macro(self, body: Sequence[Region]) -> bool:
        """Then the brace that seems to close it may not."""
        if not self._brace_macros:
            return False
        words = self._macros.reachable_from(word for region in body for word in region.words)
        return not self._brace_macros.isdisjoint(words)

    def _expanded(self, tokens: list[Token]) -> Iterator[Token]:
        """Each use of a macro is expanded alone, so that one which defines host code can be left out."""
        closing = closing_brackets([token.text for token in tokens])
        replaced: set[str] = set()
        index = 0
        while index < len(tokens):
            token = tokens[index]
            end = index + 1
            expansion = [token]
            if self._macros.find(token.text, token.region.macro_version):
                while end in closing and tokens[end].text == "(":
                    end = closing[end] + 1
                expansion = self._expand_use(tokens[index:end])
                replaced.update(each.text for each in tokens[index:end])
            if replaced and expansion:
                self.words_replaced.setdefault(expansion[0], set()).update(replaced)
                replaced = set()
            yield from expansion
            index = end

    def _expand_use(self, use: list[Token]) -> list[Token]:
        try:
            return self._macros.expand(use, host_budget())
        except ExpansionLimit:
            words = self._macros.reachable_from(token.text for token in use)
        if not DEVICE_KEYWORDS.isdisjoint(words):
            return self._macros.expand(use, self._preprocessor.budget)
        self.unexpanded_words |= words
        return []


def _up_to_closing_brace(brace: Token, pending: Sequence[Region]) -> list[Region] | None:
    """The text between an opening brace and its partner. `pending` holds the later regions, last first."""
    assert brace.written
    body: list[Region] = []
    depth = 1
    region = brace.region.part(brace.written.offset + 1, brace.region.end)
    while True:
        for match in _BRACE.finditer(region.file_text, region.start, region.end):
            depth += (match[0] == "{") - (match[0] == "}")
            if depth == 0:
                return [*body, region.part(region.start, match.start())]
        body.append(region)
        if len(body) > len(pending):
            return None
        region = pending[-len(body)]


def _resume_after(body: Sequence[Region], brace: Token, pending: list[Region]) -> None:
    """Leaves `pending` so that the closing brace comes next."""
    last = brace.region
    for _ in body[1:]:
        last = pending.pop()
    pending.append(last.part(body[-1].end, last.end))
