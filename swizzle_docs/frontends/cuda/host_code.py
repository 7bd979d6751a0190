"""What the host's names stand for at a launch. Host code is not run, so only what cannot change is known."""

from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from ...trace import Cause, UnknownReason
from .host_variables import HostVariables
from .interpreter.declarators import (
    STRUCTS,
    declared_name,
    function_declarator,
    plain_name,
    without_template_head,
)
from .interpreter.names import TemplateArgument, type_of, user_value
from .machine.scope import Deferred, Scope
from .machine.state import InterpreterState
from .machine.types import DATA, INT, opaque_type
from .machine.values import Value, unknown_value
from .source.syntax import Node, Unsupported
from .source.unit import TranslationUnit

_DECLARATIONS = ("declaration", "alias_declaration", "type_definition")
_TYPE_DEFINITIONS = (*STRUCTS, "enum_specifier")
_PLAIN_SCOPES = ("compound_statement", "for_statement", "translation_unit")
_OTHER_WAYS_TO_DECLARE = (
    "enumerator",
    "using_declaration",
    "namespace_alias_definition",
    "structured_binding_declarator",
    "lambda_capture_initializer",
)


def unknown_argument(name: str) -> Value:
    """One that the user could give."""
    reason = UnknownReason(Cause.MISSING_VALUE, (name,))
    return unknown_value(opaque_type(reason), reason)


class HostCode:
    """One top-level declaration."""

    def __init__(self, state: InterpreterState, unit: TranslationUnit, root: Node, namespace: Scope) -> None:
        self._state = state
        self._unit = unit
        self._root = root
        self._namespace = namespace
        self._variables = HostVariables(state, unit, root)

    def scope_at(self, node: Node) -> Scope:
        hidden = self._members | self._unusually_declared
        scope = Scope(self._namespace, {name: unknown_argument(name) for name in hidden})
        path = [node, *node.ancestors()]
        for outer, inner in zip(path[:0:-1], path[-2::-1], strict=True):
            if outer.kind == "for_range_loop":
                scope = Scope(scope, {declared_name(outer["declarator"]): unknown_value(INT, DATA)})
            for earlier in outer.children[: outer.children.index(inner)]:
                if parameters := _parameter_list(earlier):
                    scope = Scope(scope)
                    for parameter in parameters.children:
                        scope.names[declared_name(parameter)] = self._parameter(scope, parameter)
                elif earlier.kind in _DECLARATIONS:
                    scope = Scope(scope)
                    for name in map(declared_name, earlier.all("declarator") or earlier.all("name")):
                        scope.names[name] = self._local(scope, earlier, name)
        return scope

    def hides(self, name: Node) -> bool:
        """Whether a local variable or a parameter surely has this name here."""
        scope = self.scope_at(name)
        while scope.parent and scope.parent is not self._namespace:
            if name.text in scope.names:
                return True
            scope = scope.parent
        return False

    def _local(self, scope: Scope, declaration: Node, name: str) -> Deferred | Value:
        if name not in self._unusually_declared and self._variables.is_fixed(declaration, name):
            return Deferred(declaration, scope, is_host_local=True)
        return self._any(scope, declaration, name)

    def _parameter(self, scope: Scope, parameter: Node) -> TemplateArgument:
        """It is what the user gives for the kernel's parameter of the same name."""
        name = declared_name(parameter)
        given = None if self._state.arguments_are_unknown else user_value(self._state, name)
        if given is None:
            return self._any(scope, parameter, name)
        self._state.host_parameters.append(parameter)
        return given

    def _any(self, scope: Scope, declaration: Node, name: str) -> Value:
        """An unknown value. A pointer keeps its type, from which a template's argument may be deduced."""
        declarators = [each for each in declaration.all("declarator") if declared_name(each) == name]
        if declarators and declarators[0].words[:2] == ["*", name] and "auto" not in declaration.specifiers:
            with suppress(Unsupported), self._state.inside(scope):
                return unknown_value(type_of(self._state, declaration["type"]).pointer(), DATA)
        return unknown_argument(name)

    # ---- Names that may hide an outer one ----

    @cached_property
    def _members(self) -> set[str]:
        """Of every struct, since any may be a base, and of each namespace that qualifies the function's name."""
        definition = without_template_head(self._root)
        declarator = function_declarator(definition.fields.get("declarator"))
        qualifiers = {*declarator["declarator"].words} if declarator else set()
        if declarator and "::" not in qualifiers:
            return set()
        names: set[str] = set()
        for declaration in self._unit.declarations:
            is_in_qualifier = not qualifiers.isdisjoint(declaration.namespace)
            if is_in_qualifier or {"struct", "class", "union"} & declaration.outline_words:
                nodes = (node for root in declaration.outline for node in root.walk())
                members = (node for node in nodes if is_in_qualifier or node.enclosing("field_declaration_list"))
                names.update(name for node in members for name in _names_introduced_by(node))
        return names

    @cached_property
    def _unusually_declared(self) -> set[str]:
        """In ways whose scopes are not worked out, so that they are unknown throughout."""
        names: set[str] = set()
        for node in self._root.walk():
            if node.kind in _OTHER_WAYS_TO_DECLARE:
                names.update(takewhile(lambda word: word != "=", node.words))
            elif node.kind == "declaration" and node.parent and node.parent.kind not in _PLAIN_SCOPES:
                names.update(map(declared_name, node.all("declarator")))
            elif node.kind == "catch_clause":
                names.update(map(declared_name, node["parameters"].children))
            elif node.kind in _TYPE_DEFINITIONS and node.enclosing("compound_statement"):
                names.update(_names_introduced_by(node))
        return names


def _names_introduced_by(node: Node) -> list[str]:
    if node.kind == "field_identifier":
        return [node.text]
    if node.kind in ("declaration", "type_definition"):
        return [*map(declared_name, node.all("declarator"))]
    if node.kind == "using_declaration":
        return [node.words[-2]]
    defines_a_type = node.kind in _TYPE_DEFINITIONS and "body" in node.fields
    if defines_a_type or node.kind in ("alias_declaration", "namespace_alias_definition", "enumerator"):
        return [*map(plain_name, node.all("name"))]
    return []


def _parameter_list(node: Node) -> Node | None:
    if node.kind == "template_parameter_list":
        return node
    declarator = node if node.kind == "lambda_declarator" else function_declarator(node)
    return declarator.fields.get("parameters") if declarator else None
