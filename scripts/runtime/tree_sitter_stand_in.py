"""In the browser this is the module `tree_sitter`, as far as frontends/cuda/source/syntax.py uses that.

web/python/parser.js does the parsing.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import web_tree_sitter  # type: ignore[import-not-found]


@dataclass(slots=True, eq=False)
class Node:
    field_name: str | None  # in its parent
    type: str
    start_byte: int
    end_byte: int
    is_named: bool
    has_error: bool
    children: list["Node"] = field(default_factory=list)

    def field_name_for_child(self, index: int) -> str | None:
        return self.children[index].field_name


class Tree(NamedTuple):
    root_node: Node


class Language(NamedTuple):
    grammar: None  # the page has loaded the only one


class Parser(NamedTuple):
    language: Language

    def parse(self, source: bytes) -> Tree:
        text = source.decode()
        byte_at = _byte_offsets(text)
        nodes: list[Node] = []
        for parent, field_name, type, start, end, is_named, has_error in json.loads(web_tree_sitter.parse(text)):
            node = Node(field_name, type, byte_at[start], byte_at[end], is_named, has_error)
            if parent is not None:
                nodes[parent].children.append(node)
            nodes.append(node)
        return Tree(nodes[0])


def _byte_offsets(text: str) -> Sequence[int]:
    """The offset in UTF-8 of each offset in UTF-16, which is how JavaScript counts."""
    if text.isascii():
        return range(len(text) + 1)
    offsets = [0]
    for character in text:
        code_units = len(character.encode("utf-16-le")) // 2
        offsets += [offsets[-1] + len(character.encode())] * code_units
    return offsets
