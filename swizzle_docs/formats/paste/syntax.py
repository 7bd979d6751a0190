"""Cleaned-up text, as statements of tokens and bracketed groups. One grammar serves every language.

`using A = Layout<Shape<8, 64>>;` is the statement A, whose expression is the token `Layout` and the group `<`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...data import table
from ...model import InputError

_MAX_NESTING: int = table("pasting")["limits"]["nesting"]
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}

# There is no token >>, which more often closes two templates.
_TOKEN = re.compile(r"[#!]?[A-Za-z_]\w*|\w+|<<|//|&&|\|\||[<>=!]=(?!=)|\n|\S", re.ASCII)
# The names after which < opens a bracket, and is no comparison.
_TEMPLATE_NAME = re.compile(
    r"""^(?: [#!].*                                         # MLIR's attributes and types
           | Layout\w* | ComposedLayout | Shape | Stride | Step | Tile | tuple | Int | C | Swizzle | Sw | S
           | tensor | ptr | align | smem_ptr\w* | sizeof_bits\w*
           | \w*(?:_selector|_Atom|_Traits|conditional_t) | Tiled\w+ | get | size
           | make_tensor | Universal(?:Copy|FMA) | SM\d+_\w+ | AutoVectorizingCopy\w+
           | uint_b(?:it|yte)_t | (?:Aligned)?Array
         )$""",
    re.VERBOSE | re.ASCII,
)
# A line that ends or begins with one of these is not a whole statement.
_INFIX_OPERATORS = {*"=,:?*/%^&|+-", "//", "<<", "&&", "||", "o"}
_CONTROL_FLOW = re.compile(r"^(?:if|elif|else|for|while|switch|#(?:if\w*|el\w+|endif|define|undef))$", re.ASCII)
_ASSIGNABLE_NAME = re.compile(r"#?\w+")
_NEEDLESS_SPACE = re.compile(r"(?<![\w+-]) | (?![\w+-])")  # any but between two words or signs


class TokenTree(NamedTuple):
    """A token, or a bracketed group of token trees."""

    text: str  # the token, or the bracket that opens the group
    children: "list[TokenTree] | None" = None


TokenTrees = Sequence[TokenTree]


class Statement(NamedTuple):
    name: str  # empty for a bare expression
    expression: TokenTrees
    specifiers: TokenTrees  # what stands before the name, such as its type


def token_trees(text: str) -> list[TokenTree]:
    """Cuts text into tokens and matches its brackets. Line ends are kept only outside all brackets."""
    open_groups: list[tuple[str, list[TokenTree]]] = [("", [])]
    for token in _TOKEN.findall(text):
        opener, trees = open_groups[-1]
        opens_template = token == "<" and bool(trees) and bool(_TEMPLATE_NAME.match(trees[-1].text))
        if token in ("(", "[", "{") or opens_template:
            open_groups.append((token, []))
            if len(open_groups) > _MAX_NESTING:
                raise InputError("nesting", limit=_MAX_NESTING)
        elif token == _CLOSERS.get(opener):
            open_groups.pop()
            _, enclosing = open_groups[-1]
            enclosing.append(TokenTree(opener, trees))
        elif token == "}" and not opener:
            continue  # it closes a namespace or a function, whose opening was cleaned away
        elif token in (")", "]", "}"):
            raise InputError("layout-syntax", token=token)
        elif token != "\n" or not opener:
            trees.append(TokenTree(token))
    opener, trees = open_groups[-1]
    if opener:
        raise InputError("layout-unclosed", token=opener)
    return trees


def split(trees: TokenTrees, separator: str) -> list[list[TokenTree]]:
    """Like str.split, outside brackets."""
    parts: list[list[TokenTree]] = [[]]
    for tree in trees:
        if tree.text == separator:
            parts.append([])
        else:
            parts[-1].append(tree)
    return parts


def statements(text: str) -> list[Statement]:
    """Parses text into assignments and bare expressions. Raises InputError."""
    trees = _with_semicolons(token_trees(text))
    return [_statement(part) for part in split(trees, ";") if part]


def _with_semicolons(trees: TokenTrees) -> list[TokenTree]:
    """Turns each line end into a semicolon, unless an operator beside it continues the statement."""
    result: list[TokenTree] = []
    for position, tree in enumerate(trees):
        if tree.text != "\n":
            result.append(tree)
            continue
        neighbours = (*result[-1:], *trees[position + 1 : position + 2])
        if not any(neighbour.text in _INFIX_OPERATORS for neighbour in neighbours):
            result.append(TokenTree(";"))
    return result


def _statement(trees: TokenTrees) -> Statement:
    target = split(trees, "=")[0]
    is_assignment = len(target) < len(trees)
    declared = split(target, ":")[0]  # without Python's annotation
    if _CONTROL_FLOW.match(trees[0].text):
        raise InputError("layout-syntax", token=trees[0].text)
    if not is_assignment and _declares_instance(trees):
        return Statement(trees[-1].text, trees[:-1], [])
    if not is_assignment:
        return Statement("", trees, [])
    if not declared:
        raise InputError("layout-syntax", token="=")
    *specifiers, name = declared
    if not _ASSIGNABLE_NAME.fullmatch(name.text):
        raise InputError("layout-syntax", token=trees[0].text)
    return Statement(name.text, trees[len(target) + 1 :], specifiers)


def _declares_instance(trees: TokenTrees) -> bool:
    """Whether a statement is such as `Copy_Atom<Op, T> atom`, whose type says all that there is to its value."""
    match trees:
        case [_, TokenTree("<", list()), TokenTree(name, None)] | [TokenTree(_, None), TokenTree(name, None)]:
            return name.isidentifier() and name not in _INFIX_OPERATORS and trees[0].text[0].isupper()
    return False


def as_c(trees: TokenTrees) -> str:
    """Writes an expression as C, with Python's `a if b else c` and `//` translated."""
    texts = [tree.text for tree in trees]
    if "if" in texts and "else" in texts[texts.index("if") :]:
        if_position = texts.index("if")
        else_position = texts.index("else", if_position)
        if "if" in texts[else_position:]:
            raise InputError("layout-syntax", token="if")
        condition = as_c(trees[if_position + 1 : else_position])
        return f"{condition}?{as_c(trees[:if_position])}:{as_c(trees[else_position + 1 :])}"
    spaced = " ".join(_tree_as_c(tree) for tree in trees)
    return _NEEDLESS_SPACE.sub("", spaced).replace("//", "/")


def _tree_as_c(tree: TokenTree) -> str:
    if tree.children is None:
        return tree.text
    return tree.text + as_c(tree.children) + _CLOSERS[tree.text]


def as_text(trees: TokenTrees) -> str:
    """Writes the tokens out again, to be searched."""
    return " ".join(
        tree.text if tree.children is None else f"{tree.text} {as_text(tree.children)} {_CLOSERS[tree.text]}"
        for tree in trees
    )
