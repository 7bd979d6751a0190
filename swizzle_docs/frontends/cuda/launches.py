"""How the file launches a kernel, and with which template arguments it instantiates it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from typing import NamedTuple

from ...data import LIMITS
from .host_code import HostCode, unknown_argument
from .interpreter.declarators import declared_name
from .interpreter.names import (
    TemplateArgument,
    constant_value,
    resolve,
    template_arguments,
    unevaluated,
)
from .interpreter.overloads import deduce, parameter_type
from .interpreter.variables import construct
from .machine import memory
from .machine.scope import Function
from .machine.state import InterpreterState
from .machine.types import INT, UINT, Type
from .machine.values import Value
from .program import Environment
from .source.syntax import Node, Unsupported

Block = tuple[int, ...]
_ONLY_QUERIES = re.compile(r"(cuda|hip)(Func[GS]et|Occupancy)\w*")  # functions that take a kernel, and launch none
_WRAPPERS = ("parenthesized_expression", "cast_expression", "pointer_expression")


class Instantiation(NamedTuple):
    """One mention of the kernel in the file. None stands for whatever the file does not settle."""

    arguments: dict[str, TemplateArgument]  # leaves out the template parameters that take their defaults
    is_launch: bool = False  # with <<<>>>
    may_launch: bool = False  # in any way
    block: Block | None = None
    dynamic_bytes: int | None = None
    unlaunched_defaults: tuple[str, ...] = ()  # those that take a default which no launch is known to have


def template_parameters(kernel: Function) -> list[str]:
    return [declared_name(node) for node in kernel.template.children] if kernel.template else []


def parameter_names(kernel: Function) -> set[str]:
    """With those of its template."""
    return {*template_parameters(kernel), *map(declared_name, kernel.parameters)}


def unsettled(kernel: Function) -> Instantiation:
    """Stands for a launch of which nothing is known."""
    return Instantiation({name: unknown_argument(name) for name in template_parameters(kernel)}, may_launch=True)


def instantiations(environment: Environment, kernel: Function) -> Iterator[Instantiation]:
    unit = environment.program.unit
    if unit.is_named_in_unread_code(kernel.name):
        yield unsettled(kernel)
    for declaration in unit.declarations_naming(kernel.name):
        if declaration.is_kernel and "{" in declaration.outline_words and not declaration.has_launch:
            continue
        nodes = declaration.nodes
        if declaration.is_unread:
            yield unsettled(kernel)
        for root in nodes:
            host = HostCode(environment.state, unit, root, environment.scope_of(declaration))
            search = _Search(environment.state, kernel, host)
            for name in _mentions(root, kernel.name):
                try:
                    yield from search.classify(name)
                except Unsupported:
                    yield unsettled(kernel)


def _mentions(root: Node, name: str) -> Iterator[Node]:
    """Each with its namespace and its template arguments."""
    for index, word in enumerate(root.words, root.first):
        if word == name and (node := root.leaf_at(index)).kind != "field_identifier":
            while node.parent and node.parent.fields.get("name") is node:
                node = node.parent
            yield node


class _Search:
    def __init__(self, state: InterpreterState, kernel: Function, host: HostCode) -> None:
        self._state = state
        self._kernel = kernel
        self._host = host

    def classify(self, name: Node) -> Iterator[Instantiation]:
        parent = name.parent
        if parent and parent.fields.get("declarator") is name:
            if name.enclosing("template_instantiation"):
                yield Instantiation(self._arguments(name, self._declared_types(parent)))
        elif not self._host.hides(name):
            yield from self._uses(name, name)

    def _uses(self, name: Node, use: Node) -> Iterator[Instantiation]:
        """`use` is the kernel's name, or a variable that holds the kernel."""
        while use.parent and use.parent.kind in _WRAPPERS:
            use = use.parent
        parent = use.parent
        if parent and (configuration := parent.child("kernel_call_syntax")):
            yield self._launch(name, parent, configuration)
        elif parent and parent.kind == "init_declarator" and (block := parent.enclosing("compound_statement")):
            yield Instantiation(self._arguments(name, []))
            for mention in _mentions(block, declared_name(parent)):
                if mention.first > parent.last:
                    yield from self._uses(name, mention)
        else:
            call = parent.parent if parent and parent.kind == "argument_list" else None
            is_query = call is not None and bool(_ONLY_QUERIES.fullmatch(call.words[0]))
            yield Instantiation(self._arguments(name, []), may_launch=not is_query)

    def _launch(self, name: Node, call: Node, configuration: Node) -> Instantiation:
        sizes = configuration.children
        block = dynamic_bytes = None
        types = []
        with self._state.inside(self._host.scope_at(call)):
            with suppress(Unsupported):
                block = self._block(sizes[1]) if len(sizes) > 1 else None
            with suppress(Unsupported):
                stated = constant_value(self._state, sizes[2]) if len(sizes) > 2 else Value(INT, 0)
                dynamic_bytes = stated.content if stated.is_uniform else None
            if self._needs_deduction(name):
                with suppress(Unsupported):
                    types = [unevaluated(self._state, argument).type for argument in call["arguments"].children]
        return Instantiation(self._arguments(name, types), True, True, block, dynamic_bytes)

    def _block(self, size: Node) -> Block | None:
        state = self._state
        dim3 = resolve(state, state.library.find("dim3"), "dim3")
        value = construct(state, dim3, size.children if size.kind == "initializer_list" else [size], size)
        sizes = [memory.read(memory.slots_of(value), field.offset, UINT) for field in dim3.fields.values()]
        if not all(each.is_uniform for each in sizes):
            return None
        block = tuple(each.content for each in sizes)
        return block if 0 < prod(block) <= LIMITS["threads"] else None

    def _declared_types(self, declarator: Node) -> list[Type]:
        """Of the parameters of an explicit instantiation."""
        with self._state.inside(self._host.scope_at(declarator)):
            return [parameter_type(self._state, node) for node in declarator["parameters"].children]

    def _deducible(self) -> list[str]:
        in_parameters = {word for parameter in self._kernel.parameters for word in parameter.words}
        return [name for name in template_parameters(self._kernel) if name in in_parameters]

    def _needs_deduction(self, name: Node) -> bool:
        explicit = template_parameters(self._kernel)[: len(template_arguments(self._state, name))]
        return any(parameter not in explicit for parameter in self._deducible())

    def _arguments(self, name: Node, types: list[Type]) -> dict[str, TemplateArgument]:
        with self._state.inside(self._host.scope_at(name)):
            explicit = template_arguments(self._state, name)
        deduced = deduce(self._state, self._kernel, explicit, types)
        arguments = {each: deduced.get(each) or unknown_argument(each) for each in self._deducible()}
        return arguments | dict(zip(template_parameters(self._kernel), explicit, strict=False))
