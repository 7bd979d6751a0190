"""Code that is not followed. It spoils only what it can touch."""

import re
from collections.abc import Sequence

from ....trace import DiagnosticKind
from ..machine.access import CAPTURES, havoc, reachable
from ..machine.builtin_types import builtin_type
from ..machine.memory import SharedArray, Variable, shared_targets
from ..machine.scope import Deferred, Scope, Template, overloads
from ..machine.state import PRELUDE, InterpreterState
from ..machine.types import UNSUPPORTED, Type, opaque_type
from ..machine.values import Value, unknown_value
from ..source.effects import is_only_read
from ..source.syntax import Node
from .declarators import declared_name
from .names import declaration_key, resolve

_JUMPS = {"goto", "return", "break", "continue"}
_LOOPS = {"for_range_loop", "for_statement", "while_statement", "do_statement"}
_PARENTHESIZED_DECLARATOR = re.compile(r"[( *&]+(?P<name>[A-Za-z_]\w*)(?: \[[^\]]*\]| \))+ [;=,]")
_LITERAL_SUFFIX = re.compile(r"_\w*$")  # of 1_km. That of a string is a word of its own
_SIGNS_OF_SHARED_MEMORY = {"__shared__", "asm", "__asm__", "__asm"}


def skip_statement(state: InterpreterState, node: Node) -> None:
    accesses_before = state.recorder.access_count
    for name in ("this", *node.names):
        value = resolve(state, state.scope.find(name), name)
        if isinstance(value, Value) and not _is_merely_read(node, name, value):
            havoc(state, value, node, UNSUPPORTED)
            if node.kind == "declaration":
                _hold(state, value, node)
    called = [*node.names, *(f"operator{word}" for word in {*node.words} if not word.isidentifier())]
    called += [f'operator""{suffix[0]}' for word in {*node.words} if (suffix := _LITERAL_SUFFIX.search(word))]
    touches_shared = state.recorder.access_count > accesses_before or may_use_own_shared(state.scope, called)
    if touches_shared or _may_jump(node):
        state.remark(node, DiagnosticKind.UNSUPPORTED_STATEMENT, UNSUPPORTED)
    else:
        state.remark(node, DiagnosticKind.HARMLESS_UNSUPPORTED_STATEMENT, UNSUPPORTED)
    declared = {*map(declared_name, node.all("declarator")), *disguised_declarations(state, node)}
    for name in declared - {"this"}:
        state.scope.names[name] = state.new_variable(unknown_value(opaque_type(UNSUPPORTED), UNSUPPORTED))
    for name in _types_defined_by(node):
        state.scope.names[name] = opaque_type(UNSUPPORTED)


def disguised_declarations(state: InterpreterState, statement: Node) -> list[str]:
    """The variables of a statement that has no declarator: `union { int a; };`, or `float (a[2]);`."""
    words = statement.words
    if statement.kind == "expression_statement":
        declared = words[1:2] == ["("] and _PARENTHESIZED_DECLARATOR.match(" ".join(words[1:]))
        if not declared or words[0] == "void":
            return []
        meaning = resolve(state, state.scope.find(words[0]), words[0]) or builtin_type(words[0])
        return [declared["name"]] if isinstance(meaning, Type) else []
    union = statement.fields.get("type", statement)
    if union.kind != "union_specifier" or "name" in union.fields or statement.all("declarator"):
        return []
    return [node.text for node in union.walk() if node.kind == "field_identifier"]


def _types_defined_by(statement: Node) -> list[str]:
    """Left undeclared, they would pass for a library's types, or for those of the same names further out."""
    if statement.kind == "alias_declaration":
        return [statement.words[1]]
    definitions = (node for node in (statement, *statement.children) if {"name", "body"} <= node.fields.keys())
    return [node["name"].text for node in definitions if node.kind.endswith("_specifier")]


def _hold(state: InterpreterState, value: Value, declaration: Node) -> None:
    """What it declares may be a reference or a lambda, through which a variable can change at any later time."""
    state.scope.held_by_unfollowed.append((value, declaration))
    for storage in reachable([value]) if state.mask else ():
        if isinstance(storage, Variable):
            storage.has_unfollowed_alias = True


def destroy_unfollowed(state: InterpreterState, block: Scope) -> None:
    """At the end of its block, the destructor of an object that was not followed may use all that it was given."""
    for value, declaration in block.held_by_unfollowed:
        havoc(state, value, declaration, UNSUPPORTED)


def _is_merely_read(statement: Node, name: str, value: Value) -> bool:
    reaches_shared = any(isinstance(storage, SharedArray) for storage in reachable([value]))
    return value.type.is_arithmetic and not reaches_shared and is_only_read(statement.words, name)


def _may_jump(node: Node) -> bool:
    """Out of the statement, so that other statements may run a different number of times."""
    jumps = _JUMPS - {"break", "continue"} if node.kind in _LOOPS else _JUMPS
    return not jumps.isdisjoint(node.names)


def may_use_own_shared(scope: Scope, names: Sequence[str]) -> bool:
    """Whether code with these names in it could reach shared memory that it is not handed."""
    waiting = [(scope, names)]
    seen: set[Node] = set()
    for outer, words in waiting:
        if not _SIGNS_OF_SHARED_MEMORY.isdisjoint(words):
            return True
        for meaning in _meanings(outer, words):
            arrays = shared_targets(meaning) if isinstance(meaning, Value) else []
            if any(not array.declaration.enclosing("function_definition") for array in arrays):
                return True
            for home, node in _definitions(meaning):
                if node not in seen and node.location.file != PRELUDE:
                    seen.add(node)
                    waiting.append((home, node.names))
    return False


def has_function_using_shared(argument: Value) -> bool:
    """Unseen code may call a lambda that it is given, or any member function of an object."""
    return any(may_use_own_shared(home, node.names) for home, node in _definitions(argument.type.target))


def _meanings(scope: Scope, names: Sequence[str]) -> list[object]:
    """What each name stands for in the scope, and in each namespace that is among the names."""
    names = [*names, *map(declaration_key, names)]
    meanings = [scope.find(name) for name in names]
    searched: set[Scope] = set()
    for meaning in meanings:
        if isinstance(meaning, Scope) and meaning not in searched:
            searched.add(meaning)
            meanings += [meaning.member(name) for name in names]
    return meanings


def _definitions(meaning: object) -> list[tuple[Scope, Node]]:
    if isinstance(meaning, Template):
        return [(meaning.scope, node) for node in (meaning.node, *(each for each, _ in meaning.specializations))]
    if isinstance(meaning, Deferred):
        return [(meaning.scope, meaning.node)]
    type = meaning.type if isinstance(meaning, Value) else meaning
    if isinstance(type, Type) and type.scope:
        members = [member for name, member in type.scope.names.items() if name != CAPTURES]
        own = [(function.scope, function.node) for member in members for function in overloads(member)]
        field_types = {field.type.element for field in type.fields.values()}  # whose functions may be implied
        return own + [definition for each in field_types for definition in _definitions(each)]
    return [(function.scope, function.node) for function in overloads(meaning)]
