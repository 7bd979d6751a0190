"""What names stand for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..source.syntax import Node


@dataclass(eq=False)
class Scope:
    """A name stands for an LValue, a Value, a Type, a Field, a Scope, a Template, a Deferred, or Functions."""

    parent: "Scope | None" = None
    names: dict[str, Any] = field(default_factory=dict)
    bases: list["Scope"] = field(default_factory=list)  # of a struct
    nominated: list["Scope"] = field(default_factory=list)  # by `using namespace`
    # For a name whose declarations have not been parsed yet, what enters each of them into `names`.
    loaders: dict[str, list[Callable[[], None]]] = field(default_factory=dict)
    # The values that a block's declarations which were not followed were given, each with its declaration.
    held_by_unfollowed: list[tuple[Any, Node]] = field(default_factory=list)

    def member(self, name: str) -> Any:
        """What `scope::name` means."""
        meaning = self._own(name)
        if meaning is None:
            for namespace in self._all_nominated():
                meaning = merged(meaning, namespace._own(name))
        return meaning

    def find(self, name: str) -> Any:
        """What a bare name means. A nominated namespace's names count as those of the first scope around both."""
        scope: Scope | None = self
        nominated: list[Scope] = []
        while scope:
            meaning = scope._own(name) if scope.bases or scope.loaders else scope.names.get(name)
            if scope.nominated:
                nominated += scope._all_nominated()
            for namespace in nominated:
                if scope._encloses(namespace):
                    meaning = merged(meaning, namespace._own(name))
            if meaning is not None:
                return meaning
            scope = scope.parent
        return None

    def _own(self, name: str) -> Any:
        """Or inherited."""
        for load in self.loaders.pop(name, ()):
            load()
        meaning = self.names.get(name)
        for base in self.bases:
            if meaning is None:
                meaning = base._own(name)
        return meaning

    def _all_nominated(self) -> list["Scope"]:
        """With those that they nominate in turn."""
        found = [*self.nominated]
        for namespace in found:
            found += [each for each in namespace.nominated if each not in found]
        return found

    def _encloses(self, inner: "Scope | None") -> bool:
        while inner and inner is not self:
            inner = inner.parent
        return inner is self


def merged(meaning: Any, other: Any) -> Any:
    """Two meanings of a name in one scope. Only functions can live beside each other."""
    if isinstance(meaning, list) and isinstance(other, list):
        return [*dict.fromkeys([*meaning, *other])]
    return other if meaning is None else meaning


class Deferred(NamedTuple):
    """A declaration that is evaluated only if the kernel uses one of its names."""

    node: Node
    scope: Scope
    is_host_local: bool = False


class Function(NamedTuple):
    name: str
    node: Node
    declarator: Node  # the part with the parameters
    scope: Scope
    template: Node | None  # its template parameters
    owner: Node | None = None  # the struct's name, for a member that is defined outside it

    @property
    def parameters(self) -> list[Node]:
        listed = self.declarator.child("parameter_list")
        return [node for node in listed.children if node.text != "void"] if listed else []

    @property
    def required_count(self) -> int:
        """How many arguments a call must give."""
        return sum("default_value" not in each.fields and "variadic" not in each.kind for each in self.parameters)

    @property
    def is_member(self) -> bool:
        """Or a friend that is defined inside a struct."""
        return bool(self.owner or self.node.enclosing("field_declaration_list"))

    @property
    def is_specialization(self) -> bool:
        return self.template is not None and not self.template.children


def overloads(meaning: object) -> list[Function]:
    """What a name stands for, if that is functions."""
    return meaning if isinstance(meaning, list) else []


@dataclass(eq=False)
class Template:
    """Of a struct, an alias or a variable."""

    node: Node
    parameters: Node
    scope: Scope
    specializations: list[tuple[Node, Node]] = field(default_factory=list)  # each with its own parameters
    instances: dict[object, Any] = field(default_factory=dict)
    specialized_keys: set[object] = field(default_factory=set)  # of the instances that are specializations
