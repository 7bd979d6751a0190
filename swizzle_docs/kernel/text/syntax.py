"""Syntax trees. Each top-level declaration is parsed alone, so that one which is not understood harms no other."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

import tree_sitter
import tree_sitter_cuda

from .files import at
from .preprocess import Token
from .spelling import Spelling

_SUMS = ("+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^")
_BRACKETED = ("parenthesized_expression", "condition_clause")


class Unreadable(Exception):
    """Code that the reader does not follow. Its statement is reported, and what it names becomes unknown."""


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_cuda.language()))


class Node:
    """tree-sitter's node, tied to the tokens, with what a loop asks again and again worked out once."""

    def __init__(self, raw: tree_sitter.Node, spelling: Spelling, base: int, starts: Sequence[int]) -> None:
        self._raw, self._unit = raw, (spelling, base, starts)
        self.spelling, self.kind = spelling, raw.type
        self.first = base + max(bisect_right(starts, raw.start_byte) - 1, 0)
        self.last = base + max(bisect_right(starts, raw.end_byte - 1) - 1, 0)

    @cached_property
    def _parts(self) -> list[tuple[str | None, "Node"]]:
        named = ((self._raw.field_name_for_child(at), raw) for at, raw in enumerate(self._raw.children))
        return [(name, Node(raw, *self._unit)) for name, raw in named if name or raw.is_named]

    @cached_property
    def kids(self) -> list["Node"]:
        return [node for _, node in self._parts if node._raw.is_named]

    @cached_property
    def fields(self) -> dict[str | None, "Node"]:
        return dict(reversed(self._parts))

    def __getitem__(self, name: str) -> "Node":
        if (node := self.fields.get(name)) is None:
            raise Unreadable
        return node

    def all(self, name: str) -> list["Node"]:
        return [node for field, node in self._parts if field == name]

    def kid(self, kind: str) -> "Node | None":
        return next((node for node in self.kids if node.kind == kind), None)

    @cached_property
    def bare(self) -> "Node":
        """Without its brackets."""
        return self.kids[0].bare if self.kind in _BRACKETED and len(self.kids) == 1 else self

    @cached_property
    def words(self) -> list[str]:
        return self.spelling.texts[self.first : self.last + 1]

    @cached_property
    def names(self) -> list[str]:
        return [word for word in dict.fromkeys(self.words) if word.isidentifier()]

    @cached_property
    def text(self) -> str:
        return "".join(self.words)

    @cached_property
    def sign(self) -> str:
        operator = self.fields.get("operator")
        return "" if operator is None else "<" if operator.text == "<" else operator.kind

    @cached_property
    def qualifiers(self) -> set[str]:
        """The words of a declaration that come before its first name, its type's among them."""
        end = self.fields.get("declarator")
        return set(self.spelling.texts[self._with_attributes : end.first if end else self.last + 1])

    @property
    def _with_attributes(self) -> int:
        first = self.first
        while first and not self.spelling.spelled[first - 1]:
            first -= 1
        return first

    @cached_property
    def operands(self) -> list[str] | None:
        """For arithmetic on names and numbers alone, the names."""
        if self.kind in ("identifier", "number_literal") or self.text[:-1] in (
            "threadIdx.",
            "blockIdx.",
            "blockDim.",
        ):
            return [] if self.kind == "number_literal" else self.words[:1]
        plain = self.kind == "parenthesized_expression" or (
            self.kind == "binary_expression" and self.sign in _SUMS
        )
        parts = [node.operands for node in self.kids] if plain else [None]
        return None if None in parts else [*{name for part in parts for name in part or ()}]

    @property
    def token(self) -> Token:
        return self.spelling.tokens[self.first]

    @property
    def lines(self) -> range:
        return range(self.token.line, self.spelling.tokens[self.last].line + 1)

    @property
    def where(self) -> tuple[str, int]:
        return self.token.file, self.token.line

    @property
    def at(self) -> dict[str, Any]:
        return at(*self.where)

    @cached_property
    def broken(self) -> bool:
        """Whether it has a syntax error of its own, and not just in a statement inside it."""
        if self.kind == "compound_statement" or not self._raw.has_error:
            return False
        inner = (raw for raw in self._raw.children if not raw.type.endswith(("_statement", "else_clause")))
        return self.kind == "ERROR" or any(raw.has_error for raw in inner)

    def walk(self) -> Iterator["Node"]:
        yield self
        for node in self.kids:
            yield from node.walk()

    def mark(self, *names: str) -> "Node | None":
        """The argument of an attribute that stands in or just around it, outside its braces."""
        spelled, first, last = self.spelling.spelled, self._with_attributes, self.last
        while last + 1 < len(spelled) and not spelled[last + 1] and spelled[self.last] != ";":
            last += 1
        while first <= last:
            name, argument = self.spelling.marks.get(first, ("", ()))
            if name in names:
                return fragment(argument or [self.token._replace(text="1")])
            first = (self.spelling.closes.get(first, first) if spelled[first] == "{" else first) + 1
        return None


def _parse(spelling: Spelling, first: int, end: int) -> Node:
    tokens = zip(spelling.tokens[first + 1 : end], spelling.spelled[first:end], strict=False)
    texts = [text + " " * (not following.glued or not text) for following, text in tokens]
    parts = [text.encode() for text in (*texts, spelling.spelled[end - 1])]
    starts = [0, *accumulate(map(len, parts[:-1]))]
    return Node(_parser().parse(b"".join(parts)).root_node, spelling, first, starts)


def fragment(tokens: Sequence[Token]) -> Node | None:
    """A type or an expression on its own; None if it is neither."""
    if not tokens:
        return None
    around = [tokens[0]._replace(text=text, glued=False) for text in ("__f", "<", ">", "x", ";")]
    whole = [*around[:2], tokens[0]._replace(glued=False), *tokens[1:], *around[2:]]
    root = _parse(Spelling(whole), 0, len(whole))
    listed = next((node for node in root.walk() if node.kind == "template_argument_list"), None)
    return listed.kids[0] if listed and len(listed.kids) == 1 and not root.broken else None


def declarations(spelling: Spelling) -> Iterator[tuple[tuple[str, ...], Node]]:
    """Each, with the names of the namespaces around it."""
    texts, begins, at = spelling.texts, 0, 0
    paths: list[tuple[str, ...]] = [()]
    while at < len(texts):
        text, ends = texts[at], texts[at] == ";" or at == len(texts) - 1
        if text == "{":
            head = texts[begins:at]
            if "namespace" in head or (head[-2:-1] == ["extern"] and head[-1].startswith('"')):
                names = head[head.index("namespace") + 1 :] if "namespace" in head and "inline" not in head else []
                paths.append((*paths[-1], *filter(str.isidentifier, names)))
                begins = at + 1
            elif at in spelling.closes:
                ends = head[-1:] in ([")"], ["const"], ["noexcept"]) or "->" in head
                at = spelling.closes[at]
        elif text == "}":
            paths, begins = paths[:-1] or [()], at + 1
        if ends and begins <= at:
            root = _parse(spelling, begins, at + 1)
            for node in root.kids:
                yield from ((paths[-1], each) for each in (node.kids if node.kind == "ERROR" else [node]))
            begins = at + 1
        at += 1
