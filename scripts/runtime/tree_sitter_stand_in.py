"""In the browser this is the module `tree_sitter`, as far as frontends/cuda/source/syntax.py uses that.

web/python/parser.js does the parsing.
"""

import json
from collections import defaultdict
from typing import Literal, NamedTuple

import web_tree_sitter  # type: ignore[import-not-found]


class _Row(NamedTuple):
    parent: int | None
    field_name: str | None  # in its parent
    type: str
    start: int  # in code units of UTF-16
    end: int
    is_named: bool
    has_error: bool


class _Table:
    """A tree with no node that owns another. Freeing a deep one of those would overflow the browser's stack."""

    def __init__(self, text: str) -> None:
        self.rows = [_Row(*row) for row in json.loads(web_tree_sitter.parse(text))]
        self.children: dict[int | None, list[int]] = defaultdict(list)
        for number, row in enumerate(self.rows):
            self.children[row.parent].append(number)


class Node:
    def __init__(self, table: _Table, number: int) -> None:
        row = table.rows[number]
        self._table = table
        self._children = table.children[number]
        self.type = row.type
        self.start_byte = 2 * row.start
        self.end_byte = 2 * row.end
        self.is_named = row.is_named
        self.has_error = row.has_error

    @property
    def children(self) -> list["Node"]:
        return [Node(self._table, number) for number in self._children]

    def field_name_for_child(self, index: int) -> str | None:
        return self._table.rows[self._children[index]].field_name


class Tree(NamedTuple):
    root_node: Node


class Language(NamedTuple):
    grammar: None  # the page has loaded the only one


class Parser(NamedTuple):
    language: Language

    def parse(self, source: bytes, encoding: Literal["utf16le"]) -> Tree:
        return Tree(Node(_Table(source.decode("utf-16le")), 0))
