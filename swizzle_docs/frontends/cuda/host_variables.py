"""Which of a host function's variables keep their first value, judged by every mention of them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from .interpreter.declarators import declarator_layers, declared_name, plain_name
from .machine.builtin_types import builtin_type
from .machine.state import InterpreterState
from .source.files import FACTS
from .source.syntax import Node
from .source.unit import TranslationUnit

_YIELD_THEIR_OPERAND = (
    "field_expression",
    "parenthesized_expression",
    "conditional_expression",
    "comma_expression",
)
_MAY_BIND_A_REFERENCE = ("initializer_pair", "lambda_capture_initializer", "for_range_loop")
_CHANGE_THEIR_ARGUMENTS = ("swap", "tie", "exchange", "ref")
_TAKES_VALUES = re.compile(r"dim3|min|max|(cuda|hip)[A-Z]\w*|[fs]n?printf|u?int\w*|unsigned|size_t|\w+_cast")


class HostVariables:
    """Those of one top-level declaration."""

    def __init__(self, state: InterpreterState, unit: TranslationUnit, root: Node) -> None:
        self._state = state
        self._unit = unit
        self._root = root
        self._is_changed: dict[str, bool] = {}

    def is_fixed(self, declaration: Node, name: str) -> bool:
        if declaration.kind != "declaration" or {"const", "constexpr"} & declaration.specifiers:
            return True
        declarators = (each for each in declaration.all("declarator") if declared_name(each) == name)
        is_array = any("array" in layer.kind for each in declarators for layer in declarator_layers(each))
        is_struct = not self._struct_names.isdisjoint(declaration["type"].words)
        if (is_array or is_struct) and self._is_used_whole(name):
            return False
        if name not in self._is_changed:
            self._is_changed[name] = any(map(self._may_change, self._mentions(name)))
        return not self._is_changed[name]

    @cached_property
    def _struct_names(self) -> set[str]:
        spellings = ([token.text for token in each.tokens] for each in self._unit.declarations)
        pairs = (pair for words in [*spellings, self._root.words] for pair in pairwise(words))
        return {name for keyword, name in pairs if keyword in ("struct", "class", "union")}

    def _is_used_whole(self, name: str) -> bool:
        """Not by a field or an element. Then a pointer to it, or one of its own operators, may change it."""
        subscript_counts = defaultdict(set)
        for node in self._occurrences(name):
            if node.parent is None or node.parent.fields.get("declarator") is node:
                continue
            if not _is_selected_from(node):
                return True
            last_name, subscripts = name, 0
            while node.parent and _is_selected_from(node):
                node = node.parent
                is_field = node.kind == "field_expression"
                last_name, subscripts = (node["field"].text, 0) if is_field else (last_name, subscripts + 1)
            subscript_counts[last_name].add(subscripts)
        # With fewer subscripts than elsewhere, it is a row or a whole array.
        return any(len(counts) > 1 for counts in subscript_counts.values())

    def _occurrences(self, name: str) -> Iterator[Node]:
        for index, word in enumerate(self._root.words, self._root.first):
            if word == name and (node := self._root.leaf_at(index)).kind != "field_identifier":
                yield node

    def _mentions(self, name: str) -> Iterator[Node]:
        """Each occurrence, as the largest expression that may stand for the variable or for a part of it."""
        for node in self._occurrences(name):
            while node.parent and (node.parent.kind in _YIELD_THEIR_OPERAND or _is_selected_from(node)):
                node = node.parent
            yield node

    def _may_change(self, mention: Node) -> bool:
        parent = mention.parent
        if parent is None or parent.kind == "ERROR":
            return True
        if mention.kind == "comma_expression" and self._operator_takes_reference(","):
            return True
        match parent.kind:
            case "assignment_expression":
                return parent["left"] is mention
            case "binary_expression":
                is_read_from_a_stream = parent.operator == ">>" and parent["right"] is mention
                return is_read_from_a_stream or self._operator_takes_reference(parent.operator)
            case "subscript_argument_list":
                return self._operator_takes_reference("[]")
            case "init_declarator":
                may_cast_const_away = "&" in parent["declarator"].words and "const_cast" in self._root.words
                is_copied = _copies_its_initializer(parent) and not may_cast_const_away
                return parent.fields.get("value") is mention and not is_copied
            case "initializer_list":
                return not _copies_its_initializer(parent.parent)
            case "cast_expression":
                return "&" in parent["type"].words
            case "parameter_declaration":
                return parent.fields.get("type") is mention  # `int& r(b);` parses as a function's declaration
            case "return_statement":
                return parent.enclosing("lambda_expression") is not None
            case "call_expression":
                return mention.kind == "field_expression"  # a member function
            case "argument_list":
                return self._may_change_argument(parent, parent.children.index(mention))
        return parent.kind in ("update_expression", *_MAY_BIND_A_REFERENCE) or parent.operator == "&"

    def _operator_takes_reference(self, operator: str) -> bool:
        """Whether the file overloads it so that it may change an operand."""
        parameters = (
            each for listed in self._parameter_lists_of(f"operator{operator}") for each in listed.children
        )
        return any(_is_writable_reference(each, each.fields.get("declarator")) for each in parameters)

    def _may_change_argument(self, arguments: Node, position: int) -> bool:
        """A function that was not read is taken to leave it alone, unless a patch would rest on that."""
        call = arguments.parent
        if call is None or call.child("kernel_call_syntax"):
            return False
        callee = call["function"] if call.kind == "call_expression" else (call.parent or call).fields.get("type")
        name = plain_name(callee.fields.get("field", callee)) if callee else ""
        is_cast_to_reference = callee is not None and name.endswith("_cast") and "&" in callee.words
        declares_a_reference = call.parent is not None and _is_writable_reference(call.parent, call)
        if name in _CHANGE_THEIR_ARGUMENTS or is_cast_to_reference or declares_a_reference:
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
        first_word = re.split(r"\W", name)[0]  # an operator's name is several
        outlines = (
            root for each in self._unit.declarations if first_word in each.outline_words for root in each.outline
        )
        for node in (node for root in (*outlines, self._root) for node in root.walk()):
            if node.kind == "function_declarator" and plain_name(node["declarator"]) == name:
                yield node["parameters"]
            elif node.kind == "lambda_expression" and node.parent and declared_name(node.parent) == name:
                yield from (each for each in node.walk() if each.kind == "parameter_list")


def _is_selected_from(node: Node) -> bool:
    """Whether it is the `a` of `a.x` or of `a[i]`."""
    parent = node.parent
    is_selection = parent is not None and parent.kind in ("field_expression", "subscript_expression")
    return parent is not None and is_selection and parent["argument"] is node


def _copies_its_initializer(target: Node | None) -> bool:
    """Any type but a built-in one may be a reference, or may hold one."""
    if target is None:
        return False
    if target.kind == "kernel_call_syntax":
        return True
    declaration = target.parent if target.kind == "init_declarator" else target
    if declaration is None or "type" not in declaration.fields or _is_writable_reference(declaration, target):
        return False
    spelled = " ".join(declaration["type"].words).removeprefix("std :: ")
    return spelled in ("auto", "dim3") or builtin_type(spelled) is not None


def _is_writable_reference(declaration: Node, declarator: Node | None) -> bool:
    is_reference = any("reference" in layer.kind for layer in declarator_layers(declarator))
    return is_reference and "const" not in declaration.specifiers
