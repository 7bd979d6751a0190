"""C++, Python, MLIR and printed layouts, as statements of tokens and brackets. One grammar serves them all.

`using A = Layout<Shape<_8, _64>>;` is the statement A, whose items are `Layout` and the group `<`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...data import table
from ...model import InputError

DATA = table("pasting")
SYNTAX = {name: re.compile(text, re.A | re.M) for name, text in DATA["syntax"].items() if name != "rewrites"}
_REWRITES = [(re.compile(old, re.A | re.M), new.replace("$", "\\")) for old, new in DATA["syntax"]["rewrites"]]
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


class Item(NamedTuple):
    text: str  # a token, or the bracket that opens a group
    inside: "list[Item] | None" = None


Items = Sequence[Item]


class Statement(NamedTuple):
    name: str  # empty for a bare expression
    items: Items
    lead: Items  # what stands before the name, such as its type


def tidied(text: str) -> str:
    """Raises InputError where something would be lost."""
    if not SYNTAX["uncommented"].search(text):
        text = re.sub(r"^[ \t]*(?://|#)", "", text, flags=re.M)
    if SYNTAX["folded"].search(text):
        raise InputError("layout-folded")
    text = text if SYNTAX["python"].search(text) else re.sub("//.*", "", text)
    owners: dict[str, str] = {}
    for owner, name in SYNTAX["qualified"].findall(text):  # which are dropped
        if owners.setdefault(name, owner) != owner:
            raise InputError("layout-qualified", name=name, first=owners[name], second=owner)
    for old, new in _REWRITES:
        text = old.sub(new, text)
    return text


def bracketed(text: str) -> list[Item]:
    """Line ends are kept only outside all brackets."""
    stack: list[tuple[str, list[Item]]] = [("", [])]
    for token in SYNTAX["token"].findall(text):
        opener, items = stack[-1]
        if token in "([{" or (token == "<" and items and SYNTAX["template"].match(items[-1].text)):
            stack.append((token, []))
            if len(stack) > DATA["limits"]["nesting"]:
                raise InputError("nesting", limit=DATA["limits"]["nesting"])
        elif token == _CLOSERS.get(opener):
            stack[-2][1].append(Item(*stack.pop()))
        elif token in ")]" or (token == "}" and opener):
            raise InputError("layout-syntax", token=token)
        elif token != "}" and not (token == "\n" and opener):  # a spare brace closes a namespace or a function
            items.append(Item(token))
    if len(stack) > 1:
        raise InputError("layout-unclosed", token=stack[-1][0])
    return stack[0][1]


def split(items: Items, at: str) -> list[list[Item]]:
    parts: list[list[Item]] = [[]]
    for item in items:
        if item.text == at:
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def statements(text: str) -> Iterator[Statement]:
    """Raises InputError."""
    items = bracketed(text)
    marked = []
    for at, item in enumerate(items):
        if item.text != "\n":
            marked.append(item)
        elif not any(SYNTAX["runs_on"].match(near.text) for near in (*marked[-1:], *items[at + 1 : at + 2])):
            marked.append(Item(";"))
    for part in filter(None, split(marked, ";")):
        head, *rest = split(part, "=")
        *lead, name = split(head, ":")[0] or [Item("=")]
        if SYNTAX["control"].match(part[0].text) or (rest and not re.fullmatch(r"#?\w+", name.text)):
            raise InputError("layout-syntax", token=name.text if rest and not lead else part[0].text)
        yield Statement(name.text, part[len(head) + 1 :], lead) if rest else Statement("", part, [])


def as_c(items: Items) -> str:
    """With Python's `a if b else c` turned round."""
    texts = [item.text for item in items]
    if "if" in texts and "else" in texts[texts.index("if") :]:
        test, otherwise = texts.index("if"), texts.index("else", texts.index("if"))
        if "if" in texts[otherwise:]:
            raise InputError("layout-syntax", token="if")
        return f"{as_c(items[test + 1 : otherwise])}?{as_c(items[:test])}:{as_c(items[otherwise + 1 :])}"
    parts = (
        item.text + ("" if item.inside is None else as_c(item.inside) + _CLOSERS[item.text]) for item in items
    )
    return re.sub(r"(?<![\w+-]) | (?![\w+-])", "", " ".join(parts)).replace("//", "/")
