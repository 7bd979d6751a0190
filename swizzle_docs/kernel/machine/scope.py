"""What names stand for."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..text.syntax import Node


@dataclass(eq=False)
class Scope:
    """A name is a Place, a Value, a Type, a Field, a Scope, a Template, a Later, or a list of Functions."""

    parent: "Scope | None" = None
    names: dict[str, Any] = field(default_factory=dict)
    used: list["Scope"] = field(default_factory=list)  # by `using namespace`, or as a base class

    def own(self, name: str, seen: tuple["Scope", ...] = ()) -> Any:
        found = self.names.get(name)
        for other in self.used:
            if found is None and other not in seen:
                found = other.own(name, (*seen, self))
        return found

    def find(self, name: str) -> Any:
        scope: Scope | None = self
        while scope:
            found = scope.own(name) if scope.used else scope.names.get(name)
            if found is not None:
                return found
            scope = scope.parent
        return None


class Later(NamedTuple):
    """A declaration that is read only if the kernel uses one of its names."""

    node: Node
    scope: Scope
    local: bool = False  # to a host function


class Function(NamedTuple):
    name: str
    node: Node
    declarator: Node  # the part with the parameters
    scope: Scope
    template: Node | None  # its template parameters
    outer: Node  # the definition with those
    owner: Node | None = None  # the struct's name, for a member that is defined outside it


def overloads(found: object) -> list[Function]:
    """What a name stands for, if that is functions."""
    return found if isinstance(found, list) else []


@dataclass(eq=False)
class Template:
    """Of a struct or an alias."""

    node: Node
    parameters: Node
    scope: Scope
    special: list[tuple[Node, Node]] = field(default_factory=list)  # specialisations, with their parameters
    made: dict[object, Any] = field(default_factory=dict)
