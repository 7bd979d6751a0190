"""What the host's names stand for at a launch. Host code is not run, so only what cannot change is known."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import takewhile

from ...trace import Cause, UnknownReason
from .interpreter.declarators import (
    STRUCTS,
    declarator_layers,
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
from .source.files import FACTS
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
_YIELD_THEIR_OPERAND = ("field_expression", "parenthesized_expression", "conditional_expression")
_CHANGE_THEIR_ARGUMENTS = ("swap", "tie", "exchange", "ref")
_TAKES_VALUES = re.compile(r"dim3|min|max|(cuda|hip)[A-Z]\w*|[fs]n?printf|u?int\w*|unsigned|size_t|\w+_cast")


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
        self._is_changed: dict[str, bool] = {}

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
        if self._is_fixed(declaration, name):
            return Deferred(declaration, scope, is_host_local=True)
        return self._any(scope, declaration, name)

    def _parameter(self, scope: Scope, parameter: Node) -> TemplateArgument:
        """It is what the user gives for the kernel's parameter of the same name."""
        name = declared_name(parameter)
        given = None if self._state.arguments_are_unknown else user_value(self._state, name)
        return given or self._any(scope, parameter, name)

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
            elif node.kind in _TYPE_DEFINITIONS and node.enclosing("compound_statement"):
                names.update(_names_introduced_by(node))
        return names

    # ---- Variables that keep their first value ----

    def _is_fixed(self, declaration: Node, name: str) -> bool:
        if name in self._unusually_declared:
            return False
        is_constant = declaration.kind != "declaration" or {"const", "constexpr"} & declaration.specifiers
        if not is_constant and name not in self._is_changed:
            self._is_changed[name] = any(map(self._may_change, self._mentions(name)))
        return bool(is_constant) or not self._is_changed[name]

    def _mentions(self, name: str) -> Iterator[Node]:
        for index, word in enumerate(self._root.words, self._root.first):
            if word == name and (node := self._root.leaf_at(index)).kind != "field_identifier":
                while node.parent and node.parent.kind in _YIELD_THEIR_OPERAND:
                    node = node.parent
                yield node

    def _may_change(self, mention: Node) -> bool:
        parent = mention.parent
        if parent is None or parent.kind == "ERROR":
            return True
        match parent.kind:
            case "assignment_expression":
                return parent["left"] is mention
            case "binary_expression":
                return parent.operator == ">>" and parent["right"] is mention  # a stream may read into it
            case "init_declarator":
                is_value = parent.fields.get("value") is mention
                return is_value and parent.parent is not None and _is_writable_reference(parent.parent, parent)
            case "call_expression":
                return mention.kind == "field_expression"  # a member function
            case "argument_list":
                return self._may_change_argument(parent, parent.children.index(mention))
        return parent.kind in ("update_expression", "for_range_loop") or parent.operator == "&"

    def _may_change_argument(self, arguments: Node, position: int) -> bool:
        """A function that was not read is taken to leave it alone, unless a patch would rest on that."""
        call = arguments.parent
        if call is None or call.child("kernel_call_syntax"):
            return False
        callee = call["function"] if call.kind == "call_expression" else (call.parent or call).fields.get("type")
        name = plain_name(callee.fields.get("field", callee)) if callee else ""
        if name in _CHANGE_THEIR_ARGUMENTS:
            return True
        if _TAKES_VALUES.fullmatch(name) or re.match(FACTS["by_value"], name):
            return False
        parameter_lists = [*self._parameter_lists_of(name)]
        if not parameter_lists:
            return self._state.arguments_are_unknown
        parameters = (each for listed in parameter_lists for each in listed.children[position : position + 1])
        return any(_is_writable_reference(each, each.fields.get("declarator")) for each in parameters)

    def _parameter_lists_of(self, name: str) -> Iterator[Node]:
        """Of every function, and of every lambda here, that has this name."""
        outlines = (
            root for each in self._unit.declarations if name in each.outline_words for root in each.outline
        )
        for node in (node for root in (*outlines, self._root) for node in root.walk()):
            if node.kind == "function_declarator" and plain_name(node["declarator"]) == name:
                yield node["parameters"]
            elif node.kind == "lambda_expression" and node.parent and declared_name(node.parent) == name:
                yield from (each for each in node.walk() if each.kind == "parameter_list")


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


def _is_writable_reference(declaration: Node, declarator: Node | None) -> bool:
    is_reference = any("reference" in layer.kind for layer in declarator_layers(declarator))
    return is_reference and "const" not in declaration.specifiers


def _parameter_list(node: Node) -> Node | None:
    if node.kind == "template_parameter_list":
        return node
    declarator = node if node.kind == "lambda_declarator" else function_declarator(node)
    return declarator.fields.get("parameters") if declarator else None
