"""Syntax trees, with the node kinds and field names of tree-sitter's CUDA grammar."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, groupby

import tree_sitter
import tree_sitter_cuda

from ....trace import Location
from .disambiguate import Attribute, TokenSequence
from .tokens import Token

_PARENTHESES = ("parenthesized_expression", "condition_clause")
_ARITHMETIC = ("+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^")
_BUILTIN_VECTORS = ("threadIdx.", "blockIdx.", "blockDim.")


class Unsupported(Exception):
    """Code that the reader does not follow. Its statement is reported, and what it could change is unknown."""


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_cuda.language()))


class Node:
    """tree-sitter's node, tied to its tokens. What a loop asks again and again is worked out once."""

    def __init__(
        self, raw: tree_sitter.Node, parent: "Node | None", sequence: TokenSequence, token_starts: Sequence[int]
    ) -> None:
        self._raw = raw
        self._token_starts = token_starts
        self.kind = raw.type
        self.parent = parent
        self.sequence = sequence
        # The indices of its first and last tokens.
        self.first = max(bisect_right(token_starts, raw.start_byte) - 1, 0)
        self.last = max(bisect_right(token_starts, raw.end_byte - 1) - 1, 0)

    # ---- Its place in the tree ----

    @cached_property
    def _children_by_field(self) -> list[tuple[str | None, "Node"]]:
        pairs = ((self._raw.field_name_for_child(index), raw) for index, raw in enumerate(self._raw.children))
        return [
            (field, Node(raw, self, self.sequence, self._token_starts))
            for field, raw in pairs
            if field or raw.is_named
        ]

    @cached_property
    def children(self) -> list["Node"]:
        """Without punctuation and keywords."""
        return [node for _, node in self._children_by_field if node._raw.is_named]

    @cached_property
    def fields(self) -> dict[str | None, "Node"]:
        """The first child of each field."""
        return dict(reversed(self._children_by_field))

    def __getitem__(self, field: str) -> "Node":
        if (node := self.fields.get(field)) is None:
            raise Unsupported
        return node

    def all(self, field: str) -> list["Node"]:
        return [node for name, node in self._children_by_field if name == field]

    def child(self, kind: str) -> "Node | None":
        return next((node for node in self.children if node.kind == kind), None)

    def walk(self) -> Iterator["Node"]:
        yield self
        for node in self.children:
            yield from node.walk()

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def enclosing(self, *kinds: str) -> "Node | None":
        return next((node for node in self.ancestors() if node.kind in kinds), None)

    def leaf_at(self, index: int) -> "Node":
        """The innermost node that holds the token with this index."""
        node = self
        while inner := next((child for child in node.children if child.first <= index <= child.last), None):
            node = inner
        return node

    @cached_property
    def unparenthesized(self) -> "Node":
        is_wrapper = self.kind in _PARENTHESES and len(self.children) == 1
        return self.children[0].unparenthesized if is_wrapper else self

    @property
    def with_parentheses(self) -> "Node":
        """The outermost parentheses that hold only this."""
        is_wrapped = self.parent is not None and self.parent.kind == "parenthesized_expression"
        return self.parent.with_parentheses if self.parent and is_wrapped else self

    @cached_property
    def has_error(self) -> bool:
        """Whether it has a syntax error of its own, and not just in a statement inside it."""
        if self.kind == "compound_statement" or not self._raw.has_error:
            return False
        own_parts = (raw for raw in self._raw.children if not raw.type.endswith(("_statement", "else_clause")))
        return self.kind == "ERROR" or any(raw.has_error for raw in own_parts)

    # ---- Its text ----

    @property
    def tokens(self) -> Sequence[Token]:
        return self.sequence.tokens[self.first : self.last + 1]

    @property
    def token(self) -> Token:
        return self.sequence.tokens[self.first]

    @property
    def last_token(self) -> Token:
        return self.sequence.tokens[self.last]

    @cached_property
    def words(self) -> list[str]:
        """The text of each token."""
        return self.sequence.texts[self.first : self.last + 1]

    @cached_property
    def names(self) -> list[str]:
        """Its identifiers and keywords, once each."""
        return [word for word in dict.fromkeys(self.words) if word.isidentifier()]

    @cached_property
    def text(self) -> str:
        """With no spaces."""
        return "".join(self.words)

    @property
    def text_as_written(self) -> str:
        """With the names of macros in place of their values."""
        written = [token.text for token, _ in groupby(token.as_written for token in self.tokens)]
        return " ".join(written).replace("( ", "(").replace(" )", ")").replace(" . ", ".").replace(" :: ", "::")

    @cached_property
    def operator(self) -> str:
        node = self.fields.get("operator")
        if node is None:
            return ""
        return "<" if node.text == "<" else node.kind  # the parser may have been given <=

    @cached_property
    def location(self) -> Location:
        return self.token.location

    @property
    def lines(self) -> range:
        return range(self.token.line, self.last_token.line + 1)

    @cached_property
    def specifiers(self) -> set[str]:
        """The words of a declaration that come before its first declarator, its type's among them."""
        declarator = self.fields.get("declarator")
        end = declarator.first if declarator else self.last + 1
        return set(self.sequence.texts[self._first_with_attributes : end])

    @cached_property
    def arithmetic_operands(self) -> list[str] | None:
        """The names in it, if it is nothing but arithmetic on names and numbers."""
        if self.kind == "number_literal":
            return []
        if self.kind == "identifier" or self.text[:-1] in _BUILTIN_VECTORS:
            return self.words[:1]
        is_arithmetic = self.kind == "binary_expression" and self.operator in _ARITHMETIC
        if not is_arithmetic and self.kind != "parenthesized_expression":
            return None
        parts = [child.arithmetic_operands for child in self.children]
        return None if None in parts else [*{name for part in parts for name in part or ()}]

    # ---- Attributes, which the parser is not shown ----

    @property
    def _first_with_attributes(self) -> int:
        first = self.first
        while first and not self.sequence.spelled[first - 1]:
            first -= 1
        return first

    def attributes(self, *names: str) -> list[Attribute]:
        """Those of these names that stand in or just around it, outside its braces."""
        found = []
        spelled = self.sequence.spelled
        last = self.last
        while last + 1 < len(spelled) and not spelled[last + 1] and spelled[self.last] != ";":
            last += 1
        index = self._first_with_attributes
        while index <= last:
            attribute = self.sequence.attributes.get(index)
            if attribute and attribute.name in names:
                found.append(attribute)
            if spelled[index] == "{":
                index = self.sequence.closing.get(index, index)
            index += 1
        return found


def parse(sequence: TokenSequence) -> Node:
    # A browser can parse only UTF-16. Recovery from a syntax error goes by bytes, so it is UTF-16 everywhere.
    parts = [f"{text} ".encode("utf-16le", "replace") for text in sequence.spelled]
    token_starts = [0, *accumulate(map(len, parts[:-1]))]
    tree = _parser().parse(b"".join(parts), encoding="utf16le")
    return Node(tree.root_node, None, sequence, token_starts)


def parse_fragment(tokens: Sequence[Token]) -> Node | None:
    """A type or an expression on its own; None if it is neither. A template's argument may be either."""
    if not tokens:
        return None
    name, opening, closing, variable, end = map(tokens[0].invented, ("__f", "<", ">", "x", ";"))
    root = parse(TokenSequence([name, opening, *tokens, closing, variable, end], {}))
    arguments = next((node for node in root.walk() if node.kind == "template_argument_list"), None)
    if root.has_error or arguments is None or len(arguments.children) != 1:
        return None
    return arguments.children[0]
