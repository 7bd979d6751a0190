"""Statements, worked out in order."""

import re
from collections.abc import Callable, Iterator, Sequence

from ...model import InputError, log2
from ...model.basics import ceil_div
from ...model.expression import INT_MAX
from ..formulas.parser import constant
from ..names import squash
from . import cute, triton
from .syntax import DATA, Item, Items, Statement, as_c, split
from .values import Call, Given, Piece, Value

_DOES: dict[str, Callable[..., Value]] = {
    "tuple": lambda _, *parts: parts,
    "same": lambda _, value: value,
    "bytes": lambda call, name: ceil_div(call.element(name).bits, 8),
    "bits": lambda call, name: call.element(name).bits,
    "log": lambda call, value: log2(call.number(value, 1)),
    **cute.CALLS,
    **triton.CALLS,
}


def _leaves(value: Value) -> Iterator[Value]:
    """With each tuple before its parts."""
    yield value
    for part in value if isinstance(value, tuple) else ():
        yield from _leaves(part)


def _row(table: str, name: str) -> str | None:
    return next((row for pattern, row in DATA[table].items() if re.fullmatch(pattern, name)), None)


class Scope:
    """A statement's fault is raised only where its name is used, since a paste may hold much besides a layout."""

    def __init__(self, given: Given) -> None:
        self.given = given
        self.names: dict[str, Value] = {}
        self.spare: list[str] = []  # the layouts that nothing has used yet

    def run(self, statement: Statement) -> Value:
        try:
            value = self.value(statement.items)
        except InputError as error:
            value = error
        if (name := statement.name) in self.given.let and isinstance(value, int | str | InputError):
            own = constant(name, {}, self.given.let, -INT_MAX, INT_MAX)
            if isinstance(value, int) and value != own:
                raise InputError("layout-conflict", key=name, value=own, stated=value)
            value = own
        self.names[name] = value
        self.spare += [name] * isinstance(value, Piece)
        return value

    def value(self, items: Items) -> Value:
        """Raises InputError."""
        if len(branches := split(items, "if")) == 2 and len(rest := split(branches[1], "else")) == 2:
            return self.value(
                branches[0] if Call("if", self.given).number(self.value(rest[0]), -INT_MAX) else rest[1]
            )
        if len(chain := split(items, "o")) > 1:
            return cute.composition(Call("o", self.given), *map(self.value, chain))
        if len(sides := split(items, ":")) == 2 and Item("?") not in items:
            return cute.layout(Call(":", self.given), *map(self.value, sides))
        while len(items) > 1 and items[-1].inside == [] and items[-1].text in "({":  # makes a value of a type
            items = items[:-1]
        if not items:
            raise InputError("layout-unfinished")
        first, last = items[0], items[-1]
        if len(items) == 1 and first.inside is not None:
            parts = self._tuple([self.value(part) for part in self._parts(first.inside)])
            return (
                parts[0] if first.text == "(" and len(parts) == 1 and isinstance(parts[0], int | Piece) else parts
            )
        if len(items) == 1 and re.fullmatch(r"#?[A-Za-z_]\w*|[1-9]\d*x\w+", first.text):
            return self._named(first.text)
        if len(items) == 2 and last.inside is not None and first.text not in ("min", "max", "int", "-"):
            return self._call(first.text, last.inside)
        return constant(as_c(self._numbered(items)), {}, self.given.let, -INT_MAX, INT_MAX)

    def _named(self, name: str) -> Value:
        self.spare = [each for each in self.spare if each != name]
        if isinstance(value := self.names.get(name, name), InputError):
            raise value
        return value

    def _numbered(self, items: Items) -> list[Item]:
        """For arithmetic: what the text has defined, and Int<8>{}, as plain numbers."""
        found: list[Item] = []
        for before, item in zip([Item(""), *items], items, strict=False):
            if item.inside is None:
                value = self._named(item.text)
            elif item.text == "<" or (item.text == "(" and _row("calls", before.text)):
                value = self.value([found.pop() and before, item])
            else:
                found += [Item(item.text, self._numbered(item.inside))] if item.inside else []
                continue
            if not isinstance(value, int | str):
                raise InputError("layout-syntax", token=item.text)
            found.append(Item(f"({value})" if isinstance(value, int) else value))
        return found

    def _parts(self, items: Items) -> list[Items]:
        """MLIR wraps some of its arguments in braces."""
        found: list[Items] = []
        for part in filter(None, split(items, ",")):
            braced = part[-1].inside if part[-1].text == "{" else None
            found += [*filter(None, [part[:-1]]), *self._parts(braced)] if braced else [part]
        return found

    def _tuple(self, parts: Sequence[Value]) -> tuple[Value, ...]:
        if len([*_leaves(tuple(parts))]) > DATA["limits"]["modes"]:
            raise InputError("layout-modes", limit=DATA["limits"]["modes"])
        return tuple(parts)

    def _call(self, name: str, items: Items) -> Value:
        if not (row := _row("calls", name)):
            raise InputError("layout-name", name=name)
        call, (does, *takes) = Call(name, self.given), row.replace(":", "").split()
        needed, names = [*takes, "/"].index("/"), [squash(each) for each in takes if each != "/"]
        found: dict[str, Value] = {}
        for at, part in enumerate(self._parts(items)):
            key, is_major = names[at] if at < len(names) else f"{at}", False
            if part[1:2] == [Item("=")]:
                key, part = squash(part[0].text), part[2:]
                key = key if key in names else DATA["aliases"].get(key, key)
            elif does in ("atom", "kind") and len(part) == 1 and (at == 1) == (does == "atom"):
                is_major = True  # so K is no constant here
            if key in found:
                raise call.wrong()
            found[key] = part[0].text if is_major else self.value(part)
        for key, value in [*found.items()]:
            if (allowed := _row("inert", key)) is not None:
                if not all(isinstance(leaf, tuple) or re.match(allowed, str(leaf)) for leaf in _leaves(value)):
                    raise InputError("layout-unmodelled", name=key)
                del found[key]
        if not takes:
            return _DOES[does](call, *self._tuple([*found.values()]))
        if found.keys() - names or not found.keys() >= {*names[:needed]}:
            raise InputError(
                "layout-parameters", name=name, takes=", ".join(each for each in takes if each != "/")
            )
        return _DOES[does](call, *(found.get(key) for key in names if _row("inert", key) is None))
